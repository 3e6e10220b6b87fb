// The steps of a Pass that enforce its config's access rules. Each returns the end of a refusal.
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/status/statusor.h"
#include "provider/base/clock.h"
#include "provider/lifecycle/naming.h"
#include "provider/lifecycle/pass.h"

namespace frugal::lifecycle {

// The status and the memory are ours alone, whereas whoever can edit the object can write any
// annotation.
bool Pass::Vouched() const {
  const JsonView copy = JsonView(object_.stored())["status"]["boundTo"];
  const std::string_view locator = object_.annotation(kId);
  const std::string_view record = object_.annotation(kBoundTo);
  return unverified_ == Unverified::kKept ||
         absl::HashOf(locator, record) == memory_.saved_binding ||
         (copy && locator == copy["id"].text() && record == copy["record"].text());
}

std::optional<Request> Pass::AdmitName(const json::object& fields,
                                       std::optional<std::string_view> otherwise) {
  std::optional<std::string> name;
  if (otherwise) name = AccessName(schema_, fields, *otherwise);
  const absl::StatusOr<Safeguards::Access> access =
      safeguards_->Admit(object_.metadata()["namespace"].text(), schema_.resource.kind, name);
  if (!access.ok()) {
    return End(Outcome::Problem("RefusedByProviderConfig", std::string(access.status().message())),
               binding_.bound() && Vouched() ? std::nullopt : std::optional(Stake()));
  }
  if (options_.trusting) return std::nullopt;
  access_.may_adopt = access_.may_adopt && access->may_adopt;
  access_.restricted = access_.restricted || access->restricted;
  return std::nullopt;
}

Request Pass::CannotAdopt() {
  return End(
      Outcome::Problem("RefusedByProviderConfig",
                       "the ClusterProviderConfig's spec.access does not let this namespace "
                       "adopt or observe a resource that it did not create; ask its owner to "
                       "set adopt in the rule"),
      Stake());
}

std::optional<Request> Pass::CheckAccess() {
  access_ = {};
  const std::string_view name = object_.annotation(kExternalName);
  const std::string_view fallback = name.empty() ? object_.metadata()["name"].text() : name;
  if (std::optional<Request> refusal = AdmitName(parameters_.merged, fallback)) return refusal;
  if (!access_.restricted) return std::nullopt;

  if (!Vouched()) {
    // The status may be a write behind, and is then still the better of the two.
    const JsonView copy = JsonView(object_.stored())["status"]["boundTo"];
    Binding believed = Binding::Parse(copy["id"].text(), copy["record"].text());
    believed.serial = binding_.serial;
    if (!believed.bound() || believed.id != binding_.id) {
      believed = {.serial = binding_.serial, .fresh_starts = binding_.fresh_starts};
    }
    believed.notes.memo = std::move(binding_.notes.memo);
    binding_ = std::move(believed);
  }
  if (binding_.bound() || !binding_.identity.empty()) {
    json::object recorded = parameters_.merged;
    ApplyMergePatch(recorded, binding_.identity);
    return AdmitName(recorded, binding_.bound() ? binding_.external_name : fallback);
  }
  // Where the external name is only the name that it would create, there is more to find out.
  const bool began_create = !object_.annotation(kCreatePending).empty();
  const bool asks_to_adopt =
      !policies_.create || (!name.empty() && parameters_.merged.contains("name") &&
                            JsonView(parameters_.merged)["name"].text() != name);
  if (!access_.may_adopt && !schema_.link && asks_to_adopt && !began_create) return CannotAdopt();
  return std::nullopt;
}

std::optional<Request> Pass::CheckAccessTo(const Sighting& sighting) {
  if (!access_.restricted || !sighting.exists()) return std::nullopt;
  const sdk::Identity& identity = *sighting.seen.identity;
  // An external name can lead to something whose real name is another.
  json::object named = parameters_.merged;
  if (const JsonView name = JsonView(sighting.seen.fields)["name"]) named["name"] = name.Copy();
  if (std::optional<Request> refusal = AdmitName(named, identity.external_name)) return refusal;

  const bool bound = binding_.bound() && (state_ == State::kSeekingBound ||
                                          binding_.Locator().ends_with("/" + identity.id));
  // It may be this object's own, made just before a crash.
  const bool made_for_it =
      !object_.annotation(kCreatePending).empty() && sighting.created_at &&
      *sighting.created_at >= ParseTimestamp(object_.metadata()["creationTimestamp"].text());
  if (access_.may_adopt || schema_.link || bound || made_for_it || sighting.seen.marked_ours ||
      sighting.seen.singleton) {
    return std::nullopt;
  }
  return object_.deleting() ? Release() : CannotAdopt();
}

}  // namespace frugal::lifecycle
