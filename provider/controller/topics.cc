#include "provider/controller/topics.h"

namespace frugal::controller {

void Topics::Interests::Listen(const std::string& topic) {
  current_.insert(topic);
  const absl::MutexLock lock(topics_.mu_);
  if (topics_.listeners_[topic].insert(&listener_).second) {
    topics_.topics_[&listener_].push_back(topic);
  }
}

void Topics::Notify(std::string_view topic) {
  const absl::MutexLock lock(mu_);
  if (const auto found = listeners_.find(topic); found != listeners_.end()) {
    for (Listener* listener : found->second) listener->Wake();
  }
}

void Topics::Keep(Listener& listener, const absl::flat_hash_set<std::string>& topics) {
  std::vector<std::string> unheard;
  {
    const absl::MutexLock lock(mu_);
    const auto own = topics_.find(&listener);
    if (own == topics_.end()) return;
    for (const std::string& topic : own->second) {
      if (topics.contains(topic)) continue;
      const auto listeners = listeners_.find(topic);
      listeners->second.erase(&listener);
      if (!listeners->second.empty()) continue;
      listeners_.erase(listeners);
      unheard.push_back(topic);
    }
    std::erase_if(own->second, [&](const std::string& topic) { return !topics.contains(topic); });
    if (own->second.empty()) topics_.erase(own);
  }
  if (on_unheard_ == nullptr) return;
  for (const std::string& topic : unheard) on_unheard_(topic);
}

}  // namespace frugal::controller
