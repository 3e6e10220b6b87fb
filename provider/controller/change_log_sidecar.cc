#include "provider/controller/change_log_sidecar.h"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/time_util.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "apis/changelogs/changelog.grpc.pb.h"
#include "provider/base/log.h"
#include "provider/base/metrics.h"

namespace frugal::controller {
namespace {

namespace wire = changelogs::proto::v1alpha1;

constexpr size_t kMaxWaitingBytes = size_t{4} << 20;
constexpr std::chrono::seconds kSendTimeout(10);
constexpr std::chrono::seconds kFlushTimeout(2);

const Counters kEntries("frugal_change_log_entries_total",
                        "Change-log entries, by whether they were sent or dropped.");

wire::OperationType ToWire(Operation operation) {
  switch (operation) {
    case Operation::kCreate:
      return wire::OPERATION_TYPE_CREATE;
    case Operation::kUpdate:
      return wire::OPERATION_TYPE_UPDATE;
    case Operation::kDelete:
      return wire::OPERATION_TYPE_DELETE;
  }
  return wire::OPERATION_TYPE_UNSPECIFIED;
}

wire::ChangeLogEntry ToWire(const ChangeLogEntry& entry, const std::string& provider) {
  const JsonView object(entry.snapshot);
  wire::ChangeLogEntry out;
  *out.mutable_timestamp() =
      google::protobuf::util::TimeUtil::NanosecondsToTimestamp(absl::ToUnixNanos(entry.time));
  out.set_provider(provider);
  out.set_api_version(object["apiVersion"].text());
  out.set_kind(object["kind"].text());
  out.set_name(object["metadata"]["name"].text());
  out.set_external_name(entry.external_name);
  out.set_operation(ToWire(entry.operation));
  if (!entry.error.empty()) out.set_error_message(entry.error);
  out.mutable_additional_details()->insert(entry.details.begin(), entry.details.end());
  // An object too deep for Protobuf still gets its entry.
  if (!google::protobuf::util::JsonStringToMessage(json::serialize(entry.snapshot),
                                                   out.mutable_snapshot())
           .ok()) {
    out.clear_snapshot();
  }
  return out;
}

void Drop(const wire::ChangeLogEntry& entry, std::string_view reason) {
  kEntries.Add({{"result", "dropped"}});
  LogError("Dropped a change-log entry",
           {{"kind", entry.kind()}, {"name", entry.name()}, {"error", reason}});
}

std::shared_ptr<grpc::Channel> NewChannel(const std::string& socket_path) {
  grpc::ChannelArguments arguments;
  // The sidecar starts beside us and may restart; gRPC would back off for up to two minutes.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  return grpc::CreateCustomChannel("unix:" + socket_path, grpc::InsecureChannelCredentials(),
                                   arguments);
}

class Sidecar : public ChangeLog {
 public:
  Sidecar(const std::string& socket_path, std::string provider)
      : provider_(std::move(provider)),
        stub_(wire::ChangeLogService::NewStub(NewChannel(socket_path))) {}

  ~Sidecar() override {
    std::unique_lock lock(mu_);
    changed_.wait_for(lock, kFlushTimeout, [this] { return waiting_.empty(); });
  }

  void Record(ChangeLogEntry entry) override {
    const wire::ChangeLogEntry message = ToWire(entry, provider_);
    std::string bytes = message.SerializeAsString();
    const std::scoped_lock lock(mu_);
    if (waiting_bytes_ > kMaxWaitingBytes) return Drop(message, "the sidecar is not keeping up");
    waiting_bytes_ += bytes.size();
    waiting_.push_back(std::move(bytes));
    changed_.notify_all();
  }

 private:
  void Run(const std::stop_token& stop) {
    std::unique_lock lock(mu_);
    while (changed_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
      const std::string& bytes = waiting_.front();
      lock.unlock();
      Send(bytes, stop);
      lock.lock();
      waiting_bytes_ -= bytes.size();
      waiting_.pop_front();
      changed_.notify_all();
    }
  }

  void Send(const std::string& bytes, const std::stop_token& stop) {
    wire::SendChangeLogRequest request;
    if (!request.mutable_entry()->ParseFromString(bytes)) {
      return Drop(request.entry(), "it is nested too deeply, or is not UTF-8");
    }
    if (stop.stop_requested()) return Drop(request.entry(), "the provider is stopping");
    grpc::ClientContext context;
    context.set_wait_for_ready(true);
    context.set_deadline(std::chrono::system_clock::now() + kSendTimeout);
    const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
    wire::SendChangeLogResponse response;
    const grpc::Status status = stub_->SendChangeLog(&context, request, &response);
    if (!status.ok()) {
      return Drop(request.entry(),
                  status.error_message() + "; check the sidecar and --changelogs-socket-path");
    }
    kEntries.Add({{"result", "sent"}});
  }

  const std::string provider_;
  const std::unique_ptr<wire::ChangeLogService::Stub> stub_;
  std::mutex mu_;
  std::condition_variable_any changed_;
  std::deque<std::string> waiting_;  // Serialized, which is several times smaller.
  size_t waiting_bytes_ = 0;
  std::jthread sender_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace

std::unique_ptr<ChangeLog> ConnectToSidecar(const std::string& socket_path, std::string provider) {
  return std::make_unique<Sidecar>(socket_path, std::move(provider));
}

}  // namespace frugal::controller
