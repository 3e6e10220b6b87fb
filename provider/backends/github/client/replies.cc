#include "provider/backends/github/client/replies.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// A daily cap on invitations alone, which is no reason to pause other requests.
constexpr std::string_view kInvitationCap = "invitation rate limit";

bool SaysRateLimit(JsonView error) {
  const std::string_view message = error["message"].text();
  if (absl::StrContainsIgnoreCase(message, kInvitationCap)) return false;
  return error["type"].text().starts_with("RATE_LIMIT") ||
         absl::StrContainsIgnoreCase(message, "rate limit") ||
         absl::StrContainsIgnoreCase(message, "abuse detection") ||
         absl::StrContainsIgnoreCase(message, "too quickly");
}

// GitHub's own words, with those of each validation error.
std::string Explanation(JsonView body) {
  std::string text(body["message"].text());
  for (const JsonView error : body["errors"].array()) {
    std::string detail(error.is_object() ? error["message"].text() : error.text());
    if (detail.empty()) detail = absl::StrCat(error["field"].text(), " ", error["code"].text());
    absl::StrAppend(&text, " (", detail, ")");
  }
  return text;
}

}  // namespace

absl::Duration ClockSkew(const http::Response& response, absl::Time now) {
  const absl::Duration skew = http::ParseDate(response.Header("date")).value_or(now) - now;
  // The header is in whole seconds, and took a while to arrive.
  return absl::AbsDuration(skew) < absl::Seconds(3) ? absl::ZeroDuration() : skew;
}

std::optional<observe::QuotaReport> QuotaOf(const http::Response& response, absl::Time now) {
  observe::QuotaReport report;
  if (!absl::SimpleAtoi(response.Header("x-ratelimit-remaining"), &report.remaining) ||
      !absl::SimpleAtoi(response.Header("x-ratelimit-reset"), &report.window)) {
    return std::nullopt;
  }
  report.reset = absl::FromUnixSeconds(report.window) - ClockSkew(response, now);
  return report;
}

std::optional<absl::Time> TokenExpiry(const http::Response& response) {
  const std::string_view text = response.Header("github-authentication-token-expiration");
  if (text.empty()) return std::nullopt;
  for (const std::string_view format : {"%Y-%m-%d %H:%M:%S UTC", "%Y-%m-%d %H:%M:%S %z"}) {
    if (absl::Time time; absl::ParseTime(format, text, &time, nullptr)) return time;
  }
  return std::nullopt;
}

std::optional<Throttle> ThrottleOf(const http::Response& response, JsonView body, absl::Time now) {
  if (response.status == 304) return std::nullopt;
  const std::optional<absl::Time> retry_after =
      http::ParseRetryAfter(response.Header("retry-after"), now);
  const std::optional<observe::QuotaReport> quota = QuotaOf(response, now);
  const bool spent = quota && quota->remaining == 0;
  const bool refused =
      response.status == 429 ||
      (response.status == 403 && (spent || retry_after || SaysRateLimit(body))) ||
      // GraphQL says so with a 200, and some writes with a 422.
      (response.status < 500 && std::ranges::any_of(body["errors"].array(), SaysRateLimit) &&
       !body["data"]);
  if (!refused) return std::nullopt;
  if (retry_after) return Throttle{retry_after};
  // A reset that has passed by our clock must not turn into a stream of retries.
  if (spent && quota->reset > now - absl::Minutes(1)) {
    return Throttle{std::max(quota->reset, now + absl::Seconds(1))};
  }
  return Throttle{};
}

absl::Status ErrorOf(std::string_view request, int status, JsonView body) {
  // A server error's text may hold a request ID, and says nothing to act on.
  if (status >= 500) {
    return absl::UnavailableError(
        absl::StrFormat("GitHub answered %s with a server error; it will be retried", request));
  }
  if (status == 401) {
    return absl::UnauthenticatedError(
        "GitHub does not accept the credentials (401); the token has expired or was revoked, so "
        "put a new one in the Secret");
  }
  const std::string explanation = Explanation(body);
  const std::string message =
      absl::StrFormat("GitHub answered %s with %d: %s", request, status, explanation);
  if (absl::StrContainsIgnoreCase(explanation, kInvitationCap)) {
    return absl::FailedPreconditionError(
        message + "; the day's invitations are used up, and this one will be tried again");
  }
  if (absl::StrContains(explanation, "Upgrade to GitHub") ||
      absl::StrContains(explanation, "billing plan")) {
    return absl::FailedPreconditionError(message + "; the owner's plan does not include this");
  }
  if (status == 403) {
    return absl::PermissionDeniedError(message + "; check the token's permissions");
  }
  if (status == 404 || (status >= 300 && status < 400)) {
    return absl::NotFoundError(
        message + "; check the names in the spec, and that the token has access to them");
  }
  if (absl::StrContains(explanation, "already exists") ||
      absl::StrContains(explanation, "must be unique")) {
    return absl::AlreadyExistsError(
        message +
        "; to adopt it, set the annotation crossplane.io/external-name, and if it is not found "
        "then, give the token access to it");
  }
  return absl::FailedPreconditionError(message + "; correct the spec");
}

absl::Status GraphError(JsonView error) {
  const std::string_view type = error["type"].text();
  const std::string message =
      absl::StrCat("GitHub's GraphQL API answered: ", error["message"].text());
  if (type == "NOT_FOUND") {
    return absl::NotFoundError(message + " Check that it exists and that the token has access.");
  }
  if (type == "FORBIDDEN" || type == "INSUFFICIENT_SCOPES") {
    return absl::PermissionDeniedError(message + "; check the token's permissions");
  }
  // A timeout has no type, and a message with a request ID.
  const bool in_the_query = error["extensions"]["code"] || error["extensions"]["problems"];
  if (type == "RESOURCE_LIMITS_EXCEEDED" || type == "SERVICE_UNAVAILABLE" || type == "INTERNAL" ||
      (type.empty() && !in_the_query)) {
    return absl::UnavailableError("GitHub could not finish a GraphQL query; it will be retried");
  }
  return absl::FailedPreconditionError(message);
}

}  // namespace frugal::github
