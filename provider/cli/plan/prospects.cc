#include "provider/cli/plan/prospects.h"

#include <deque>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "provider/cli/manifests/object_names.h"
#include "provider/cli/manifests/suggest.h"

namespace frugal::cli {
namespace {

class ForesightJob : public Job {
 public:
  explicit ForesightJob(const Resource& resource)
      : Job(resource.connection()), resource(resource) {}

  const Resource& resource;
  sdk::Foresight foresight;

 private:
  absl::Status Attempt(observe::Reader& reader) override {
    const Rehearsal& rehearsal = resource.rehearsal;
    const bool exists = resource.exists();
    const JsonView written =
        exists && rehearsal.write ? rehearsal.write->changes : resource.parameters.merged;
    const JsonView observed = exists ? JsonView(rehearsal.found->seen.fields) : JsonView();
    const std::string name = exists ? rehearsal.found->seen.identity->external_name : "";
    ASSIGN_OR_RETURN(foresight,
                     connection().backend().foresee(
                         {resource.kind, resource.parameters.merged, written, observed, name},
                         connection().session(), reader));
    return absl::OkStatus();
  }
};

}  // namespace

Prospects Foresee(const std::vector<Resource*>& resources, const Stage& stage) {
  std::deque<ForesightJob> jobs;
  std::vector<Job*> pointers;
  for (const Resource* resource : resources) {
    const Rehearsal& rehearsal = resource->rehearsal;
    const bool in_doubt = rehearsal.write || rehearsal.step == lifecycle::Step::kReportObstacle ||
                          (resource->exists() && !rehearsal.found->seen.problem.empty());
    if (in_doubt && resource->connection().backend().foresee != nullptr)
      pointers.push_back(&jobs.emplace_back(*resource));
  }
  Job::RunAll(std::move(pointers));

  Prospects prospects;
  for (ForesightJob& job : jobs) {
    Prospect& prospect = prospects[&job.resource];
    prospect.notes = std::move(job.foresight.notes);
    if (!job.status().ok())
      prospect.notes.push_back(
          absl::StrCat("its names were not checked: ", job.status().message()));
    for (const sdk::Foresight::Unknown& unknown : job.foresight.unknown) {
      if (unknown.name == kKnownAfterCreate ||
          stage.creations.contains(absl::StrCat(unknown.kind, " ", Slug(unknown.name))))
        continue;
      prospect.suggestion = DidYouMean(unknown.name, {unknown.known.begin(), unknown.known.end()});
      const bool reported = job.resource.rehearsal.step == lifecycle::Step::kReportObstacle;
      if (!reported && !unknown.message.empty())
        prospect.refusal = unknown.message + prospect.suggestion;
      break;
    }
  }
  return prospects;
}

}  // namespace frugal::cli
