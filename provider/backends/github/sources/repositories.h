// The owner's repositories, which many kinds need to find.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/observe/reader.h"

namespace frugal::github {

// One collection, whose scope is empty. Fields are Repository's, less those that only GraphQL
// lists, and `hasPages`. A read by name follows a rename, so the record's name may differ.
const observe::Source& Repositories();

struct RepositoryInfo {
  static RepositoryInfo Of(const Api& api, const observe::Record& record);

  // By ID, so that it survives a rename.
  std::string path() const { return "/repositories/" + id; }
  // For the collections that it holds.
  observe::Scope scope() const { return {id, node_id}; }

  std::string id;
  std::string node_id;
  std::string name;
  // Why it takes no change; empty if it does.
  std::string frozen;
  bool is_public = false;
  bool fork = false;
  bool transferred = false;
};

// For a kind that lives in a repository: by `id` if that is set, else by `name`.
absl::StatusOr<std::optional<RepositoryInfo>> FindRepository(Api& api, observe::Reader& reader,
                                                             std::string_view id,
                                                             std::string_view name);
// The obstacle to report when that finds nothing.
std::string NoSuchRepository(const Api& api, std::string_view name);
std::string ArchivedRepository(std::string_view name);

// An Item's name for a repository: its own, or its full name if another account owns it.
std::string_view RepositoryKey(const Api& api, JsonView repository);

// Call before a write that can name the repository only by its name, which may have gone to
// another.
absl::Status ConfirmName(Api& api, std::string_view id, std::string_view name);

}  // namespace frugal::github
