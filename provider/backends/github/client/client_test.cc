#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "provider/backends/github/client/fake_github.h"
#include "provider/backends/github/client/replies.h"
#include "provider/base/status.h"

namespace frugal::github {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(EndpointsTest, FollowTheKindOfServer) {
  const struct {
    const char* base_url;
    const char* rest;
    const char* graphql;
  } cases[] = {
      {"", "https://api.github.com", "https://api.github.com/graphql"},
      {"https://GitHub.com/", "https://api.github.com", "https://api.github.com/graphql"},
      {"https://a.ghe.com", "https://api.a.ghe.com", "https://api.a.ghe.com/graphql"},
      {"https://git.test/", "https://git.test/api/v3", "https://git.test/api/graphql"},
      {"https://git.test/api/v3/", "https://git.test/api/v3", "https://git.test/api/graphql"},
  };
  for (const auto& c : cases) {
    const Endpoints endpoints = Endpoints::Parse(c.base_url).value();
    EXPECT_EQ(endpoints.rest, c.rest);
    EXPECT_EQ(endpoints.graphql, c.graphql);
  }
}

TEST(CredentialsTest, TakesATokenAsUsersSaveIt) {
  EXPECT_EQ(Credentials::Parse("\xEF\xBB\xBF{\"Owner\": \"a\",\r\n\"TOKEN\": \"t\\n\"}\r\n")->token,
            "t");
  EXPECT_THAT(Credentials::Parse(R"({"owner":"a","token":"t","baseurl":"x"})").status().message(),
              HasSubstr("unknown key \"baseurl\""));
  EXPECT_THAT(Credentials::Parse(R"({"0123456789012345678é": 1})").status().message(),
              HasSubstr("unknown key \"0123456789012345678\""));
}

TEST(RepliesTest, TellAThrottleFromARefusal) {
  const absl::Time now = absl::FromUnixSeconds(1000);
  const http::Headers spent = {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", "1300"}};
  constexpr int kNotThrottled = -1;
  constexpr int kUntold = 0;
  const struct {
    http::Response response;
    int wait;
  } cases[] = {
      {{403, {}, R"({"message": "Resource not accessible"})"}, kNotThrottled},
      {{403, {}, R"({"message": "You have exceeded a secondary rate limit"})"}, kUntold},
      {{403, spent, "{}"}, 300},
      {{429, {{"retry-after", "7"}}, "{}"}, 7},
      {{200, spent, R"({"data": {}})"}, kNotThrottled},
      {{200, spent, R"({"errors": [{"type": "RATE_LIMITED"}]})"}, 300},
  };
  for (const auto& c : cases) {
    const std::optional<Throttle> throttle =
        ThrottleOf(c.response, json::parse(c.response.body), now);
    EXPECT_EQ(throttle ? absl::ToInt64Seconds(throttle->until.value_or(now) - now) : kNotThrottled,
              c.wait)
        << c.response.body;
  }
}

TEST(ApiTest, OnlyAReadFollowsARedirectAndOnlyWithinTheServer) {
  FakeGitHub github;
  std::string location = "/new";
  std::vector<std::string> sent;
  github.answer = [&](const http::Request& request) {
    sent.push_back(absl::StrCat(request.method, " ", http::Url::Parse(request.url)->path));
    return request.url.ends_with("/old") ? http::Response{301, {{"location", location}}}
                                         : http::Response{200, {}, "{}"};
  };
  const std::shared_ptr<Api> api = github.Connect({{"owner", "acme"}, {"token", "t"}});
  EXPECT_TRUE(api->Get("/old").ok());
  EXPECT_TRUE(absl::IsNotFound(api->Write("PATCH", "/old")));
  location = "https://elsewhere.test/new";
  EXPECT_THAT(api->Get("/old").status().message(), HasSubstr("another server"));
  EXPECT_THAT(sent, ElementsAre("GET /user", "GET /old", "GET /new", "PATCH /old", "GET /old"));
}

}  // namespace
}  // namespace frugal::github
