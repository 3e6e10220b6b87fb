#include "provider/main/run.h"

#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <future>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "provider/base/log.h"
#include "provider/base/metrics.h"
#include "provider/base/status.h"
#include "provider/controller/change_log_sidecar.h"
#include "provider/controller/manager.h"
#include "provider/estate/reconcilers.h"
#include "provider/http/curl_transport.h"
#include "provider/kube/rest_client.h"
#include "provider/kube/watch_caches.h"
#include "provider/main/backends.h"
#include "provider/main/heap.h"
#include "provider/main/page_server.h"
#include "provider/main/version.h"
#include "provider/main/write_gate.h"
#include "provider/mirror/mirror.h"

namespace frugal {
namespace {

constexpr std::chrono::seconds kGrace(5);
constexpr std::chrono::seconds kGraceAfterAbort(1);
constexpr http::CurlTransport::Options kInsideCluster = {.compress = false};

const Gauges kLeading("leader_election_master_status",
                      "1 while this replica holds the Lease, 0 while it stands by.");

std::stop_token StopOnSignal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::stop_source source;
  std::thread([signals, source] {
    int signal = 0;
    sigwait(&signals, &signal);
    LogInfo("Stopping", {{"signal", signal == SIGTERM ? "SIGTERM" : "SIGINT"}});
    source.request_stop();
  }).detach();
  return source.get_token();
}

// The pod's name, for people, and a random part: a restarted container is another candidate.
std::string NewIdentity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return absl::StrCat(host.data(), "_", absl::Hex(absl::Uniform<uint64_t>(absl::BitGen())));
}

class Provider {
 public:
  Provider(const RunFlags& flags, const kube::Config& config, std::stop_token stop)
      : flags_(flags),
        stop_(std::move(stop)),
        lease_namespace_(flags.lease_namespace.empty() ? config.ns : flags.lease_namespace),
        server_(config, clock_) {}

  absl::Status Run() {
    ASSIGN_OR_RETURN(const auto metrics, Serve("--metrics-bind-address", flags_.metrics,
                                               {{"/metrics", RenderMetrics}}));
    ASSIGN_OR_RETURN(const auto probes, Serve("--health-probe-bind-address", flags_.probes,
                                              {{"/healthz", [] { return "ok\n"; }},
                                               {"/readyz", [this] { return Readiness(); }}}));
    flags_.leader_election ? LeadWhenElected() : Lead([] { return true; });
    return absl::OkStatus();
  }

 private:
  static absl::StatusOr<std::unique_ptr<PageServer>> Serve(
      std::string_view flag, const std::optional<BindAddress>& address,
      const std::map<std::string, PageServer::Page>& pages,
      const PageServer::Receiver* receiver = nullptr) {
    if (!address) return nullptr;
    auto server = PageServer::Start(address->host, address->port, pages, receiver);
    RETURN_IF_ERROR(Prefix(flag, server.status()));
    return server;
  }

  // Only the leader listens, so that a proxy tries the next replica and no delivery is swallowed.
  std::unique_ptr<PageServer> ReceiveWebhooks(github::webhook::Inbox& inbox) const {
    const PageServer::Receiver receiver = {
        .path = "/github",
        .most_bytes = github::webhook::Inbox::kMostBytes,
        .take = [&inbox](const PageServer::Receiver::Headers& header, std::string_view body) {
          return inbox.Take({.event = header("X-GitHub-Event"),
                             .signature = header("X-Hub-Signature-256"),
                             .body = body});
        }};
    auto server = Serve("--github-webhook-bind-address", flags_.github_webhooks, {}, &receiver);
    if (server.ok()) return *std::move(server);
    LogError("Cannot start", {{"error", server.status().message()}});
    std::_Exit(EXIT_FAILURE);
  }

  absl::StatusOr<std::string> Readiness() {
    const absl::MutexLock lock(mu_);
    // A standby is ready, or a rolling update would wait for it for ever.
    if (manager_ == nullptr && !flags_.leader_election)
      return absl::UnavailableError("the provider is starting");
    if (manager_ != nullptr) RETURN_IF_ERROR(manager_->Readiness());
    return "ok\n";
  }

  void Publish(const controller::Manager* manager) {
    const absl::MutexLock lock(mu_);
    manager_ = manager;
  }

  void LeadWhenElected() {
    // Its own connection, so that no backlog of writes can delay a renewal.
    http::CurlTransport transport(kInsideCluster);
    kube::RestClient client(server_, transport,
                            std::min(flags_.lease.renew_deadline / 2, absl::Seconds(5)));
    const std::string name = absl::StrCat("crossplane-leader-election-", kProgramName);
    const std::string identity = NewIdentity();
    kube::LeaderElection election(client, clock_, kube::MakeKey(lease_namespace_, name), identity,
                                  flags_.lease);
    kLeading.Set({{"name", name}}, 0);
    if (!election.Acquire(stop_)) return;
    kLeading.Set({{"name", name}}, 1);
    LogInfo("Leading", {{"identity", identity}});
    {
      const std::jthread holder([&](const std::stop_token& done) {
        const absl::Status held = election.Hold(done, [&] {
          AbortAll();
          transport.Abort();
        });
        if (held.ok()) return;
        LogError("Lost the Lease", {{"error", held.message()}});
        std::_Exit(EXIT_FAILURE);
      });
      Lead([&] { return clock_.Now() < election.deadline(); });
    }
    if (const absl::Status released = election.Release(); !released.ok()) {
      LogError("Cannot release the Lease; it will expire", {{"error", released.message()}});
    }
  }

  // The caches start here, not on standby, so that a new leader begins from a fresh list.
  void Lead(const std::function<bool()>& leading) {
    const std::unique_ptr<controller::ChangeLog> change_log =
        flags_.change_logs ? controller::ConnectToSidecar(flags_.change_logs_socket,
                                                          absl::StrCat(kProgramName, ":", kVersion))
                           : nullptr;
    WriteGate to_cluster(requests_, leading);
    WriteGate to_outside(external_, leading);
    kube::RestClient client(server_, to_cluster);
    kube::WatchCaches caches(server_, watches_, clock_);
    observe::Budgets budgets(clock_);
    sdk::Outside outside = {clock_, to_outside, budgets, stop_};
    github::webhook::Inbox inbox;
    std::vector<sdk::Backend> backends =
        MakeBackends(&client, flags_.github_webhooks ? &inbox : nullptr);
    std::vector<std::unique_ptr<controller::Reconciler>> others = estate::MakeReconcilers(backends);
    others.push_back(mirror::MakeReconciler({client, caches, clock_, flags_.mirror_kinds}));
    controller::Manager manager({.poll = flags_.poll,
                                 .min_poll = flags_.min_poll,
                                 .max_reconcile_rate = flags_.max_reconcile_rate,
                                 .management_policies = flags_.management_policies,
                                 .change_log = change_log.get(),
                                 .ns = lease_namespace_},
                                outside, client, caches, std::move(backends), std::move(others));
    const std::unique_ptr<PageServer> webhooks = ReceiveWebhooks(inbox);
    Publish(&manager);
    std::future<void> running = std::async(std::launch::async, [&] { manager.Run(stop_); });
    TrimHeapUntil(clock_, stop_);
    WindDown(running);
    Publish(nullptr);
    // No callback may run while the controllers are taken apart.
    caches.StopAll();
  }

  void WindDown(const std::future<void>& running) {
    const auto ends_within = [&](std::chrono::seconds time) {
      return running.wait_for(time) == std::future_status::ready;
    };
    if (ends_within(kGrace)) return;
    // The external calls first, so that a pass can still record how its own one ended.
    external_.Abort();
    if (ends_within(kGraceAfterAbort)) return;
    AbortAll();
    if (ends_within(kGraceAfterAbort)) return;
    LogError("A reconcile did not end; exiting without releasing the Lease");
    std::_Exit(EXIT_SUCCESS);
  }

  void AbortAll() {
    external_.Abort();
    requests_.Abort();
    watches_.Abort();
  }

  const RunFlags& flags_;
  const std::stop_token stop_;
  const std::string lease_namespace_;
  Clock& clock_ = SystemClock();
  kube::ApiServer server_;
  http::CurlTransport external_;
  http::CurlTransport requests_{kInsideCluster};
  // Apart from `requests_`, so that parsing a long list holds up no write.
  http::CurlTransport watches_{kInsideCluster};
  absl::Mutex mu_;
  const controller::Manager* manager_ ABSL_GUARDED_BY(mu_) = nullptr;
};

}  // namespace

absl::Status RunControllers(const RunFlags& flags) {
  if (flags.debug) EnableDebugLogs();
  ASSIGN_OR_RETURN(const kube::Config config, kube::LoadConfig());
  const std::stop_token stop = StopOnSignal();
  LogInfo("Starting", {{"version", kVersion},
                       {"server", config.server},
                       {"poll", absl::FormatDuration(std::max(flags.poll, flags.min_poll))},
                       {"maxReconcileRate", absl::StrCat(flags.max_reconcile_rate)}});
  return Provider(flags, config, stop).Run();
}

}  // namespace frugal
