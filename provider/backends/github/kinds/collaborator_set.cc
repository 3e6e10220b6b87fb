#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/repository_collaborator_set.pb.h"
#include "provider/backends/github/kinds/access_set.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/parents.h"
#include "provider/backends/github/sources/collaborators.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class CollaboratorSet : public AccessSet {
 public:
  using AccessSet::AccessSet;

 private:
  using Message = v1alpha1::RepositoryCollaboratorSet;
  using Spec = Message::Parameters;

  static Holder HolderOf(const observe::Record& record, bool is_team) {
    const JsonView fields(record.fields);
    return {.is_team = is_team,
            .id = record.id,
            .name = record.name,
            .role = fields["permission"].id(),
            .pending = fields["invitationId"].present(),
            .invitation_id = fields["invitationId"].id(),
            .expired = fields["expired"].flag()};
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    std::vector<Holder> users;
    // An invitation that is accepted between the two reads is in both, and the later one counts.
    for (const observe::Source* source : {&RepositoryInvitations(), &Collaborators()}) {
      ASSIGN_OR_RETURN(const std::vector<observe::Record> records,
                       reader_.All(*source, place_.scope));
      for (const observe::Record& record : records) {
        std::erase_if(users, [&](const Holder& earlier) {
          return earlier.pending && earlier.id == record.id;
        });
        if (record.name != api_.owner_key()) users.push_back(HolderOf(record, /*is_team=*/false));
      }
    }
    ASSIGN_OR_RETURN(std::vector<Holder> teams, PresentTeams());
    RETURN_IF_ERROR(
        CompareHolders({FIELD(user), FIELD_OF(Message::User, username),
                        FIELD_OF(Message::User, permission), false, "RepositoryCollaborator"},
                       std::move(users), seen));
    RETURN_IF_ERROR(CompareHolders({FIELD(team), FIELD_OF(Message::Team, team_id),
                                    FIELD_OF(Message::Team, permission), true, "TeamRepository"},
                                   std::move(teams), seen));
    Conclude(seen);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Holder>> PresentTeams() {
    std::vector<Holder> teams;
    ASSIGN_OR_RETURN(const Owner owner, api_.GetOwner());
    if (!owner.organization) return teams;
    ASSIGN_OR_RETURN(const std::vector<observe::Record> records,
                     reader_.All(DirectTeamGrants(), place_.scope));
    for (const observe::Record& record : records)
      teams.push_back(HolderOf(record, /*is_team=*/true));
    for (const JsonView ignored : JsonView(resource_.parameters)[FIELD(ignore_team)].array()) {
      ASSIGN_OR_RETURN(const auto team, FindNamedTeam(resource_, "", ignored["teamId"].text()));
      std::erase_if(teams, [&](const Holder& holder) { return team && holder.id == team->id; });
    }
    return teams;
  }

  observe::Key RepositoryKey() const {
    return {place_.id, absl::AsciiStrToLower(place_.repository.name)};
  }

  bool IsLinked(const Holder& holder) const override {
    if (holder.is_team) return reader_.IsManaged(TeamGrants(), {holder.id}, RepositoryKey());
    return reader_.IsManaged(Collaborators(), place_.scope, {holder.id, holder.name});
  }

  // Neither an invitation nor a repository's list of teams names a custom role.
  absl::StatusOr<bool> HasRole(const Holder& holder, std::string_view declared) override {
    const std::string role = RoleForWrite(declared);
    if (RankOf(role) || !(holder.is_team || holder.pending))
      return absl::EqualsIgnoreCase(holder.role, role);
    if (holder.pending) return true;
    ASSIGN_OR_RETURN(const auto grant, reader_.Refer(TeamGrants(), {holder.id}, RepositoryKey()));
    return grant && absl::EqualsIgnoreCase(JsonView(grant->fields)["permission"].text(), role);
  }

  absl::Status Put(const Holder& holder) override {
    // An expired invitation stands in the way of a new one.
    if (holder.expired) RETURN_IF_ERROR(Remove(holder));
    const std::string role = RoleForWrite(Either(holder.role, "push"));
    if (holder.pending)
      return api_.Write("PATCH", InvitationPath(holder),
                        json::object{{"permissions", RoleForInvitation(role)}});
    ASSIGN_OR_RETURN(std::string path, PathOf(holder));
    return api_.Write("PUT", std::move(path), json::object{{"permission", role}});
  }

  absl::Status Remove(const Holder& holder) override {
    if (!holder.invitation_id.empty()) return api_.Write("DELETE", InvitationPath(holder));
    ASSIGN_OR_RETURN(std::string path, PathOf(holder));
    return api_.Write("DELETE", std::move(path));
  }

  std::string InvitationPath(const Holder& holder) const {
    return absl::StrCat(place_.path, "/invitations/", holder.invitation_id);
  }

  absl::StatusOr<std::string> PathOf(const Holder& holder) {
    if (!holder.is_team)
      return absl::StrCat(place_.path, "/collaborators/", http::Escape(holder.name));
    RETURN_IF_ERROR(ConfirmName(api_, place_.id, place_.repository.name));
    return GrantPath(api_, holder.id, place_.repository.name);
  }
};

}  // namespace

// Its events are those of the link kinds, whose prompts reach the whole listings too.
Declaration CollaboratorSetKind() {
  return {.kind = SharedKind<CollaboratorSet, v1alpha1::RepositoryCollaboratorSet>(),
          .discovered = Declaration::Discovered::kOnRequest};
}

}  // namespace frugal::github
