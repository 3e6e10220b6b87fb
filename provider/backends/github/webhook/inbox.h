// Takes GitHub's webhook deliveries, and has what they touch read again.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

namespace frugal::observe {
class Observer;
}  // namespace frugal::observe

namespace frugal::github::webhook {

// Thread-safe, and has no thread of its own. A delivery is only a hint: nothing in it is believed,
// so one that is replayed or out of order costs a read and no more.
class Inbox {
 public:
  // For the server to enforce. Only a push of a thousand commits or so is larger.
  static constexpr size_t kMostBytes = size_t{5} << 20;

  struct Recipient {
    std::string owner;
    std::string secret;
    std::weak_ptr<observe::Observer> observer;
  };
  struct Delivery {
    std::string_view event;      // X-GitHub-Event
    std::string_view signature;  // X-Hub-Signature-256
    std::string_view body;
  };

  // Lasts until the observer is destroyed, or `config` subscribes again.
  void Subscribe(const std::string& config, Recipient recipient) ABSL_LOCKS_EXCLUDED(mu_);

  // Prompts the recipients whose secret signed the delivery and whose owner it is about. Never
  // waits for GitHub. Unauthenticated, with the body unparsed, if nobody's secret signed it.
  absl::Status Take(const Delivery& delivery) ABSL_LOCKS_EXCLUDED(mu_);

 private:
  std::vector<Recipient> SignersOf(const Delivery& delivery) ABSL_LOCKS_EXCLUDED(mu_);

  absl::Mutex mu_;
  std::map<std::string, Recipient> recipients_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::github::webhook
