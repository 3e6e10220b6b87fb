// Which workflows run, where, and as whom.

#include "absl/status/status.h"
#include "apis/github/v1alpha1/organization_permissions.pb.h"
#include "apis/github/v1alpha1/repository_access_level.pb.h"
#include "apis/github/v1alpha1/repository_oidc_subject_claim_customization_template.pb.h"
#include "apis/github/v1alpha1/repository_permissions.pb.h"
#include "apis/github/v1alpha1/runner_group.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/plain.h"

namespace frugal::github {
namespace {

class Permissions : public PlainResource {
 public:
  using PlainResource::PlainResource;

 private:
  // GitHub refuses to hear which actions may run where none may.
  void Finish(json::object& body) const override {
    const JsonView view(body);
    if (view["enabled"] ? !view["enabled"].flag() : view["enabled_repositories"].text() == "none")
      body.erase("allowed_actions");
  }
};

class AccessLevel : public PlainResource {
 public:
  using PlainResource::PlainResource;

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    if (!place_.repository.is_public) return PlainResource::ObserveInside(seen);
    seen.obstacle =
        "the repository is public, so everyone can use its actions; make it private or internal, "
        "or delete this object";
    return absl::OkStatus();
  }
};

class SubjectClaims : public PlainResource {
 public:
  using PlainResource::PlainResource;

 private:
  void Finish(json::object& body) const override {
    if (JsonView(body)["use_default"].flag()) body.erase("include_claim_keys");
  }
};

class RunnerGroup : public PlainResource {
 public:
  using PlainResource::PlainResource;

 private:
  using Observed = v1alpha1::RunnerGroup::Observation;

  absl::Status ObserveInside(sdk::Observation& seen) override {
    RETURN_IF_ERROR(PlainResource::ObserveInside(seen));
    const JsonView group(observed_);
    if (resource_.deleting && (group[FIELD_OF(Observed, default_)].flag() ||
                               group[FIELD_OF(Observed, inherited)].flag())) {
      seen.frozen = "neither the default runner group nor an enterprise's can be deleted here";
    }
    return absl::OkStatus();
  }

  void Finish(json::object& body) const override {
    body.emplace("name", JsonView(observed_)["name"].text());
  }
};

}  // namespace

Declaration OrganizationPermissionsKind() {
  return Plain<v1alpha1::OrganizationPermissions, Permissions>();
}
Declaration RepositoryAccessLevelKind() {
  return Plain<v1alpha1::RepositoryAccessLevel, AccessLevel>();
}
Declaration RepositoryPermissionsKind() {
  return Plain<v1alpha1::RepositoryPermissions, Permissions>();
}
Declaration RepositorySubjectClaimsKind() {
  return Plain<v1alpha1::RepositoryOidcSubjectClaimCustomizationTemplate, SubjectClaims>();
}
Declaration RunnerGroupKind() { return Plain<v1alpha1::RunnerGroup, RunnerGroup>(); }

}  // namespace frugal::github
