// The steps of a Pass that change the outside, and the records that make each safe to interrupt.
#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"
#include "provider/lifecycle/naming.h"
#include "provider/lifecycle/pass.h"

namespace frugal::lifecycle {
namespace {

// The differences between nothing and `fields`, or the other way round. Only observable fields are
// named, so nothing that is write-only or leads to a secret is.
std::vector<schema::Difference> AllOf(const schema::Fields& schema, const json::object& fields,
                                      bool removed) {
  std::vector<schema::Difference> differences;
  for (const schema::Field& field : schema) {
    const json::value* const value = fields.if_contains(field.name);
    if (!field.observable || value == nullptr) continue;
    schema::Difference& difference = differences.emplace_back(field.name);
    (removed ? difference.observed : difference.declared) = *value;
  }
  return differences;
}

}  // namespace

std::string_view VerbOf(Operation operation) {
  static constexpr std::array kVerbs = {"create", "update", "delete"};
  return kVerbs.at(static_cast<size_t>(operation));
}

std::vector<size_t> GoalsOf(Operation operation,
                            const std::vector<schema::Difference>& differences) {
  if (operation != Operation::kUpdate) return {absl::HashOf(operation)};
  std::vector<size_t> goals;
  goals.reserve(differences.size());
  for (const schema::Difference& difference : differences) {
    // A list takes a write for each member, and one that has joined since is a new difference.
    const std::hash<json::value> hash;
    goals.push_back(absl::HashOf(difference.path, hash(difference.declared),
                                 difference.observed.is_array() ? hash(difference.observed) : 0));
  }
  std::ranges::sort(goals);
  return goals;
}

Request Pass::Writing(Operation operation) {
  if (failed_write_) {
    return End(*failed_write_, MayExist() ? std::nullopt : std::optional(Stake()));
  }
  operation_ = operation;
  return Ask(State::kClearing, Clear{.creating = operation == Operation::kCreate});
}

Request Pass::Take(const Clear::Answer& answer, const Clear& /*request*/) {
  if (ThrottleEnd(answer)) return Failed(answer, "");
  if (!answer.ok())
    return End(OutcomeOfKubernetes(answer, {now_, link_.poll_interval, memory_.failures}));
  if (step_ == Step::kConfirmMiss) return Turn();
  if (operation_ == Operation::kCreate) {
    // Guarded by the resource version, so a stale copy of the object cannot create a second time.
    repeats_create_ = schema_.link && UnfinishedCreate(object_);
    object_.SetFinalizer(kFinalizer, true);
    ForgetCreates(object_);
    object_.SetAnnotation(kCreatePending, FormatTimestamp(now_));
    // The miss that was just confirmed disproves an earlier refusal, unless reads may still lag it.
    if (binding_.refused && now_ > binding_.refused->until + link_.timing.read_lag) {
      binding_.refused.reset();
    }
    binding_.account = link_.account;
    binding_.identity = schema::IdentityOf(schema_.parameters, sought_);
    binding_.creating = NameFieldsOf(schema_, sought_);
    binding_.notes = {.memo = found_->notes.memo, .pins = found_->notes.pins};
    StoreBinding();
  }
  return Saving(State::kSavingIntent);
}

Request Pass::Perform() {
  Write write{.look = found_->look, .operation = operation_, .cause = "drift"};
  if (memory_.spec_changed) write.cause = "spec change";
  if (memory_.initializing || !binding_.bound()) write.cause = "create";
  if (object_.deleting()) write.cause = "delete";
  if (operation_ != Operation::kUpdate) {
    const bool removes = operation_ == Operation::kDelete;
    write.differences = AllOf(schema_.parameters, removes ? found_->seen.fields : sought_, removes);
    return Ask(State::kWriting, std::move(write));
  }
  write.differences = found_->drift.differences;
  for (const schema::Difference& difference : write.differences) {
    const json::value* const value = declared().if_contains(difference.field());
    write.changes[difference.field()] = value != nullptr ? *value : difference.declared;
  }
  if (!memory_.initializing && memory_.in_sync_at != absl::InfinitePast()) {
    write.drifted_for = std::min(now_ - memory_.in_sync_at, link_.poll_interval);
  }
  return Ask(State::kWriting, std::move(write));
}

Request Pass::Take(Write::Answer answer, const Write& request) {
  confirming_ = false;
  write_status_ = answer.status;
  const bool creating = operation_ == Operation::kCreate;
  memory_.forbidden = absl::IsPermissionDenied(answer.status);
  // A create whose reply is useless was accepted all the same.
  if (answer.status.ok() || (creating && absl::IsDataLoss(answer.status))) {
    std::vector<size_t> goals = GoalsOf(operation_, request.differences);
    const bool again =
        memory_.written != nullptr && std::ranges::includes(memory_.written->goals, goals);
    const Repeat repeat{now_, again ? memory_.written->repeat.times + 1 : 1};
    memory_.written = std::make_shared<const Memory::Unconfirmed>(std::move(goals), repeat);
    memory_.repairs.Pay(now_, link_.poll_interval);
    memory_.written_generation = object_.metadata()["generation"].integer().value_or(0);
  }
  if (!answer.notes.shown_once.empty() || creating) {
    memory_.shown_once =
        answer.notes.shown_once.empty()
            ? nullptr
            : std::make_shared<const std::map<std::string, std::string>>(answer.notes.shown_once);
  }
  if (creating) SetReady("Creating");
  if (creating && !answer.status.ok()) CreateFailed(answer.status);
  if (operation_ == Operation::kDelete || (creating && !answer.status.ok())) return WriteEnded();

  if (creating) memory_.seen = false;
  binding_.notes = {.memo = std::move(answer.notes.memo), .pins = std::move(answer.notes.pins)};
  binding_.notes.pins.KeepNamedIn(sought_);
  memory_.unsaved =
      std::make_shared<const Memory::Unsaved>(binding_, std::move(answer.identity), creating);
  return RecordResult();
}

void Pass::CreateFailed(const absl::Status& error) {
  // If it may have worked after all, it stays pending, and the next pass finds out.
  if (IsAmbiguous(error) || repeats_create_) return;
  const std::string pending(object_.annotation(kCreatePending));
  object_.SetAnnotation(kCreateFailed, pending);
  binding_.creating.clear();
  // An API may object to one field, and make the resource without it.
  if (!schema_.link && (absl::IsInvalidArgument(error) || absl::IsFailedPrecondition(error))) {
    binding_.refused = {binding_.refused ? binding_.refused->from : ParseTimestamp(pending),
                        now_ + absl::Seconds(2)};
  }
  StoreBinding();
}

Request Pass::RecordResult() {
  const Memory::Unsaved& result = *memory_.unsaved;
  const int64_t serial = binding_.serial;
  binding_ = result.binding;
  binding_.serial = serial;
  if (result.identity) Adopt(*result.identity);
  if (result.created) {
    const absl::Time pending = ParseTimestamp(object_.annotation(kCreatePending));
    object_.SetAnnotation(kCreateSucceeded, FormatTimestamp(std::max(now_, pending)));
    binding_.creating.clear();
  }
  operation_ = result.created ? Operation::kCreate : Operation::kUpdate;
  StoreBinding();
  return Saving(State::kSavingResult);
}

Request Pass::WriteEnded() {
  memory_.unsaved = nullptr;
  if (const absl::Status error = std::exchange(write_status_, {}); !error.ok()) {
    static constexpr std::array kEvents = {"CannotCreateExternalResource",
                                           "CannotUpdateExternalResource",
                                           "CannotDeleteExternalResource"};
    Outcome outcome = OutcomeOf(Prefix(absl::StrCat(VerbOf(operation_), " failed"), error),
                                kEvents.at(static_cast<size_t>(operation_)),
                                {now_, link_.poll_interval, memory_.failures});
    // The snapshot that this write was based on may be behind.
    if (absl::IsNotFound(error) && !std::exchange(looked_again_, true)) {
      failed_write_ = std::move(outcome);
      distrust_ = true;
      return Turn();
    }
    // A name that the object cannot take is left free for one that can.
    const bool refused = !binding_.bound() && !UnfinishedCreate(object_);
    return End(std::move(outcome), refused ? std::optional(Stake()) : std::nullopt);
  }
  if (operation_ == Operation::kCreate) {
    events_.push_back({false, "CreatedExternalResource", "Created the external resource"});
  } else if (operation_ == Operation::kDelete) {
    events_.push_back({false, "DeletedExternalResource", "Deleted the external resource"});
    // A link can seem to linger, through a parent that has it too.
    if (schema_.link) return Release();
  } else if (found_ && !memory_.initializing) {  // Finishing a create is part of that create.
    events_.push_back({false, "UpdatedExternalResource",
                       absl::StrCat("Updated ", schema::JoinPaths(found_->drift.differences))});
  }
  return Turn();
}

}  // namespace frugal::lifecycle
