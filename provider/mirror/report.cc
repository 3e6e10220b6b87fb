#include "provider/mirror/report.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/base/text.h"

namespace frugal::mirror {
namespace {

using lifecycle::Outcome;

constexpr size_t kMostTroubles = 20;
constexpr size_t kLongestTrouble = 400;

std::string_view Clipped(std::string_view text) { return CutAtCharacter(text, kLongestTrouble); }

std::string FirstOf(const std::map<std::string, std::string>& troubles) {
  const auto& [name, message] = *troubles.begin();
  const size_t more = troubles.size() - 1;
  return absl::StrCat(
      name, ": ", Clipped(message),
      more > 0 ? absl::StrFormat(" (and %d more in status.atProvider.trouble)", more) : "");
}

}  // namespace

Outcome ShowPlan(const Plan& plan, kube::Draft& object, absl::Time now) {
  json::object shown = {{"id", object.metadata()["name"].text()},
                        {"desired", plan.desired},
                        {"ready", plan.ready},
                        {"succeeded", plan.succeeded},
                        {"failed", plan.failed}};
  json::array troubles;
  for (const auto* each : {&plan.errors, &plan.failures}) {
    for (const auto& [name, message] : *each) {
      if (troubles.size() == kMostTroubles) break;
      troubles.emplace_back(json::object{{"name", name}, {"message", Clipped(message)}});
    }
  }
  if (!troubles.empty()) shown["trouble"] = std::move(troubles);
  if (const JsonView jobs = object.view()["status"]["atProvider"][kJobsInStatus])
    shown[kJobsInStatus] = jobs.text();
  object.mutable_status()["atProvider"] = std::move(shown);

  kube::Condition ready{"Ready", true, "Available"};
  if (plan.ready < plan.desired) {
    ready = {"Ready", false, "Unavailable",
             absl::StrFormat("%d of %d %s are ready", plan.ready, plan.desired,
                             object.spec()["forProvider"]["templates"] ? "items" : "children")};
    if (!plan.failures.empty()) absl::StrAppend(&ready.message, "; ", FirstOf(plan.failures));
  }
  object.SetCondition(ready, now);

  std::vector<std::string> problems;
  if (plan.hold) problems.push_back(plan.hold->message);
  if (!plan.errors.empty()) problems.push_back(FirstOf(plan.errors));
  const absl::Time at =
      std::min(plan.retry_at, plan.hold ? plan.hold->until : absl::InfiniteFuture());
  if (problems.empty()) return {.at = at};
  return Outcome::Problem(kCannotUpdate, absl::StrJoin(problems, ". "), at);
}

}  // namespace frugal::mirror
