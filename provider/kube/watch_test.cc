#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "provider/base/fake_clock.h"
#include "provider/base/status.h"
#include "provider/kube/watch_caches.h"
#include "provider/kube/watch_protocol.h"

namespace frugal::kube {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

TEST(WatchProtocolTest, ChoosesTheNextRequestAndWait) {
  using P = WatchProtocol;
  static constexpr absl::Time kNow;
  const auto fail = [](const absl::Status& status, int times = 1) {
    return [=](P& p) {
      for (int i = 1; i < times; ++i) p.Failed(status, kNow);
      return p.Failed(status, kNow);
    };
  };
  const char* resume = "resourceVersion=7&timeoutSeconds=60";
  const struct {
    const char* name;
    const char* continue_token;
    std::function<absl::Duration(P&)> then;
    const char* want_query;
    double want_seconds;
  } kCases[] = {
      {"a quiet watch ends", "", [](P& p) { return p.WatchClosed(absl::Minutes(8)); }, resume, 0},
      {"a watch ends at once", "", [](P& p) { return p.WatchClosed({}); }, resume, 0.25},
      {"a bookmark", "", [](P& p) { return p.Saw("9"), p.WatchClosed({}); },
       "resourceVersion=9&timeoutSeconds=60", 0},
      {"a connection breaks", "", fail(absl::UnavailableError("")), resume, 0.25},
      {"the server is away, and etcd may be restored", "", fail(absl::UnavailableError(""), 3),
       "limit=250", 1},
      {"a long outage", "", fail(absl::UnavailableError(""), 50), "limit=250", 30},
      {"429", "", fail(ThrottledUntil(kNow + absl::Seconds(9), "")), resume, 9},
      {"410", "", fail(absl::OutOfRangeError("")), "limit=250", 0.25},
      {"a page fails", "a=", fail(absl::UnavailableError("")), "limit=250&continue=a%3D", 0.25},
      {"a continue token expires", "a", fail(absl::OutOfRangeError("")), "limit=250", 0.25},
      {"early 403s", "", fail(absl::PermissionDeniedError(""), 20), resume, 2},
      {"lasting 403s", "", fail(absl::PermissionDeniedError(""), 40), resume, 30},
      {"the CRD goes", "", [](P& p) { return p.FoundAbsent(true); }, "limit=250", 0.25},
      {"every watch expires", "",
       [](P& p) {
         p.Failed(absl::OutOfRangeError(""), kNow);
         p.PageListed({.version = "8"});
         return p.Failed(absl::OutOfRangeError(""), kNow);
       },
       "limit=250", 0.5},
  };
  for (const auto& c : kCases) {
    P protocol;
    protocol.PageListed({.version = "7", .continue_token = c.continue_token});
    EXPECT_NEAR(absl::ToDoubleSeconds(c.then(protocol)), c.want_seconds, c.want_seconds / 10)
        << c.name;
    EXPECT_THAT(protocol.Query(absl::Minutes(1)), EndsWith(c.want_query)) << c.name;
  }
}

// Plays the network: the test answers each call, and time passes only on request.
class WatchCachesTest : public testing::Test, public http::Streamer {
 protected:
  struct Call {
    http::Request request;
    http::StreamHandler handler;
  };

  void Stream(http::Request request, std::stop_token, http::StreamHandler handler) override {
    const bool crds = absl::StrContains(request.url, "customresourcedefinitions");
    (crds ? crd_call_ : call_) = Call{std::move(request), std::move(handler)};
  }
  void RunAfter(absl::Duration delay, absl::AnyInvocable<void()> task) override {
    tasks_.emplace(clock_.Now() + delay, std::move(task));
  }
  void Pass(absl::Duration time) {
    clock_.Advance(time);
    while (!tasks_.empty() && tasks_.begin()->first <= clock_.Now()) {
      tasks_.extract(tasks_.begin()).mapped()();
    }
  }
  void Answer(std::optional<Call>& call, int status, const std::string& body = "") {
    ASSERT_TRUE(call);
    std::exchange(call, {})->handler.on_done(http::Response{.status = status, .body = body});
    Pass(absl::Seconds(1));
  }
  static std::string Item(std::string_view name, int version, std::string_view spec = "{}") {
    return absl::StrFormat(R"({"metadata":{"name":"%s","resourceVersion":"%d"},"spec":%s})", name,
                           version, spec);
  }
  static std::string Page(std::string_view items, std::string_view more = "") {
    return absl::StrFormat(R"({"metadata":{"resourceVersion":"5","continue":"%s"},"items":[%s]})",
                           more, items);
  }
  static std::string Line(std::string_view type, std::string_view object) {
    return absl::StrFormat("{\"type\":\"%s\",\"object\":%s}\n", type, object);
  }
  void SetUp() override { Pass({}); }

  FakeClock clock_;
  std::multimap<absl::Time, absl::AnyInvocable<void()>> tasks_;
  std::optional<Call> call_;
  std::optional<Call> crd_call_;
  std::vector<std::string> seen_;
  ApiServer server_{{.server = "https://cluster.test"}, clock_};
  WatchCaches caches_{server_, *this, clock_};
  std::unique_ptr<Cache> cache_ =
      caches_.Watch({.resource = {"g.io", "v1", "Thing", "things"},
                     .on_change = [this](const Key& key, const json::object* object) {
                       seen_.push_back((object ? "+" : "-") + key);
                     }});
};

TEST_F(WatchCachesTest, SyncsOnlyAfterTheLastPage) {
  Answer(call_, 403);
  EXPECT_TRUE(absl::IsPermissionDenied(cache_->error()));
  Answer(call_, 200, "{}");
  Answer(call_, 200, Page(Item("a", 1), "more"));
  EXPECT_EQ(cache_->state(), CacheState::kLoading);
  Answer(call_, 200, Page(Item("b", 2)));
  EXPECT_EQ(cache_->state(), CacheState::kSynced);
  EXPECT_TRUE(cache_->error().ok());
  EXPECT_THAT(seen_, ElementsAre("+a", "+b"));
}

TEST_F(WatchCachesTest, JoinsSplitEventsAndDropsATruncatedOne) {
  Answer(call_, 200, Page(""));
  const std::string stream = Line("ADDED", Item("a", 6)) + Line("BOOKMARK", Item("", 7)) +
                             Line("ADDED", Item("b", 8)).substr(0, 30);
  for (const char c : stream) ASSERT_TRUE(call_->handler.on_data({&c, 1}));
  Answer(call_, 200);
  EXPECT_THAT(call_->request.url, HasSubstr("resourceVersion=7&"));
  EXPECT_TRUE(call_->handler.on_data(Line("DELETED", Item("a", 9))));
  EXPECT_THAT(seen_, ElementsAre("+a", "-a"));
}

TEST_F(WatchCachesTest, RelistsWhenTheVersionIsOfNoUse) {
  for (const char* error :
       {R"({"code":410})",
        R"({"code":504,"details":{"causes":[{"reason":"ResourceVersionTooLarge"}]}})"}) {
    Answer(call_, 200, Page(""));
    EXPECT_FALSE(call_->handler.on_data(Line("ERROR", error)));
    Answer(call_, 200);
    EXPECT_THAT(call_->request.url, EndsWith("/apis/g.io/v1/things?limit=250"));
  }
}

TEST_F(WatchCachesTest, AsksForLargerPagesOfAVeryLongList) {
  Answer(call_, 200, R"({"items": [], "metadata": {"resourceVersion": "1", "continue": "c",
      "remainingItemCount": 80000}})");
  ASSERT_TRUE(call_);
  EXPECT_TRUE(call_->request.url.ends_with("?limit=2000&continue=c")) << call_->request.url;
}

TEST_F(WatchCachesTest, OneDeeplyNestedObjectStopsNoOther) {
  const std::string deep = std::string(5000, '[') + R"("]\"[")" + std::string(5000, ']');
  Answer(call_, 200, Page(Item("deep", 1, deep) + "," + Item("b", 2)));
  EXPECT_THAT(seen_, ElementsAre("+deep", "+b"));
  EXPECT_TRUE(cache_->Get("deep"));
}

TEST_F(WatchCachesTest, LoadsAsSoonAsItsCrdAppearsAndEmptiesWhenItGoes) {
  Answer(call_, 404);
  EXPECT_EQ(cache_->state(), CacheState::kAbsent);
  Answer(crd_call_, 200, Page(Item("others.g.io", 1)));
  EXPECT_FALSE(call_);
  crd_call_->handler.on_data(Line("ADDED", Item("things.g.io", 6)));
  Pass({});
  Answer(call_, 404);  // Not yet established.
  Answer(call_, 200, Page(Item("a", 1)));
  EXPECT_EQ(cache_->state(), CacheState::kSynced);
  Answer(call_, 404);
  EXPECT_EQ(cache_->state(), CacheState::kAbsent);
  EXPECT_THAT(seen_, ElementsAre("+a", "-a"));
}

TEST_F(WatchCachesTest, RetriesSlowlyIfCrdsMayNotBeWatched) {
  Answer(call_, 404);
  Answer(crd_call_, 403);
  EXPECT_FALSE(call_);
  Pass(absl::Seconds(30));
  EXPECT_TRUE(call_);
}

TEST_F(WatchCachesTest, NothingRunsAfterTheCacheIsDestroyed) {
  cache_.reset();
  Answer(call_, 200, Page(Item("a", 1)));
  EXPECT_TRUE(seen_.empty());
  EXPECT_FALSE(call_);
}

}  // namespace
}  // namespace frugal::kube
