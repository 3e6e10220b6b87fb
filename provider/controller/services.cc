#include "provider/controller/services.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "provider/base/status.h"
#include "provider/observe/observer.h"

namespace frugal::controller {
namespace {

// More than the workers that one busy credential keeps, so a few objects wait for nothing.
constexpr int kBusyBacklog = 16;

// A config's lane is "Kind.group/key".
std::string_view ApiOf(std::string_view lane) {
  lane = lane.substr(0, lane.find('/'));
  return lane.substr(lane.find('.') + 1);
}

}  // namespace

Services::Services(const Options& options, sdk::Outside& outside, kube::Client& client,
                   kube::CacheFactory& caches)
    : options(options),
      transport(outside.transport),
      outside{outside.clock, transport, outside.budgets, outside.stop},
      clock(outside.clock),
      client(client),
      caches(caches),
      reconciles(clock, {.workers = 32,
                         .workers_per_lane = 8,
                         .rate = options.max_reconcile_rate,
                         .family_of = ApiOf}),
      polls(clock, {.workers = 16,
                    .workers_per_lane = observe::Observer::kConcurrentReads,
                    .family_of = ApiOf}),
      housekeeping(clock, {.workers = 12, .family_of = ApiOf}),
      trailing(clock, [this] { return Busy(); }),
      events(client, trailing, clock),
      secret_topics([this](const kube::Key& key) { secrets.Forget(key); }),
      secrets(client, caches, [this](const kube::Key& key) { secret_topics.Notify(key); }),
      kept(clock, client, caches, trailing, options.ns) {}

bool Services::Busy() const { return reconciles.Backlog() > kBusyBacklog; }

absl::Duration Services::PollInterval(std::string_view text, absl::Duration otherwise) const {
  absl::Duration interval;
  const bool valid = absl::ParseDuration(absl::StripAsciiWhitespace(text), &interval) &&
                     interval > absl::ZeroDuration() && interval != absl::InfiniteDuration();
  return std::max(valid ? interval : otherwise, options.min_poll);
}

absl::StatusOr<std::string> Services::ReadSecretKey(Topics::Interests& interests,
                                                    const kube::Key& secret, std::string_view key) {
  interests.Listen(secret);
  const auto read = secrets.Read(secret);
  if (absl::IsNotFound(read.status())) {
    return absl::NotFoundError(absl::StrFormat(
        "Secret %s does not exist; create it, or change the reference to it", secret));
  }
  RETURN_IF_ERROR(Prefix(absl::StrFormat("cannot read Secret %s", secret), read.status()));
  const auto value = (*read)->data.find(key);
  if (value == (*read)->data.end()) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "Secret %s has no key \"%s\"; add the key, or change the reference to it", secret, key));
  }
  return value->second;
}

}  // namespace frugal::controller
