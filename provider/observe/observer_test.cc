#include "provider/observe/observer.h"

#include <deque>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "provider/base/fake_clock.h"
#include "provider/observe/reader.h"

namespace frugal::observe {
namespace {

using ::absl::Minutes;
using ::absl::Seconds;

constexpr int kPageSize = 10;

// Every scope has the same items, numbered from 0.
struct Server : Api {
  std::map<int, int> values;
  int requests = 0;
  int not_modified = 0;
  absl::Status readable;
  std::function<void()> after_page = [] {};

  Item ItemAt(int key) const {
    return {absl::StrCat(key), absl::StrCat("n", key),
            absl::StrCat(R"({"v":)", values.at(key), "}")};
  }
};

struct Numbers : Source {
  using Source::Source;

  std::vector<absl::StatusOr<Page>> ReadPages(Api& api, absl::Span<const PageRequest> requests,
                                              Purpose /*purpose*/) const override {
    auto& server = static_cast<Server&>(api);
    ++server.requests;
    std::vector<absl::StatusOr<Page>> pages;
    for (const PageRequest& request : requests) {
      const int first = request.cursor.empty() ? 0 : std::stoi(request.cursor);
      const int size = static_cast<int>(server.values.size());
      Page page{.total_pages = (size + kPageSize - 1) / kPageSize, .etag = "tag"};
      for (int i = first; i < std::min(size, first + kPageSize); ++i) {
        page.items.push_back(server.ItemAt(std::next(server.values.begin(), i)->first));
        absl::StrAppend(&page.etag, page.items.back().id, page.items.back().fields);
      }
      if (first + kPageSize < size) page.next = absl::StrCat(first + kPageSize);
      if (page.items.size() == kPageSize) page.next_if_unchanged = absl::StrCat(first + kPageSize);
      server.not_modified += page.etag == request.etag ? 1 : 0;
      pages.emplace_back(page.etag == request.etag ? Page{.unchanged = true} : page);
    }
    server.after_page();
    return pages;
  }

  absl::StatusOr<PointRead> ReadOne(Api& api, const Scope& /*scope*/, const Key& key,
                                    std::string_view /*etag*/, Purpose /*purpose*/) const override {
    auto& server = static_cast<Server&>(api);
    ++server.requests;
    const int number = std::stoi(key.id);
    return server.values.contains(number) ? PointRead{.item = server.ItemAt(number)} : PointRead{};
  }

  absl::Status CheckReadable(Api& api, const Scope& /*scope*/, Purpose /*purpose*/) const override {
    return static_cast<Server&>(api).readable;
  }
};

const Numbers kPlain({.name = "plain"});
const Numbers kBatched({.name = "batched", .batch = 10});

struct ObserverTest : ::testing::Test {
  struct Resource {
    int wakes = 0;
    Subscription subscription{[this] { ++wakes; }};
  };

  void Fill(int count) {
    for (int i = 0; i < count; ++i) server->values[i] = 0;
  }
  // -1 if it is missing, and -2 if that is not known.
  int64_t Read(int resource, int key, const Source& source = kPlain,
               const std::string& scope = "") {
    Reader reader(observer, resources[resource].subscription, Minutes(1));
    const auto record = reader.Find(source, {scope}, {.id = absl::StrCat(key)});
    if (!record.ok()) return -2;
    return *record ? JsonView((*record)->fields)["v"].integer().value_or(-2) : -1;
  }
  void RunFor(absl::Duration duration) {
    const absl::Time end = clock.Now() + duration;
    while (poller.RunOne() || clock.Now() < end) clock.AdvanceTo(std::min(end, poller.NextStart()));
  }
  // Polls come every 54 to 60 s, so this is exact.
  int RequestsPerPoll() {
    RunFor(Minutes(3));
    server->requests = 0;
    RunFor(Minutes(50));
    return static_cast<int>(std::lround(server->requests / (50 / 0.95)));
  }
  int Wakes() {
    int wakes = 0;
    for (auto& [index, resource] : resources) wakes += std::exchange(resource.wakes, 0);
    return wakes;
  }

  FakeClock clock;
  Executor poller{clock, {}};
  std::shared_ptr<Server> server = std::make_shared<Server>();
  std::shared_ptr<Observer> observer = std::make_shared<Observer>(server, clock, &poller, "test");
  std::map<int, Resource> resources;
};

TEST_F(ObserverTest, ListsOrPointReadsWhicheverIsCheaper) {
  Fill(100);
  for (const int key : {95, 50, 7}) Read(key, key);
  EXPECT_EQ(RequestsPerPoll(), 3);
  for (int key = 0; key < 100; ++key) Read(key, key);
  EXPECT_EQ(RequestsPerPoll(), 10);
  EXPECT_GT(server->not_modified, 400);
  EXPECT_EQ(Wakes(), 0);
  resources.clear();
  EXPECT_EQ(RequestsPerPoll(), 0);
}

TEST_F(ObserverTest, ACrowdArrivingOneByOneCostsAboutTwoListings) {
  Fill(100);
  for (int key = 99; key >= 0; --key) ASSERT_EQ(Read(key, key), 0);
  EXPECT_LE(server->requests, 21);
}

TEST_F(ObserverTest, WakesOnlyTheResourceWhoseItemChanged) {
  Fill(30);
  for (int key = 0; key < 30; ++key) Read(key, key);
  server->values[17] = 1;
  RunFor(Minutes(1));
  EXPECT_EQ(resources[17].wakes, 1);
  EXPECT_EQ(Wakes(), 1);
  server->requests = 0;
  EXPECT_EQ(Read(17, 17), 1);
  EXPECT_EQ(server->requests, 0);
}

TEST_F(ObserverTest, AnItemThatAShiftingPageHidesIsNotMissed) {
  Fill(30);
  for (int key = 1; key < 30; ++key) Read(key, key);
  server->after_page = [&] { server->values.erase(0); };
  RunFor(Minutes(1));
  EXPECT_EQ(Wakes(), 0);
}

TEST_F(ObserverTest, AnItemAfterAFullUnchangedPageIsFound) {
  Fill(kPageSize);
  for (int key = 0; key <= kPageSize; ++key) Read(key, key);
  RunFor(Minutes(2));
  server->values[kPageSize] = 0;
  RunFor(Minutes(1));
  EXPECT_EQ(resources[kPageSize].wakes, 1);
}

TEST_F(ObserverTest, AWriteOutranksAListingThatBeganBeforeIt) {
  Fill(5);
  Read(0, 0);
  server->after_page = [&] {
    server->after_page = [] {};
    Reader reader(observer, resources[0].subscription, Minutes(1));
    ASSERT_TRUE(reader.Find(kPlain, {}, {.id = "0"}).ok());
    server->values[0] = 1;
    reader.Wrote();
    ASSERT_TRUE(reader.Find(kPlain, {}, {.id = "0"}).ok());
  };
  RunFor(Minutes(1));
  EXPECT_EQ(Wakes(), 0);
  EXPECT_EQ(Read(0, 0), 1);
  // Putting the old value back restores the old ETag too.
  server->values[0] = 0;
  RunFor(Minutes(1));
  EXPECT_EQ(Wakes(), 1);
}

TEST_F(ObserverTest, AMissIsNotBelievedWhileTheCollectionIsUnreadable) {
  Fill(5);
  Read(0, 0);
  server->values.clear();
  server->readable = absl::NotFoundError("no access");
  RunFor(Minutes(5));
  EXPECT_EQ(Read(0, 0), -2);
  server->readable = absl::OkStatus();
  RunFor(Minutes(1));
  EXPECT_EQ(Read(0, 0), -1);
}

TEST_F(ObserverTest, RehearsedCollectionsShareRequestsFromTheStart) {
  Fill(1);
  for (int scope = 0; scope < 40; ++scope) {
    Reader reader(observer, resources[scope].subscription, Minutes(1));
    reader.Prefetch();
    EXPECT_TRUE(IsPending(reader.Find(kBatched, {absl::StrCat(scope)}, {.id = "0"}).status()));
  }
  EXPECT_TRUE(observer->LoadWanted(1));
  for (int scope = 0; scope < 40; ++scope)
    EXPECT_EQ(Read(scope, 0, kBatched, absl::StrCat(scope)), 0);
  EXPECT_EQ(server->requests, 4);
  EXPECT_EQ(RequestsPerPoll(), 4);
}

TEST_F(ObserverTest, ABurstOfEventsPromptsOneSmallRefresh) {
  Fill(100);
  for (int key = 0; key < 100; ++key) Read(key, key);
  server->requests = 0;
  server->values[42] = 1;
  const Key key{.id = "42"};
  for (int event = 0; event < 20; ++event) observer->Prompt(kPlain, "", &key);
  RunFor(Seconds(1));
  EXPECT_EQ(Wakes(), 1);
  EXPECT_EQ(server->requests, 1);
}

TEST_F(ObserverTest, TheWholeCollectionIsReadToItsEndAndWakesOnAnyChange) {
  Fill(25);
  Read(0, 0);
  const auto all = [&] {
    return Reader(observer, resources[1].subscription, Minutes(1)).All(kPlain, {})->size();
  };
  EXPECT_EQ(all(), 25);
  RunFor(Minutes(5));
  EXPECT_EQ(Wakes(), 0);
  server->values.erase(24);
  RunFor(Minutes(1));
  EXPECT_EQ(Wakes(), 1);
  EXPECT_EQ(all(), 24);
}

TEST(Walk, StopsOnAPagingLoop) {
  Walk walk({}, {.wanted = std::make_shared<WantedKeys>(), .everything = true}, nullptr,
            std::nullopt);
  for (const char* next : {"a", "b", "a"}) walk.Take(Page{.next = next});
  EXPECT_TRUE(walk.done());
  EXPECT_TRUE(absl::IsDataLoss(walk.status()));
}

TEST_F(ObserverTest, CollectionsThatAreNearlyDueArePolledTogetherAndNeverTooSoon) {
  Fill(1);
  for (int i = 0; i < 20; ++i) {
    ASSERT_EQ(Read(i, 0, kPlain, absl::StrCat(i)), 0);
    clock.Advance(absl::Milliseconds(50));
  }
  RunFor(Minutes(30));
  std::set<absl::Time> rounds;
  server->after_page = [&] { rounds.insert(clock.Now()); };
  server->requests = 0;
  RunFor(Minutes(9));
  EXPECT_GE(server->requests, 20 * 9);
  EXPECT_LE(server->requests, 20 * 10);
  EXPECT_LE(rounds.size(), 5 * 10);
}

TEST_F(ObserverTest, CreatesShareAConfirmingListingOnlyWhileItIsRecent) {
  const Numbers unaddressable({.name = "listed", .point_cost = 0});
  Fill(100);
  server->after_page = [&] { clock.Advance(absl::Milliseconds(100)); };
  const auto pages_to_miss = [&](int key, Reader::Misses misses) {
    Reader reader(observer, resources[key].subscription, Minutes(1));
    reader.StartOver(misses);
    EXPECT_FALSE(reader.Find(unaddressable, {}, {.id = absl::StrCat(key)}).value());
    return std::exchange(server->requests, 0);
  };
  using enum Reader::Misses;
  EXPECT_EQ(pages_to_miss(200, kHinted), 10);
  EXPECT_EQ(pages_to_miss(201, kHinted), 0);
  EXPECT_GE(pages_to_miss(200, kRecent), 10) << "one listing is only a hint";
  EXPECT_EQ(pages_to_miss(201, kRecent), 0);
  EXPECT_GE(pages_to_miss(201, kFresh), 10);
  clock.Advance(Seconds(5));
  EXPECT_GE(pages_to_miss(200, kRecent), 10);
  resources.clear();
}

TEST(Walk, BuildsNothingWhileNoPageChanges) {
  Server server;
  for (int i = 0; i < 25; ++i) server.values[i] = 0;
  const Walk::Goal goal{.wanted =
                            std::make_shared<WantedKeys>(WantedKeys{HashOfKey({.id = "24"})})};
  const auto walk_after = [&](std::shared_ptr<const Listing> previous) {
    Walk walk({}, goal, std::move(previous), std::nullopt);
    while (!walk.done()) walk.Take(kPlain.ReadPages(server, {walk.Next()}, Purpose::kPoll).front());
    return walk.listing();
  };
  const auto first = walk_after(nullptr);
  EXPECT_EQ(walk_after(first), first);
  server.values[15] = 1;
  const auto second = walk_after(first);
  EXPECT_EQ(second->Items().size(), 25);
  EXPECT_EQ(second->Find({.id = "3"}), first->Find({.id = "3"}));
  EXPECT_EQ(*second->Find({.id = "15"}), server.ItemAt(15));
}

}  // namespace
}  // namespace frugal::observe
