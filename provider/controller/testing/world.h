// A provider, a cluster and an external API on one thread and one fake clock.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "provider/base/fake_clock.h"
#include "provider/controller/manager.h"
#include "provider/controller/testing/toy_api.h"
#include "provider/kube/fake_cluster.h"

namespace frugal::controller {

const kube::Resource& Boxes();
const kube::Resource& Stickers();
const kube::Resource& Inventories();
const kube::Resource& ClusterConfigs();

// A number from the environment, for a longer run than usual.
int NumberFrom(const char* variable, int otherwise);

// Objects are in the namespace "ns" unless a name says otherwise, and use the ClusterProviderConfig
// "default", whose credentials are in the Secret "ns/credentials".
class World {
 public:
  explicit World(Options options = {}, uint32_t seed = 0);

  // Loses everything that the provider held in memory.
  void Restart();
  // From now until Restart, the provider can reach nothing, as if it had been killed.
  void Kill() { killed_ = true; }
  bool killed() const { return killed_; }
  void RunFor(absl::Duration duration);

  // What a user does. These are never failed by the hooks, and are not among `cluster.writes`.
  void Apply(const kube::Resource& kind, const std::string& name, std::string_view patch);
  void Delete(const kube::Resource& kind, const std::string& name);
  void Annotate(const kube::Resource& kind, const std::string& name, std::string_view key,
                std::string_view value);
  // Takes the object away with no word to the provider, as the loss of a cluster does.
  void Lose(const kube::Resource& kind, const std::string& name);
  std::optional<json::object> Get(const kube::Resource& kind, const std::string& name);
  // The text at a JSON Pointer.
  std::string Read(const kube::Resource& kind, const std::string& name, std::string_view pointer);
  std::string ExternalName(const std::string& box);
  // Such as "False: the message", or "True".
  std::string Condition(const kube::Resource& kind, const std::string& name, std::string_view type);
  // The provider's writes to objects other than its config.
  int KubernetesWrites() const;
  int ExternalWrites() const;
  void ClearLogs();

  FakeClock clock;
  kube::FakeCluster cluster{clock};
  ToyApi api{clock, "toys"};
  ToyApi other_api{clock, "elsewhere"};
  std::vector<absl::Time> passes;  // When each began, since the last Restart or ClearLogs.
  // Called around each of the provider's writes, and before each external read.
  std::function<absl::Status(bool external, bool write)> before = [](bool, bool) {
    return absl::OkStatus();
  };
  std::function<absl::Status(bool external)> after_write = [](bool) { return absl::OkStatus(); };

 private:
  struct NoTransport : http::Transport {
    absl::StatusOr<http::Response> Send(const http::Request& /*request*/) override {
      return absl::UnimplementedError("the toys have no HTTP");
    }
  };

  absl::Status Gate(const std::function<absl::Status()>& hook) const;
  void AsUser(const std::function<void()>& action);

  Options options_;
  bool killed_ = false;
  bool as_user_ = false;
  NoTransport transport_;
  observe::Budgets budgets_{clock};
  sdk::Outside outside_{clock, transport_, budgets_, {}};
  std::unique_ptr<Manager> manager_;
};

}  // namespace frugal::controller
