#include "provider/backends/github/client/requester.h"

#include <algorithm>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/backends/github/client/replies.h"
#include "provider/base/metrics.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

using observe::RateCost;

const Gauges kTokenExpiry("frugal_github_token_expiry_timestamp_seconds",
                          "When a config's token expires, if it does and is not an App's.");

constexpr int kMostRedirects = 3;
// What GitHub asks for when a secondary limit comes with no Retry-After.
constexpr absl::Duration kFirstPause = absl::Minutes(1);

// GitHub allows 90 s of its CPU a minute, 60 of them in GraphQL, and suggests timing replies.
RateCost ServerTime(absl::Duration took) {
  return RateCost::Within("GitHub's time per minute", absl::ToDoubleSeconds(took), 60,
                          absl::Minutes(1));
}

// Polls get half of that, so that a repair does not queue behind them.
RateCost PollTime(absl::Duration took) {
  return RateCost::Within("GitHub's time for polls", absl::ToDoubleSeconds(took), 30,
                          absl::Minutes(1));
}

bool IsRedirect(int status) {
  return status == 301 || status == 302 || status == 307 || status == 308;
}

// A page is parsed into one arena and freed at once.
absl::StatusOr<json::value> ParseBody(std::string body, const JsonKeys* keep) {
  if (body.empty()) return json::value();
  RETURN_IF_ERROR(sdk::CheckReplySize(body));
  json::storage_ptr arena = json::make_shared_resource<json::monotonic_resource>();
  if (keep == nullptr) return ParseJson(body, std::move(arena));
  return ParseJsonKeeping(
      std::move(body), [keep](JsonPath path) { return keep->contains(path.back()); },
      std::move(arena));
}

}  // namespace

Requester::~Requester() {
  if (reports_expiry_) kTokenExpiry.Remove({{"config", settings_.config}});
}

sdk::Terms Requester::TermsOf(std::string_view quota, bool write, bool creates) const {
  const Credentials& credentials = settings_.credentials;
  std::vector<RateCost> costs;
  if (creates && settings_.content_per_hour > 0) {
    costs.push_back(RateCost::Within("content created per hour", 1, settings_.content_per_hour,
                                     absl::Hours(1)));
    if (credentials.endpoints.hosted)
      costs.push_back(RateCost::Within("content created per minute", 1, 80, absl::Minutes(1)));
  }
  const absl::Duration delay = write ? credentials.write_delay : credentials.read_delay;
  if (delay > absl::ZeroDuration()) {
    costs.push_back({write ? "write_delay_ms" : "read_delay_ms", delay});
  }
  if (credentials.endpoints.hosted) {
    const bool graph = quota == kGraphQuota;
    costs.push_back(RateCost::Within(graph ? "GraphQL points per minute" : "REST points per minute",
                                     write ? 5 : 1, graph ? 2000 : 900, absl::Minutes(1)));
    costs.push_back(ServerTime(absl::ZeroDuration()));
  }
  return {.quota = quota, .write = write, .costs = std::move(costs)};
}

absl::Time Requester::NextPoll(std::string_view quota) const {
  return std::max(channel_.NextPoll(quota),
                  channel_.budget()->NextOpening(PollTime(absl::ZeroDuration())));
}

void Requester::Note(const Request& request, const http::Response& response, JsonView body) {
  const absl::Time now = channel_.outside().clock.Now();
  // A 401 reports the quota of anonymous callers, which is not ours.
  if (auto report = QuotaOf(response, now); report && response.status != 401) {
    if (request.call.purpose == observe::Purpose::kPoll && response.status != 304) {
      report->polled =
          std::clamp<int64_t>(body["data"]["rateLimit"]["cost"].integer().value_or(1), 0, 100'000);
    }
    channel_.budget()->Record(request.quota, *report);
  }
  if (response.status >= 500) return;
  skew_seconds_ = absl::ToDoubleSeconds(ClockSkew(response, now));
  // An App's token is always about to expire, and nobody needs to act on that.
  if (const auto expiry = TokenExpiry(response); expiry && !settings_.credentials.app) {
    reports_expiry_ = true;
    kTokenExpiry.Set({{"config", settings_.config}},
                     static_cast<double>(absl::ToUnixSeconds(*expiry)));
  }
}

sdk::Exchange Requester::Transfer(const Request& request, const std::string& url,
                                  std::string_view bearer, std::optional<Reply>& reply) {
  const Call& call = request.call;
  http::Request sent{.method = call.method,
                     .url = url,
                     .headers = {{"Accept", call.accept},
                                 {"Authorization", absl::StrCat("Bearer ", bearer)},
                                 {"User-Agent", "provider-frugal"},
                                 {"X-GitHub-Api-Version", "2022-11-28"}},
                     .max_response_bytes = sdk::kMostReplyBytes,
                     .route = settings_.route};
  if (!call.etag.empty()) sent.headers.emplace_back("If-None-Match", call.etag);
  if (!call.body.is_null()) {
    sent.headers.emplace_back("Content-Type", "application/json");
    sent.body = json::serialize(call.body);
  }
  const sdk::Outside& outside = channel_.outside();
  const absl::Time began = outside.clock.Now();
  absl::StatusOr<http::Response> response = outside.transport.Send(sent);
  const absl::Time now = outside.clock.Now();
  if (settings_.credentials.endpoints.hosted) {
    channel_.budget()->Charge(ServerTime(now - began));
    if (call.purpose == observe::Purpose::kPoll) channel_.budget()->Charge(PollTime(now - began));
  }
  if (!response.ok()) return {.status = Prefix("cannot reach GitHub", response.status())};

  absl::StatusOr<json::value> body =
      ParseBody(std::move(response->body), response->ok() ? call.keep : nullptr);
  if (body.ok() && JsonView(*body)["errors"]) channel_.redactor().Strings(body->at("errors"));
  const JsonView view = body.ok() ? JsonView(*body) : JsonView();
  Note(request, *response, view);
  sdk::Exchange exchange{.http_status = response->status};
  const std::string name = absl::StrCat(call.method, " ", call.path.substr(0, call.path.find('?')));
  if (const std::optional<Throttle> throttle = ThrottleOf(*response, view, now)) {
    exchange.throttle = {throttle->until, kFirstPause};
  } else if (!response->ok() && response->status != 304) {
    exchange.status = ErrorOf(name, response->status, view);
  } else if (!body.ok()) {
    exchange.status = absl::DataLossError(absl::StrFormat(
        "GitHub's answer to %s is cut short, too large or not JSON; if this lasts, check base_url",
        name));
  }
  reply.emplace(Reply{.status = response->status,
                      .body = body.ok() ? *std::move(body) : json::value(),
                      .etag = std::string(response->Header("etag")),
                      .link = std::string(response->Header("link")),
                      .location = std::string(response->Header("location")),
                      .scopes = std::string(response->Header("x-oauth-scopes"))});
  return exchange;
}

absl::StatusOr<Reply> Requester::Send(const Request& request) {
  const Endpoints& endpoints = settings_.credentials.endpoints;
  const sdk::Terms terms = TermsOf(request.quota, request.write, request.call.creates);
  std::string url =
      request.quota == kGraphQuota ? endpoints.graphql : endpoints.rest + request.call.path;
  for (int redirects = 0;; ++redirects) {
    std::optional<Reply> reply;
    const auto send = [&](std::string_view bearer) {
      return Transfer(request, url, bearer, reply);
    };
    absl::Status status =
        request.bearer
            ? channel_.SendAnonymously(terms, [&] { return send(*request.bearer); })
            : channel_.Send(terms, [&](const sdk::Grant& grant) { return send(grant.token); });
    if (status.ok()) return *std::move(reply);
    if (!reply || !IsRedirect(reply->status) || request.write || redirects == kMostRedirects)
      return status;
    const auto target = http::Url::Resolve(url, reply->location);
    if (!target.ok() || target->Origin() != endpoints.server.Origin()) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "GitHub redirected %s %s to another server, which is not sent the token; check base_url",
          request.call.method, request.call.path.substr(0, request.call.path.find('?'))));
    }
    url = target->Text();
  }
}

}  // namespace frugal::github
