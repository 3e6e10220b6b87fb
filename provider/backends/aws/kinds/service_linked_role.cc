#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "apis/iam/v1alpha1/service_linked_role.pb.h"
#include "provider/backends/aws/kinds/context.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/access.h"
#include "provider/backends/aws/sources/roles.h"

namespace frugal::iam {
namespace {

constexpr int kMostLooksAtDeletion = 10;

class ServiceLinkedRole : public IamExternal<v1alpha1::ServiceLinkedRole> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    Form form = {{"AWSServiceName", spec_.aws_service_name()}};
    if (!spec_.custom_suffix().empty()) form.emplace_back("CustomSuffix", spec_.custom_suffix());
    if (!spec_.description().empty()) form.emplace_back("Description", spec_.description());
    ASSIGN_OR_RETURN(const json::object made, api_.Create("CreateServiceLinkedRole", form));
    const JsonView role = JsonView(made)["Role"];
    return sdk::Identity{role["RoleId"].id(), role["Arn"].id()};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const observe::Record now, ConfirmOwner(context_, RoleGuards(), role_));
    RETURN_IF_ERROR(
        UpdateTags(context_, "Role", {target()}, JsonView(now.fields)["tagsAll"], changes));
    if (!changes.contains("description")) return absl::OkStatus();
    return api_.Write("UpdateRoleDescription", {target(), {"Description", spec_.description()}});
  }

  // The service is asked first, and only the task says why it refused.
  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, RoleGuards(), role_).status());
    ASSIGN_OR_RETURN(const json::object task, api_.Create("DeleteServiceLinkedRole", {target()}));
    const sdk::Outside& outside = api_.channel().outside();
    for (int look = 0; look < kMostLooksAtDeletion; ++look) {
      ASSIGN_OR_RETURN(const auto reply,
                       api_.Find("GetServiceLinkedRoleDeletionStatus",
                                 {{"DeletionTaskId", JsonView(task)["DeletionTaskId"].id()}}));
      const JsonView state = reply ? JsonView(*reply) : JsonView();
      if (state["Status"].text() == "SUCCEEDED") return absl::OkStatus();
      if (state["Status"].text() == "FAILED") {
        return absl::FailedPreconditionError(absl::StrCat("its service refused (",
                                                          state["Reason"]["Reason"].text(),
                                                          "); remove what still uses it"));
      }
      if (!outside.clock.SleepUntil(api_.Now() + absl::Seconds(1), outside.stop)) break;
    }
    return absl::AbortedError("its service has not answered yet; this is retried");
  }

  // Its create takes no tags.
  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override { return created_; }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    if (context_.asks()) RETURN_IF_ERROR(CheckTags(context_));
    sdk::Observation seen;
    if (spec_.has_aws_service_name())
      seen.natural_key = absl::StrCat(spec_.aws_service_name(), "/", spec_.custom_suffix());
    std::string name = resource_.external_name.substr(resource_.external_name.rfind('/') + 1);
    if (name.empty() && !seen.natural_key.empty()) {
      ASSIGN_OR_RETURN(const auto found,
                       reader_.Find(LinkedRoleNames(), {}, {.name = seen.natural_key}));
      if (found) name = JsonView(found->fields)["name"].text();
    }
    if (name.empty()) return seen;

    const auto summary = context_.FindOwn(RoleSummaries(), name);
    ASSIGN_OR_RETURN(auto role, context_.FindOwn(RoleDetails(), name));
    RETURN_IF_ERROR(summary.status());
    if (!role || !*summary) return seen;
    json::object fields = JoinRole(**summary, *role);
    std::string_view path = JsonView((*summary)->fields)["path"].text();
    if (!absl::ConsumePrefix(&path, "/aws-service-role/")) return seen;
    const std::string_view service = absl::StripSuffix(path, "/");
    if (context_.asks() && spec_.has_aws_service_name() && service != spec_.aws_service_name()) {
      return absl::InvalidArgumentError(absl::StrCat("the external name is a role of ", service,
                                                     "; correct it, or awsServiceName"));
    }
    role_ = *std::move(role);
    created_ = ParseTimestamp(JsonView(fields)["createDate"].text());
    seen.identity = {role_.id, JsonView(fields)["arn"].id()};
    seen.fields = std::move(fields);
    seen.fields["name"] = role_.name;
    seen.fields["awsServiceName"] = service;
    seen.fields["customSuffix"] = CustomSuffixOf(service, role_.name);
    RETURN_IF_ERROR(ObserveTags(context_, seen));
    return seen;
  }

  Form::value_type target() const { return {"RoleName", role_.name}; }

  observe::Record role_;
  absl::Time created_;
};

}  // namespace

sdk::Kind ServiceLinkedRoleKind() { return sdk::KindOf<ServiceLinkedRole>(); }

}  // namespace frugal::iam
