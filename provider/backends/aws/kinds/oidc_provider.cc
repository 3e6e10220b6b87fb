#include <string>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "apis/iam/v1alpha1/open_id_connect_provider.pb.h"
#include "provider/backends/aws/kinds/context.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/access.h"

namespace frugal::iam {
namespace {

class OidcProvider : public IamExternal<v1alpha1::OpenIDConnectProvider> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    Form form = {{"Url", spec_.url()}};
    AddMembers("ClientIDList", declared("clientIdList"), form);
    AddMembers("ThumbprintList", declared("thumbprintList"), form);
    AddNewTags(context_, form);
    ASSIGN_OR_RETURN(const json::object made, api_.Create("CreateOpenIDConnectProvider", form));
    const std::string arn = JsonView(made)["OpenIDConnectProviderArn"].id();
    return sdk::Identity{arn, arn};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const observe::Record now, ConfirmOwner(context_, OidcProviders(), provider_));
    const JsonView present(now.fields);
    RETURN_IF_ERROR(
        UpdateTags(context_, "OpenIDConnectProvider", {target()}, present["tagsAll"], changes));
    if (changes.contains("thumbprintList")) {
      Form form = {target()};
      AddMembers("ThumbprintList", declared("thumbprintList"), form);
      RETURN_IF_ERROR(api_.Write("UpdateOpenIDConnectProviderThumbprint", form));
    }
    if (!changes.contains("clientIdList")) return absl::OkStatus();
    // Adding comes first, so that no token is refused in between.
    RETURN_IF_ERROR(WriteEach("AddClientIDToOpenIDConnectProvider", declared("clientIdList"),
                              present["clientIdList"]));
    return WriteEach("RemoveClientIDFromOpenIDConnectProvider", present["clientIdList"],
                     declared("clientIdList"));
  }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, OidcProviders(), provider_).status());
    return api_.Remove("DeleteOpenIDConnectProvider", {target()});
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    if (context_.asks()) RETURN_IF_ERROR(CheckTags(context_));
    std::string arn = !resource_.id.empty() ? resource_.id : resource_.external_name;
    if (arn.empty()) arn = spec_.url();
    const std::string prefix =
        absl::StrCat("arn:", context_.placeholders.partition,
                     ":iam::", context_.placeholders.account, ":oidc-provider/");
    if (arn.starts_with("https://")) arn = absl::StrCat(prefix, absl::StripPrefix(arn, "https://"));
    if (!arn.starts_with(prefix)) return sdk::Observation();

    sdk::Observation seen{.natural_key = arn};
    ASSIGN_OR_RETURN(auto provider, context_.FindOwn(OidcProviders(), arn));
    if (!provider) return seen;
    provider_ = *std::move(provider);
    seen.identity = {arn, arn};
    seen.fields = provider_.fields;
    seen.fields["arn"] = arn;
    if (spec_.thumbprint_list().empty())
      seen.accepted["thumbprintList"] = "AWS finds one where none is given";
    RETURN_IF_ERROR(ObserveTags(context_, seen));
    return seen;
  }

  absl::Status WriteEach(std::string_view action, JsonView ids, JsonView except) {
    for (const json::value& id : ids.array()) {
      if (absl::c_linear_search(except.array(), id)) continue;
      RETURN_IF_ERROR(api_.Write(action, {target(), {"ClientID", JsonView(id).id()}}));
    }
    return absl::OkStatus();
  }

  JsonView declared(std::string_view field) const { return JsonView(resource_.parameters)[field]; }
  Form::value_type target() const { return {"OpenIDConnectProviderArn", provider_.name}; }

  observe::Record provider_;
};

}  // namespace

sdk::Kind OidcProviderKind() { return sdk::KindOf<OidcProvider>(); }

}  // namespace frugal::iam
