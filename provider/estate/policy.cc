#include "provider/estate/policy.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/base/json_values.h"
#include "provider/lifecycle/pass.h"

namespace frugal::estate {
namespace {

bool CoversName(const Policy& policy, const sdk::Found& resource) {
  return policy.match.Matches(resource.candidate) &&
         !policy.except.contains(absl::AsciiStrToLower(resource.candidate.external_name)) &&
         MayAdopt(resource, kube::NamespaceOf(policy.key), *policy.safeguards);
}

bool MayUpdate(const json::object& object) {
  const auto policies = lifecycle::PoliciesOf(kube::Draft(object), /*feature_enabled=*/true);
  const auto* const allowed = std::get_if<lifecycle::Policies>(&policies);
  return allowed != nullptr && allowed->update;
}

class Reviewer {
 public:
  Reviewer(const Site& site, const Policy& policy, const std::vector<Policy>& rivals,
           Objects& objects)
      : site_(site),
        kind_(site.backend.policy.value()),
        policy_(policy),
        rivals_(rivals),
        objects_(objects) {}

  Review Run() && {
    Census census = TakeCensus(
        site_, {.wanted = {{std::string(kind_.target)}},
                .keep = [&](const sdk::Found& each) { return CoversName(policy_, each); },
                .compare_with = &policy_.settings});
    review_.gaps = std::move(census.gaps);
    std::erase_if(census.found, [](const sdk::Found& each) { return !each.seen.frozen.empty(); });
    std::vector<sdk::Found> differing;
    ReadTogether(site_, census.found.size(), [&](size_t i) {
      sdk::Found& resource = census.found[i];
      const absl::StatusOr<bool> selected =
          kind_.selects(policy_.parameters, resource, site_.reader);
      if (observe::IsPending(selected.status()) && site_.reader.prefetching()) return false;
      if (!selected.ok()) NoteGap(resource, selected.status());
      if (!selected.value_or(false)) return true;
      ++review_.matched;
      if (!resource.drift.remarks.empty() && review_.unreadable.empty())
        review_.unreadable =
            absl::StrCat(resource.candidate.external_name, ": ", resource.drift.remarks.front());
      if (!resource.drift.differences.empty()) differing.push_back(std::move(resource));
      return true;
    });
    std::ranges::sort(differing, {},
                      [](const sdk::Found& each) { return std::tie(each.candidate.names); });

    const std::vector<std::vector<Declarer>> declarers =
        Declarations(objects_, site_.backend, *policy_.safeguards).Of(differing);
    for (size_t i = 0; i < differing.size(); ++i) {
      Departure departure{std::move(differing[i])};
      if (const absl::Status status = Judge(declarers[i], departure); status.ok()) {
        review_.departures.push_back(std::move(departure));
      } else {
        NoteGap(departure.found, status);
      }
    }
    return std::move(review_);
  }

 private:
  void NoteGap(const sdk::Found& resource, const absl::Status& error) {
    review_.gaps.push_back(
        {absl::StrCat("cannot judge ", kind_.target), resource.candidate.external_name, error});
  }

  absl::Status Judge(const std::vector<Declarer>& declarers, Departure& departure) {
    std::set<std::string> fields;
    for (const schema::Difference& difference : departure.found.drift.differences)
      fields.emplace(difference.field());
    RETURN_IF_ERROR(AskObjects(declarers, fields, departure));
    RETURN_IF_ERROR(AskRivals(fields, departure));
    const auto stays = [&](std::string_view field) {
      return departure.excepted.contains(std::string(field)) ||
             departure.disputed.contains(std::string(field));
    };
    for (const schema::Difference& difference : departure.found.drift.differences) {
      if (!stays(difference.field())) departure.differences.push_back(difference);
    }
    for (auto& [object, copied] : departure.copies) std::erase_if(copied, stays);
    std::erase_if(departure.copies, [](const auto& copy) { return copy.second.empty(); });
    return absl::OkStatus();
  }

  // An object that manages the resource decides. Only without one does an observer keep us out.
  absl::Status AskObjects(const std::vector<Declarer>& declarers,
                          const std::set<std::string>& fields, Departure& departure) {
    std::string bystander;
    bool managed = false;
    for (const Declarer& declarer : declarers) {
      const std::optional<Intent> intent = objects_.IntentOf(declarer.kind, declarer.key);
      if (!intent) continue;
      const lifecycle::Binding binding = lifecycle::Binding::Of(intent->object);
      if (!MayUpdate(intent->object) || binding.id != departure.found.seen.identity->id) {
        bystander = absl::StrCat(declarer.Title(), MayUpdate(intent->object)
                                                       ? " names it, and has not taken it up"
                                                       : " is paused or only observes");
        continue;
      }
      managed = true;
      std::vector<std::string> copied;
      for (const std::string& field : fields) {
        if (!JsonView(intent->object)["spec"]["forProvider"][field]) continue;
        const bool may_be_copy =
            binding.late_initialized &&
            schema::FindField(departure.found.kind->schema.parameters, field)->options->late_init();
        ASSIGN_OR_RETURN(
            const bool written,
            may_be_copy ? objects_.UserWrote(declarer.kind, intent->object, field) : true);
        if (written) {
          departure.excepted.emplace(field, absl::StrCat("declared by ", declarer.Title()));
        } else {
          copied.push_back(field);
        }
      }
      departure.copies.emplace_back(intent->object, std::move(copied));
    }
    if (managed || bystander.empty()) return absl::OkStatus();
    for (const std::string& field : fields) departure.excepted.emplace(field, bystander);
    return absl::OkStatus();
  }

  absl::Status AskRivals(const std::set<std::string>& fields, Departure& departure) {
    for (const Policy& rival : rivals_) {
      // A policy that is only being tried out holds back none that is in force.
      if (rival.priority < policy_.priority || (policy_.enforces && !rival.enforces) ||
          !CoversName(rival, departure.found))
        continue;
      for (const std::string& field : fields) {
        const JsonView theirs = JsonView(rival.settings)[field];
        if (!theirs || departure.excepted.contains(field) ||
            CanonicalText(theirs) == CanonicalText(policy_.settings.at(field)))
          continue;
        ASSIGN_OR_RETURN(const bool selected,
                         kind_.selects(rival.parameters, departure.found, site_.reader));
        if (!selected) break;
        const std::string title = absl::StrCat(kind_.schema.resource.kind, " ", rival.key);
        if (rival.priority > policy_.priority) {
          departure.disputed.erase(field);
          departure.excepted.emplace(field, absl::StrCat(title, " has a higher priority"));
        } else {
          departure.disputed.emplace(
              field, absl::StrCat(title, " disagrees; give one of them a higher priority"));
        }
      }
    }
    return absl::OkStatus();
  }

  const Site& site_;
  const sdk::PolicyKind& kind_;
  const Policy& policy_;
  const std::vector<Policy>& rivals_;
  Objects& objects_;
  Review review_;
};

}  // namespace

absl::StatusOr<Policy> Policy::Parse(JsonView object,
                                     std::shared_ptr<const lifecycle::Safeguards> safeguards) {
  const JsonView parameters = object["spec"]["forProvider"];
  Policy policy{.key = kube::KeyOf(object),
                .parameters = parameters.object(),
                .settings = parameters["settings"].object(),
                .enforces = parameters["action"].text() == "Enforce",
                .priority = parameters["priority"].integer().value_or(0),
                .safeguards = std::move(safeguards)};
  if (policy.settings.empty())
    return absl::InvalidArgumentError(
        "spec.forProvider.settings is empty; add a setting that a policy can hold");
  ASSIGN_OR_RETURN(policy.match,
                   NameFilter::Parse(absl::StripAsciiWhitespace(parameters["match"].text()),
                                     "spec.forProvider.match"));
  for (const JsonView name : parameters["except"].array())
    policy.except.insert(absl::AsciiStrToLower(absl::StripAsciiWhitespace(name.text())));
  return policy;
}

Review ReviewPolicy(const Site& site, const Policy& policy, const std::vector<Policy>& rivals,
                    Objects& objects) {
  return Reviewer(site, policy, rivals, objects).Run();
}

}  // namespace frugal::estate
