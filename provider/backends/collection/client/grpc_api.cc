// Collections over gRPC. The only file here that includes gRPC, which starts with the first
// channel.
#include <grpcpp/grpcpp.h>

#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "apis/collection/v1/service.grpc.pb.h"
#include "provider/backends/collection/client/api.h"
#include "provider/backends/collection/client/grpc_target.h"
#include "provider/backends/collection/client/sources.h"
#include "provider/backends/collection/client/transports.h"
#include "provider/base/file.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

using Stub = v1::CollectionService::Stub;

// How long to leave a server that has no Watch before asking again.
constexpr absl::Duration kWatchRecheck = absl::Minutes(10);

std::string EitherCase(const std::string& variable) {
  const std::string value = GetEnv(variable.c_str());
  return value.empty() ? GetEnv(absl::AsciiStrToUpper(variable).c_str()) : value;
}

// One connection, made when it is first needed. Thread-safe.
class Line {
 public:
  explicit Line(GrpcTarget target) : target_(std::move(target)) {}

  absl::StatusOr<std::shared_ptr<Stub>> Open() {
    const absl::MutexLock lock(mu_);
    if (stub_ != nullptr) return stub_;
    ASSIGN_OR_RETURN(const std::string address, target_.Resolve());
    ASSIGN_OR_RETURN(const auto credentials, Credentials());
    grpc::ChannelArguments arguments;
    if (target_.socket.empty())
      arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, target_.Authority());
    const std::string proxy = EitherCase("https_proxy");
    const bool proxied = !proxy.empty() && target_.UsesProxy(EitherCase("no_proxy"));
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, proxied ? 1 : 0);
    arguments.SetString(GRPC_ARG_HTTP_PROXY,
                        absl::StrContains(proxy, "://") ? proxy : "http://" + proxy);
    arguments.SetUserAgentPrefix("provider-frugal");
    arguments.SetMaxReceiveMessageSize(sdk::kMostReplyBytes);
    // Nothing that DNS says may make a create go twice.
    arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    // Finds a watch's dead connection, as often as servers allow by default.
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 6 * 60 * 1000);
    stub_ =
        v1::CollectionService::NewStub(grpc::CreateCustomChannel(address, credentials, arguments));
    return stub_;
  }

  // The server was unreachable. The next call resolves its name and connects afresh.
  void Drop(const std::shared_ptr<Stub>& failed) {
    const absl::MutexLock lock(mu_);
    if (stub_ == failed) stub_ = nullptr;
  }

 private:
  absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials() const {
    if (target_.plaintext) return grpc::InsecureChannelCredentials();
    const http::Tls& tls = target_.route.tls;
    grpc::SslCredentialsOptions options{tls.ca, tls.client_key, tls.client_certificate};
    if (const std::string file = GetEnv("SSL_CERT_FILE"); tls.ca.empty() && !file.empty()) {
      ASSIGN_OR_RETURN(options.pem_root_certs, ReadFile(file));
    }
    return grpc::SslCredentials(options);
  }

  const GrpcTarget target_;
  absl::Mutex mu_;
  std::shared_ptr<Stub> stub_ ABSL_GUARDED_BY(mu_);
};

void Present(const http::Headers& login, grpc::ClientContext& context) {
  for (const auto& [name, value] : login) context.AddMetadata(absl::AsciiStrToLower(name), value);
}

// For the request metric, whose labels are HTTP's.
int HttpStatusOf(const grpc::Status& status) {
  if (status.ok()) return 200;
  if (status.error_code() == grpc::NOT_FOUND) return 404;
  if (status.error_code() == grpc::RESOURCE_EXHAUSTED) return 429;
  return IsAmbiguous({static_cast<absl::StatusCode>(status.error_code()), ""}) ? 500 : 400;
}

absl::StatusOr<json::value> ParseItem(const Definition& collection, std::string_view text) {
  absl::StatusOr<json::value> item = collection.ParseReply(text);
  if (item.ok()) return item;
  return absl::DataLossError(absl::StrFormat(
      "the server sent an unreadable item (%s); correct the server", item.status().message()));
}

// Keeps a Watch stream open, and passes its events on. It shares what it uses with the session,
// since prompting an Observer can make this thread the one that destroys both.
struct Watcher {
  void Run(const std::stop_token& stop) const {
    for (int failures = 1; !stop.stop_requested(); ++failures) {
      const absl::Time began = clock.Now();
      const bool offered = Stream(stop).error_code() != grpc::UNIMPLEMENTED;
      if (stop.stop_requested()) return;
      if (clock.Now() - began > absl::Seconds(30)) failures = 1;
      const absl::Duration pause =
          offered ? Backoff(failures, absl::Milliseconds(250), absl::Seconds(30)) : kWatchRecheck;
      clock.SleepUntil(clock.Now() + pause, stop);
    }
  }

  grpc::Status Stream(const std::stop_token& stop) const {
    const absl::StatusOr<std::shared_ptr<Stub>> stub = line->Open();
    const absl::StatusOr<http::Headers> headers = login();
    if (!stub.ok() || !headers.ok()) return grpc::Status::CANCELLED;
    grpc::ClientContext context;
    Present(*headers, context);
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    const auto stream = (*stub)->Watch(&context, request);
    for (v1::WatchResponse event; stream->Read(&event);) {
      if (const auto alive = observer.lock()) Prompt(*alive, event.collection());
    }
    const grpc::Status status = stream->Finish();
    if (status.error_code() == grpc::UNAVAILABLE) line->Drop(*stub);
    return status;
  }

  Clock& clock;
  std::shared_ptr<Line> line;
  std::function<absl::StatusOr<http::Headers>()> login;
  std::weak_ptr<observe::Observer> observer;
  v1::WatchRequest request;
};

class GrpcApi : public Api, public std::enable_shared_from_this<GrpcApi> {
 public:
  GrpcApi(const sdk::SessionConfig& config, Settings settings, const GrpcTarget& target)
      : Api(config, target.Authority(), std::move(settings)),
        line_(std::make_shared<Line>(target)) {}

  ~GrpcApi() override {
    watch_.request_stop();
    if (watch_.get_id() == std::this_thread::get_id()) watch_.detach();
  }

  absl::StatusOr<observe::Page> List(const Place& place, const Position& at,
                                     std::string_view /*etag*/) override {
    const Definition& collection = *place.collection;
    v1::ListRequest request;
    request.set_collection(collection.name);
    request.set_page_token(at.token);
    const absl::StatusOr<v1::ListResponse> reply = Invoke("List", &Stub::List, request);
    if (absl::IsNotFound(reply.status())) {
      return absl::FailedPreconditionError(reply.status().message());
    }
    RETURN_IF_ERROR(reply.status());
    observe::Page page;
    RETURN_IF_ERROR(CheckItemCount(at.items + reply->items_size()));
    for (const std::string& text : reply->items()) {
      ASSIGN_OR_RETURN(const json::value item, ParseItem(collection, text));
      AddItem(collection, item, page);
    }
    Onward onward{.left_out = reply->items_size() - std::ssize(page.items)};
    if (!reply->next_page_token().empty()) onward.token = reply->next_page_token();
    RETURN_IF_ERROR(Advance(collection, at, onward, page));
    return page;
  }

  absl::StatusOr<Answer> Get(const Place& place, std::string_view id,
                             std::string_view /*etag*/) override {
    const Definition& collection = *place.collection;
    v1::GetRequest request;
    request.set_collection(collection.name);
    request.set_id(id);
    ASSIGN_OR_RETURN(const v1::GetResponse reply, Invoke("Get", &Stub::Get, request));
    ASSIGN_OR_RETURN(json::value item, ParseItem(collection, reply.item()));
    return Answer{.item = std::move(item)};
  }

  absl::StatusOr<Answer> Create(const Place& place, const Write& write) override {
    const Definition& collection = *place.collection;
    v1::CreateRequest request;
    request.set_collection(collection.name);
    request.set_item(CanonicalText(write.fields));
    ASSIGN_OR_RETURN(const v1::CreateResponse reply,
                     Invoke("Create", &Stub::Create, request, &write));
    return Answer{.item = collection.ParseReply(reply.item()).value_or(json::value())};
  }

  absl::StatusOr<Answer> Update(const Place& place, const Write& write) override {
    const Definition& collection = *place.collection;
    v1::UpdateRequest request;
    request.set_collection(collection.name);
    request.set_id(write.id);
    request.set_fields(WithExactNumbers(CanonicalText(write.fields)));
    RETURN_IF_ERROR(Invoke("Update", &Stub::Update, request, &write).status());
    return Answer();
  }

  absl::Status Delete(const Place& place, const Write& write) override {
    const Definition& collection = *place.collection;
    v1::DeleteRequest request;
    request.set_collection(collection.name);
    request.set_id(write.id);
    return Invoke("Delete", &Stub::Delete, request, &write).status();
  }

 private:
  template <typename Request, typename Response>
  absl::StatusOr<Response> Invoke(std::string_view name,
                                  grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                               Response*),
                                  const Request& request, const Write* write = nullptr) {
    Response response;
    RETURN_IF_ERROR(Send(name, write, [&](Stub& stub, grpc::ClientContext& context) {
      return (stub.*method)(&context, request, &response);
    }));
    return response;
  }

  absl::Status Send(std::string_view name, const Write* write,
                    absl::FunctionRef<grpc::Status(Stub&, grpc::ClientContext&)> send) {
    ASSIGN_OR_RETURN(const std::shared_ptr<Stub> stub, line_->Open());
    std::call_once(watch_started_, [this] { StartWatch(); });
    return Call(write != nullptr, [&](const http::Headers& login) {
      grpc::ClientContext context;
      context.set_deadline(absl::ToChronoTime(absl::Now() + settings_.timeout));
      Present(login, context);
      const std::stop_callback cancel(outside_.stop, [&] { context.TryCancel(); });
      const grpc::Status status = send(*stub, context);

      if (status.error_code() == grpc::UNAVAILABLE) line_->Drop(stub);
      sdk::Exchange exchange{.http_status = HttpStatusOf(status)};
      if (!status.ok()) exchange.status = Refusal(name, status, write);
      if (absl::IsResourceExhausted(exchange.status))
        exchange.throttle = {.first_pause = kFirstPause};
      return exchange;
    });
  }

  absl::Status Refusal(std::string_view name, const grpc::Status& status, const Write* write) {
    const std::string& words = status.error_message();
    auto code = static_cast<absl::StatusCode>(status.error_code());
    // gRPC itself uses this code for an answer that is too large.
    if (code == absl::StatusCode::kResourceExhausted &&
        absl::StrContains(words, "larger than max")) {
      code = absl::StatusCode::kDataLoss;
    }
    // The engine takes Cancelled for its own shutdown.
    if (code == absl::StatusCode::kCancelled && !outside_.stop.stop_requested()) {
      code = absl::StatusCode::kUnavailable;
    }
    const bool quote = write == nullptr || !write->confidential;
    return {code,
            absl::StrFormat("%s at %s failed with %s%s; check the server and spec.grpc", name,
                            server_, absl::StatusCodeToString(code), quote ? Quote(words) : "")};
  }

  void StartWatch() {
    const auto login = [session = weak_from_this()]() -> absl::StatusOr<http::Headers> {
      const std::shared_ptr<GrpcApi> alive = session.lock();
      if (alive == nullptr) return absl::CancelledError("the session has ended");
      ASSIGN_OR_RETURN(const auto grant, alive->channel().LogIn());
      return alive->settings_.login.HeadersOf(*grant);
    };
    Watcher watcher{outside_.clock, line_, login, observer_};
    for (const auto& [name, definition] : settings_.collections)
      watcher.request.add_collections(name);
    watch_ = std::jthread(
        [watcher = std::move(watcher)](const std::stop_token& stop) { watcher.Run(stop); });
  }

  const std::shared_ptr<Line> line_;
  std::once_flag watch_started_;
  std::jthread watch_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<sdk::Session>> ConnectGrpc(const sdk::SessionConfig& config) {
  ASSIGN_OR_RETURN(Settings settings, Settings::Parse(config));
  ASSIGN_OR_RETURN(const GrpcTarget target, GrpcTarget::Parse(config, settings.tls));
  // The service has its own paths and verbs, and its Update takes the fields that changed.
  for (auto& [name, collection] : settings.collections) {
    if (!collection.ok()) continue;
    collection->list.path = "/" + name;
    collection->parents.clear();
    collection->send = Definition::Send::kChanged;
  }
  return std::make_shared<GrpcApi>(config, std::move(settings), target);
}

}  // namespace frugal::collection
