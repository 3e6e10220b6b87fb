// What IAM's collections have in common.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "provider/backends/aws/client/api.h"
#include "provider/observe/source.h"

namespace frugal::iam {

// A collection that spans the account, so its Scope is empty. One action lists it, and where that
// fails its items are read singly.
class AccountSource : public observe::Source {
 public:
  struct Query {
    std::string_view action;  // Empty if nothing lists it.
    std::string_view filter;  // Of GetAccountAuthorizationDetails.
    std::string_view list;
  };

  AccountSource(std::string_view name, int point_cost, Query query);

  std::vector<absl::StatusOr<observe::Page>> ReadPages(
      observe::Api& api, absl::Span<const observe::PageRequest> requests,
      observe::Purpose purpose) const override;
  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& api, const observe::Scope& scope,
                                             const observe::Key& key, std::string_view etag,
                                             observe::Purpose purpose) const override;
  // Past every snapshot, for a write that must not act on old news.
  absl::StatusOr<std::optional<observe::Record>> ReadNow(Api& api, const std::string& name) const;

 protected:
  // One item in the shape of a member of the listing, so that both give the same text.
  virtual absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                            const std::string& name) const = 0;
  virtual observe::Record Digest(JsonView member) const = 0;

 private:
  absl::StatusOr<observe::Page> ReadPage(Api& api, const std::string& cursor) const;

  Query query_;
};

// For what no listing has, such as some kinds' tags. A poll reads about ten items, in turn.
class RotatingSource : public AccountSource {
 public:
  explicit RotatingSource(std::string_view name) : AccountSource(name, 1, {}) {}

  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& api, const observe::Scope& scope,
                                             const observe::Key& key, std::string_view etag,
                                             observe::Purpose purpose) const final;
};

// The one instance of a source.
template <typename SourceType>
const AccountSource& The() {
  static const AccountSource& source = *new SourceType();
  return source;
}

// The object under `key` of what `action` returns. Empty for NoSuchEntity.
absl::StatusOr<std::optional<json::object>> FetchOne(Api& api, std::string_view action,
                                                     const Form& form, std::string_view key);

// A list of Key and Value as an object, sorted.
json::object TagsOf(JsonView list);
// A list of strings, or one member of each of a list of objects, sorted.
json::array SortedTexts(JsonView list, std::string_view member = "");

}  // namespace frugal::iam
