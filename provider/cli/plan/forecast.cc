#include "provider/cli/plan/forecast.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "provider/cli/plan/prospects.h"

namespace frugal::cli {
namespace {

using lifecycle::Operation;
using lifecycle::Step;

// An heir waits, its owner offers, the heir takes, and the owner sees that.
constexpr int kMostRounds = 6;

class Forecaster {
 public:
  Forecaster(const Estate& current, const Estate* previous, absl::Time now)
      : current_(current), previous_(previous), stage_{.now = now} {}

  Forecast Run() && {
    for (const Estate::Problem& problem : current_.problems())
      forecast_.errors.push_back(problem.message);
    const std::vector<Resource*> removed = Removed();
    Rehearse(removed);
    prospects_ = Foresee(current_.found(), stage_);

    size_t secret_holders = 0;
    for (const Resource* resource : current_.found()) {
      Judge(*resource);
      secret_holders += resource->exists() && !resource->unread_secrets.empty() ? 1 : 0;
    }
    for (const Resource* resource : current_.found()) {
      if (resource->rehearsal.left)
        Add(*resource, {.action = Action::kDelete,
                        .id = resource->rehearsal.left->id,
                        .external_name = resource->rehearsal.left->external_name,
                        .moved = true});
    }
    for (const Resource* old : removed) JudgeRemoval(*old);
    if (secret_holders > 0) {
      forecast_.notes.push_back(absl::StrCat(
          "The secret values of ", Count(secret_holders, "resource"), " were not compared."));
    }
    for (const auto& [reason, count] : current_.skipped()) {
      forecast_.notes.push_back(absl::StrCat("Skipped ", Count(count, "object"), " ", reason, "."));
    }
    return std::move(forecast_);
  }

 private:
  std::vector<Resource*> Removed() {
    std::vector<Resource*> removed;
    if (previous_ == nullptr) return removed;
    if (!current_.complete()) {
      forecast_.notes.emplace_back("Deletions are not shown, since a file could not be read.");
      return removed;
    }
    for (const Estate::Problem& problem : previous_->problems()) {
      if (problem.manifest == nullptr || !current_.Has(*problem.manifest))
        forecast_.errors.push_back(problem.message);
    }
    for (Resource* old : previous_->found()) {
      if (!current_.Has(old->manifest) && (old->exists() || !old->rehearsal.step))
        removed.push_back(old);
    }
    return removed;
  }

  // In the order of the manifests, so that the first to manage a resource owns it.
  void Rehearse(const std::vector<Resource*>& removed) {
    for (Resource* resource : current_.found()) {
      const std::optional<Step> step = resource->rehearsal.step;
      if (step == Step::kCreate || step == Step::kReportObstacle) {
        stage_.creations.insert(absl::StrCat(resource->manifest.kind(), " ", SlugOf(*resource)));
      }
      resource->Enter(stage_, /*deleting=*/false);
    }
    std::vector<Resource*> all = current_.found();
    for (Resource* old : removed) {
      // What could not be judged as it was is reported as it is.
      if (!old->rehearsal.step) continue;
      names_[old] = *old->rehearsal.found->seen.identity;
      old->Enter(stage_, /*deleting=*/true);
      all.push_back(old);
    }
    for (int round = 0; round < kMostRounds; ++round) {
      for (Resource* resource : all) {
        if (std::exchange(resource->due, false)) resource->Run();
      }
    }
  }

  void Fail(const Resource& resource, std::string_view message) {
    forecast_.errors.push_back(absl::StrCat(resource.manifest.Where(), ": ", message));
  }

  void Add(const Resource& resource, Change change) {
    change.manifest = &resource.manifest;
    change.schema = &resource.kind.schema;
    if (change.external_name.empty() && resource.exists()) {
      change.external_name = resource.rehearsal.found->seen.identity->external_name;
    }
    if (resource.read_only && change.action != Action::kNone && change.action != Action::kKeep) {
      change.notes.emplace_back("this waits for as long as the config has spec.readOnly");
    }
    forecast_.changes.push_back(std::move(change));
  }

  void Judge(const Resource& resource) {
    const Rehearsal& rehearsal = resource.rehearsal;
    if (resource.paused) return Add(resource, {.notes = {"it is paused"}});
    if (!resource.status().ok()) return Fail(resource, resource.status().message());
    const Prospect& prospect = prospects_[&resource];
    if (!prospect.refusal.empty()) return Fail(resource, prospect.refusal);
    if (!rehearsal.write && rehearsal.step != Step::kSettle) {
      const bool clash =
          rehearsal.step == Step::kReportClash && rehearsal.found->seen.foreign.empty();
      return Fail(
          resource,
          absl::StrCat(
              rehearsal.outcome.message, prospect.suggestion,
              clash
                  ? ". If this object created it, pass the manifests that are applied as --previous"
                  : ""));
    }
    Change change{.fields = rehearsal.found->drift.differences, .notes = prospect.notes};
    if (rehearsal.write && rehearsal.write->operation == Operation::kCreate) {
      change.action = Action::kCreate;
      for (const schema::Field& field : resource.kind.schema.parameters) {
        if (const JsonView value = JsonView(resource.parameters.merged)[field.name]) {
          change.fields.push_back({.path = field.name, .declared = value.Copy()});
        }
      }
    } else if (rehearsal.write) {
      change.action = Action::kUpdate;
    }
    for (const std::string_view condition : {"UpToDate", "ExternalNameIgnored"}) {
      const std::string_view remark =
          kube::FindCondition(rehearsal.object, condition)["message"].text();
      if (!remark.empty() && resource.exists()) change.notes.emplace_back(remark);
    }
    Add(resource, std::move(change));
  }

  void JudgeRemoval(const Resource& old) {
    const Rehearsal& rehearsal = old.rehearsal;
    if (!old.status().ok()) return Fail(old, old.status().message());
    if (!names_.contains(&old)) return Fail(old, rehearsal.outcome.message);
    Change change{.action = Action::kKeep,
                  .id = names_.at(&old).id,
                  .external_name = names_.at(&old).external_name};
    for (const schema::Field& field : old.kind.schema.parameters) {
      const JsonView value = JsonView(old.parameters.merged)[field.name];
      if (value && field.options->access())
        change.lost.push_back({.path = field.name, .observed = value.Copy()});
    }
    if (rehearsal.outcome.event == "DeletionHeld") {
      const std::string& message = rehearsal.outcome.message;
      change.action = Action::kDelete;
      change.notes.push_back(message.substr(0, message.find(". To ")));
    } else if (rehearsal.write) {
      change.action = Action::kDelete;
    } else if (rehearsal.heir) {
      change.notes.push_back(
          absl::StrCat(old.manifest.kind(), " ", *rehearsal.heir, " takes it over"));
    } else if (rehearsal.step == Step::kLeave) {
      change.notes.push_back(rehearsal.found->seen.frozen);
    } else if (rehearsal.outcome.type == lifecycle::Outcome::Type::kProblem) {
      return Fail(old, rehearsal.outcome.message);
    } else if (!rehearsal.step) {
      change.notes.emplace_back("the object may not delete it");
    }
    if (change.action == Action::kDelete &&
        JsonView(old.parameters.merged)["archiveOnDestroy"].flag()) {
      change.notes.emplace_back("archiveOnDestroy makes this an archiving");
    }
    Add(old, std::move(change));
  }

  const Estate& current_;
  const Estate* previous_;
  Stage stage_;
  Prospects prospects_;
  absl::flat_hash_map<const Resource*, sdk::Identity>
      names_;  // Of what was removed, as it was found.
  Forecast forecast_;
};

}  // namespace

size_t Forecast::Count(Action action) const {
  return std::ranges::count(changes, action, &Change::action);
}

size_t Forecast::Count(Finding::Type type) const {
  return std::ranges::count(findings, type, &Finding::type);
}

Forecast Predict(const Estate& current, const Estate* previous, absl::Time now) {
  return Forecaster(current, previous, now).Run();
}

}  // namespace frugal::cli
