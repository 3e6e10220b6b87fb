#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/repository_collaborator.pb.h"
#include "provider/backends/github/kinds/invitee.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/sources/collaborators.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/backends/github/sources/members.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class RepositoryCollaborator : public RepositoryPart<v1alpha1::RepositoryCollaborator> {
 public:
  using RepositoryPart::RepositoryPart;

  // The reply may not have the user's ID, which the next observation adds.
  absl::StatusOr<sdk::Identity> Create() override {
    if (!user_id_.empty()) {
      ASSIGN_OR_RETURN(const User user, ReadUser(api_, user_id_));
      login_ = user.login;
    }
    RETURN_IF_ERROR(invitee_.ConfirmWelcome(login_));
    // An expired invitation stands in the way of a new one.
    if (!invitation_id_.empty()) RETURN_IF_ERROR(api_.Write("DELETE", InvitationPath()));
    RETURN_IF_ERROR(api_.Create("PUT", Path(), json::object{{"permission", role()}}).status());
    invitee_.Saw(spec_.username(), user_id_, /*pending=*/true);
    return sdk::Identity{user_id_.empty() ? "" : InRepository(user_id_), external_name()};
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    if (invitation_id_.empty())
      return api_.Write("PUT", Path(), json::object{{"permission", role()}});
    return api_.Write("PATCH", InvitationPath(),
                      json::object{{"permissions", RoleForInvitation(role())}});
  }

  // An invitation may have been accepted since it was seen. It is not found then, and the next
  // look finds the collaborator.
  absl::Status Delete() override {
    return api_.Write("DELETE", invitation_id_.empty() ? Path() : InvitationPath());
  }

 private:
  absl::StatusOr<std::string> RepositoryName() override {
    std::string name(Either(spec_.repository(), SplitPair(resource_.external_name).first));
    const size_t slash = name.find('/');
    if (slash == std::string::npos) return name;
    if (absl::EqualsIgnoreCase(name.substr(0, slash), api_.owner_name()) || resource_.deleting) {
      return name.substr(slash + 1);
    }
    return absl::InvalidArgumentError(
        absl::StrFormat("repository %s does not belong to %s; use a ProviderConfig whose "
                        "credentials name its owner",
                        name, api_.owner_name()));
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    login_ = Either(spec_.username(), SplitPair(resource_.external_name).second);
    user_id_ = Either(bound_key(), invitee_.IdOf(login_));
    if (login_.empty()) {
      seen.obstacle = "spec.forProvider.username is not set";
      return absl::OkStatus();
    }
    const observe::Key key{user_id_, absl::AsciiStrToLower(login_)};
    ASSIGN_OR_RETURN(std::optional<observe::Record> user,
                     reader_.Find(Collaborators(), repository_.scope(), key));
    if (!user) {
      ASSIGN_OR_RETURN(user, reader_.Find(RepositoryInvitations(), repository_.scope(), key));
    }
    seen.natural_key = InRepository(user ? user->name : key.name);
    if (!user) return invitee_.Missed(key, seen);
    user_id_ = user->id;
    invitee_.Saw(login_, user_id_, /*pending=*/false);
    login_ = JsonView(user->fields)["username"].text();
    invitation_id_ = JsonView(user->fields)["invitationId"].text();
    if (user->fields.contains("expired") && !resource_.deleting) return absl::OkStatus();

    seen.identity = {InRepository(user_id_), external_name()};
    seen.fields = std::move(user->fields);
    seen.fields[FIELD(repository)] = repository_.name;
    if (invitation_id_.empty()) return absl::OkStatus();
    seen.unready = PendingInvitation(login_);
    if (!RankOf(role()))
      seen.accepted[std::string(FIELD(permission))] = "an invitation does not show a custom role";
    return absl::OkStatus();
  }

  std::string role() const { return RoleForWrite(Either(spec_.permission(), "push")); }
  // A create does not learn how GitHub spells the login, so the spec's spelling stands.
  std::string external_name() const {
    const bool same = absl::EqualsIgnoreCase(login_, spec_.username());
    return JoinPair(repository_.name, same ? spec_.username() : login_);
  }
  std::string Path() const { return repository_.path() + "/collaborators/" + http::Escape(login_); }
  std::string InvitationPath() const {
    return repository_.path() + "/invitations/" + invitation_id_;
  }

  Invitee invitee_{resource_, Invitee::To::kRepository};
  std::string login_;
  std::string user_id_;
  std::string invitation_id_;
};

}  // namespace

Declaration RepositoryCollaboratorKind() {
  return {.kind = sdk::KindOf<RepositoryCollaborator>(),
          .listings = {{&Collaborators(), "username"}, {&RepositoryInvitations(), "username"}},
          .touch = [](Event& event) {
            for (const observe::Source* source : {&Collaborators(), &RepositoryInvitations()}) {
              event.Within("repository", *source, event.KeyOf("member", "login"));
            }
          }};
}

}  // namespace frugal::github
