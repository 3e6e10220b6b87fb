#include "provider/cli/common/connection.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/bind_front.h"
#include "absl/strings/str_cat.h"
#include "provider/base/status.h"

namespace frugal::cli {
namespace {

constexpr int kThreads = observe::Observer::kConcurrentReads;
// More than the longest chain of reads in which one needs the answer to another.
constexpr int kMostRounds = 12;
// No snapshot grows too old while a command runs.
constexpr absl::Duration kSnapshotLife = absl::Hours(24);

}  // namespace

std::string_view ShortGroup(std::string_view group) { return group.substr(0, group.find('.')); }

const sdk::Backend* Context::FindBackend(std::string_view group) const {
  const auto found = std::ranges::find(
      backends, group, [](const sdk::Backend& backend) { return ShortGroup(backend.group()); });
  return found == backends.end() ? nullptr : &*found;
}

const Context::Defined* Context::FindDefined(std::string_view group, std::string_view kind) const {
  const auto found = defined.find(absl::StrCat(kind, ".", group));
  return found == defined.end() ? nullptr : &found->second;
}

const sdk::Backend* Context::BackendOf(std::string_view group, std::string_view kind) const {
  const Defined* const found = FindDefined(group, kind);
  return found != nullptr ? found->backend : FindBackend(ShortGroup(group));
}

Connection::Connection(Context& context, const sdk::Backend& backend, Login login)
    : backend_(backend),
      login_(std::move(login)),
      transport_(context.transport, context.clock, context.console),
      budgets_(context.clock),
      outside_{.clock = context.clock, .transport = transport_, .budgets = budgets_} {
  if (context.waits_for_quota)
    outside_.await_quota = absl::bind_front(&Console::AwaitQuota, &context.console);
}

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(Context& context,
                                                             const sdk::Backend& backend,
                                                             Login login) {
  std::unique_ptr<Connection> connection(new Connection(context, backend, std::move(login)));
  const Login& kept = connection->login_;
  json::object config = {{"spec", kept.spec}};
  Child(config, "spec").erase("readOnly");
  ASSIGN_OR_RETURN(lifecycle::Safeguards safeguards, lifecycle::Safeguards::Parse(config, backend));
  connection->safeguards_ = std::make_shared<const lifecycle::Safeguards>(std::move(safeguards));
  ASSIGN_OR_RETURN(connection->session_, backend.connect({.outside = connection->outside_,
                                                          .name = kept.name,
                                                          .ns = kept.ns,
                                                          .spec = kept.spec,
                                                          .credentials = kept.credentials,
                                                          .read_secret = kept.read_secret}));
  connection->observer_ = std::make_shared<observe::Observer>(connection->session_, context.clock,
                                                              /*poller=*/nullptr, kept.name);
  RETURN_IF_ERROR(connection->session_->Verify());

  return connection;
}

Usage Connection::MeasurePoll() {
  transport_.TakeUsage();
  observer_->PollOnce(kThreads);
  return transport_.TakeUsage();
}

Survey::Survey(Connection& connection, JsonView metadata)
    : reader_(connection.observer(), subscription_, kSnapshotLife),
      site_{connection.backend(), connection.session(), *connection.observer(), reader_, metadata} {
}

bool Job::Finishes(bool prefetching) {
  observe::Reader reader(connection_.observer(), subscription_, kSnapshotLife);
  if (prefetching) reader.Prefetch();
  status_ = Catching([&] { return Attempt(reader); });
  return !observe::IsPending(status_);
}

void Job::RunAll(std::vector<Job*> jobs) {
  for (int round = 0; round < kMostRounds; ++round) {
    std::erase_if(jobs, [](Job* job) { return job->Finishes(/*prefetching=*/true); });
    absl::flat_hash_set<observe::Observer*> observers;
    for (const Job* job : jobs) observers.insert(job->connection_.observer().get());
    bool loaded = false;
    for (observe::Observer* observer : observers) loaded |= observer->LoadWanted(kThreads);
    if (!loaded) break;
  }
  // These wait for a miss to be confirmed, which no shared request can do.
  for (Job* job : jobs) job->Finishes(/*prefetching=*/false);
}

}  // namespace frugal::cli
