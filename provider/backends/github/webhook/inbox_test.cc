#include "provider/backends/github/webhook/inbox.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <openssl/hmac.h>

#include "provider/backends/github/client/fake_github.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/backends/github/webhook/events.h"
#include "provider/observe/observer.h"

namespace frugal::github::webhook {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// As "source(scope)[id,name]".
std::string Describe(std::string_view event, std::string_view fields) {
  const json::value payload = json::parse(absl::StrCat("{", fields, "}"));
  return absl::StrJoin(TouchesOf(event, payload), " ", [](std::string* out, const Touch& touch) {
    absl::StrAppend(out, touch.source->traits().name, "(", touch.scope, touch.prefix ? "*" : "",
                    ")");
    if (touch.key) absl::StrAppend(out, "[", touch.key->id, ",", touch.key->name, "]");
  });
}

TEST(EventsTest, TouchOnlyWhatTheyName) {
  const std::string repository = R"("repository": {"id": 1, "name": "Api"},)";
  const std::string team = R"("team": {"id": 2, "slug": "core"},)";
  const std::string user = R"({"id": 3, "login": "Al"},)";
  const std::string push = repository + R"("ref": "refs/heads/a/b",)";
  const struct {
    const char* event;
    std::string fields;
    const char* touched;
  } cases[] = {
      {"ping", "", ""},
      {"star", repository, ""},
      {"repository", repository, "repositories()[1,api]"},
      {"repository", repository + R"("action": "archived",)",
       "repositories()[1,api] team-repositories()[1,api]"},
      {"security_and_analysis", repository, "repositories()[1,api]"},
      {"installation_repositories", R"("repositories_removed": [{"id": 1, "name": "A"}],)",
       "repositories()[1,a]"},
      {"team", team, "teams()[2,core]"},
      {"team", team + repository, "team-repositories(2)[1,api] repository-teams(1)[2,core]"},
      {"team_add", team + repository, "team-repositories(2)[1,api] repository-teams(1)[2,core]"},
      {"membership", team + R"("member":)" + user, "team-members(2)[3,al]"},
      {"membership", R"("member":)" + user, ""},
      {"organization", R"("action": "member_invited", "user":)" + user,
       "organization-invitations()[3,al] organization-members()[3,al]"},
      {"organization", R"("action": "member_removed", "membership": {"user": {"id": 3}},)",
       "organization-invitations()[3,] organization-members()[3,] organization-owners()[3,] "
       "team-members()[3,]"},
      {"member", repository + R"("member":)" + user,
       "collaborators(1)[3,al] repository-invitations(1)[3,al]"},
      {"branch_protection_rule", repository + R"("rule": {"id": 4, "name": "V*"},)",
       "branch-protections(1)[4,V*] protection-bypassers(4)[,] protection-restrictions(4)[,]"},
      {"branch_protection_configuration", repository, "branch-protections(1)"},
      {"repository_ruleset", repository + R"("repository_ruleset": {"id": 5},)",
       "repository-rulesets(1) ruleset-contents(5)[,] ruleset(5)[,]"},
      {"repository_ruleset", R"("repository_ruleset": {"id": 5, "source_type": "Organization"},)",
       "organization-rulesets() ruleset-contents(5)[,] ruleset(5)[,]"},
      {"deploy_key", repository, "deploy-keys(1) deploy-key-numbers(1)"},
      {"label", repository + R"("label": {"name": "Bug"},)", "labels(1)[,bug]"},
      {"push", push + R"("commits": [{"added": ["x"]}, {"modified": ["x"], "removed": ["y"]}],)",
       "files(1:a/b:x)[,] files(1:a/b:y)[,] heads(1)"},
      {"push", push + R"("forced": true, "commits": [{"added": ["x"]}],)",
       "files(1:a/b:*)[,] heads(1)"},
      {"push", push + R"("deleted": true,)", "files(1:a/b:*)[,] heads(1)"},
      {"push", repository + R"("ref": "refs/tags/v1",)", "tags(1)"},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Describe(c.event, absl::StripSuffix(c.fields, ",")), c.touched) << c.fields;
  }
}

std::string Sign(std::string_view secret, std::string_view body) {
  std::string digest(32, '\0');
  HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
       reinterpret_cast<const unsigned char*>(body.data()), body.size(),
       reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return "sha256=" + absl::BytesToHexString(digest);
}

// Three configs that each watch team 2: two organisations on one App, and a tenant with a hook of
// its own.
class InboxTest : public testing::Test {
 protected:
  InboxTest() {
    github_.answer = [this](const http::Request& request) {
      readers_.push_back(FakeGitHub::HeaderOf(request, "authorization").substr(7));
      const std::string team = R"({"id": 2, "slug": "core", "login": "x"})";
      const bool list = absl::StrContains(request.url, "/teams?");
      return http::Response{.status = 200, .body = list ? "[" + team + "]" : team};
    };
    Watch("first", "acme", "app");
    Watch("second", "other", "app");
    Watch("tenant", "acme", "own");
    readers_.clear();
  }

  void Watch(const std::string& name, const std::string& owner, const std::string& secret) {
    const auto observer = std::make_shared<observe::Observer>(
        github_.Connect({{"owner", owner}, {"token", name}}), github_.clock, &polls_, name);
    inbox_.Subscribe(name, {.owner = owner, .secret = secret, .observer = observer});
    observe::Reader reader(observer, subscriptions_.emplace_back([] {}), absl::Hours(1));
    CHECK_OK(reader.Find(Teams(), {}, {.id = "2"}).status());
  }

  absl::Status Deliver(std::string_view secret, std::string_view body = kEdited) {
    return inbox_.Take({.event = "team", .signature = Sign(secret, body), .body = body});
  }

  // The tokens of the requests that follow.
  std::vector<std::string> Readers() {
    github_.clock.Advance(absl::Seconds(1));
    while (polls_.RunOne()) {
    }
    return std::exchange(readers_, {});
  }

  static constexpr std::string_view kEdited =
      R"({"team": {"id": 2, "slug": "core"}, "organization": {"login": "ACME"}})";
  FakeGitHub github_;
  Executor polls_{github_.clock, {}};
  Inbox inbox_;
  std::deque<observe::Subscription> subscriptions_;
  std::vector<std::string> readers_;
};

TEST_F(InboxTest, PromptsOnlyTheConfigWhoseSecretAndOwnerMatch) {
  ASSERT_TRUE(Deliver("app").ok());
  EXPECT_THAT(Readers(), ElementsAre("first"));
  ASSERT_TRUE(Deliver("own").ok());
  EXPECT_THAT(Readers(), ElementsAre("tenant"));
}

TEST_F(InboxTest, ABurstIsOneRead) {
  for (int i = 0; i < 100; ++i) ASSERT_TRUE(Deliver("app").ok());
  EXPECT_THAT(Readers(), ElementsAre("first"));
}

TEST_F(InboxTest, TakesAForm) {
  const std::string form = absl::StrReplaceAll(http::Escape(kEdited), {{"%20", "+"}});
  ASSERT_TRUE(Deliver("app", "payload=" + form).ok());
  EXPECT_THAT(Readers(), ElementsAre("first"));
}

TEST_F(InboxTest, RefusesABadSignatureBeforeItLooksAtTheBody) {
  const std::string good = Sign("app", kEdited);
  for (const std::string& signature :
       {std::string(), std::string("sha256="), good.substr(0, good.size() - 2), good + "00",
        good.substr(7), Sign("", kEdited), Sign("wrong", kEdited), Sign("app", "{}")}) {
    EXPECT_TRUE(absl::IsUnauthenticated(inbox_.Take({"team", signature, kEdited}))) << signature;
  }
  EXPECT_TRUE(absl::IsUnauthenticated(Deliver("wrong", "{")));
  EXPECT_TRUE(absl::IsInvalidArgument(Deliver("app", "{")));
  EXPECT_THAT(Readers(), IsEmpty());
}

TEST_F(InboxTest, ASecretEndsWithItsConfigOrItsReplacement) {
  Watch("tenant", "acme", "rotated");
  EXPECT_TRUE(absl::IsUnauthenticated(Deliver("own")));
  EXPECT_TRUE(Deliver("rotated").ok());
  subscriptions_.clear();
  EXPECT_TRUE(absl::IsUnauthenticated(Deliver("rotated")));
}

}  // namespace
}  // namespace frugal::github::webhook
