#include "provider/backends/github/kinds/invitee.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/backends/github/sources/organization_members.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// In the memo: the `reconcile-requested-at` when they were last seen, and since when they have been
// invited.
constexpr std::string_view kSeenAt = "seenAt";
constexpr std::string_view kInvited = "invited";

std::string NotInvitingAgain(std::string_view login) {
  return absl::StrFormat(
      "%s has left, was removed or declined, and is not invited again. Delete this object, or to "
      "invite them, give it a new value of the annotation crossplane.io/reconcile-requested-at",
      login);
}

}  // namespace

void Invitee::Saw(std::string_view login, std::string_view id, bool pending) {
  resource_.pins.Set("User", login, id);
  if (to_ == To::kOrganization) api_.roster().Set(Roster::Fact::kDeparted, login, false);
  if (!resource_.manages) return;
  resource_.memo[kSeenAt] = resource_.request;
  if (pending && to_ == To::kOrganization) {
    resource_.memo.emplace(kInvited, FormatTimestamp(api_.Now()));
  } else {
    resource_.memo.erase(kInvited);
  }
}

absl::StatusOr<bool> Invitee::InvitationExpired(std::string_view login) const {
  const JsonView invited = JsonView(resource_.memo)[kInvited];
  if (!invited) return false;
  ASSIGN_OR_RETURN(const std::vector<observe::Record> failed,
                   resource_.reader.All(FailedInvitations(), {}));
  return std::ranges::any_of(failed, [&](const observe::Record& each) {
    return each.name == login && api_.LocalTime(JsonView(each.fields)["failedAt"].text()) >=
                                     ParseTimestamp(invited.text());
  });
}

absl::Status Invitee::Missed(const observe::Key& user, sdk::Observation& seen) {
  Roster& roster = api_.roster();
  if (resource_.deleting) roster.Set(Roster::Fact::kDeparted, user.name, false);
  if (resource_.deleting || !resource_.manages) return absl::OkStatus();
  const JsonView seen_at = JsonView(resource_.memo)[kSeenAt];
  const bool asked = !resource_.request.empty() && resource_.request != seen_at.text();
  if (asked || (!seen_at && !roster.Has(Roster::Fact::kDeparted, user.name)))
    return absl::OkStatus();

  // Adding a member, or one who is invited anyway, to a team or repository invites nobody.
  ASSIGN_OR_RETURN(const Owner owner, api_.GetOwner());
  if (owner.organization) {
    ASSIGN_OR_RETURN(auto member, resource_.reader.FindOther(OrganizationMembers(), {}, user));
    if (!member && to_ == To::kOrganization) {
      ASSIGN_OR_RETURN(
          member, resource_.reader.FindOther(OrganizationInvitations(), {}, {.name = user.name}));
    }
    only_if_member_ = member.has_value();
    ASSIGN_OR_RETURN(const bool expired, member ? false : InvitationExpired(user.name));
    if (member || expired) return absl::OkStatus();
  }
  if (seen_at && to_ == To::kOrganization) roster.Set(Roster::Fact::kDeparted, user.name, true);
  seen.obstacle = NotInvitingAgain(user.name);
  return absl::OkStatus();
}

absl::Status Invitee::ConfirmWelcome(std::string_view login) {
  resource_.memo.erase(kInvited);
  if (!only_if_member_) return absl::OkStatus();
  const absl::Status status =
      api_.Get(absl::StrCat(api_.organization_path(), "/memberships/", http::Escape(login)))
          .status();
  return absl::IsNotFound(status) ? absl::NotFoundError(NotInvitingAgain(login)) : status;
}

}  // namespace frugal::github
