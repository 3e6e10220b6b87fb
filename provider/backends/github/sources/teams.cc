#include "provider/backends/github/sources/teams.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/team.pb.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/http/url.h"
#include "provider/schema/wire.h"
#include "provider/sdk/kind.h"

namespace frugal::github {
namespace {

absl::StatusOr<std::string> OrganizationId(Api& api) {
  ASSIGN_OR_RETURN(Owner owner, api.GetOwner());
  if (owner.organization) return std::move(owner.id);
  return absl::FailedPreconditionError(
      absl::StrFormat("%s is a personal account, which has no teams; name an organisation as the "
                      "credentials' owner",
                      api.owner_name()));
}

class TeamSource : public RestSource {
 public:
  TeamSource() : RestSource({.name = "teams"}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    RETURN_IF_ERROR(OrganizationId(api).status());
    return api.organization_path() + "/teams";
  }

  absl::StatusOr<Call> ItemCall(Api& api, const observe::Scope& scope,
                                const observe::Key& key) const override {
    if (key.id.empty()) return RestSource::ItemCall(api, scope, key);
    ASSIGN_OR_RETURN(std::string path, TeamPath(api, key.id));
    return Call{.path = std::move(path)};
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    json::object fields = schema::FromWire(sdk::SchemaOf<v1alpha1::Team>(), entry);
    fields.erase("ldapDn");
    if (entry["type"].text() == "enterprise") fields["enterprise"] = true;
    fields["parentTeamId"] = entry["parent"]["id"].id();
    fields["parentSlug"] = entry["parent"]["slug"].text();
    return MakeItem(entry["id"].id(), entry["slug"].text(), fields);
  }
};

}  // namespace

const observe::Source& Teams() { return The<TeamSource>(); }

absl::StatusOr<std::string> TeamPath(Api& api, std::string_view id) {
  ASSIGN_OR_RETURN(const std::string organization, OrganizationId(api));
  return absl::StrCat("/organizations/", organization, "/team/", http::Escape(id));
}

TeamInfo TeamInfo::Of(const observe::Record& record) {
  const JsonView fields(record.fields);
  return {.id = record.id,
          .slug = record.name,
          .node_id = fields["nodeId"].id(),
          .parent_id = fields["parentTeamId"].id()};
}

absl::StatusOr<std::optional<TeamInfo>> FindTeam(observe::Reader& reader, std::string_view id,
                                                 std::string_view id_or_slug) {
  std::optional<observe::Record> record;
  if (!id.empty() || IsNumeric(id_or_slug)) {
    ASSIGN_OR_RETURN(record,
                     reader.FindOther(Teams(), {}, {.id = std::string(Either(id, id_or_slug))}));
  }
  // A slug can be all digits too.
  if (!record && id.empty() && !id_or_slug.empty()) {
    ASSIGN_OR_RETURN(record,
                     reader.FindOther(Teams(), {}, {.name = absl::AsciiStrToLower(id_or_slug)}));
  }
  if (!record) return std::nullopt;
  return TeamInfo::Of(*record);
}

absl::Status ConfirmSlug(Api& api, const TeamInfo& team) {
  ASSIGN_OR_RETURN(std::string path, TeamPath(api, team.id));
  ASSIGN_OR_RETURN(const json::value fresh, api.Get(std::move(path)));
  if (absl::EqualsIgnoreCase(JsonView(fresh)["slug"].text(), team.slug)) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("team ", team.slug, " has just been renamed"));
}

std::string NoSuchTeam(const Api& api, std::string_view id_or_slug) {
  return absl::StrFormat(
      "%s has no team with the ID or slug \"%s\" that the token can see; create it, or correct the "
      "name",
      api.owner_name(), id_or_slug);
}

}  // namespace frugal::github
