#include "provider/backends/github/client/graph_source.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "provider/backends/github/client/replies.h"
#include "provider/base/status.h"

namespace frugal::github {
namespace {

constexpr int kFullPage = 100;

// The first error about `alias`, or about the query as a whole.
absl::Status ErrorUnder(JsonView errors, std::string_view alias) {
  for (const JsonView error : errors.array()) {
    if (!error["path"].first() || error["path"].first().text() == alias) return GraphError(error);
  }
  return absl::OkStatus();
}

// GitHub names the field in the error's path or, for a missing scope, in its message.
bool Refuses(const absl::StatusOr<json::value>& reply, std::string_view selection) {
  const std::string_view field = selection.substr(0, selection.find(' '));
  if (!reply.ok())
    return absl::IsPermissionDenied(reply.status()) &&
           absl::StrContains(reply.status().message(), field);
  return std::ranges::any_of(JsonView(*reply)["errors"].array(), [&](JsonView error) {
    return absl::IsPermissionDenied(GraphError(error)) &&
           absl::c_linear_search(error["path"].array(), json::value(field));
  });
}

}  // namespace

json::value After(std::string_view cursor) {
  return cursor.empty() ? json::value() : json::value(cursor);
}

std::string NextCursor(JsonView connection) {
  const JsonView info = connection["pageInfo"];
  return std::string(info["hasNextPage"].flag() ? info["endCursor"].text() : "");
}

absl::StatusOr<std::vector<absl::StatusOr<observe::Page>>> GraphSource::Ask(
    Api& api, absl::Span<const Part> parts, observe::Purpose purpose) const {
  const std::string first = absl::StrCat(kFullPage >> api.Halvings(*this));
  const bool less = !Dispensable().empty() && api.AsksForLess(*this);
  std::string declarations;
  std::string selections;
  json::object variables;
  for (size_t i = 0; i < parts.size(); ++i) {
    std::vector<std::pair<std::string, std::string>> renames = {{"$first", first}};
    if (less) renames.emplace_back(Dispensable(), "");
    for (const auto& [name, value] : parts[i].selection.variables) {
      const std::string own = absl::StrCat(std::string_view(name), i);
      renames.emplace_back(absl::StrCat("$", std::string_view(name)), "$" + own);
      absl::StrAppend(&declarations, " $", own, ": String");
      variables[own] = value;
    }
    absl::StrAppend(&declarations, " $id", i, ": ID!");
    variables[absl::StrCat("id", i)] = parts[i].node_id;
    absl::StrAppend(&selections, " n", i, ": node(id: $id", i, ") { ",
                    absl::StrReplaceAll(parts[i].selection.text, renames), " }");
  }
  const absl::StatusOr<json::value> reply =
      api.Query(absl::StrCat("query(", declarations, ") { rateLimit { cost }", selections, " }"),
                std::move(variables), purpose);
  if (!less && !Dispensable().empty() && Refuses(reply, Dispensable())) {
    api.AskForLess(*this);
    return Ask(api, parts, purpose);
  }
  if (IsAmbiguous(reply.status())) api.HalveQueries(*this);
  RETURN_IF_ERROR(reply.status());

  std::vector<absl::StatusOr<observe::Page>> pages;
  bool too_large = false;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string alias = absl::StrCat("n", i);
    const JsonView node = JsonView(*reply)["data"][alias];
    absl::Status error = ErrorUnder(JsonView(*reply)["errors"], alias);
    if (error.ok() && node.object().empty()) error = GraphError({});
    too_large = too_large || IsAmbiguous(error);
    if (error.ok() || (absl::IsPermissionDenied(error) && Optional())) {
      pages.emplace_back(ToPage(node));
    } else {
      pages.emplace_back(std::move(error));
    }
  }
  if (too_large) api.HalveQueries(*this);
  return pages;
}

std::vector<absl::StatusOr<observe::Page>> GraphSource::ReadPages(
    observe::Api& api, absl::Span<const observe::PageRequest> requests,
    observe::Purpose purpose) const {
  Api& github = static_cast<Api&>(api);
  std::vector<Part> parts;
  for (const observe::PageRequest& request : requests) {
    parts.push_back({request.scope.hint, Select(request)});
  }
  const size_t per_query = std::max(1, traits().batch >> github.Halvings(*this));
  std::vector<absl::StatusOr<observe::Page>> pages;
  while (pages.size() < parts.size()) {
    auto some = Ask(github, absl::MakeConstSpan(parts).subspan(pages.size(), per_query), purpose);
    if (some.ok()) {
      std::ranges::move(*some, std::back_inserter(pages));
    } else {
      pages.resize(parts.size(), some.status());
    }
  }
  return pages;
}

absl::StatusOr<observe::Page> GraphSource::ReadSelection(Api& api, const observe::Scope& scope,
                                                         Selection selection,
                                                         observe::Purpose purpose) const {
  ASSIGN_OR_RETURN(auto pages, Ask(api, {Part{scope.hint, std::move(selection)}}, purpose));
  return std::move(pages.front());
}

absl::Time GraphSource::NextPollAllowed(observe::Api& api) const {
  return static_cast<Api&>(api).NextPoll(kGraphQuota);
}

}  // namespace frugal::github
