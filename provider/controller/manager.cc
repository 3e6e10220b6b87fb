#include "provider/controller/manager.h"

#include <algorithm>
#include <thread>

#include "provider/controller/group.h"

namespace frugal::controller {
namespace {

constexpr int kTrailingWriters = 2;

}  // namespace

Manager::Manager(const Options& options, sdk::Outside& outside, kube::Client& client,
                 kube::CacheFactory& caches, std::vector<sdk::Backend> backends,
                 std::vector<std::unique_ptr<Reconciler>> others)
    : services_(options, outside, client, caches) {
  std::vector<Group*> earlier;
  for (sdk::Backend& backend : backends) {
    std::vector<std::unique_ptr<Reconciler>> own;
    for (std::unique_ptr<Reconciler>& other : others) {
      if (other != nullptr && other->schema().resource.group == backend.group())
        own.push_back(std::move(other));
    }
    groups_.push_back(
        std::make_unique<Group>(services_, std::move(backend), std::move(own), earlier));
    earlier.push_back(groups_.back().get());
  }
}

Manager::~Manager() {
  for (const std::unique_ptr<Group>& group : groups_) group->Stop();
  while (!groups_.empty()) groups_.pop_back();
}

void Manager::Run(const std::stop_token& stop) {
  std::vector<std::jthread> threads;
  threads.emplace_back([&] { services_.polls.Run(stop); });
  threads.emplace_back([&] { services_.housekeeping.Run(stop); });
  for (int i = 0; i < kTrailingWriters; ++i) {
    threads.emplace_back([&] { services_.trailing.Run(stop); });
  }
  services_.reconciles.Run(stop);
}

absl::Status Manager::Readiness() const {
  for (const std::unique_ptr<Group>& group : groups_) {
    if (!group->Synced())
      return absl::UnavailableError("the caches are loading; the log says why if that lasts");
    RETURN_IF_ERROR(group->CheckFollowing());
  }
  return absl::OkStatus();
}

Manager::Ran Manager::RunOne() {
  if (services_.housekeeping.RunOne()) return Ran::kOther;
  if (services_.reconciles.RunOne()) return Ran::kPass;
  return services_.polls.RunOne() || services_.trailing.RunOne() ? Ran::kOther : Ran::kNothing;
}

absl::Time Manager::NextStart() {
  return std::min({services_.housekeeping.NextStart(), services_.reconciles.NextStart(),
                   services_.polls.NextStart()});
}

}  // namespace frugal::controller
