#include "provider/backends/github/kinds/feeds.h"

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/connection_source.h"
#include "provider/backends/github/sources/items.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/base/status.h"

namespace frugal::github {
namespace {

// Begins the name of an item that comes from a fork.
constexpr std::string_view kFork = "fork ";

// Scope: a repository. GitHub charges for the labels of each pull request that a page could hold,
// so its pages are short.
class OpenPulls : public GraphSource {
 public:
  OpenPulls() : GraphSource({.name = "open-pull-requests", .batch = 50, .point_cost = 0}) {}

 private:
  Selection Select(const observe::PageRequest& request) const override {
    return {
        "... on Repository { pullRequests(states: OPEN, first: 25, after: $after) { "
        "pageInfo { hasNextPage endCursor } nodes { number title url createdAt isDraft "
        "isCrossRepository headRefName headRefOid baseRefName author { login } "
        "labels(first: 100) { nodes { name } } } } }",
        {{"after", After(request.cursor)}}};
  }

  observe::Page ToPage(JsonView repository) const override {
    observe::Page page{.next = NextCursor(repository["pullRequests"])};
    for (const JsonView pull : repository["pullRequests"]["nodes"].array()) {
      const std::string number = pull["number"].id();
      page.items.push_back(MakeExactItem(
          number, pull["isCrossRepository"].flag() ? absl::StrCat(kFork, number) : number,
          {{"number", pull["number"].Copy()},
           {"title", pull["title"].text()},
           {"url", pull["url"].text()},
           {"createdAt", pull["createdAt"].text()},
           {"draft", pull["isDraft"].flag()},
           {"fork", pull["isCrossRepository"].flag()},
           {"branch", pull["headRefName"].text()},
           {"sha", pull["headRefOid"].text()},
           {"base", pull["baseRefName"].text()},
           {"author", pull["author"]["login"].text()},
           {"labels", pull["labels"]["nodes"].array()}}));
    }
    return page;
  }
};

// An annotated tag points at a tag object, which points at the commit.
class Refs : public ConnectionSource {
 protected:
  Refs(std::string_view name, std::string_view filter)
      : ConnectionSource(name, /*batch=*/50,
                         {.field = "refs",
                          .filter = filter,
                          .entry = "name target { oid ... on Tag { target { oid } } }"}) {}

 private:
  observe::Item ToItem(JsonView ref) const override {
    const JsonView target = ref["target"]["target"] ? ref["target"]["target"] : ref["target"];
    return MakeExactItem(ref["name"].id(), ref["name"].text(),
                         {{"name", ref["name"].text()}, {"sha", target["oid"].text()}});
  }
};

struct Heads : Refs {
  Heads() : Refs("heads", R"(refPrefix: "refs/heads/")") {}
};

struct Tags : Refs {
  Tags() : Refs("tags", R"(refPrefix: "refs/tags/")") {}
};

template <typename Source>
absl::StatusOr<std::vector<observe::ItemPtr>> List(sdk::Session& session, JsonView from,
                                                   observe::Reader& reader) {
  auto& api = static_cast<Api&>(session);
  const std::string_view name = from["repository"].text();
  if (name.empty())
    return absl::InvalidArgumentError(
        "that kind is listed for one repository; set from.repository");
  ASSIGN_OR_RETURN(const std::optional<RepositoryInfo> repository,
                   FindRepository(api, reader, "", name));
  if (!repository) return absl::FailedPreconditionError(NoSuchRepository(api, name));
  ASSIGN_OR_RETURN(std::vector<observe::ItemPtr> items,
                   reader.AllAsText(The<Source>(), repository->scope(), /*own=*/false));
  // No ref has a space in its name.
  if (!from["includeForks"].flag())
    std::erase_if(items,
                  [](const observe::ItemPtr& item) { return item->name.starts_with(kFork); });
  return items;
}

}  // namespace

std::vector<sdk::Feed> Feeds() {
  return {{"PullRequest", List<OpenPulls>}, {"Branch", List<Heads>}, {"Tag", List<Tags>}};
}

void TouchFeeds(Event& event) {
  if (event.name == "pull_request") event.Within("repository", The<OpenPulls>());
  if (event.name != "push" && event.name != "create" && event.name != "delete") return;
  const bool tag =
      event["ref_type"].text() == "tag" || event["ref"].text().starts_with("refs/tags/");
  if (tag) return event.Within("repository", The<Tags>());
  event.Within("repository", The<Heads>());
}

}  // namespace frugal::github
