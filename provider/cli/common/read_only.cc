#include "provider/cli/common/read_only.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "provider/base/json.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

constexpr int kMostAttempts = 3;

bool IsPassingFault(const absl::StatusOr<http::Response>& response) {
  return response.ok() ? response->status >= 500 : absl::IsUnavailable(response.status());
}

}  // namespace

bool IsRead(const http::Request& request) {
  static const LazyRE2 kQuery = {R"(\s*(query\b|\{))"};
  static const LazyRE2 kAppLogin = {R"(/app/installations/\d+/access_tokens$)"};
  static const LazyRE2 kAction = {R"((?:^|[&?])Action=(\w+))"};
  static const LazyRE2 kReadingAction = {R"((Get|List|AssumeRole)\w*)"};
  if (request.only_reads) return true;
  if (request.method == "PUT" && request.url.ends_with("/latest/api/token"))
    return true;  // An EC2 instance's login.
  const bool posts = request.method == "POST";
  if (!posts && request.method != "GET" && request.method != "HEAD") return false;
  // AWS names the action in a form, which it takes by either method.
  const std::string_view form = !posts                          ? request.url
                                : request.body.starts_with('{') ? std::string_view()
                                                                : request.body;
  if (std::string action; RE2::PartialMatch(form, *kAction, &action)) {
    return RE2::FullMatch(action, *kReadingAction);
  }
  if (!posts) return true;
  if (request.url.ends_with("/graphql")) {
    const json::object body = ParseJsonObject(request.body).value_or(json::object());
    std::string_view query = JsonView(body)["query"].text();
    return !body.contains("operationName") && RE2::Consume(&query, *kQuery);
  }
  return RE2::PartialMatch(request.url, *kAppLogin);
}

absl::StatusOr<http::Response> ReadOnlyTransport::Send(const http::Request& request) {
  if (!IsRead(request)) {
    return absl::PermissionDeniedError(
        absl::StrCat("this command never writes, so it did not send a ", request.method));
  }
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<http::Response> response = inner_.Send(request);
    console_.CountRequest();
    if (request.method != "GET" || attempt == kMostAttempts || !IsPassingFault(response)) {
      if (response.ok()) Record(*response);
      return response;
    }
    clock_.SleepUntil(clock_.Now() + Backoff(attempt, absl::Milliseconds(250), absl::Seconds(1)),
                      {});
  }
}

void ReadOnlyTransport::Record(const http::Response& response) {
  const absl::MutexLock lock(mu_);
  ++usage_.requests;
  if (response.status == 304) ++usage_.not_modified;
  const std::string name(response.Header("X-RateLimit-Resource"));
  int64_t limit = 0;
  if (name.empty() || !absl::SimpleAtoi(response.Header("X-RateLimit-Limit"), &limit)) return;
  Usage::Quota& quota = usage_.quotas[name];
  quota.limit = limit;
  int64_t used = 0;
  // A query's price varies, and shows only in the running total. Replies come in any order.
  if (name == "graphql" && absl::SimpleAtoi(response.Header("X-RateLimit-Used"), &used)) {
    quota.spent += points_used_ < 0 ? 1 : std::max<int64_t>(0, used - points_used_);
    points_used_ = std::max(points_used_, used);
  } else if (response.status != 304) {
    ++quota.spent;
  }
}

Usage ReadOnlyTransport::TakeUsage() {
  const absl::MutexLock lock(mu_);
  return std::exchange(usage_, {});
}

}  // namespace frugal::cli
