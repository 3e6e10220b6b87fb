// The organisation's teams, which many kinds need to find.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/observe/reader.h"

namespace frugal::github {

// One collection, whose scope is empty. Items are named by slug. Fields are Team's, less `ldapDn`,
// with `parentSlug` and, if so, `enterprise`.
const observe::Source& Teams();

// By ID, so that it survives a rename.
absl::StatusOr<std::string> TeamPath(Api& api, std::string_view id);

struct TeamInfo {
  static TeamInfo Of(const observe::Record& record);
  observe::Scope scope() const { return {id, node_id}; }

  std::string id;
  std::string slug;
  std::string node_id;
  std::string parent_id;  // Empty at the top.
};

// For a kind that names a team: by `id` if that is set, else by what the user wrote, which is an ID
// or a slug.
absl::StatusOr<std::optional<TeamInfo>> FindTeam(observe::Reader& reader, std::string_view id,
                                                 std::string_view id_or_slug);
// Call before a write that can name the team only by its slug, which may have gone to another.
absl::Status ConfirmSlug(Api& api, const TeamInfo& team);

// The obstacle to report when that finds nothing.
std::string NoSuchTeam(const Api& api, std::string_view id_or_slug);

}  // namespace frugal::github
