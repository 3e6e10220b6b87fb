// Collections over REST.
#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "provider/backends/collection/client/api.h"
#include "provider/backends/collection/client/shaping.h"
#include "provider/backends/collection/client/transports.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "re2/re2.h"
#include "utf8_validity.h"

namespace frugal::collection {
namespace {

constexpr int kMostRedirects = 3;

struct Exchange {
  const Definition& collection;
  std::string_view field;  // The action's name in the ProviderConfig.
  const Action& action;
  Shaped shaped;
  std::string url;  // Where the answer came from, once sent.
  std::string_view etag;
  bool write = false;
  bool confidential = false;
};

// Where APIs commonly explain a refusal.
std::string Explanation(std::string_view body) {
  const absl::StatusOr<json::value> parsed = ParseJson(body);
  // Markup is a proxy's page, and says nothing.
  if (!parsed.ok()) return absl::StrContains(body, '<') ? "" : std::string(body);
  for (const std::string_view pointer :
       {"/message", "/error/message", "/reason", "/error_description", "/error", "/detail",
        "/errors/0/message", "/errors/0", "/title", ""}) {
    const std::string_view text = JsonView(*parsed).At(pointer).text();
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
      return {Code::kNotFound, check};
    case 412:
      return {Code::kFailedPrecondition, "the item changed meanwhile, and this is retried"};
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

  absl::StatusOr<observe::Page> List(const Place& place, const Position& at,
                                     std::string_view etag) override {
    const Definition& collection = *place.collection;
    Exchange exchange{
        .collection = collection, .field = "list", .action = collection.list, .etag = etag};
    ASSIGN_OR_RETURN(exchange.shaped, Shape(collection, collection.list, place.ValuesFor("")));
    exchange.shaped.body = collection.list_body;
    ASSIGN_OR_RETURN(exchange.url, PageUrl(base_, exchange.shaped.path, collection.paging, at));
    ASSIGN_OR_RETURN(const http::Response response, Send(exchange));
    if (response.status == 304) return observe::Page{.unchanged = true};
    return ParsePage(collection, at, exchange.url, response);
  }

  absl::StatusOr<Answer> Get(const Place& place, std::string_view id,
                             std::string_view etag) override {
    const Definition& collection = *place.collection;
    json::value identified = json::object();
    collection.PutId(id, identified);
    Values values = place.ValuesFor(id);
    values.fields[0] = identified;
    Exchange exchange{
        .collection = collection, .field = "get", .action = collection.get, .etag = etag};
    ASSIGN_OR_RETURN(exchange.shaped, Shape(collection, collection.get, values));
    exchange.url = base_.Text() + exchange.shaped.path;
    ASSIGN_OR_RETURN(const http::Response response, Send(exchange));
    Answer answer = AnswerOf(collection, collection.get.reply, response);
    if (collection.get.raw.empty()) return answer;
    if (!utf8_range::IsStructurallyValid(response.body))
      return absl::DataLossError(
          "the item is not UTF-8 text, so it cannot be compared; remove get.raw");
    RETURN_IF_ERROR(
        Put(answer.item = json::object(), collection.get.raw, json::string(response.body)));
    return answer;
  }

  absl::StatusOr<Answer> Create(const Place& place, const Write& write) override {
    return Change(place, "create", place.collection->create, write);
  }
  absl::StatusOr<Answer> Update(const Place& place, const Write& write) override {
    return Change(place, "update", place.collection->update, write);
  }
  absl::Status Delete(const Place& place, const Write& write) override {
    return Change(place, "delete", place.collection->remove, write).status();
  }

 private:
  static Answer AnswerOf(const Definition& collection, std::string_view item,
                         const http::Response& response) {
    const json::value body = collection.ParseReply(response.body).value_or(json::value());
    return {.item = JsonView(body).At(item).Copy(),
            .etag = std::string(response.Header("etag")),
            .unchanged = response.status == 304};
  }

  absl::StatusOr<Answer> Change(const Place& place, std::string_view field, const Action& action,
                                const Write& write) {
    const Definition& collection = *place.collection;
    Values values = place.ValuesFor(write.id);
    values.words["key"] = write.key;
    if (!write.etag.empty()) values.words["etag"] = write.etag;
    values.fields = {write.observed, write.declared};
    Exchange exchange{.collection = collection,
                      .field = field,
                      .action = action,
                      .write = true,
                      .confidential = write.confidential};
    ASSIGN_OR_RETURN(exchange.shaped, Shape(collection, action, values, write.fields));
    exchange.url = base_.Text() + exchange.shaped.path;
    ASSIGN_OR_RETURN(const http::Response response, Send(exchange));
    if (const std::optional<std::string> url = OperationUrl(exchange, values, response))
      return Await(exchange, *url);

    Answer answer = AnswerOf(collection, collection.create.reply, response);
    static constexpr LazyRE2 kLastSegment = {R"(/([\w.~-]+)/?$)"};
    // A word with no digit is more likely "OK" than an ID.
    static constexpr LazyRE2 kBareId = {R"re(\s*"?([\w.~-]*\d[\w.~-]*)"?\s*)re"};
    if (response.status != 201 ||
        !RE2::PartialMatch(response.Header("location"), *kLastSegment, &answer.location)) {
      answer.location = JsonView(answer.item).id();
      if (collection.create.reply.empty()) answer.location.clear();
      RE2::FullMatch(response.body, *kBareId, &answer.location);
    }
    return answer;
  }

  // Empty if the write is done already.
  std::optional<std::string> OperationUrl(const Exchange& write, Values values,
                                          const http::Response& response) const {
    const Definition& collection = write.collection;
    const Operation& operation = collection.operation;
    if (operation.done.empty()) return std::nullopt;
    if (operation.ask.path.empty()) {
      const std::string_view own = response.Header("operation-location");
      const std::string_view location =
          own.empty() && response.status == 202 ? response.Header("location") : own;
      if (location.empty()) return std::nullopt;
      const absl::StatusOr<http::Url> url = http::Url::Resolve(write.url, location);
      return url.ok() ? url->Text() : "";
    }
    const json::value reply = collection.ParseReply(response.body).value_or(json::value());
    values.fields = {reply, {}};
    const absl::StatusOr<Shaped> shaped = Shape(collection, operation.ask, values);
    return shaped.ok() ? std::optional(base_.Text() + shaped->path) : std::nullopt;
  }

  // The write was accepted, so whatever goes wrong here must leave its outcome open.
  absl::StatusOr<Answer> Await(const Exchange& write, std::string_view url) {
    const Operation& operation = write.collection.operation;
    const absl::StatusOr<std::string> confined = Confined(base_, http::Url::Parse(url));
    if (!confined.ok()) return absl::UnknownError(confined.status().message());
    const absl::Time deadline = Now() + operation.timeout;
    std::string last;
    for (int asked = 1; Now() < deadline; ++asked) {
      if (!outside_.clock.SleepUntil(
              Now() + Backoff(asked, absl::Milliseconds(50), absl::Seconds(2)), outside_.stop))
        return absl::CancelledError("the provider is stopping");
      Exchange ask{.collection = write.collection,
                   .field = "operation",
                   .action = operation.ask,
                   .url = *confined};
      const absl::StatusOr<http::Response> response = Send(ask);
      last = response.status().message();
      const json::value state =
          response.ok() ? ParseJson(response->body).value_or(json::value()) : json::value();
      if (const Match* const failure = FirstThat(true, operation.failed, state)) {
        const std::string why = AsText(
            JsonView(state).At(operation.message.empty() ? failure->field : operation.message));
        return absl::InvalidArgumentError(absl::StrFormat(
            "the API accepted the %s, and then its operation failed%s; check the declared fields",
            write.field, write.confidential ? "" : Quote(why)));
      }
      if (FirstThat(false, operation.done, state) != nullptr) continue;
      const JsonView item =
          operation.ask.reply.empty() ? JsonView() : JsonView(state).At(operation.ask.reply);
      return Answer{.item = item.Copy(), .location = item.id()};
    }
    return absl::DeadlineExceededError(
        absl::StrFormat("the operation of the %s did not end within %s%s; check the collection's "
                        "operation, or lengthen its timeout",
                        write.field, absl::FormatDuration(operation.timeout), Quote(last)));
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
        .body = exchange.shaped.body,
        .timeout = settings_.timeout,
        .max_response_bytes = sdk::kMostReplyBytes,
        .route = route_};
    if (!request.body.empty()) SetHeader(request.headers, "Content-Type", "application/json");
    const bool conditional = !exchange.etag.empty() && request.method == "GET";
    if (conditional) SetHeader(request.headers, "If-None-Match", exchange.etag);
    for (const auto& [name, value] : headers_) {
      SetHeader(request.headers, name, JsonView(value).text());
    }
    for (const auto& [name, value] : exchange.shaped.headers)
      SetHeader(request.headers, name, value);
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
    auto [code, remedy] = CodeAndRemedy(response.status, exchange.field);
    const bool may_be_gone = exchange.field != "create" &&
                             (exchange.field != "list" || !exchange.collection.parents.empty());
    if (may_be_gone && absl::c_linear_search(exchange.collection.gone_statuses, response.status))
      code = absl::StatusCode::kNotFound;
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
