// The real client, observer and sources, with github.com's limits and the default settings, against
// a large organisation in this process.
#include <gtest/gtest.h>

#include <deque>
#include <random>

#include "provider/backends/github/client/fake_github.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/protections.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/repository_settings.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/observe/observer.h"
#include "re2/re2.h"

namespace frugal::github {
namespace {

constexpr int kRepositories = 1000;
constexpr int kTeams = 100;
constexpr int kGrantsPerTeam = 50;
constexpr int kMembersPerTeam = 29;
constexpr int kQuota = 5000;
constexpr absl::Duration kPoll = absl::Minutes(1);
constexpr absl::Duration kRestLatency = absl::Milliseconds(50);

int Granted(int team, int nth) { return (team * 10 + nth * 7) % kRepositories; }

// One of GitHub's two APIs, with its primary and secondary limits.
struct Meter {
  void Count(absl::Time now, int cost, http::Response& response) {
    const int64_t hour = absl::ToUnixSeconds(now) / 3600;
    response.headers.emplace_back("x-ratelimit-remaining",
                                  absl::StrCat(kQuota - (spent_by_hour[hour] += cost)));
    response.headers.emplace_back("x-ratelimit-reset", absl::StrCat((hour + 1) * 3600));
    last_minute.push_back(now);
    while (last_minute.front() <= now - absl::Minutes(1)) last_minute.pop_front();
    busiest_minute = std::max(busiest_minute, last_minute.size());
  }

  std::map<int64_t, int> spent_by_hour;
  std::deque<absl::Time> last_minute;
  size_t busiest_minute = 0;
};

class QuotaTest : public testing::Test {
 protected:
  QuotaTest() {
    github_.answer = [this](const http::Request& request) {
      const absl::Duration took = request.method == "POST" ? graph_latency_ : kRestLatency;
      github_.clock.Advance(took);
      server_time_ += took;
      return request.method == "POST" ? Graph(json::parse(request.body)) : Rest(request);
    };
    ReadAll(/*rehearse=*/true);
    while (observer_->LoadWanted(1)) {
    }
    ReadAll(/*rehearse=*/false);
  }

  // What 1,000 repositories with a protection each, 100 teams, 5,000 grants and 2,900 memberships
  // read.
  void ReadAll(bool rehearse) {
    observe::Reader reader(observer_, subscription_, kPoll);
    if (rehearse) reader.Prefetch();
    const auto read = [&](const observe::Source& source, int parent, int id, std::string name) {
      const std::string scope = parent < 0 ? "" : absl::StrCat(parent);
      const auto found =
          reader.Find(source, {scope, scope}, {id < 0 ? "" : absl::StrCat(id), std::move(name)});
      CHECK(rehearse || (found.ok() && *found)) << source.traits().name << found.status();
    };
    for (int id = 0; id < kRepositories; ++id) {
      read(Repositories(), -1, id, absl::StrCat("r", id));
      read(ProtectionRules(), id, id, "main");
      for (const auto source :
           {MergeSettings, VulnerabilityAlerts, ProtectionBypassers, ProtectionRestrictions}) {
        read(source(), id, -1, "");
      }
    }
    for (int team = 0; team < kTeams; ++team) {
      read(Teams(), -1, team, absl::StrCat("t", team));
      for (int n = 0; n < kGrantsPerTeam; ++n) {
        read(TeamGrants(), team, Granted(team, n), absl::StrCat("r", Granted(team, n)));
      }
      for (int n = 0; n < kMembersPerTeam; ++n) read(TeamMembers(), team, n, absl::StrCat("u", n));
    }
  }

  std::string Repository(int id) const {
    return absl::StrFormat(
        R"({"id":%d,"name":"r%d","owner":{"login":"acme"},"role_name":"%s","size":%d})", id, id,
        id == demoted_ ? "read" : "write", pushes_[id]);
  }

  http::Response Rest(const http::Request& request) {
    static const RE2 kGrants(R"(/organizations/1/team/(\d+)/repos(?:/acme/r(\d+))?)");
    const http::Url url = *http::Url::Parse(request.url);
    const int page = std::stoi(url.Parameter("page").value_or("1"));
    http::Response response{.status = 200};
    const auto list = [&](int total, absl::FunctionRef<std::string(int)> entry) {
      std::vector<std::string> entries;
      for (int n = (page - 1) * 100; n < std::min(page * 100, total); ++n) {
        entries.push_back(entry(n));
      }
      response.body = absl::StrCat("[", absl::StrJoin(entries, ","), "]");
      if (page * 100 >= total) return;
      response.headers.emplace_back(
          "link", absl::StrFormat(R"(<%s?page=%d>; rel="next", <%s?page=%d>; rel="last")",
                                  url.Origin(), page + 1, url.Origin(), (total + 99) / 100));
    };
    int team = 0;
    std::string repository;
    if (url.path == "/orgs/acme/repos") {
      list(kRepositories, [&](int id) { return Repository(id); });
    } else if (url.path == "/orgs/acme/teams") {
      list(kTeams, [](int id) { return absl::StrFormat(R"({"id":%d,"slug":"t%d"})", id, id); });
    } else if (!RE2::FullMatch(url.path, kGrants, &team, &repository)) {
      CHECK(url.path == "/user" || url.path == "/orgs/acme") << url.path;
      response.body = R"({"id": 1, "login": "admin"})";
    } else if (repository.empty()) {
      list(kGrantsPerTeam, [&](int n) { return Repository(Granted(team, n)); });
    } else {
      response.body = Repository(std::stoi(repository));
    }
    const std::string etag = absl::StrCat(absl::HashOf(response.body));
    if (FakeGitHub::HeaderOf(request, "if-none-match") == etag) response = {.status = 304};
    response.headers.emplace_back("etag", etag);
    rest_.Count(github_.clock.Now(), response.status == 304 ? 0 : 1, response);
    return response;
  }

  http::Response Graph(JsonView request) {
    const std::string_view query = request["query"].text();
    std::string members;
    for (int n = 0; n < kMembersPerTeam && absl::StrContains(query, "on Team { members"); ++n) {
      absl::StrAppendFormat(&members, R"(%s{"node":{"databaseId":%d,"login":"u%d"}})",
                            n > 0 ? "," : "", n, n);
    }
    // A point for each hundred connections.
    const std::vector<std::string_view> pieces = absl::StrSplit(query, "first:");
    const int cost = std::max(1, static_cast<int>(pieces.size() - 1 + 50) / 100);
    http::Response response{.status = 200,
                            .body = absl::StrFormat(R"({"data":{"rateLimit":{"cost":%d})", cost)};
    for (int n = 0; const JsonView id = request["variables"][absl::StrCat("id", n)]; ++n) {
      absl::StrAppend(&response.body, R"(,"n)", n, R"(":{"members":{"edges":[)", members, "]}");
      if (absl::StrContains(query.substr(0, 8000), "branchProtectionRules")) {
        absl::StrAppend(&response.body, R"(,"branchProtectionRules":{"nodes":[{"databaseId":)",
                        id.text(), R"(,"pattern":"main"}]})");
      }
      response.body += "}";
    }
    response.body += "}}";
    graph_.Count(github_.clock.Now(), cost, response);
    return response;
  }

  // Polls until `end`, with a push to some repository every `push_gap`.
  void RunUntil(absl::Time end, absl::Duration push_gap) {
    absl::Time next_push = github_.clock.Now() + push_gap;
    while (github_.clock.Now() < end) {
      for (; next_push <= github_.clock.Now(); next_push += push_gap) {
        ++pushes_[random_() % kRepositories];
      }
      if (!polls_.RunOne()) github_.clock.AdvanceTo(std::min(polls_.NextStart(), end));
    }
  }

  void ExpectWithinLimits() const {
    for (const Meter* meter : {&rest_, &graph_}) {
      for (const auto& [hour, spent] : meter->spent_by_hour) EXPECT_LE(spent, kQuota / 2);
      std::cout << (meter == &rest_ ? "REST: " : "GraphQL: ")
                << meter->spent_by_hour.begin()->second << " in the first hour, and at most "
                << meter->busiest_minute << " requests a minute\n";
    }
    EXPECT_LT(rest_.busiest_minute, 900);
    EXPECT_LT(graph_.busiest_minute, 2000);
    std::cout << "Longest gap between polls: " << observer_->stats().longest_gap << "\n";
  }

  FakeGitHub github_;
  const absl::Time start_ = github_.clock.Now();  // On the hour.
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  std::vector<int> pushes_ = std::vector<int>(kRepositories);
  int demoted_ = -1;
  absl::Duration graph_latency_ = absl::Seconds(1);
  absl::Duration server_time_;
  Meter rest_;
  Meter graph_;
  Executor polls_{github_.clock, {}};
  std::shared_ptr<observe::Observer> observer_ = std::make_shared<observe::Observer>(
      github_.Connect({{"owner", "acme"}, {"token", "t"}}), github_.clock, &polls_, "default");
  int wakes_ = 0;
  observe::Subscription subscription_{[this] { ++wakes_; }};
};

TEST_F(QuotaTest, AnHourOfPushesSpendsAtMostHalfOfEachQuotaAndStarvesNoCollection) {
  for (int minute = 1; minute <= 70; ++minute) {
    RunUntil(start_ + absl::Minutes(minute), /*push_gap=*/absl::Seconds(1));
    EXPECT_LT(observer_->stats().oldest_snapshot, absl::Minutes(6)) << minute;
  }
  ExpectWithinLimits();
  EXPECT_TRUE(observer_->stats().stretched);
  EXPECT_EQ(wakes_, 0);
}

TEST_F(QuotaTest, SlowQueriesLeaveHalfOfTheServersTimeForRepairs) {
  graph_latency_ = absl::Seconds(3);
  RunUntil(start_ + absl::Minutes(10), /*push_gap=*/absl::Hours(1));
  server_time_ = absl::ZeroDuration();
  RunUntil(start_ + absl::Minutes(70), /*push_gap=*/absl::Hours(1));
  EXPECT_LE(server_time_, absl::Minutes(31));
  EXPECT_LT(observer_->stats().oldest_snapshot, absl::Minutes(10));
  std::cout << "Server time in an hour: " << server_time_
            << "; longest gap between polls: " << observer_->stats().longest_gap << "\n";
}

TEST_F(QuotaTest, AnEventIsNotHeldUpByStretchedPolls) {
  RunUntil(start_ + absl::Minutes(10), /*push_gap=*/absl::Seconds(1));
  ASSERT_TRUE(observer_->stats().stretched);
  for (int team = 0; team < kTeams; team += 10) {
    demoted_ = Granted(team, 1);
    const observe::Key key{absl::StrCat(demoted_), absl::StrCat("r", demoted_)};
    observer_->Prompt(TeamGrants(), absl::StrCat(team), &key);
    // There is one thread here, so a query that is under way ends first.
    RunUntil(github_.clock.Now() + graph_latency_ + absl::Seconds(1),
             /*push_gap=*/absl::Seconds(1));
    observe::Subscription other([] {});
    const auto grant =
        observe::Reader(observer_, other, kPoll).Find(TeamGrants(), {absl::StrCat(team)}, key);
    EXPECT_EQ(grant.value()->fields.at("permission"), "pull") << team;
  }
}

}  // namespace
}  // namespace frugal::github
