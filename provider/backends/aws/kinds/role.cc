#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "apis/iam/v1alpha1/role.pb.h"
#include "provider/backends/aws/kinds/irsa.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/role_policies.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/rules/ownership.h"
#include "provider/backends/aws/sources/roles.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestName = 64;

class Role : public IamExternal<v1alpha1::Role> {
 public:
  Role(const sdk::ResourceContext& resource, Definition::Parameters spec, kube::Client* cluster)
      : IamExternal(resource, std::move(spec)), service_accounts_(context_, cluster) {}

  // The boundary and the mark come with the role itself, so it never exists without them.
  absl::StatusOr<sdk::Identity> Create() override {
    Form form = {
        target(), {"Path", context_.Path(spec_.path())}, {"AssumeRolePolicyDocument", trust_}};
    if (!spec_.description().empty()) form.emplace_back("Description", spec_.description());
    if (spec_.has_max_session_duration()) {
      form.emplace_back("MaxSessionDuration", absl::StrCat(spec_.max_session_duration()));
    }
    if (!boundary().empty()) form.emplace_back("PermissionsBoundary", boundary());
    AddNewTags(context_, form);
    const absl::StatusOr<json::object> made = api_.Create("CreateRole", form);
    if (made.ok()) {
      // Not left to an update, which the policies may forbid. Until it has them, it gets no other.
      AttachDefaultPolicies(context_, name_).IgnoreError();
      return sdk::Identity{JsonView(*made)["Role"]["RoleId"].id(), name_};
    }
    if (!IsAmbiguous(made.status())) api_.ledger().Release(context_.placeholders.ns, name_);
    return made.status();
  }

  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const observe::Record now, ConfirmOwner(context_, RoleGuards(), role_));
    RETURN_IF_ERROR(
        UpdateTags(context_, "Role", {target()}, JsonView(now.fields)["tagsAll"], changes));
    // A boundary is set before what it limits, and lifted after.
    const bool new_boundary = changes.contains("permissionsBoundary");
    if (new_boundary && !boundary().empty()) {
      RETURN_IF_ERROR(api_.Write("PutRolePermissionsBoundary",
                                 {target(), {"PermissionsBoundary", boundary()}}));
    }
    // A principal that IAM refuses must not hold up a policy's removal, nor the reverse.
    absl::Status status = UpdateRolePolicies(context_, role_, changes);
    if (changes.contains("assumeRolePolicy")) {
      status.Update(api_.Write("UpdateAssumeRolePolicy", {target(), {"PolicyDocument", trust_}}));
    }
    RETURN_IF_ERROR(status);
    if (new_boundary && boundary().empty()) {
      RETURN_IF_ERROR(api_.Remove("DeleteRolePermissionsBoundary", {target()}));
    }
    if (changes.contains("description") || changes.contains("maxSessionDuration")) {
      // IAM may reset whichever is left out.
      ApplyMergePatch(summary_, changes);
      RETURN_IF_ERROR(api_.Write(
          "UpdateRole", {target(),
                         {"Description", JsonView(summary_)["description"].id()},
                         {"MaxSessionDuration", JsonView(summary_)["maxSessionDuration"].id()}}));
    }
    return service_accounts_.Update();
  }

  absl::Status Delete() override {
    ASSIGN_OR_RETURN(const observe::Record now, ConfirmOwner(context_, RoleDetails(), role_));
    RETURN_IF_ERROR(ClearRole(context_, now));
    RETURN_IF_ERROR(service_accounts_.Update());
    RETURN_IF_ERROR(api_.Remove("DeleteRole", {target()}));
    api_.ledger().Release(context_.placeholders.ns, name_);
    return absl::OkStatus();
  }

  bool Equivalent(std::string_view how, const json::value& declared,
                  const json::value& observed) const override {
    return how == "trust" ? Same(trust_, JsonView(observed).text())
                          : IamExternal::Equivalent(how, declared, observed);
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    if (!resource_.deleting) {
      ASSIGN_OR_RETURN(trust_, TrustPolicyOf(context_));
    }
    if (context_.asks()) RETURN_IF_ERROR(CheckSpec());
    name_ = context_.Name(name_template());
    sdk::Observation seen{.natural_key = absl::AsciiStrToLower(name_)};
    ASSIGN_OR_RETURN(const bool exists, Find(seen));
    if (!exists) {
      // A bound role that is gone is looked for again by name, and judged then.
      if (context_.asks() && resource_.id.empty()) RETURN_IF_ERROR(CheckNew());
      return seen;
    }
    seen.identity = {role_.id, name_};
    seen.connection_details = {{"name", name_}, {"uniqueId", role_.id}};
    seen.accepted["path"] = "IAM cannot move a role";
    RETURN_IF_ERROR(ObserveTags(context_, seen));
    ObserveDefaultPolicies(context_, seen);
    if (!boundary().empty() && !resource_.deleting) {
      ASSIGN_OR_RETURN(seen.fields["permissionsBoundary"],
                       BoundaryOf(reader_, RoleGuards(), role_));
    }
    if (!resource_.manages || !seen.foreign.empty()) return seen;

    // What the config supplies is not in the spec, so the shared comparison passes over it.
    const JsonView trust = JsonView(seen.fields)["assumeRolePolicy"];
    if (!spec_.has_assume_role_policy() && !Same(trust_, trust.text())) {
      seen.hidden_differences.push_back({"assumeRolePolicy", trust.Copy(), json::value(trust_)});
    }
    const JsonView present = JsonView(seen.fields)["permissionsBoundary"];
    if (boundary_is_forced() && !absl::EqualsIgnoreCase(present.text(), boundary())) {
      seen.hidden_differences.push_back(
          {"permissionsBoundary", present.Copy(), json::value(boundary())});
    }
    service_accounts_.Observe(JsonView(role_.fields)["arn"].text(), seen);
    return seen;
  }

  // Joins the two listings.
  absl::StatusOr<bool> Find(sdk::Observation& seen) {
    for (const bool last_try : {false, true}) {
      const auto summary = reader_.Find(RoleSummaries(), {}, {.name = name_});
      ASSIGN_OR_RETURN(auto details, reader_.Find(RoleDetails(), {}, {.name = name_}));
      RETURN_IF_ERROR(summary.status());
      if (!*summary || !details) return false;
      if ((*summary)->id != details->id) {
        if (!last_try) reader_.DistrustAll();
        continue;
      }
      if (!resource_.id.empty() && resource_.id != details->id) return false;
      seen.fields = JoinRole(**summary, *details);
      summary_ = (*summary)->fields;
      role_ = *std::move(details);
      name_ = role_.name;
      return true;
    }
    return absl::UnavailableError("the role was replaced while it was being read");
  }

  absl::Status CheckSpec() const {
    if (trust_.empty()) {
      return absl::InvalidArgumentError(
          "the role has no trust policy; set assumeRolePolicy or serviceAccounts");
    }
    if (spec_.has_permissions_boundary() &&
        !absl::EqualsIgnoreCase(spec_.permissions_boundary(), boundary())) {
      return Violation("permissionsBoundary", "permissionsBoundary is not " + boundary());
    }
    RETURN_IF_ERROR(CheckTags(context_));
    return CheckRolePolicies(context_);
  }

  absl::Status CheckNew() {
    RETURN_IF_ERROR(
        context_.CheckNewName(name_, kLongestName, "roleNameTemplate", name_template()));
    RETURN_IF_ERROR(context_.CheckNewPath(context_.Path(spec_.path())));
    if (context_.rails == nullptr || !context_.rails->max_roles_per_namespace) {
      return absl::OkStatus();
    }
    // Counted in the account, so that a role which its object left behind still counts.
    ASSIGN_OR_RETURN(const std::vector<observe::Record> roles, reader_.All(RoleDetails(), {}));
    std::set<std::string> listed;
    for (const observe::Record& role : roles) {
      if (IsInNamespace(JsonView(role.fields)["tagsAll"], context_.placeholders))
        listed.insert(role.name);
    }
    const int most = *context_.rails->max_roles_per_namespace;
    if (api_.ledger().Reserve(context_.placeholders.ns, name_, std::move(listed), most,
                              api_.Now())) {
      return absl::OkStatus();
    }
    return Violation("maxRolesPerNamespace",
                     absl::StrFormat("namespace %s would have more roles than its %d",
                                     context_.placeholders.ns, most));
  }

  Form::value_type target() const { return {"RoleName", name_}; }
  std::string_view name_template() const {
    return context_.rails != nullptr ? context_.rails->role_name_template : std::string_view();
  }
  bool boundary_is_forced() const {
    return context_.rails != nullptr && !context_.rails->permissions_boundary.empty();
  }
  std::string boundary() const {
    return boundary_is_forced() ? context_.placeholders.Expand(context_.rails->permissions_boundary)
                                : spec_.permissions_boundary();
  }

  ServiceAccounts service_accounts_;
  std::string name_;
  std::string trust_;
  observe::Record role_;  // From RoleDetails.
  json::object summary_;
};

}  // namespace

sdk::Kind RoleKind(kube::Client* cluster) { return sdk::KindOf<Role>(cluster); }

}  // namespace frugal::iam
