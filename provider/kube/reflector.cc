#include "provider/kube/reflector.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "provider/base/log.h"
#include "provider/base/status.h"
#include "provider/http/url.h"
#include "provider/kube/server_json.h"

namespace frugal::kube {
namespace {

using NextRequest = WatchProtocol::NextRequest;

constexpr absl::Duration kWatchFor = absl::Minutes(8);
// A half-open connection never delivers the server's close.
constexpr absl::Duration kWatchGrace = absl::Seconds(15);
// The server sends a bookmark about once a minute.
constexpr absl::Duration kLongestSilence = absl::Seconds(90);
// A watch says nothing when it is accepted, but one that is refused ends sooner than this.
constexpr absl::Duration kAcceptedAfter = absl::Seconds(1);
constexpr absl::Duration kPageTimeout = absl::Seconds(70);  // The server gives up after 60.
// etcd stores at most 1.5 MiB for an object, which JSON's escapes may multiply.
constexpr size_t kMaxEventBytes = size_t{16} << 20;
constexpr size_t kMaxPageBytes = size_t{512} << 20;

}  // namespace

Reflector::Reflector(CacheOptions options, ApiServer& server, http::Streamer& streamer,
                     Clock& clock, std::function<bool()> watch_crds)
    : name_(options.resource.Name()),
      store_(std::move(options)),
      server_(server),
      streamer_(streamer),
      clock_(clock),
      watch_crds_(std::move(watch_crds)) {}

void Reflector::Stop() {
  stop_.request_stop();
  store_.Close();
  const absl::MutexLock wait_for_work(work_mu_);
  call_.request_stop();
}

void Reflector::UnlessStopped(absl::FunctionRef<void()> work) {
  const absl::MutexLock lock(work_mu_);
  if (!stop_.stop_requested()) work();
}

void Reflector::CrdChanged() {
  protocol_.ExpectSoon();
  if (!in_flight_ && protocol_.next() == NextRequest::kFirstPage) Schedule(absl::ZeroDuration());
}

void Reflector::CheckWatch(bool connection_dead) {
  UnlessStopped([&] {
    if (!in_flight_ || protocol_.next() != NextRequest::kWatch) return;
    if (!connection_dead && clock_.Now() < heard_at_ + kLongestSilence) return;
    watch_failure_ = absl::UnavailableError("the watch has stopped answering");
    call_.request_stop();
  });
}

void Reflector::Schedule(absl::Duration delay) {
  streamer_.RunAfter(delay, [weak = weak_from_this(), timer = ++timer_] {
    const std::shared_ptr<Reflector> self = weak.lock();
    if (self != nullptr && self->timer_ == timer) self->UnlessStopped([&] { self->Send(); });
  });
}

void Reflector::Send() {
  const CacheOptions& options = store_.options();
  const bool watching = protocol_.next() == NextRequest::kWatch;
  const absl::Duration watch_for = Jitter(kWatchFor);
  std::string target =
      absl::StrCat(CollectionPath(options.resource, ""), "?", protocol_.Query(watch_for));
  if (!options.label_selector.empty()) {
    absl::StrAppend(&target, "&labelSelector=", http::Escape(options.label_selector));
  }
  absl::StatusOr<http::Request> request = server_.NewRequest("GET", target);
  if (!request.ok()) return Schedule(OnFailure(request.status()));
  request->timeout = watching ? watch_for + kWatchGrace : kPageTimeout;
  request->max_response_bytes = kMaxPageBytes;
  if (options.metadata_only) {
    request->headers.emplace_back(
        "Accept", absl::StrCat("application/json;as=PartialObjectMetadata", watching ? "" : "List",
                               ";g=meta.k8s.io;v=v1,application/json"));
  }

  http::StreamHandler handler;
  handler.on_done = [self = shared_from_this()](absl::StatusOr<http::Response> reply) {
    self->UnlessStopped([&] { self->Schedule(self->OnDone(std::move(reply))); });
  };
  if (watching) {
    handler.on_data = [this](std::string_view bytes) {
      bool more = false;
      UnlessStopped([&] { more = OnWatchData(bytes); });
      return more;
    };
  }
  if (protocol_.next() == NextRequest::kFirstPage) store_.BeginList();
  in_flight_ = true;
  heard_at_ = sent_at_ = clock_.Now();
  call_ = {};
  streamer_.Stream(*std::move(request), call_.get_token(), std::move(handler));
  if (!watching || store_.error().ok()) return;
  streamer_.RunAfter(kAcceptedAfter, [weak = weak_from_this(), timer = timer_] {
    const std::shared_ptr<Reflector> self = weak.lock();
    if (self != nullptr && self->timer_ == timer) self->store_.SetError(absl::OkStatus());
  });
}

bool Reflector::OnWatchData(std::string_view bytes) {
  heard_at_ = clock_.Now();
  for (size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    partial_event_.append(bytes.substr(0, end));
    bytes.remove_prefix(end + 1);
    watch_failure_ = OnEvent(std::exchange(partial_event_, {}));
    if (!watch_failure_.ok()) return false;
  }
  partial_event_.append(bytes);
  if (partial_event_.size() > kMaxEventBytes) {
    watch_failure_ = absl::OutOfRangeError("a watch event is larger than 16 MiB");
  }
  return watch_failure_.ok();
}

absl::Status Reflector::OnEvent(std::string line) {
  absl::StatusOr<json::object> event = ParseWatchEvent(std::move(line));
  // Resuming would meet the same event again; a list gets past it.
  if (!event.ok()) return absl::OutOfRangeError(event.status().message());
  json::object object = std::move(Child(*event, "object"));
  const std::string_view type = JsonView(*event)["type"].text();
  if (type == "ERROR") {
    return StatusFromServer(static_cast<int>(JsonView(object)["code"].integer().value_or(500)),
                            object, clock_.Now() + absl::Seconds(1));
  }
  store_.SetError(absl::OkStatus());
  protocol_.Saw(JsonView(object)["metadata"]["resourceVersion"].text());
  if (type == "DELETED") store_.Deleted(object);
  if (type == "ADDED" || type == "MODIFIED") store_.Changed(std::move(object));
  return absl::OkStatus();
}

absl::Status Reflector::OnPage(std::string body) {
  ASSIGN_OR_RETURN(const ListPage page, ParseListPage(std::move(body), [this](json::object item) {
                     store_.Listed(std::move(item));
                   }));
  store_.SetError(absl::OkStatus());
  protocol_.PageListed(page);
  if (protocol_.next() == NextRequest::kWatch) store_.EndList(page.version);
  return absl::OkStatus();
}

absl::Duration Reflector::OnDone(absl::StatusOr<http::Response> reply) {
  in_flight_ = false;
  partial_event_ = std::string();  // A truncated last event comes again after the resume.
  if (absl::Status failure = std::exchange(watch_failure_, {}); !failure.ok()) {
    return OnFailure(failure);
  }
  absl::StatusOr<std::string> body = server_.TakeBody("GET", std::move(reply));
  if (!body.ok()) return OnFailure(body.status());
  if (protocol_.next() == NextRequest::kWatch) {
    store_.SetError(absl::OkStatus());
    return protocol_.WatchClosed(clock_.Now() - sent_at_);
  }
  const absl::Status status = OnPage(*std::move(body));
  return status.ok() ? absl::ZeroDuration() : OnFailure(status);
}

absl::Duration Reflector::OnFailure(const absl::Status& status) {
  if (absl::IsNotFound(status)) {
    if (store_.state() != CacheState::kAbsent) LogDebug("Waiting for a CRD", {{"resource", name_}});
    store_.SetError(absl::OkStatus());
    store_.MarkAbsent();
    return protocol_.FoundAbsent(watch_crds_());
  }
  if (absl::IsOutOfRange(status) || absl::IsCancelled(status)) {
    LogDebug("A watch must start over", {{"resource", name_}, {"error", status.message()}});
  } else if (store_.error().code() != status.code()) {
    LogInfo("Cannot list or watch; retrying", {{"resource", name_}, {"error", status.message()}});
  }
  if (!absl::IsOutOfRange(status)) store_.SetError(status);
  return protocol_.Failed(status, clock_.Now());
}

}  // namespace frugal::kube
