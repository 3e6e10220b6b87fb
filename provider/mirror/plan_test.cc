#include "provider/mirror/plan.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/base/fake_clock.h"
#include "provider/kube/fake_cluster.h"
#include "provider/mirror/child_kinds.h"
#include "provider/mirror/ledger.h"
#include "provider/mirror/writer.h"

namespace frugal::mirror {
namespace {

using testing::HasSubstr;

class PlanTest : public testing::Test {
 protected:
  // Items with the IDs from `first` up to `end`.
  void List(int first, int end) {
    items_.clear();
    for (int id = first; id < end; ++id) {
      items_.push_back({.id = absl::StrCat(id), .fields = {{"n", id}, {"size", 1}}});
    }
  }

  // Plans and writes until nothing is left to do.
  Plan Settle() {
    const MirrorSpec spec = *MirrorSpec::Parse(parameters_, metadata_);
    kube::Cache& cache = **children_.Watch(kind_);
    cluster_.writes.clear();
    while (true) {
      const Traces traces = children_.Of("ns/uid");
      Plan plan =
          *MakePlan({spec, {{&kind_, &cache}}, traces, *notes_, clock_.Now()}, items_, memo_);
      if (plan.steps.empty()) return plan;
      notes_->past_brake = plan.doomed_uids;
      ChildWriter writer(cluster_, children_, clock_, spec, *notes_);
      for (const ChildWrite& step : plan.steps) EXPECT_TRUE(writer.Perform(step).ok());
    }
  }
  size_t Count() { return cluster_.List(kind_).size(); }

  FakeClock clock_;
  kube::FakeCluster cluster_{clock_};
  Children children_{cluster_, clock_, *ParseChildKinds("ConfigMap")};
  const kube::Resource& kind_ = **children_.Allowed("v1", "ConfigMap");
  std::shared_ptr<Notes> notes_ = children_.Register("ns/uid", nullptr);
  json::object metadata_ = {{"namespace", "ns"}, {"name", "m"}, {"uid", "uid"}};
  json::object parameters_ = *ParseJsonObject(R"({"template": {"apiVersion": "v1",
      "kind": "ConfigMap", "metadata": {"name": "c${/n}"}, "data": {"size": "${/size}"}}})");
  std::vector<observe::Record> items_;
  json::object memo_;
};

TEST_F(PlanTest, HalfGoAtOnceAndMoreAfterFiveMinutes) {
  List(0, 400);
  Settle();
  List(0, 200);
  EXPECT_FALSE(Settle().hold);
  List(0, 1);
  EXPECT_EQ(Settle().hold->until, clock_.Now() + absl::Minutes(5));
  clock_.Advance(absl::Seconds(299));
  Settle();
  EXPECT_EQ(Count(), 200);
  clock_.Advance(absl::Seconds(1));
  EXPECT_FALSE(Settle().hold);
  EXPECT_EQ(Count(), 1);
  EXPECT_TRUE(memo_.empty());
}

TEST_F(PlanTest, AWrongListOfAnyLengthWaitsForItsOwnApproval) {
  List(0, 6);
  Settle();
  List(100, 120);
  Child(metadata_, "annotations")[kApproveAnnotation] = "true";
  Settle();
  clock_.Advance(absl::Hours(100));
  const std::string message = Settle().hold->message;
  EXPECT_EQ(Count(), 26);
  Child(metadata_, "annotations")[kApproveAnnotation] = message.substr(message.rfind('=') + 1);
  Settle();
  EXPECT_EQ(Count(), 20);
  List(0, 0);
  EXPECT_THAT(Settle().hold->message, HasSubstr("until it is approved"));
  Child(parameters_, "prune")["allowAll"] = true;
  clock_.Advance(absl::Minutes(5));
  Settle();
  EXPECT_EQ(Count(), 0);
}

TEST_F(PlanTest, AnItemWithoutAnIdStopsAllRemovals) {
  List(0, 4);
  Settle();
  items_[1].id = "";
  EXPECT_THAT(Settle().errors.at("items[1]"), HasSubstr("no ID"));
  EXPECT_THAT(cluster_.writes, testing::IsEmpty());
}

TEST_F(PlanTest, ALongIdIsNotCutInsideACharacter) {
  items_ = {{.id = std::string(79, 'x') + "é"}};
  EXPECT_THAT(Settle().errors, testing::ElementsAre(testing::Key("item " + std::string(79, 'x'))));
}

TEST_F(PlanTest, TheItemThatHasAChildKeepsItAgainstANamesake) {
  List(0, 2);
  Settle();
  items_[0].fields = {{"n", 1}, {"size", 9}};
  EXPECT_THAT(Settle().errors.at("item 0"), HasSubstr("c1"));
  EXPECT_THAT(cluster_.writes, testing::IsEmpty());
}

TEST_F(PlanTest, ARefusedChildBacksOffAloneAndAChangeIsTriedAtOnce) {
  cluster_.before_write = [](const kube::FakeCluster::Write& write) {
    return write.key == "ns/c1" ? absl::InvalidArgumentError("no") : absl::OkStatus();
  };
  List(0, 3);
  EXPECT_EQ(Settle().ready, 2);
  clock_.AdvanceTo(Settle().retry_at);
  EXPECT_THAT(cluster_.writes, testing::IsEmpty());
  EXPECT_GT(Settle().retry_at, clock_.Now() + absl::Seconds(100));
  EXPECT_EQ(cluster_.writes.size(), 1);
  cluster_.before_write = nullptr;
  items_[1].fields["size"] = 2;
  EXPECT_EQ(Settle().ready, 3);
}

TEST_F(PlanTest, AFightOverAFieldIsSlowedDown) {
  List(0, 1);
  size_t writes = 0;
  for (int round = 0; round < 30; ++round) {
    Settle();
    writes += cluster_.writes.size();
    ASSERT_TRUE(
        cluster_.Patch(kind_, "ns/c0", *ParseJsonObject(R"({"data": {"size": "7"}})")).ok());
  }
  EXPECT_EQ(writes, 10);
  EXPECT_THAT(Settle().errors.at("c0"), HasSubstr("keeps changing"));
  clock_.Advance(absl::Minutes(1));
  EXPECT_EQ(Settle().ready, 1);
}

TEST(LedgerTest, FitsInAnAnnotationSurvivesAnEmptyListAndDoesNotGrowWithChurn) {
  std::string text;
  for (int generation = 0; generation < 3; ++generation) {
    Ledger ledger(text);
    for (int n = 0; n < 10'000; ++n) {
      ledger.Record(absl::StrCat(generation, "-", n), "r1", Ledger::Run::kSucceeded);
      ledger.MarkListed(absl::StrCat(generation, "-", n));
    }
    text = ledger.Text(500);
    EXPECT_LT(text.size(), 160'000);
  }
  const Ledger ledger(text);
  EXPECT_EQ(ledger.Text(500), text);
  EXPECT_EQ(ledger.Find("2-0", "r1"), Ledger::Run::kSucceeded);
  EXPECT_EQ(ledger.Find("2-0", "r2"), std::nullopt);
  EXPECT_EQ(ledger.Find("0-0", "r1"), std::nullopt);
}

}  // namespace
}  // namespace frugal::mirror
