#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/default_branch.pb.h"
#include "provider/backends/github/kinds/branches.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"

namespace frugal::github {
namespace {

// It exists as long as its repository does.
class DefaultBranch : public RepositoryPart<v1alpha1::DefaultBranch> {
 public:
  using RepositoryPart::RepositoryPart;

  absl::StatusOr<sdk::Identity> Create() override {
    return absl::NotFoundError(NoSuchRepository(api_, repository_.name));
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    ASSIGN_OR_RETURN(const auto tip, TipOf(api_, repository_, spec_.branch()));
    if (tip) {
      return api_.Write("PATCH", repository_.path(),
                        json::object{{"default_branch", spec_.branch()}});
    }
    if (spec_.rename()) {
      return api_.Write("POST", BranchPath(repository_, current_) + "/rename",
                        json::object{{"new_name", spec_.branch()}});
    }
    return absl::FailedPreconditionError(absl::StrFormat(
        "repository %s has no branch \"%s\"; push it, or set spec.forProvider.rename",
        repository_.name, spec_.branch()));
  }

  absl::Status Delete() override { return absl::OkStatus(); }

 private:
  absl::StatusOr<std::string> RepositoryName() override {
    return std::string(Either(resource_.external_name, resource_.metadata["name"].text()));
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    ASSIGN_OR_RETURN(const std::optional<observe::Record> record,
                     reader_.Find(Repositories(), {},
                                  {repository_.id, absl::AsciiStrToLower(repository_.name)}));
    // Every repository has one, so a deleted object has nothing to take away.
    if (!record || resource_.deleting) return absl::OkStatus();
    current_ = JsonView(record->fields)["defaultBranch"].text();
    seen.identity = {repository_.id, repository_.name};
    seen.fields[FIELD(branch)] = current_;

    return absl::OkStatus();
  }

  std::string current_;
};

}  // namespace

// Its listing and its events are Repository's.
Declaration DefaultBranchKind() {
  return {.kind = sdk::KindOf<DefaultBranch>(), .discovered = Declaration::Discovered::kOnRequest};
}

}  // namespace frugal::github
