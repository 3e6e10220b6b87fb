#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/emu_group_mapping.pb.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// The scope's hint is the path, which GitHub has only by the team's slug.
class GroupSource : public RestSingleton {
 public:
  GroupSource() : RestSingleton("external-groups") {}

 private:
  absl::StatusOr<std::string> Path(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.hint;
  }
  json::object ToFields(JsonView body) const override {
    return {{"groupId", body["groups"].first()["group_id"].Copy()}};
  }
};

class GroupMapping : public TypedResident<v1alpha1::EmuGroupMapping> {
 public:
  using TypedResident::TypedResident;

  absl::StatusOr<sdk::Identity> Create() override {
    return absl::NotFoundError(NoSuchTeam(api_, spec_.team_slug()));
  }
  absl::Status Update(const sdk::Changes& /*changes*/) override {
    return Write("PATCH", json::object{{"group_id", spec_.group_id()}});
  }
  absl::Status Delete() override { return Write("DELETE", nullptr); }

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    ASSIGN_OR_RETURN(std::optional<observe::Record> record,
                     reader_.Find(The<GroupSource>(), {place_.id, Path()}, {}));
    if (!record)
      seen.obstacle =
          "GitHub shows no external groups; they need managed users, and a token that may "
          "administer the team";
    if (!record || (resource_.deleting && !JsonView(record->fields)[FIELD(group_id)]))
      return absl::OkStatus();
    SawSingleton(seen);
    seen.fields = std::move(record->fields);
    return absl::OkStatus();
  }

  absl::Status Write(std::string method, json::value body) {
    RETURN_IF_ERROR(ConfirmSlug(api_, place_.team));
    return api_.Write(std::move(method), Path(), std::move(body));
  }

  std::string Path() const {
    return absl::StrCat(api_.organization_path(), "/teams/", http::Escape(place_.team.slug),
                        "/external-groups");
  }
};

}  // namespace

Declaration EmuGroupMappingKind() {
  return {.kind = sdk::KindOf<GroupMapping>(), .discovered = Declaration::Discovered::kOnRequest};
}

}  // namespace frugal::github
