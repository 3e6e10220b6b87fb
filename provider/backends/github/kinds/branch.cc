#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/branch.pb.h"
#include "provider/backends/github/client/graph_source.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/branches.h"
#include "provider/backends/github/kinds/kinds.h"

namespace frugal::github {
namespace {

// The scope is "repositoryId:branch". The tip is left out, since every push would wake the object.
class BranchSource : public GraphSource {
 public:
  BranchSource() : GraphSource({.name = "branches", .batch = 100, .point_cost = 0}) {}

 private:
  Selection Select(const observe::PageRequest& request) const override {
    return {
        "... on Repository { defaultBranchRef { name } ref: object(expression: $ref) { __typename "
        "} }",
        {{"ref", "refs/heads/" + SplitPair(request.scope.id).second}}};
  }

  observe::Page ToPage(JsonView repository) const override {
    return {.items = {MakeItem("", "",
                               {{"exists", static_cast<bool>(repository["ref"])},
                                {"default", repository["defaultBranchRef"]["name"].text()}})}};
  }
};

class Branch : public TypedResident<v1alpha1::Branch> {
 public:
  using TypedResident::TypedResident;

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(CreateBranch(api_, place_.repository, name_,
                                 Either(spec_.source_branch(), default_), spec_.source_sha()));
    return identity();
  }
  absl::Status Update(const sdk::Changes& /*changes*/) override { return absl::OkStatus(); }
  absl::Status Delete() override {
    return api_.Write("DELETE",
                      absl::StrCat(place_.path, "/git/refs/heads/", EscapeSegments(name_)));
  }

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    name_ = Named(FIELD(branch));
    if (misnamed() || name_.empty()) return absl::OkStatus();
    seen.natural_key = identity().id;
    ASSIGN_OR_RETURN(const auto record,
                     reader_.Find(The<BranchSource>(), {seen.natural_key, place_.scope.hint}, {}));
    const JsonView state = record ? JsonView(record->fields) : JsonView();
    default_ = state["default"].text();
    if (default_.empty())
      seen.obstacle =
          absl::StrFormat("repository %s is empty; push a commit, or create it with autoInit",
                          place_.repository.name);
    if (!state["exists"].flag()) return absl::OkStatus();
    seen.identity = identity();
    seen.fields = {{FIELD(branch), name_}, {"ref", "refs/heads/" + name_}};
    // A branch does not say when it was made, but a create is begun only after a confirmed miss.
    seen.marked_ours = resource_.recovering;
    if (resource_.deleting && name_ == default_)
      seen.frozen = "GitHub does not delete the default branch";
    return absl::OkStatus();
  }

  sdk::Identity identity() const { return IdentityOf(name_, {{FIELD(branch), name_}}); }

  std::string name_;
  std::string default_;
};

}  // namespace

Declaration BranchKind() {
  return {
      .kind = Undiscovered(sdk::KindOf<Branch>(),
                           "branches are not imported, since most come and go with people's work"),
      .touch = [](Event& event) {
        event.touches.push_back(
            {&The<BranchSource>(), JoinPair(event["repository"]["id"].id(), event["ref"].text())});
      }};
}

}  // namespace frugal::github
