#include "provider/backends/github/sources/organization_members.h"

#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/members.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class MemberSource : public RestSource {
 public:
  MemberSource() : RestSource({.name = "organization-members"}) {}

  // A membership can be read only by the login, which may have changed or been reused.
  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& api, const observe::Scope& scope,
                                             const observe::Key& key, std::string_view etag,
                                             observe::Purpose purpose) const override {
    ASSIGN_OR_RETURN(observe::PointRead read, RestSource::ReadOne(api, scope, key, etag, purpose));
    // A reply with no item is a pending membership, which is under the present login.
    const bool answered = read.item ? read.item->id == key.id : !read.etag.empty();
    if (read.unchanged || key.id.empty() || answered) return read;
    ASSIGN_OR_RETURN(const std::optional<observe::Key> renamed,
                     RenamedUser(static_cast<Api&>(api), key));
    if (!renamed) return observe::PointRead{};
    return RestSource::ReadOne(api, scope, *renamed, "", purpose);
  }

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    return api.organization_path() + "/members";
  }

  absl::StatusOr<Call> ItemCall(Api& api, const observe::Scope& /*scope*/,
                                const observe::Key& key) const override {
    return Call{.path =
                    absl::StrCat(api.organization_path(), "/memberships/", http::Escape(key.name))};
  }

  // The listing has users, and a point read has a membership.
  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    if (entry["state"].text() == "pending") return std::nullopt;
    const JsonView user = entry["user"] ? entry["user"] : entry;
    return MakeItem(user["id"].id(), user["login"].text(), {{"username", user["login"].text()}});
  }
};

class OwnerSource : public RestSource {
 public:
  OwnerSource() : RestSource({.name = "organization-owners", .point_cost = 0}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    return api.organization_path() + "/members?role=admin";
  }
  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return MakeItem(entry["id"].id(), entry["login"].text(), {});
  }
};

// Enterprise Server and organisations with managed users add people without inviting them.
class InvitationSource : public RestSource {
 public:
  InvitationSource()
      : RestSource({.name = "organization-invitations", .point_cost = 0}, {.may_be_absent = true}) {
  }

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    return api.organization_path() + "/invitations";
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    if (!entry["login"]) return std::nullopt;  // Invited by e-mail.
    const std::string_view role = entry["role"].text();
    return MakeItem("", entry["login"].text(),
                    {{"username", entry["login"].text()},
                     {"role", role == "direct_member" ? "member" : role},
                     {"invitationId", entry["id"].id()},
                     {"inviter", entry["inviter"]["login"].text()},
                     {"teams", entry["team_count"].integer().value_or(0)}});
  }
};

class FailedInvitationSource : public RestSource {
 public:
  FailedInvitationSource()
      : RestSource({.name = "failed-invitations", .point_cost = 0}, {.may_be_absent = true}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    return api.organization_path() + "/failed_invitations";
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return MakeItem(entry["id"].id(), entry["login"].text(),
                    {{"failedAt", entry["failed_at"].text()}});
  }
};

}  // namespace

const observe::Source& OrganizationMembers() { return The<MemberSource>(); }
const observe::Source& OrganizationOwners() { return The<OwnerSource>(); }
const observe::Source& OrganizationInvitations() { return The<InvitationSource>(); }
const observe::Source& FailedInvitations() { return The<FailedInvitationSource>(); }

}  // namespace frugal::github
