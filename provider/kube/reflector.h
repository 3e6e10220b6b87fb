// The I/O of one list-and-watch loop. Private to WatchCaches.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "provider/http/streamer.h"
#include "provider/kube/api_server.h"
#include "provider/kube/object_store.h"
#include "provider/kube/watch_protocol.h"

namespace frugal::kube {

// Makes the requests that a WatchProtocol asks for, and feeds the replies to an ObjectStore. All
// of its work is done on the streamer's thread.
class Reflector : public std::enable_shared_from_this<Reflector> {
 public:
  // `watch_crds` is called when the resource is absent. It returns whether CrdChanged will be.
  Reflector(CacheOptions options, ApiServer& server, http::Streamer& streamer, Clock& clock,
            std::function<bool()> watch_crds);

  void Start() { Schedule(absl::ZeroDuration()); }
  // Waits for work in progress. Afterwards nothing that the constructor was given is used.
  void Stop();
  // The streamer's thread only.
  void CrdChanged();
  // Likewise. Gives up a watch that has been silent for too long, or whose connection is dead.
  void CheckWatch(bool connection_dead);

  const std::string& name() const { return name_; }
  ObjectStore& store() { return store_; }

 private:
  void UnlessStopped(absl::FunctionRef<void()> work);
  void Schedule(absl::Duration delay);
  void Send();
  bool OnWatchData(std::string_view bytes);
  absl::Status OnEvent(std::string line);
  absl::Status OnPage(std::string body);
  // Returns the wait before the next request.
  absl::Duration OnDone(absl::StatusOr<http::Response> reply);
  absl::Duration OnFailure(const absl::Status& status);

  const std::string name_;
  ObjectStore store_;
  ApiServer& server_;
  http::Streamer& streamer_;
  Clock& clock_;
  const std::function<bool()> watch_crds_;
  std::stop_source stop_;
  std::stop_source call_;  // Ends the request in flight.
  absl::Mutex work_mu_;

  WatchProtocol protocol_;
  uint64_t timer_ = 0;  // Only the latest timer counts.
  bool in_flight_ = false;
  absl::Time sent_at_;
  absl::Time heard_at_;
  std::string partial_event_;
  absl::Status watch_failure_;
};

}  // namespace frugal::kube
