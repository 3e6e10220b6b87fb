// What a list-and-watch loop does next. Pure: the caller does the I/O and reports what happened.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "provider/kube/server_json.h"

namespace frugal::kube {

class WatchProtocol {
 public:
  enum class NextRequest : uint8_t { kFirstPage, kNextPage, kWatch };

  NextRequest next() const { return next_; }
  // The query string of the step's request. `watch_for` is when the server should end a watch.
  std::string Query(absl::Duration watch_for) const;

  void PageListed(const ListPage& page);
  // A watch delivered an event or a bookmark.
  void Saw(std::string_view version);

  // These three return how long to wait before the next step.

  // The server ended a watch in good order.
  absl::Duration WatchClosed(absl::Duration lasted);
  // OutOfRange means that the version or the continue token is of no more use.
  absl::Duration Failed(const absl::Status& status, absl::Time now);
  // The server has no such resource. If `will_be_told` of its CRD, retries are only a safety net.
  absl::Duration FoundAbsent(bool will_be_told);

  // The resource's CRD changed, so it may be served any moment now.
  void ExpectSoon() { misses_ = 0; }

 private:
  static constexpr int kManyMisses = 100;

  NextRequest next_ = NextRequest::kFirstPage;
  std::string cursor_;     // The continue token, or the version to watch from.
  int64_t remaining_ = 0;  // Items after the last page.
  bool watch_delivered_ = false;
  int failures_ = 0;
  int misses_ = kManyMisses;
};

}  // namespace frugal::kube
