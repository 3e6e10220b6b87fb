// What a Pass tells the user: conditions, `atProvider` and messages.
#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "provider/base/text.h"
#include "provider/lifecycle/commands.h"
#include "provider/lifecycle/pass.h"

namespace frugal::lifecycle {
namespace {

constexpr std::string_view kCannotObserve = "CannotObserveExternalResource";
constexpr std::string_view kCannotCreate = "CannotCreateExternalResource";
constexpr std::string_view kUpToDate = "UpToDate";
constexpr std::string_view kNameIgnored = "ExternalNameIgnored";

// Objects that are applied together find each other within this, and nothing need be said.
constexpr absl::Duration kQuietStart = absl::Seconds(2);

// Null means absent, which a status says by leaving the field out.
void DropNulls(json::value& value) {
  if (json::array* const list = value.if_array()) std::ranges::for_each(*list, DropNulls);
  json::object* const object = value.if_object();
  if (object == nullptr) return;
  for (auto* field = object->begin(); field != object->end();) {
    DropNulls(field->value());
    field = field->value().is_null() ? object->erase(field) : field + 1;
  }
}

// Only what the CRD defines: the server would prune the rest, and the status would never match.
json::value AtProvider(const schema::Schema& schema, const sdk::Observation& seen) {
  json::value shown = {{"id", seen.identity->external_name}};
  for (const schema::Fields* fields : {&schema.parameters, &schema.observed}) {
    for (const schema::Field& field : *fields) {
      const json::value* const value = seen.fields.if_contains(field.name);
      if (field.observable && value != nullptr) shown.get_object()[field.name] = *value;
    }
  }
  DropNulls(shown);
  return shown;
}

}  // namespace

std::string Pass::Address() const {
  return AddressOf(schema_.resource, kube::KeyOf(object_.view()));
}

std::string Pass::StartAfreshCommand() const {
  return AnnotateCommand(Address(), kStartAfresh, binding_.AfreshToken());
}

void Pass::SetReady(std::string_view reason, std::string message) {
  object_.SetCondition({"Ready", reason == "Available", reason, std::move(message)}, now_);
}

Outcome Pass::Patiently(Outcome outcome) const {
  const absl::Time until = memory_.first_seen + kQuietStart;
  const bool is_new = !kube::FindCondition(object_.stored(), "Synced");
  return is_new && now_ < until ? Outcome::Silent(until) : std::move(outcome);
}

Request Pass::Stop(std::string_view why) {
  return End(Outcome::Problem(
      "BindingInDoubt", absl::StrFormat("%s. To leave that resource alone and %s: %s", why,
                                        object_.deleting() ? "let the object go" : "start afresh",
                                        StartAfreshCommand())));
}

// `what` is empty if nothing differs. It is `lasting` if this object will not repair it.
void Pass::ShowDrift(const std::string& what, bool lasting) {
  if (what.empty()) return object_.RemoveCondition(kDrifted);
  if (lasting && kube::FindCondition(object_.view(), kDrifted)["message"].text() != what) {
    events_.push_back(
        {true, kDrifted, absl::StrCat("Differs from the spec, and stays so: ", what)});
  }
  object_.SetCondition({kDrifted, true, lasting ? "NotRepaired" : "NotYetRepaired", what}, now_);
}

void Pass::Show() {
  const sdk::Observation& seen = found_->seen;
  object_.mutable_status()["atProvider"] = AtProvider(schema_, seen);
  if (object_.deleting()) return;
  SetReady(seen.unready.empty() ? "Available" : "Unavailable", seen.unready);

  const sdk::Drift& drift = found_->drift;
  std::vector<std::string> sentences = drift.remarks;
  std::string_view restraint = seen.frozen;
  if (safeguards_->read_only()) restraint = "the config has spec.readOnly";
  if (!policies_.update) restraint = "spec.managementPolicies does not allow Update";
  if (!drift.differences.empty() && !restraint.empty()) {
    sentences.push_back(
        absl::StrCat("not updating ", schema::JoinPaths(drift.differences), ": ", restraint));
  }
  ShowDrift(schema::JoinPaths(drift.differences), !restraint.empty());
  object_.RemoveCondition(kUpToDate);
  if (!sentences.empty()) {
    object_.SetCondition({kUpToDate, false, "UpdateRestricted", absl::StrJoin(sentences, ". ")},
                         now_);
  }

  object_.RemoveCondition(kNameIgnored);
  const std::string_view name = object_.annotation(kExternalName);
  if (binding_.bound() && name != binding_.given_name && name != binding_.external_name) {
    object_.SetCondition(
        {kNameIgnored, true, "AlreadyBound",
         absl::StrFormat(
             "this object is bound to \"%s\", and a changed external name does not move "
             "it. To leave that resource alone and start afresh from \"%s\": %s",
             binding_.external_name, name, StartAfreshCommand())},
        now_);
  }
}

Request Pass::Settle() {
  memory_.initializing = memory_.spec_changed = false;
  memory_.in_sync_at = now_;
  return Ask(State::kPublishing, Publish{&found_->seen.connection_details,
                                         now_ >= memory_.publishes.next(link_.poll_interval)});
}

Request Pass::Take(Publish::Answer answer, const Publish& request) {
  constexpr std::string_view kEvent = "CannotPublishConnectionDetails";
  if (!answer.ok())
    return Failed(Prefix("cannot publish connection details", answer.status()), kEvent);
  if (!answer->empty() && request.may_write) memory_.publishes.Pay(now_, link_.poll_interval);
  const absl::Time next = memory_.publishes.next(link_.poll_interval);
  if (!answer->empty() && now_ < next) {
    return End(Outcome::Problem(
        kEvent,
        absl::StrFormat("something else keeps changing %s in the connection Secret, so that is now "
                        "put back only slowly; stop the other writer, or change "
                        "spec.writeConnectionSecretToRef",
                        absl::StrJoin(*answer, ", ")),
        next));
  }
  const sdk::Observation& seen = found_->seen;
  if (seen.problem.empty()) return End({.at = seen.recheck_at});
  return End(Outcome::Problem("CannotUpdateExternalResource", seen.problem, seen.recheck_at));
}

Request Pass::Explain(const Plan& plan, const std::optional<std::string>& rival) {
  const sdk::Observation& seen = found_->seen;
  const std::string found = found_->exists() ? seen.identity->external_name : "";
  const bool still_ours = plan.step == Step::kStopRepeating || plan.step == Step::kReportReadOnly;
  if (!still_ours || !found_->exists()) {
    const bool creating = plan.step == Step::kAwaitLostCreate || plan.step == Step::kReportUnclear;
    SetReady(creating ? "Creating" : "Unavailable");
    object_.mutable_status().erase("atProvider");
    object_.RemoveCondition(kUpToDate);
    const bool missing = plan.step == Step::kReportMissing && binding_.bound();
    ShowDrift(missing ? "(missing)" : "", /*lasting=*/true);
  }
  const auto problem = [&](std::string_view event, std::string message) {
    return End(Outcome::Problem(event, std::move(message), plan.at));
  };
  const std::string adopt = AnnotateCommand(Address(), kExternalName, found);

  switch (plan.step) {
    case Step::kAwaitLostCreate:
      // The failure that lost it, if it has been reported, says more.
      if (memory_.failures > 0) return End(Outcome::Silent(plan.at));
      return problem("", "a create was interrupted; waiting to see whether it worked");
    case Step::kStopRepeating: {
      std::string what = "the external resource does not appear after a create";
      if (found_->exists()) {
        what = removing() ? "the external resource still exists after a delete"
                          : schema::JoinPaths(found_->drift.differences) +
                                " still differs after an update";
      }
      return problem(
          kStoppedRepeating,
          what +
              " that the API accepted, so that is now retried only rarely; check "
              "whether the API rewrites or ignores the value, or something else puts it back");
    }
    case Step::kReportReadOnly:
      return problem("RefusedByProviderConfig",
                     absl::StrFormat("the external resource is not being %s, since the config has "
                                     "spec.readOnly; remove that to go on",
                                     found_->exists() ? "deleted" : "created"));
    case Step::kReportMissing:
      return problem(kCannotObserve,
                     absl::StrCat("observe failed: external resource does not exist; ",
                                  binding_.bound() ? "to look for it anew: " + StartAfreshCommand()
                                                   : absl::StrCat("check ", kExternalName),
                                  ", or allow Create in spec.managementPolicies"));
    case Step::kReportObstacle:
      return End(Patiently(Outcome::Problem(
          kCannotCreate,
          absl::StrCat(
              "cannot create yet: ", seen.obstacle,
              binding_.bound() && seen.natural_key.empty()
                  ? ". Whatever has taken that name since is another; to follow the name: " +
                        StartAfreshCommand()
                  : ""))));
    case Step::kReportClash:
      if (!seen.foreign.empty()) return problem(kCannotObserve, seen.foreign);
      return problem(
          kCannotCreate,
          absl::StrFormat("%s of that name already exists, and this object did not create it; "
                          "choose another name, or to adopt it: %s%s",
                          WithArticle(schema_.resource.kind),
                          binding_.bound() ? StartAfreshCommand() + ", and then " : "", adopt));
    case Step::kReportUnclear:
      return problem("CannotInitializeManagedResource",
                     absl::StrFormat("cannot determine creation result: \"%s\" exists, but nothing "
                                     "says who made it. If it is this object's: %s. Otherwise: "
                                     "`kubectl annotate %s %s-`",
                                     found, adopt, Address(), kCreatePending));
    case Step::kReportDispute:
      return problem(
          kCannotObserve,
          absl::StrFormat(
              "the external name \"%s\" and the name in the spec do not lead to the same "
              "resource, so nothing is written. To adopt and then rename, first give the "
              "spec the resource's present name. To go by the spec: %s",
              object_.annotation(kExternalName),
              found.empty() ? absl::StrFormat("`kubectl annotate %s %s-`", Address(), kExternalName)
                            : adopt));
    default:
      // It owns nothing, and must not pass for the owner after a restart.
      if (found_->exists() && seen.identity->id == binding_.id) {
        binding_.Dissolve(object_);
        StoreBinding();
      }
      if (!MayExist()) object_.SetFinalizer(kFinalizer, false);
      return problem(kCannotObserve,
                     absl::StrFormat(
                         "the external resource is already managed by %s %s; delete one "
                         "of the two, or only observe it from here: %s",
                         schema_.resource.kind, rival.value_or(""), ObserveOnlyCommand(Address())));
  }
}

}  // namespace frugal::lifecycle
