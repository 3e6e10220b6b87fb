// The default brakes on deletions and on disappearances, on a fake clock.
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/controller/testing/world.h"

namespace frugal::controller {
namespace {

using ::absl::Hours;
using ::absl::Minutes;
using ::absl::Seconds;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

struct Braked : ::testing::Test, World {
  void Declare(int boxes, int stickers = 0) {
    for (int i = 0; i < boxes; ++i) {
      Apply(Boxes(), absl::StrCat("b", i),
            absl::StrFormat(R"({"spec": {"forProvider": {"name": "b%d"}}})", i));
    }
    for (int i = 0; i < stickers; ++i) {
      Apply(Stickers(), absl::StrCat("s", i),
            absl::StrFormat(
                R"({"spec": {"forProvider": {"name": "s%d", "boxIdRef": {"name": "b0"}}}})", i));
    }
    RunFor(Minutes(2));
  }

  // One after another, as kubectl does.
  void Prune(const kube::Resource& kind, int from, int to,
             absl::Duration gap = absl::Milliseconds(50)) {
    for (int i = from; i < to; ++i) {
      Delete(kind, absl::StrCat(&kind == &Boxes() ? "b" : "s", i));
      RunFor(gap);
    }
  }

  void Approve(std::string_view what) {
    Annotate(ClusterConfigs(), "default", absl::StrCat("frugal.crossplane.io/", what, "-until"),
             FormatTimestamp(clock.Now()));
    RunFor(Minutes(1));
  }
};

TEST(DefaultBrake, HoldsMoreThanAHundredOrBothAQuarterAndAFew) {
  const struct {
    bool links;
    int managed, deleted;
    bool held;
  } kCases[] = {{false, 11, 10, false}, {false, 11, 11, true},    {false, 80, 20, false},
                {false, 80, 21, true},  {false, 500, 100, false}, {false, 500, 101, true},
                {true, 30, 25, false},  {true, 30, 26, true}};
  for (const auto& c : kCases) {
    struct : Braked {
      void TestBody() override {}
    } world;
    world.Declare(c.links ? 1 : c.managed, c.links ? c.managed : 0);
    world.Prune(c.links ? Stickers() : Boxes(), 0, c.deleted);
    world.RunFor(Seconds(15));
    EXPECT_EQ(world.api.Count("delete"), c.held ? 0 : c.deleted)
        << c.deleted << " of " << c.managed;
  }
}

TEST_F(Braked, AWholeBurstIsHeldHoweverLongItTakesAndWhateverItsKinds) {
  Declare(30, 3);
  Prune(Stickers(), 0, 1);
  Prune(Boxes(), 0, 30, absl::Milliseconds(700));
  Prune(Stickers(), 1, 3, Seconds(2));
  RunFor(Hours(2));
  EXPECT_EQ(api.Count("delete"), 0);
  EXPECT_THAT(Condition(Stickers(), "s2", "Synced"),
              HasSubstr("the limit for Box has been passed"));
}

TEST_F(Braked, TheHourSlidesAndOutlivesARestart) {
  Declare(30);
  Prune(Boxes(), 0, 10, Minutes(1));
  Restart();
  Prune(Boxes(), 10, 11, Hours(2));
  EXPECT_EQ(api.Count("delete"), 10);
  Prune(Boxes(), 11, 12, Minutes(1));
  EXPECT_EQ(api.Count("delete"), 11);
}

TEST_F(Braked, AHoldOutlivesARestartAndARemadeConfigEvenWhenFewAreLeft) {
  Declare(12);
  Prune(Boxes(), 0, 12);
  RunFor(Minutes(1));
  for (int i = 1; i < 12; ++i)
    Apply(Boxes(), absl::StrCat("b", i), R"({"spec": {"managementPolicies": ["Observe"]}})");
  RunFor(Hours(2));
  json::object config = {{"spec", Get(ClusterConfigs(), "default")->at("spec")}};
  Kill();
  Lose(ClusterConfigs(), "default");
  Apply(ClusterConfigs(), "default", json::serialize(config));
  Restart();
  RunFor(Hours(2));
  EXPECT_EQ(api.Count("delete"), 0);
  Approve("approve-deletions");
  EXPECT_EQ(api.Count("delete"), 1);
}

TEST_F(Braked, WhatWasKeptIsFoundAgainByTheSameManifestsAndByNoOthers) {
  const kube::Resource maps{.version = "v1", .kind = "ConfigMap", .plural = "configmaps"};
  Declare(12, 2);
  Prune(Stickers(), 0, 2);
  Prune(Boxes(), 0, 12);
  RunFor(Minutes(1));
  Approve("orphan-deletions");
  ASSERT_THAT(cluster.List(Boxes()), IsEmpty());
  Restart();
  ClearLogs();
  Declare(11, 2);
  EXPECT_EQ(Condition(Boxes(), "b10", "Synced"), "True");
  EXPECT_EQ(Condition(Stickers(), "s1", "Synced"), "True");
  EXPECT_EQ(ExternalWrites(), 0);

  Apply(Boxes(), "b11", R"({"spec": {"forProvider": {"name": "unrelated"}}})");
  RunFor(Minutes(2));
  EXPECT_THAT(api.at(""), SizeIs(13));
  EXPECT_THAT(cluster.List(maps), IsEmpty());
}

TEST_F(Braked, AMoveOfEverythingIsNoDeletion) {
  Declare(30);
  for (int i = 0; i < 30; ++i) {
    Apply(Boxes(), absl::StrCat("moved", i),
          absl::StrFormat(R"({"spec": {"forProvider": {"name": "b%d"}}})", i));
  }
  ClearLogs();
  Prune(Boxes(), 0, 30);
  RunFor(Seconds(15));
  EXPECT_THAT(cluster.List(Boxes()), SizeIs(30));
  EXPECT_EQ(Condition(Boxes(), "moved29", "Synced"), "True");
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Braked, ManyThatVanishTogetherAreNotMadeAgainUntilTheyReturnOrSomeoneApproves) {
  Declare(12);
  const ToyApi::State all = api.state();
  for (const bool returns : {true, false}) {
    ClearLogs();
    api.Change([](auto& state) { state[""].clear(); });
    RunFor(Hours(1));
    EXPECT_THAT(Condition(Boxes(), "b0", "Synced"), HasSubstr("vanished together"));
    EXPECT_EQ(ExternalWrites(), 0);
    if (returns) api.Change([&](auto& state) { state = all; });
    returns ? RunFor(Minutes(2)) : Approve("approve-recreations");
    EXPECT_EQ(Condition(Boxes(), "b0", "Synced"), "True");
    EXPECT_EQ(api.Count("create"), returns ? 0 : 12);
  }
}

TEST_F(Braked, AFewThatVanishAreMadeAgainAndSoIsAnyNumberOfLinks) {
  Declare(12, 20);
  api.Change([&](auto& state) {
    state[ExternalName("b0")].clear();
    for (int i = 1; i <= 10; ++i) state[""].erase(ExternalName(absl::StrCat("b", i)));
  });
  RunFor(Minutes(2));
  EXPECT_THAT(api.at(""), SizeIs(12));
  EXPECT_THAT(api.at(ExternalName("b0")), SizeIs(20));
}

}  // namespace

}  // namespace frugal::controller
