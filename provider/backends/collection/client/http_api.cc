// Collections over REST.
#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "provider/backends/collection/client/api.h"
#include "provider/backends/collection/client/transports.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "re2/re2.h"

namespace frugal::collection {
namespace {

constexpr int kMostRedirects = 3;

struct Exchange {
  std::string_view field;  // The action's name in the ProviderConfig.
  const Action& action;
  std::string url;  // Where the answer came from, once sent.
  std::string body;
  std::string_view etag;
  bool write = false;
  bool confidential = false;
};

// Where APIs commonly explain a refusal.
std::string Explanation(std::string_view body) {
  const json::value parsed = ParseJson(body).value_or(json::value());
  for (const std::string_view pointer :
       {"/message", "/error/message", "/error", "/detail", "/errors/0/message", "/errors/0"}) {
    const std::string_view text = JsonView(parsed).At(pointer).text();
    if (!text.empty()) return std::string(text);
  }
  return "";
}

std::pair<absl::StatusCode, std::string> CodeAndRemedy(int status, std::string_view field) {
  using Code = absl::StatusCode;
  const std::string check = absl::StrFormat("check the collection's %s", field);
  if (status >= 500 || status == 408) return {Code::kUnavailable, "it will be tried again"};
  switch (status) {
    case 302:  // After a write, these two often mean that it worked.
    case 303:
      return {Code::kUnknown, check};
    case 400:
    case 422:
      return {Code::kInvalidArgument, check + ", and the declared fields"};
    case 401:
      return {Code::kUnauthenticated, "check the ProviderConfig's credentials and auth"};
    case 403:
      return {Code::kPermissionDenied, "check what the credentials may do"};
    case 404:
    case 410:
      return {field == "list" ? Code::kFailedPrecondition : Code::kNotFound, check};
    case 409:
      return {Code::kAlreadyExists, "resolve the conflict in the API"};
    default:
      return {Code::kFailedPrecondition, check};
  }
}

// Users' headers replace ours, and the login's replace both.
void SetHeader(http::Headers& headers, std::string_view name, std::string_view value) {
  std::erase_if(headers, [&](const auto& old) { return absl::EqualsIgnoreCase(old.first, name); });
  headers.emplace_back(name, value);
}

class HttpApi : public Api {
 public:
  HttpApi(const sdk::SessionConfig& config, Settings settings, http::Url base,
          std::shared_ptr<const http::Route> route)
      : Api(config, base.Authority() + base.path, std::move(settings)),
        base_(std::move(base)),
        route_(std::move(route)),
        headers_(JsonView(config.spec)["http"]["headers"].object()) {}

  absl::StatusOr<observe::Page> List(const Definition& collection, const Position& at,
                                     std::string_view etag) override {
    Exchange exchange{"list", collection.list, "", collection.list_body, etag};
    ASSIGN_OR_RETURN(exchange.url, PageUrl(base_, collection, at));
    ASSIGN_OR_RETURN(const http::Response response, Send(exchange));
    if (response.status == 304) return observe::Page{.unchanged = true};
    return ParsePage(collection, at, exchange.url, response);
  }

  absl::StatusOr<Answer> Get(const Definition& collection, std::string_view id,
                             std::string_view etag) override {
    ASSIGN_OR_RETURN(const std::string path, collection.get.PathFor(id, ""));
    Exchange exchange{"get", collection.get, base_.Text() + path, "", etag};
    ASSIGN_OR_RETURN(const http::Response response, Send(exchange));
    return AnswerOf(collection, collection.get.reply, response);
  }

  absl::StatusOr<Answer> Create(const Definition& collection, const Write& write) override {
    ASSIGN_OR_RETURN(const http::Response response, Change("create", collection.create, write));
    Answer answer = AnswerOf(collection, collection.create.reply, response);
    static constexpr LazyRE2 kLastSegment = {R"(/([\w.~-]+)/?$)"};
    if (response.status == 201) {
      RE2::PartialMatch(response.Header("location"), *kLastSegment, &answer.location);
    }
    return answer;
  }

  absl::StatusOr<Answer> Update(const Definition& collection, const Write& write) override {
    ASSIGN_OR_RETURN(const http::Response response, Change("update", collection.update, write));
    return AnswerOf(collection, collection.create.reply, response);
  }

  absl::Status Delete(const Definition& collection, const Write& write) override {
    return Change("delete", collection.remove, write).status();
  }

 private:
  static Answer AnswerOf(const Definition& collection, std::string_view item,
                         const http::Response& response) {
    const json::value body = collection.ParseReply(response.body).value_or(json::value());
    return {.item = JsonView(body).At(item).Copy(),
            .etag = std::string(response.Header("etag")),
            .unchanged = response.status == 304};
  }

  absl::StatusOr<http::Response> Change(std::string_view field, const Action& action,
                                        const Write& write) {
    ASSIGN_OR_RETURN(const std::string path, action.PathFor(write.id, write.key));
    Exchange exchange{.field = field,
                      .action = action,
                      .url = base_.Text() + path,
                      .write = true,
                      .confidential = write.confidential};
    if (!write.fields.is_null()) {
      json::value body = json::object();
      RETURN_IF_ERROR(Put(body, action.wrap, write.fields));
      exchange.body = WithExactNumbers(CanonicalText(body));
    }
    return Send(exchange);
  }

  // Returns only a 2xx or a 304. A read follows redirects that stay under the base URL.
  absl::StatusOr<http::Response> Send(Exchange& exchange) {
    for (int redirects = 0;; ++redirects) {
      http::Response response;
      absl::Status status = Call(exchange.write, [&](const http::Headers& login) {
        return Transfer(exchange, login, response);
      });
      if (status.ok()) return response;
      if (response.status / 100 != 3 || exchange.write || redirects == kMostRedirects)
        return status;
      ASSIGN_OR_RETURN(
          exchange.url,
          Confined(base_, http::Url::Resolve(exchange.url, response.Header("location"))));
    }
  }

  sdk::Exchange Transfer(const Exchange& exchange, const http::Headers& login,
                         http::Response& response) {
    http::Request request{
        .method = exchange.action.method,
        .url = exchange.url,
        .headers = {{"Accept", "application/json"}, {"User-Agent", "provider-frugal"}},
        .body = exchange.body,
        .timeout = settings_.timeout,
        .max_response_bytes = sdk::kMostReplyBytes,
        .route = route_};
    if (!request.body.empty()) SetHeader(request.headers, "Content-Type", "application/json");
    const bool conditional = !exchange.etag.empty() && request.method == "GET";
    if (conditional) SetHeader(request.headers, "If-None-Match", exchange.etag);
    for (const auto& [name, value] : headers_) {
      SetHeader(request.headers, name, JsonView(value).text());
    }
    for (const auto& [name, value] : login) SetHeader(request.headers, name, value);

    absl::StatusOr<http::Response> reply = outside_.transport.Send(request);
    if (const absl::Status size = reply.ok() ? sdk::CheckReplySize(reply->body) : absl::OkStatus();
        !size.ok())
      reply = size;
    if (!reply.ok()) {
      // An answer too large to read does not undo the write.
      const bool done = exchange.write && absl::IsOutOfRange(reply.status());
      return {.status = Prefix(
                  absl::StrCat("no answer from ", base_.Authority(), " to the ", exchange.field),
                  done ? absl::DataLossError(reply.status().message()) : reply.status())};
    }
    response = *std::move(reply);
    sdk::Exchange result{.http_status = response.status};
    if (response.ok() || (response.status == 304 && conditional)) return result;
    result.status = Refusal(exchange, response);
    const std::optional<absl::Time> until =
        http::ParseRetryAfter(response.Header("retry-after"), Now());
    if ((until && response.status >= 400) || response.status == 429)
      result.throttle = {until, kFirstPause};
    return result;
  }

  absl::Status Refusal(const Exchange& exchange, const http::Response& response) {
    const auto [code, remedy] = CodeAndRemedy(response.status, exchange.field);
    // A failing server's words tend to hold request IDs, which would rewrite the status each time.
    const bool quote = !exchange.confidential && response.status < 500;
    return {code, absl::StrFormat("the API answered %s %s with HTTP %d%s; %s",
                                  exchange.action.method, exchange.action.path, response.status,
                                  quote ? Quote(Explanation(response.body)) : "", remedy)};
  }

  const http::Url base_;
  const std::shared_ptr<const http::Route> route_;
  const json::object headers_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<sdk::Session>> ConnectHttp(const sdk::SessionConfig& config) {
  absl::StatusOr<http::Url> base =
      http::Url::Parse(absl::StripAsciiWhitespace(JsonView(config.spec)["http"]["baseURL"].text()));
  RETURN_IF_ERROR(Prefix("http.baseURL", base.status()));
  if (!base->query.empty()) {
    return absl::InvalidArgumentError("http.baseURL cannot hold a query; put it in the paths");
  }
  while (base->path.ends_with('/')) base->path.pop_back();
  ASSIGN_OR_RETURN(Settings settings, Settings::Parse(config));
  ASSIGN_OR_RETURN(std::shared_ptr<const http::Route> route,
                   RouteWith(settings.tls, *base, config));
  return std::make_shared<HttpApi>(config, std::move(settings), *std::move(base), std::move(route));
}

}  // namespace frugal::collection
