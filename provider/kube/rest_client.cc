#include "provider/kube/rest_client.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "provider/base/status.h"
#include "provider/http/url.h"
#include "provider/kube/server_json.h"

namespace frugal::kube {
namespace {

constexpr std::string_view kMergePatch = "application/merge-patch+json";

// The server decodes a path before it splits it, so escaping cannot make these safe.
bool IsPathSegment(std::string_view text) {
  return text != "." && text != ".." && text.find_first_of("/%") == std::string_view::npos;
}

}  // namespace

absl::StatusOr<json::object> RestClient::Get(const Resource& resource, std::string_view key) {
  return Send(resource, key, {.method = "GET"});
}

absl::Status RestClient::ForEach(const Resource& resource,
                                 absl::FunctionRef<void(json::object)> visit) {
  ListPage page;
  do {
    const std::string target = absl::StrCat(CollectionPath(resource, ""), "?",
                                            ListQuery(page.continue_token, page.remaining));
    ASSIGN_OR_RETURN(std::string body, SendTo(target, {.method = "GET"}));
    ASSIGN_OR_RETURN(page, ParseListPage(std::move(body), visit));
  } while (!page.continue_token.empty());
  return absl::OkStatus();
}

absl::StatusOr<json::object> RestClient::Create(const Resource& resource,
                                                const json::object& object) {
  return Send(resource, KeyOf(object),
              {.method = "POST",
               .suffix = absl::StrCat("?fieldManager=", resource.manager),
               .body = &object});
}

// Validation would have the server decode each patch again, for warnings that nobody reads.
absl::StatusOr<json::object> RestClient::Patch(const Resource& resource, std::string_view key,
                                               const json::object& patch) {
  return Send(
      resource, key,
      {"PATCH", "?fieldManager=provider-frugal&fieldValidation=Ignore", kMergePatch, &patch});
}

absl::StatusOr<json::object> RestClient::PatchStatus(const Resource& resource, std::string_view key,
                                                     const json::object& patch) {
  return Send(resource, key,
              {"PATCH", "/status?fieldManager=provider-frugal&fieldValidation=Ignore", kMergePatch,
               &patch});
}

absl::StatusOr<json::object> RestClient::Apply(const Resource& resource,
                                               const json::object& object) {
  return Send(resource, KeyOf(object),
              {"PATCH", absl::StrCat("?fieldManager=", resource.manager, "&force=true"),
               "application/apply-patch+yaml", &object});
}

absl::Status RestClient::Delete(const Resource& resource, std::string_view key,
                                std::string_view uid) {
  json::object options = {{"propagationPolicy", "Background"}};
  Child(options, "preconditions")["uid"] = uid;
  return Send(resource, key, {.method = "DELETE", .body = &options}).status();
}

absl::StatusOr<json::object> RestClient::Send(const Resource& resource, std::string_view key,
                                              const Call& call) {
  const std::string_view name = NameOf(key);
  const bool to_collection = call.method == "POST";
  if (!IsPathSegment(NamespaceOf(key)) || !IsPathSegment(name) ||
      (name.empty() && !to_collection)) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", key, "\" is not a valid name for a ", resource.kind));
  }
  const std::string target =
      absl::StrCat(CollectionPath(resource, NamespaceOf(key)),
                   to_collection ? "" : "/" + http::Escape(name), call.suffix);
  ASSIGN_OR_RETURN(std::string body, SendTo(target, call));
  return ParseObject(std::move(body));
}

absl::StatusOr<std::string> RestClient::SendTo(std::string_view target, const Call& call) {
  absl::StatusOr<std::string> body = SendOnce(target, call);
  if (absl::IsUnauthenticated(body.status())) body = SendOnce(target, call);
  return body;
}

absl::StatusOr<std::string> RestClient::SendOnce(std::string_view target, const Call& call) {
  ASSIGN_OR_RETURN(http::Request request, server_.NewRequest(call.method, target));
  request.timeout = timeout_;
  if (call.body != nullptr) {
    request.headers.emplace_back("Content-Type", call.content_type);
    request.body = json::serialize(*call.body);
  }
  return server_.TakeBody(call.method, transport_.Send(request));
}

}  // namespace frugal::kube
