#include "provider/kube/api_server.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/base/file.h"
#include "provider/base/metrics.h"
#include "provider/base/status.h"
#include "provider/http/url.h"
#include "provider/kube/exec_plugin.h"

namespace frugal::kube {
namespace {

const Counters kRequests("rest_client_requests_total",
                         "Requests to the Kubernetes API, by status code, method and host.");

// Forty watches that fail together must not run a plugin forty times.
constexpr absl::Duration kPluginGap = absl::Seconds(1);

}  // namespace

ApiServer::ApiServer(Config config, Clock& clock)
    : config_(std::move(config)),
      host_(http::Url::Parse(config_.server).value_or(http::Url()).Authority()),
      clock_(clock),
      token_(config_.token),
      route_(std::make_shared<const http::Route>(config_.route)) {}

absl::Status ApiServer::RenewLogin() {
  renew_at_ = absl::InfiniteFuture();
  if (!config_.token_file.empty()) {
    renew_at_ = clock_.Now() + absl::Minutes(1);
    if (const std::string ca =
            config_.ca_file.empty() ? "" : ReadFile(config_.ca_file).value_or("");
        !ca.empty() && ca != route_->tls.ca) {
      http::Route route = *route_;
      route.tls.ca = ca;
      route_ = std::make_shared<const http::Route>(std::move(route));
    }
    const absl::StatusOr<std::string> text = ReadFile(config_.token_file);
    const std::string_view token = text.ok() ? absl::StripAsciiWhitespace(*text) : "";
    // The file may be halfway through its rotation, while the last token still works.
    if (!token.empty()) token_ = token;
    if (!token_.empty()) return absl::OkStatus();
    return absl::UnauthenticatedError(text.ok() ? config_.token_file + " holds no token"
                                                : std::string(text.status().message()));
  }
  if (!config_.exec || !config_.token.empty()) return absl::OkStatus();

  ASSIGN_OR_RETURN(const json::object credential, RunExecPlugin(config_));
  const JsonView status(credential);
  token_ = absl::StripAsciiWhitespace(status["token"].text());
  if (status["clientCertificateData"]) {
    http::Route route = config_.route;
    route.tls.client_certificate = status["clientCertificateData"].text();
    route.tls.client_key = status["clientKeyData"].text();
    route_ = std::make_shared<const http::Route>(std::move(route));
  }
  if (status["expirationTimestamp"]) {
    const absl::Time expiry = ParseTimestamp(status["expirationTimestamp"].text());
    renew_at_ = std::max(expiry - absl::Seconds(10), clock_.Now() + kPluginGap);
  }
  return absl::OkStatus();
}

absl::StatusOr<http::Request> ApiServer::NewRequest(std::string_view method,
                                                    std::string_view target) {
  const absl::MutexLock lock(mu_);
  if (clock_.Now() >= renew_at_) {
    login_ = RenewLogin();
    renewed_at_ = clock_.Now();
    if (!login_.ok()) renew_at_ = renewed_at_ + kPluginGap;
  }
  RETURN_IF_ERROR(login_);
  http::Request request = {
      .method = std::string(method), .url = absl::StrCat(config_.server, target), .route = route_};
  if (!token_.empty()) request.headers.emplace_back("Authorization", "Bearer " + token_);
  return request;
}

absl::StatusOr<std::string> ApiServer::TakeBody(std::string_view method,
                                                absl::StatusOr<http::Response> reply) {
  kRequests.Add({{"code", reply.ok() ? absl::StrCat(reply->status) : "<error>"},
                 {"method", std::string(method)},
                 {"host", host_}});
  RETURN_IF_ERROR(reply.status());
  if (reply->ok()) return std::move(reply->body);
  if (reply->status == 401) {
    const absl::MutexLock lock(mu_);
    renew_at_ = std::min(renew_at_, renewed_at_ + (config_.exec ? kPluginGap : absl::Seconds(0)));
  }
  const absl::Time now = clock_.Now();
  const absl::Time retry_at =
      http::ParseRetryAfter(reply->Header("Retry-After"), now).value_or(now + absl::Seconds(1));
  return StatusFromServer(reply->status, ParseJson(reply->body).value_or(nullptr), retry_at);
}

std::string CollectionPath(const Resource& resource, std::string_view ns) {
  return absl::StrCat(resource.group.empty() ? "/api" : "/apis/", http::Escape(resource.group), "/",
                      http::Escape(resource.version), ns.empty() ? "" : "/namespaces/",
                      http::Escape(ns), "/", http::Escape(resource.plural));
}

absl::Status StatusFromServer(int code, JsonView status, absl::Time retry_at) {
  const std::string message = status["message"].text().empty()
                                  ? absl::StrCat("the Kubernetes API answered with status ", code)
                                  : std::string(status["message"].text());
  for (const JsonView cause : status["details"]["causes"].array()) {
    if (cause["reason"].text() == "ResourceVersionTooLarge") return absl::OutOfRangeError(message);
    // A patch that names another object's UID is refused as an edit of the UID.
    if (cause["field"].text() == "metadata.uid") return absl::AbortedError(message);
  }
  switch (code) {
    case 401:
      return absl::UnauthenticatedError(
          "the Kubernetes API refused our credentials; check the kubeconfig or service account");
    case 403:
      return absl::PermissionDeniedError(message);
    case 404:
      return absl::NotFoundError(message);
    case 409:
      return status["reason"].text() == "AlreadyExists" ? absl::AlreadyExistsError(message)
                                                        : absl::AbortedError(message);
    case 410:
      return absl::OutOfRangeError(message);
    case 429:
      return ThrottledUntil(retry_at, message);
    default:
      return code / 100 == 4 && code != 408 ? absl::InvalidArgumentError(message)
                                            : absl::UnavailableError(message);
  }
}

}  // namespace frugal::kube
