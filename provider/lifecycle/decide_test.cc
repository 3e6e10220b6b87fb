#include "provider/lifecycle/decide.h"

#include <cstdint>
#include <functional>
#include <utility>

#include "absl/time/time.h"
#include "gtest/gtest.h"

namespace frugal::lifecycle {
namespace {

// Every combination of the facts that are yes or no, with each title.
void ForAllFacts(const std::function<void(const Facts&)>& check) {
  const absl::Time now = absl::FromUnixSeconds(1'800'000'000);
  for (uint32_t bits = 0; bits < 1U << 18; ++bits) {
    uint32_t rest = bits;
    const auto next = [&] { return (std::exchange(rest, rest >> 1) & 1U) != 0; };
    Facts facts{
        .now = now, .poll_interval = absl::Minutes(1), .policies = {true, next(), next(), next()}};
    for (bool* fact : {&facts.read_only, &facts.link, &facts.deleting, &facts.bound, &facts.exists,
                       &facts.miss_is_fresh, &facts.obstructed, &facts.frozen, &facts.differs,
                       &facts.owned_by_another, &facts.create_superseded}) {
      *fact = next();
    }
    const bool recently = next();
    if (next()) facts.unfinished_create = now - (recently ? absl::Seconds(1) : absl::Hours(1));
    facts.title = static_cast<Title>(rest);
    // An object that may not delete is released before anything is decided.
    if (!facts.deleting || facts.policies.remove) check(facts);
  }
}

TEST(Decide, WritesOnlyToWhatIsOursAndOnlyAsAllowed) {
  int writes = 0;
  ForAllFacts([&](const Facts& facts) {
    const Step step = Decide(facts).step;
    if (step != Step::kCreate && step != Step::kUpdate && step != Step::kDelete) return;
    ++writes;
    ASSERT_FALSE(facts.read_only || facts.owned_by_another || facts.title == Title::kDisputed);
    ASSERT_EQ(facts.deleting, step == Step::kDelete);
    ASSERT_EQ(facts.exists, step != Step::kCreate);
    ASSERT_TRUE(!facts.exists || (facts.title == Title::kOurs && !facts.frozen));
    ASSERT_TRUE(step != Step::kUpdate || (facts.policies.update && facts.differs));
    ASSERT_TRUE(step != Step::kCreate ||
                (facts.policies.create && (facts.miss_is_fresh || facts.link)));
  });
  EXPECT_GT(writes, 0);
}

TEST(Decide, NeverLosesTrackOfACreateThatMayStillLand) {
  ForAllFacts([](const Facts& facts) {
    if (facts.exists || facts.unfinished_create < facts.now - absl::Minutes(1) ||
        facts.title == Title::kDisputed)
      return;
    const Step step = Decide(facts).step;
    ASSERT_TRUE(step != Step::kRelease && step != Step::kForgetCreate &&
                (step != Step::kCreate || facts.link));
  });
}

}  // namespace

}  // namespace frugal::lifecycle
