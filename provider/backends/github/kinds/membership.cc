#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "apis/github/v1alpha1/membership.pb.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/kinds/invitee.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/organization_members.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// In the memo: whether deleting the object removes the user unasked. Leaving takes a member out of
// every team and deletes their private forks, so for someone who was merely found there, we ask.
constexpr std::string_view kExpels = "expels";

class Membership : public sdk::TypedExternal<v1alpha1::Membership, Api> {
 public:
  using TypedExternal::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() override {
    const auto [named_organization, named_user] = SplitPair(resource_.external_name);
    login_ = Either(spec_.username(), named_user);
    if (login_.empty()) return sdk::Observation{.obstacle = "spec.forProvider.username is not set"};
    if (const std::string bound = SplitPair(resource_.id).second; IsNumeric(bound))
      user_id_ = bound;

    const std::string named = login_;
    if (user_id_.empty()) user_id_ = invitee_.IdOf(named);
    if (resource_.manages) api_.roster().Set(Roster::Fact::kDeclared, named, !resource_.deleting);
    sdk::Observation seen;
    ASSIGN_OR_RETURN(const bool exists, ObserveUser(seen));
    seen.natural_key = JoinPair(api_.owner_key(), absl::AsciiStrToLower(login_));
    if (!exists) {
      RETURN_IF_ERROR(invitee_.Missed({user_id_, absl::AsciiStrToLower(login_)}, seen));
      return seen;
    }
    role_ = JsonView(seen.fields)[FIELD(role)].text();
    if (resource_.deleting && spec_.downgrade_on_destroy() && role_ != "admin") return seen;
    invitee_.Saw(named, user_id_, /*pending=*/!seen.unready.empty());
    seen.identity = identity();
    if (resource_.recovering) resource_.memo[kExpels] = true;
    resource_.memo.emplace(kExpels,
                           resource_.id.empty() &&
                               absl::EqualsIgnoreCase(named_organization, api_.owner_key()) &&
                               absl::EqualsIgnoreCase(named_user, login_));
    const bool may_go = resource_.deleting || resource_.sweeping;
    if (!may_go && (role_ != "admin" || spec_.role() != "member")) return seen;
    ASSIGN_OR_RETURN(const std::string protection, WhyProtected());
    if (!resource_.deleting && !protection.empty())
      seen.accepted[std::string(FIELD(role))] = protection;
    if (may_go) seen.frozen = protection;
    if (resource_.deleting && !spec_.downgrade_on_destroy() && !expels()) {
      seen.deletion_question = absl::StrFormat(
          "this object found %s already in the organisation, and removing them takes them out of "
          "every team and deletes their private forks",
          login_);
    }
    return seen;
  }

  absl::StatusOr<sdk::Identity> Create() override {
    if (!user_id_.empty()) {
      ASSIGN_OR_RETURN(const User user, ReadUser(api_, user_id_));
      login_ = user.login;
    }
    RETURN_IF_ERROR(invitee_.ConfirmWelcome(login_));
    ASSIGN_OR_RETURN(const json::value made,
                     api_.Create("PUT", Path(), Body(Either(spec_.role(), "member"))));
    user_id_ = JsonView(made)["user"]["id"].id();
    login_ = JsonView(made)["user"]["login"].text();
    const bool pending = JsonView(made)["state"].text() == "pending";
    resource_.memo[kExpels] = true;
    invitee_.Saw(spec_.username(), user_id_, pending);
    return identity();
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    return api_.Write("PUT", Path(), Body(spec_.role()));
  }

  absl::Status Delete() override {
    if (spec_.downgrade_on_destroy()) return api_.Write("PUT", Path(), Body("member"));
    return api_.Write("DELETE", Path());
  }

 private:
  absl::StatusOr<bool> ObserveUser(sdk::Observation& seen) {
    const observe::Key key{user_id_, absl::AsciiStrToLower(login_)};
    ASSIGN_OR_RETURN(std::optional<observe::Record> user,
                     reader_.Find(OrganizationMembers(), {}, key));
    if (!user) {
      ASSIGN_OR_RETURN(user, reader_.Find(OrganizationInvitations(), {}, {.name = key.name}));
    }
    // An invitation to someone who is a member after all would set their role.
    if (!user) {
      ASSIGN_OR_RETURN(user, reader_.FindOther(OrganizationMembers(), {}, key));
    }
    if (!user) return false;
    seen.fields = std::move(user->fields);
    login_ = JsonView(seen.fields)[FIELD(username)].text();
    if (user->id.empty()) {
      seen.unready = PendingInvitation(login_);
      return true;
    }
    user_id_ = user->id;
    ASSIGN_OR_RETURN(const auto admin, reader_.Find(OrganizationOwners(), {}, {.id = user_id_}));
    seen.fields[FIELD(role)] = admin ? "admin" : "member";
    return true;
  }

  // Empty unless removing or demoting them would lock the provider, or everyone, out.
  absl::StatusOr<std::string> WhyProtected() {
    ASSIGN_OR_RETURN(const std::string caller, api_.CallerLogin());
    if (absl::EqualsIgnoreCase(caller, login_)) {
      return absl::StrCat(login_, " is the credential's own user, who is never removed or demoted");
    }
    if (role_ != "admin" || user_id_.empty()) return "";
    ASSIGN_OR_RETURN(const std::vector<observe::Record> owners,
                     reader_.All(OrganizationOwners(), {}));
    const bool last =
        std::ranges::all_of(owners, [&](const auto& owner) { return owner.id == user_id_; });
    return last ? absl::StrCat(login_, " is the last owner, who is never removed or demoted") : "";
  }

  bool expels() const { return JsonView(resource_.memo)[kExpels].flag(); }

  // The list of invitations does not tell the user's ID.
  sdk::Identity identity() const {
    return {JoinPair(api_.owner_key(),
                     user_id_.empty() ? "@" + absl::AsciiStrToLower(login_) : user_id_),
            JoinPair(api_.owner_name(), login_)};
  }
  static json::object Body(std::string_view role) { return {{"role", role}}; }
  std::string Path() const {
    return api_.organization_path() + "/memberships/" + http::Escape(login_);
  }

  Invitee invitee_{resource_, Invitee::To::kOrganization};
  std::string login_;
  std::string user_id_;
  std::string role_;
};

void TouchMembership(Event& event) {
  const bool invited = event["action"].text() == "member_invited";
  const JsonView user = invited ? event["user"] : event["membership"]["user"];
  if (!user) return;  // Invited by e-mail, or about the organisation itself.
  const observe::Key key = Event::KeyOf(user, "login");
  event.Anywhere(OrganizationInvitations(), key);
  event.Anywhere(OrganizationMembers(), key);
  if (!invited) event.Anywhere(OrganizationOwners(), key);
}

}  // namespace

Declaration MembershipKind() {
  return {
      .kind = sdk::KindOf<Membership>(),
      .listings = {{&OrganizationMembers(), "username"}, {&OrganizationInvitations(), "username"}},
      .touch = TouchMembership};
}

}  // namespace frugal::github
