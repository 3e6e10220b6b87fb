#include "provider/backends/collection/client/paging.h"

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

using testing::HasSubstr;
using Server = std::function<http::Response(const http::Url&)>;

const http::Url kBase = *http::Url::Parse("https://api.test/v1");

Definition Define(std::string_view members) {
  return *Definition::Parse(json::parse(absl::StrCat(R"({"name": "w",)", members, "}")));
}

absl::StatusOr<std::vector<std::string>> ListIds(const Definition& collection,
                                                 const Server& server) {
  std::vector<std::string> ids;
  std::string cursor;
  for (int pages = 0; pages < 1000; ++pages) {
    const Position at = Position::Of(cursor);
    ASSIGN_OR_RETURN(const std::string url,
                     PageUrl(kBase, collection.list.path, collection.paging, at));
    ASSIGN_OR_RETURN(const observe::Page page,
                     ParsePage(collection, at, url, server(*http::Url::Parse(url))));
    for (const observe::Item& item : page.items) ids.push_back(item.id);
    cursor = page.next;
    if (cursor.empty()) return ids;
  }
  return absl::InternalError("endless");
}

int Number(const http::Url& url, std::string_view name) {
  return std::stoi(url.Parameter(name).value_or("0"));
}

// Answers in every style at once, with pages of `size` whatever was asked for.
Server Paged(int count, int size, int total) {
  return [=](const http::Url& url) {
    const int from = url.Parameter("page") ? (Number(url, "page") - 1) * size
                                           : Number(url, "offset") + Number(url, "cursor");
    json::array items;
    for (int id = from; id < std::min(count, from + size); ++id)
      items.push_back(json::object{{"id", id}});
    json::object body = {{"data", items}, {"total", total}};
    http::Response response{.status = 200};
    if (from + size < count) {
      body["next"] = absl::StrCat(from + size, " &offset=9#+");
      response.headers = {{"Link", "<about>; rel=help"},
                          {"link", absl::StrCat("<w?offset=", from + size, ">; rel=\"next\"")}};
    }
    response.body = json::serialize(body);
    return response;
  };
}

Definition Style(std::mt19937& random, bool counted) {
  const std::array types = {"Link", "Cursor", "Page", "Offset"};
  return Define(absl::StrFormat(
      R"("list": {"items": "/data", %s "paging": {"type": "%s", "size": %d, "next": "/next"}})",
      counted ? R"("total": "/total",)" : "", types[random() % 4], 1 + (random() % 20)));
}

TEST(PagingProperty, EveryStyleYieldsEachItemOnceInOrder) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const int count = random() % 40;
    std::vector<std::string> all;
    for (int id = 0; id < count; ++id) all.push_back(absl::StrCat(id));
    const auto ids = ListIds(Style(random, round % 2), Paged(count, 1 + (random() % 9), count));
    ASSERT_TRUE(ids.ok()) << round << ids.status();
    ASSERT_EQ(*ids, all) << round;
  }
}

TEST(PagingProperty, AListingShortOfItsTotalOrCutAnywhereIsAnError) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    const int count = random() % 20;
    ASSERT_FALSE(ListIds(Style(random, true), Paged(count, 4, count + 1)).ok()) << round;
    ASSERT_FALSE(ListIds(Style(random, false),
                         [&](const http::Url& url) {
                           http::Response response = Paged(count, 4, count)(url);
                           response.body.resize(random() % response.body.size());
                           return response;
                         })
                     .ok())
        << round;
  }
}

TEST(PagingProperty, ALoopOfAnyLengthIsStoppedWithinThreeTurns) {
  std::mt19937 random(3);
  for (int round = 0; round < 100; ++round) {
    const int lead = random() % 10;
    const int length = 1 + (random() % 15);
    int requests = 0;
    const auto ids = ListIds(Define(R"("list": {})"), [&](const http::Url& url) {
      ++requests;
      const int page = Number(url, "p");
      const int next = page + 1 == lead + length ? lead : page + 1;
      return http::Response{200,
                            {{"link", absl::StrCat("<?p=", next, ">; rel=next")}},
                            round % 2 ? "[]" : absl::StrCat(R"([{"id":)", page, "}]")};
    });
    ASSERT_THAT(ids.status().message(), HasSubstr("repeats a page")) << round;
    ASSERT_LE(requests, (3 * (lead + length)) + 3) << round;
  }
}

TEST(PagingTest, OnlyAListIsAList) {
  const auto read = [](std::string_view members, const std::string& body) {
    return ListIds(Define(members),
                   [&](const http::Url&) { return http::Response{200, {}, body}; });
  };
  for (const std::string& body : std::vector<std::string>{
           "", "<html>", "{}", R"({"data": null})", R"({"data": {}})", R"({"data": [{"uuid": 1}]})",
           R"({"data": )" + std::string(200, '[') + std::string(200, ']') + "}"}) {
    EXPECT_FALSE(read(R"("list": {"items": "/data"})", body).ok()) << body;
  }
  EXPECT_THAT(*read(R"("list": {"items": "/data", "omittedWhenEmpty": true})", "{}"),
              testing::IsEmpty());
  EXPECT_THAT(*read(R"("list": {})",
                    "\xEF\xBB\xBF"
                    R"([{"id": 18446744073709551615}, {"id": "a"}, 7])"),
              testing::ElementsAre("18446744073709551615", "a", "7"));
}

TEST(PagingTest, AnEmptyPageWithTheSameCursorIsTheEnd) {
  const auto ids = ListIds(
      Define(R"("list": {"items": "/data", "paging": {"type": "Cursor", "next": "/next"}})"),
      [](const http::Url& url) {
        return http::Response{200,
                              {},
                              url.query.empty() ? R"({"data": [{"id": 1}], "next": 1})"
                                                : R"({"data": [], "next": 1})"};
      });
  EXPECT_THAT(*ids, testing::ElementsAre("1"));
}

TEST(PagingTest, StopsAtTheByteLimit) {
  observe::Page page{.items = {{.id = "1"}}};
  EXPECT_TRUE(
      absl::IsOutOfRange(Advance(Define(R"("list": {})"), {.bytes = kMaxListingBytes}, {}, page)));
}

TEST(ConfinedTest, NothingLeavesTheBaseUrl) {
  for (const char* link : {"https://other.test/v1/w", "http://api.test/v1/w", "//other.test/v1",
                           "https://api.test:8443/v1/w", "/v10/w", "../x", "/v1/%2e%2e/x",
                           "/v1/..%2Fx", "https://api.test@other.test/v1/w"}) {
    EXPECT_FALSE(Confined(kBase, http::Url::Resolve("https://api.test/v1/w", link)).ok()) << link;
  }
  EXPECT_EQ(*Confined(kBase, http::Url::Resolve("https://api.test/v1/w", "?p=2")),
            "https://api.test/v1/w?p=2");
}

TEST(DefinitionTest, DefaultsFollowTheListsPath) {
  const Definition plain =
      Define(R"("list": {"path": "workers/?all=1"}, "update": {"method": "PUT"})");
  EXPECT_EQ(plain.create.path, "/workers/");
  EXPECT_EQ(*FillPath(plain.remove.path, {{{"id", "a/b?{key}"}, {"key", "k"}}}, false),
            "/workers/a%2Fb%3F%7Bkey%7D/");
  EXPECT_EQ(plain.send, Definition::Send::kWhole);
  for (const char* id : {"", ".", "..", "../x", "a/../b", "a\\..", "/x", "%2e%2E"}) {
    EXPECT_FALSE(FillPath(plain.get.path, {{{"id", id}}}, false).ok()) << id;
  }
}

TEST(DefinitionTest, RefusesPathsThatCannotBeMeant) {
  for (const char* action :
       {R"("list": {"path": "/../x"})", R"("list": {"path": "https://other.test/x"})",
        R"("get": {"path": "/w/{name}"})", R"("get": {"path": "/w"})",
        R"("delete": {"path": "/w"})", R"("update": {"path": "/w/{key}"})",
        R"("list": {"path": "/a b"})"}) {
    EXPECT_FALSE(Definition::Parse(json::parse(absl::StrCat(R"({"name": "w",)", action, "}"))).ok())
        << action;
  }
}

TEST(DefinitionTest, KeyOrderAndIgnoredFieldsDoNotChangeAnItem) {
  const Definition collection = Define(R"("ignore": ["/seen", "/ports/*/hits"])");
  EXPECT_EQ(
      collection.ToItem(json::parse(R"({"id": 1, "seen": 1, "ports": [{"n": 1, "hits": 1}]})")),
      collection.ToItem(json::parse(R"({"ports": [{"hits": 2, "n": 1.0}], "id": 1})")));
}

}  // namespace
}  // namespace frugal::collection
