#include "provider/observe/budget.h"

#include <deque>

#include "gtest/gtest.h"
#include "provider/base/fake_clock.h"
#include "provider/base/status.h"

namespace frugal::observe {
namespace {

using ::absl::Minutes;
using ::absl::Seconds;

struct BudgetTest : ::testing::Test {
  FakeClock clock;
  Budget budget{clock, "owner"};
  const absl::Time start = clock.Now();
};

TEST_F(BudgetTest, AWindowedLimitHoldsInEveryWindow) {
  std::vector<absl::Time> sent;
  while (sent.size() < 500) {
    ASSERT_TRUE(budget.Acquire("", {RateCost::Within("content", 1, 80, Minutes(1))}, {}).ok());
    sent.push_back(clock.Now());
  }
  EXPECT_EQ(sent[15], start);
  for (size_t i = 80; i < sent.size(); ++i) ASSERT_GE(sent[i] - sent[i - 80], Minutes(1));
}

TEST_F(BudgetTest, AShortPauseIsWaitedOutAndALongOneRefused) {
  budget.Pause(start + Budget::kLongestWait).IgnoreError();
  EXPECT_TRUE(budget.Acquire("", {}, {}).ok());
  EXPECT_EQ(clock.Now(), start + Budget::kLongestWait);
  budget.Pause(start + Minutes(5)).IgnoreError();
  EXPECT_EQ(ThrottleEnd(budget.Acquire("any", {}, {})), start + Minutes(5));
}

TEST_F(BudgetTest, ASpentQuotaReopensAtItsResetAndLeavesTheOtherOpen) {
  budget.Record("rest", {.remaining = 0, .reset = start + Minutes(10), .window = 1});
  EXPECT_EQ(ThrottleEnd(budget.Acquire("rest", {}, {})), start + Minutes(10));
  EXPECT_TRUE(budget.Acquire("graph", {}, {}).ok());
  clock.Advance(Minutes(10));
  EXPECT_TRUE(budget.Acquire("rest", {}, {}).ok());
}

TEST_F(BudgetTest, RefusalsInARowDoubleThePause) {
  for (const int seconds : {60, 120, 240}) {
    EXPECT_EQ(ThrottleEnd(budget.BackOff(Minutes(1))), clock.Now() + Seconds(seconds));
    EXPECT_EQ(ThrottleEnd(budget.BackOff(Minutes(1))), clock.Now() + Seconds(seconds));
    clock.Advance(Seconds(seconds));
  }
  clock.Advance(Minutes(30));
  EXPECT_EQ(ThrottleEnd(budget.BackOff(Minutes(1))), clock.Now() + Minutes(1));
}

TEST_F(BudgetTest, PollingGetsNearlyHalfOfTheQuotaAndNoMore) {
  const absl::Time reset = start + Minutes(60);
  int64_t spent = 0;
  while (clock.Now() < reset) {
    spent += 11;
    budget.Record("rest", {.remaining = 5000 - spent, .reset = reset, .window = 1, .polled = 11});
    clock.AdvanceTo(budget.NextPoll("rest", 50));
  }
  EXPECT_GT(spent, 2300);
  EXPECT_LE(spent, 2500);
}

TEST_F(BudgetTest, CredentialsOfOneOwnerShareABudget) {
  Budgets budgets(clock);
  const auto first = budgets.For("octocat");
  EXPECT_EQ(budgets.For("octocat"), first);
  EXPECT_NE(budgets.For("hubot"), first);
}

// Twenty workers, whose replies take 200 ms, against a token bucket with a burst of 20.
TEST(LearnedRateTest, KeepsUpWithABucketThoughRepliesAreLate) {
  for (const double rate : {1.0, 10.0, 60.0}) {
    FakeClock clock;
    Budget budget(clock, "account");
    const absl::Time start = clock.Now();
    absl::Time filled = start;
    double tokens = 20;
    int granted = 0;
    int refused = 0;
    std::deque<std::pair<absl::Time, bool>> replies;
    while (granted < 1000) {
      while (!replies.empty() && (replies.front().first <= clock.Now() || replies.size() == 20)) {
        clock.AdvanceTo(replies.front().first);
        replies.front().second ? budget.SpeedUp("write") : budget.SlowDown("write").IgnoreError();
        replies.pop_front();
      }
      ASSERT_TRUE(budget.Acquire("", {budget.Learned("write")}, {}).ok());
      const absl::Duration passed = clock.Now() - std::exchange(filled, clock.Now());
      tokens = std::min(20.0, tokens + (absl::ToDoubleSeconds(passed) * rate));
      replies.emplace_back(clock.Now() + absl::Milliseconds(200), tokens >= 1);
      ++(tokens >= 1 ? granted : refused);
      if (tokens >= 1) --tokens;
    }
    const double ideal = 980 / rate;
    const double took = absl::ToDoubleSeconds(clock.Now() - start);
    std::cout << rate << " a second: " << took << " s of " << ideal << ", " << refused
              << " refused\n";
    EXPECT_LT(took, 1.5 * ideal);
    EXPECT_LT(refused, 600);
    EXPECT_EQ(budget.Learned("other").price, absl::ZeroDuration());
    clock.Advance(Minutes(1));
    EXPECT_EQ(budget.Learned("write").price, absl::ZeroDuration());
  }
}

}  // namespace
}  // namespace frugal::observe
