#include "provider/backends/github/sources/members.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/graph_source.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// A cursor starts with the connection that it is into. Members come first.
constexpr char kMembers = 'm';
constexpr char kInvitations = 'i';

// REST's listing and point read both include the members of child teams.
class TeamMemberSource : public GraphSource {
 public:
  TeamMemberSource() : GraphSource({.name = "team-members", .batch = 10}) {}

  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& api, const observe::Scope& scope,
                                             const observe::Key& key, std::string_view /*etag*/,
                                             observe::Purpose purpose) const override {
    Api& github = static_cast<Api&>(api);
    ASSIGN_OR_RETURN(observe::PointRead read, Search(github, scope, key, purpose));
    if (read.item || key.id.empty()) return read;
    ASSIGN_OR_RETURN(const std::optional<observe::Key> renamed, RenamedUser(github, key));
    if (!renamed) return read;
    return Search(github, scope, *renamed, purpose);
  }

 private:
  static Selection SelectAt(std::string_view cursor, json::value search) {
    const json::value after = After(cursor.empty() ? cursor : cursor.substr(1));
    if (cursor.starts_with(kInvitations)) {
      return {
          "... on Team { invitations(first: $first, after: $after) { "
          "pageInfo { hasNextPage endCursor } nodes { invitee { login databaseId } } } }",
          {{"after", after}}};
    }
    return {
        "... on Team { "
        "members(membership: IMMEDIATE, query: $search, first: $first, after: $after) { "
        "totalCount pageInfo { hasNextPage endCursor } edges { role node { login databaseId } } } "
        "invitations(first: $first) { "
        "pageInfo { hasNextPage endCursor } nodes { invitee { login databaseId } } } }",
        {{"after", after}, {"search", std::move(search)}}};
  }

  Selection Select(const observe::PageRequest& request) const override {
    return SelectAt(request.cursor, nullptr);
  }

  observe::Page ToPage(JsonView team) const override {
    observe::Page page;
    const auto add = [&](JsonView user, std::string_view field, json::value value) {
      if (!user) return;  // Invited by e-mail.
      page.items.push_back(
          MakeItem(user["databaseId"].id(), user["login"].text(),
                   {{"username", user["login"].text()}, {field, std::move(value)}}));
    };
    for (const JsonView edge : team["members"]["edges"].array()) {
      add(edge["node"], "role", json::string(absl::AsciiStrToLower(edge["role"].text())));
    }
    if (const std::string next = NextCursor(team["members"]); !next.empty()) {
      page.next = kMembers + next;
      const auto size = std::max<int64_t>(1, std::ssize(team["members"]["edges"].array()));
      page.total_pages = (team["members"]["totalCount"].integer().value_or(0) + size - 1) / size;
      return page;
    }
    for (const JsonView invitation : team["invitations"]["nodes"].array()) {
      add(invitation["invitee"], "pending", true);
    }
    if (const std::string next = NextCursor(team["invitations"]); !next.empty()) {
      page.next = kInvitations + next;
    }
    return page;
  }

  // GitHub matches parts of names too, so the answer may take several pages.
  absl::StatusOr<observe::PointRead> Search(Api& api, const observe::Scope& scope,
                                            const observe::Key& key,
                                            observe::Purpose purpose) const {
    std::string cursor;
    do {
      ASSIGN_OR_RETURN(
          observe::Page page,
          ReadSelection(api, scope, SelectAt(cursor, json::string(key.name)), purpose));
      for (observe::Item& item : page.items) {
        if (key.id.empty() ? item.name == key.name : item.id == key.id) {
          return observe::PointRead{.item = std::move(item)};
        }
      }
      cursor = page.next == cursor ? "" : page.next;
    } while (!cursor.empty());
    return observe::PointRead{};
  }
};

}  // namespace

const observe::Source& TeamMembers() { return The<TeamMemberSource>(); }

absl::StatusOr<User> ReadUser(Api& api, std::string_view id, std::string_view login) {
  ASSIGN_OR_RETURN(const json::value user, api.Get(id.empty() ? "/users/" + http::Escape(login)
                                                              : "/user/" + http::Escape(id)));
  return User{JsonView(user)["id"].id(), JsonView(user)["login"].id()};
}

absl::StatusOr<std::optional<observe::Key>> RenamedUser(Api& api, const observe::Key& key) {
  const absl::StatusOr<User> user = ReadUser(api, key.id);
  if (absl::IsNotFound(user.status())) return std::nullopt;
  RETURN_IF_ERROR(user.status());
  if (absl::EqualsIgnoreCase(user->login, key.name)) return std::nullopt;
  return observe::Key{key.id, user->login};
}

std::string PendingInvitation(std::string_view login) {
  return absl::StrCat("the invitation is pending until ", login, " accepts it");
}

}  // namespace frugal::github
