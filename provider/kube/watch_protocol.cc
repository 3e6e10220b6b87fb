#include "provider/kube/watch_protocol.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "provider/base/clock.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::kube {
namespace {

constexpr absl::Duration kFirstRetry = absl::Milliseconds(250);
constexpr absl::Duration kSlowestRetry = absl::Seconds(30);
// Crossplane grants a new revision its roles some seconds after starting it.
constexpr int kQuickDenials = 30;
constexpr absl::Duration kQuickDenialRetry = absl::Seconds(2);

}  // namespace

std::string WatchProtocol::Query(absl::Duration watch_for) const {
  if (next_ == NextRequest::kFirstPage) return ListQuery("", 0);
  if (next_ == NextRequest::kNextPage) return ListQuery(cursor_, remaining_);
  return absl::StrCat("watch=true&allowWatchBookmarks=true&resourceVersion=", http::Escape(cursor_),
                      "&timeoutSeconds=", absl::ToInt64Seconds(watch_for));
}

void WatchProtocol::PageListed(const ListPage& page) {
  remaining_ = page.remaining;
  // `failures_` stands until a watch works, so a watch that always expires cannot relist in a loop.
  next_ = page.continue_token.empty() ? NextRequest::kWatch : NextRequest::kNextPage;
  cursor_ = page.continue_token.empty() ? page.version : page.continue_token;
  // If the resource goes missing after this, that may be a server that is still starting.
  misses_ = 0;
}

void WatchProtocol::Saw(std::string_view version) {
  if (!version.empty()) cursor_ = version;
  watch_delivered_ = true;
  failures_ = 0;
}

absl::Duration WatchProtocol::WatchClosed(absl::Duration lasted) {
  if (!std::exchange(watch_delivered_, false) && lasted < absl::Seconds(1)) {
    return Backoff(++failures_, kFirstRetry, kSlowestRetry);
  }
  failures_ = 0;
  return absl::ZeroDuration();
}

absl::Duration WatchProtocol::Failed(const absl::Status& status, absl::Time now) {
  watch_delivered_ = false;
  // A server that was away may be back with etcd restored from a backup. It would take our version
  // for one still to come, and tell us nothing.
  if (absl::IsOutOfRange(status) || (failures_ > 0 && IsAmbiguous(status)))
    next_ = NextRequest::kFirstPage;
  const bool early_denial = absl::IsPermissionDenied(status) && failures_ < kQuickDenials;
  const absl::Duration wait =
      Backoff(++failures_, kFirstRetry, early_denial ? kQuickDenialRetry : kSlowestRetry);
  return std::max(wait, ThrottleEnd(status).value_or(now) - now);
}

absl::Duration WatchProtocol::FoundAbsent(bool will_be_told) {
  next_ = NextRequest::kFirstPage;
  failures_ = 0;
  return Backoff(++misses_, kFirstRetry, will_be_told ? absl::Minutes(10) : kSlowestRetry);
}

}  // namespace frugal::kube
