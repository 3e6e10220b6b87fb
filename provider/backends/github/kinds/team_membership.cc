#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/team_membership.pb.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/kinds/invitee.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/parents.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/organization_members.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class TeamMembership : public sdk::TypedExternal<v1alpha1::TeamMembership, Api> {
 public:
  using TypedExternal::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() override {
    const auto [named_team, named_user] = SplitPair(resource_.external_name);
    std::tie(team_id_, user_id_) = SplitPair(resource_.id);
    team_name_ = Either(spec_.team_id(), named_team);
    login_ = Either(spec_.username(), named_user);
    ASSIGN_OR_RETURN(const std::optional<TeamInfo> team,
                     FindNamedTeam(resource_, team_id_, team_name_));
    if (!team) return sdk::Observation{.obstacle = NoSuchTeam(api_, team_name_)};
    if (login_.empty()) return sdk::Observation{.obstacle = "spec.forProvider.username is not set"};
    team_id_ = team->id;

    if (user_id_.empty()) user_id_ = invitee_.IdOf(login_);
    const observe::Key key{user_id_, absl::AsciiStrToLower(login_)};
    ASSIGN_OR_RETURN(std::optional<observe::Record> member,
                     reader_.Find(TeamMembers(), team->scope(), key));
    sdk::Observation seen{.natural_key = JoinPair(team_id_, member ? member->name : key.name)};
    if (!member) {
      RETURN_IF_ERROR(invitee_.Missed(key, seen));
      return seen;
    }
    user_id_ = member->id;
    pending_ = member->fields.contains("pending");
    invitee_.Saw(login_, user_id_, pending_);
    seen.identity = identity();
    seen.fields = std::move(member->fields);
    seen.fields[FIELD(team_id)] = team_id_;
    login_ = JsonView(seen.fields)[FIELD(username)].text();
    if (pending_) seen.unready = PendingInvitation(login_);
    if (spec_.role() == "member" && JsonView(seen.fields)[FIELD(role)].text() == "maintainer") {
      ASSIGN_OR_RETURN(const auto owner, reader_.Peek(OrganizationOwners(), {}, {.id = user_id_}));
      if (owner)
        seen.accepted[std::string(FIELD(role))] =
            "GitHub makes an organisation owner a maintainer of every team";
    }
    return seen;
  }

  absl::StatusOr<sdk::Identity> Create() override {
    ASSIGN_OR_RETURN(const User user, ReadUser(api_, user_id_, login_));
    user_id_ = user.id;
    sdk::Identity made = identity();
    login_ = user.login;
    ASSIGN_OR_RETURN(std::string path, Path());
    RETURN_IF_ERROR(invitee_.ConfirmWelcome(login_));
    ASSIGN_OR_RETURN(const Reply reply,
                     api_.Rest({.method = "PUT", .path = std::move(path), .body = body()}));
    invitee_.Saw(spec_.username(), user_id_, JsonView(reply.body)["state"].text() == "pending");
    return made;
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    ASSIGN_OR_RETURN(std::string path, Path());
    return api_.Write("PUT", std::move(path), body());
  }

  absl::Status Delete() override {
    ASSIGN_OR_RETURN(const std::string invitation, InvitationJustForThis());
    if (!invitation.empty()) {
      return api_.Write("DELETE", absl::StrCat(api_.organization_path(), "/invitations/",
                                               http::Escape(invitation)));
    }
    ASSIGN_OR_RETURN(std::string path, Path());
    return api_.Write("DELETE", std::move(path));
  }

 private:
  // Adding an outsider to a team invites them to the organisation, and taking them out of the team
  // leaves that invitation. Returns its ID if we sent it and nothing else needs it.
  absl::StatusOr<std::string> InvitationJustForThis() {
    if (!pending_ || api_.roster().Has(Roster::Fact::kDeclared, login_)) return "";
    ASSIGN_OR_RETURN(const std::string caller, api_.CallerLogin());
    reader_.DistrustAll();
    ASSIGN_OR_RETURN(const auto invitation, reader_.Find(OrganizationInvitations(), {},
                                                         {.name = absl::AsciiStrToLower(login_)}));
    const JsonView fields = invitation ? JsonView(invitation->fields) : JsonView();
    const std::string_view inviter = fields["inviter"].text();
    const bool ours =
        caller.empty() ? inviter.ends_with("[bot]") : absl::EqualsIgnoreCase(inviter, caller);
    const bool needless = fields["teams"].integer() <= 1 && fields["role"].text() == "member";
    return ours && needless ? fields["invitationId"].id() : "";
  }

  sdk::Identity identity() const {
    return {JoinPair(team_id_, user_id_), JoinPair(team_name_, login_)};
  }
  json::object body() const { return {{"role", Either(spec_.role(), "member")}}; }
  absl::StatusOr<std::string> Path() {
    ASSIGN_OR_RETURN(const std::string team, TeamPath(api_, team_id_));
    return absl::StrCat(team, "/memberships/", http::Escape(login_));
  }

  Invitee invitee_{resource_, Invitee::To::kOrganization};
  bool pending_ = false;
  std::string team_id_;
  std::string team_name_;  // As the user wrote it.
  std::string user_id_;
  std::string login_;
};

void TouchMembers(Event& event) {
  if (event.name == "membership")
    return event.Within("team", TeamMembers(), event.KeyOf("member", "login"));
  // Joining the organisation makes pending places in teams active, and leaving ends them all.
  if (const JsonView user = event["membership"]["user"])
    event.Anywhere(TeamMembers(), Event::KeyOf(user, "login"));
}

}  // namespace

Declaration TeamMembershipKind() {
  return {.kind = sdk::KindOf<TeamMembership>(),
          .listings = {{&TeamMembers(), "username"}},
          .touch = TouchMembers};
}

}  // namespace frugal::github
