// What a back end supplies so that the engine can observe one type of collection.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"

namespace frugal::observe {

// One credential's client for an external API. A back end's sources downcast it.
class Api {
 public:
  virtual ~Api() = default;
};

enum class Purpose : uint8_t {
  kChange,  // A resource is waiting for the answer.
  kPoll,    // Counts against polling's share of the quota.
};

// Which collection of its type: the team whose grants these are.
struct Scope {
  std::string id;
  // Whatever else the source needs in order to read it, such as a GraphQL node ID.
  std::string hint;
};

// Which item of a collection. With an `id`, the name is only a hint for point reads.
struct Key {
  std::string id;
  std::string name;  // Case-folded, where the API ignores case.
  // Only a listing may answer, even where the source has point reads.
  bool listed_only = false;
};

struct Item {
  std::string id;    // Immutable. Empty if the name is all there is.
  std::string name;  // As in Key.
  // A JSON object of managed fields only, so that nothing else can wake a resource. A listing and
  // a point read must give the same text. A field that is left out is unknown.
  std::string fields;

  bool operator==(const Item&) const = default;
};

using ItemPtr = std::shared_ptr<const Item>;

struct PageRequest {
  Scope scope;
  std::string cursor;  // Empty for the first page.
  std::string etag;
};

struct Page {
  bool unchanged = false;  // The ETag matched; nothing else is set.
  std::vector<Item> items;
  std::string next;  // The next page's cursor; empty on the last.
  // For a full last page, whose ETag would still match if another page appeared after it.
  std::string next_if_unchanged;
  std::optional<int> total_pages;
  std::string etag;
};

struct PointRead {
  bool unchanged = false;
  std::optional<Item> item;  // Empty if the API says that there is none.
  std::string etag;
};

// Stateless and thread-safe; one instance serves every credential, and outlives them.
class Source {
 public:
  struct Traits {
    std::string_view name;  // For metrics and logs.
    // How many collections one request can read a page of.
    int batch = 1;
    // Requests per point read. Zero if the API has none.
    int point_cost = 1;
    // How long reads may still show what a write replaced.
    absl::Duration read_lag = absl::Seconds(10);
    // A listing can be denied, or fail, while point reads work. They then take its place.
    bool lists_apart = false;
    // A listing is so heavy that fewer keys than this are always read singly.
    size_t fewest_to_list = 0;
    // A listing that is not over by then fails.
    absl::Duration longest_listing = absl::Minutes(30);
  };

  explicit Source(Traits traits) : traits_(traits) {}
  virtual ~Source() = default;
  const Traits& traits() const { return traits_; }

  // One result for each request, of which there are at most `batch`. A page that is cut short or
  // is not a list must be an error, never an empty page.
  virtual std::vector<absl::StatusOr<Page>> ReadPages(Api& api,
                                                      absl::Span<const PageRequest> requests,
                                                      Purpose purpose) const = 0;
  virtual absl::StatusOr<PointRead> ReadOne(Api& /*api*/, const Scope& /*scope*/,
                                            const Key& /*key*/, std::string_view /*etag*/,
                                            Purpose /*purpose*/) const {
    return absl::UnimplementedError("this collection has no point read");
  }
  // Asked before a point read's miss is believed, for APIs where no access looks like no item.
  virtual absl::Status CheckReadable(Api& /*api*/, const Scope& /*scope*/,
                                     Purpose /*purpose*/) const {
    return absl::OkStatus();
  }
  // When polling's share of the quota allows the next refresh.
  virtual absl::Time NextPollAllowed(Api& /*api*/) const { return absl::InfinitePast(); }

 private:
  Traits traits_;
};

}  // namespace frugal::observe
