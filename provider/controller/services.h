// What every controller shares.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"
#include "provider/controller/audit.h"
#include "provider/controller/change_log.h"
#include "provider/controller/kept_bindings.h"
#include "provider/controller/topics.h"
#include "provider/executor/executor.h"
#include "provider/kube/cache.h"
#include "provider/kube/client.h"
#include "provider/kube/events.h"
#include "provider/kube/secrets.h"
#include "provider/kube/trailing_writer.h"
#include "provider/sdk/session.h"

namespace frugal::controller {

struct Options {
  absl::Duration poll = absl::Minutes(1);
  absl::Duration min_poll = absl::Seconds(10);
  double max_reconcile_rate = 100;
  bool management_policies = true;
  ChangeLog* change_log = nullptr;
  // How many threads may load snapshots for one credential at start-up.
  int loading_threads = 4;
  std::string ns = "default";  // The provider's own.
};

// The error of something that is only not loaded yet. Nothing is reported, and nothing retried:
// whoever returns it wakes the caller later.
inline absl::Status StillLoading() { return absl::CancelledError("a cache is still loading"); }

struct Services {
  Services(const Options& options, sdk::Outside& outside, kube::Client& client,
           kube::CacheFactory& caches);

  // Many passes are due, so whatever can wait should.
  bool Busy() const;
  // `text` is a Go duration; anything else, or a non-positive one, gives `otherwise`.
  absl::Duration PollInterval(std::string_view text, absl::Duration otherwise) const;
  // Errors name the Secret and the remedy. NotFound means the Secret itself.
  absl::StatusOr<std::string> ReadSecretKey(Topics::Interests& interests, const kube::Key& secret,
                                            std::string_view key);

  const Options options;
  AuditedTransport transport;
  sdk::Outside outside;
  Clock& clock;
  kube::Client& client;
  kube::CacheFactory& caches;
  std::atomic<uint64_t> arrivals = 0;  // Of objects and configs, which run in that order when tied.

  Executor reconciles;
  Executor polls;
  Executor housekeeping;
  kube::TrailingWriter trailing;
  kube::EventRecorder events;
  Topics secret_topics;  // By the Secret's key.
  Topics target_topics;  // For references.
  kube::Secrets secrets;
  KeptBindings kept;
};

}  // namespace frugal::controller
