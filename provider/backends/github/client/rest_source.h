// Collections that GitHub's REST API lists.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/backends/github/client/api.h"
#include "provider/observe/source.h"

namespace frugal::github {

// A subclass says where the listing is and what to keep of each entry.
class RestSource : public observe::Source {
 public:
  struct Paging {
    int per_page = 100;        // Zero for a listing that comes whole.
    std::string_view wrapper;  // The field that holds the list, if the reply is an object.
    // If any, the only members that ToItem reads. Entries with many others then parse faster.
    JsonKeys keep;
    bool by_cursor = false;
    // Some servers do not have it, and so have none of its items.
    bool may_be_absent = false;
  };

  explicit RestSource(Traits traits) : Source(traits) {}
  RestSource(Traits traits, Paging paging) : Source(traits), paging_(std::move(paging)) {}

  std::vector<absl::StatusOr<observe::Page>> ReadPages(
      observe::Api& api, absl::Span<const observe::PageRequest> requests,
      observe::Purpose purpose) const final;
  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& api, const observe::Scope& scope,
                                             const observe::Key& key, std::string_view etag,
                                             observe::Purpose purpose) const override;
  // No access looks like a 404, so a miss counts only while the listing can be read.
  absl::Status CheckReadable(observe::Api& api, const observe::Scope& scope,
                             observe::Purpose purpose) const override;
  absl::Time NextPollAllowed(observe::Api& api) const final;

 protected:
  // May have a query.
  virtual absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& scope) const = 0;
  // By default, the listing's path and then the key's ID or else its name.
  virtual absl::StatusOr<Call> ItemCall(Api& api, const observe::Scope& scope,
                                        const observe::Key& key) const;
  // Empty leaves the entry out.
  virtual std::optional<observe::Item> ToItem(Api& api, JsonView entry) const = 0;

 private:
  absl::StatusOr<observe::Page> ReadPage(Api& api, const observe::PageRequest& request,
                                         int per_page, observe::Purpose purpose) const;

  Paging paging_;
};

// Something that a parent has at most one of, read as a collection whose one item has no name.
class RestSingleton : public observe::Source {
 public:
  explicit RestSingleton(std::string_view name) : Source({.name = name, .point_cost = 0}) {}

  std::vector<absl::StatusOr<observe::Page>> ReadPages(
      observe::Api& api, absl::Span<const observe::PageRequest> requests,
      observe::Purpose purpose) const final;
  absl::Time NextPollAllowed(observe::Api& api) const final;

 protected:
  // A 404 there means that the parent has none.
  virtual absl::StatusOr<std::string> Path(Api& api, const observe::Scope& scope) const = 0;
  virtual json::object ToFields(JsonView body) const = 0;

 private:
  absl::StatusOr<observe::Page> Read(Api& api, const observe::PageRequest& request,
                                     observe::Purpose purpose) const;
};

// An Item whose name GitHub matches without regard to case.
observe::Item MakeItem(std::string id, std::string_view name, const json::object& fields);

// The one instance of a source.
template <typename SourceType>
const observe::Source& The() {
  static const SourceType& source = *new SourceType();
  return source;
}

}  // namespace frugal::github
