#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/base/metrics.h"
#include "provider/controller/testing/world.h"
#include "re2/re2.h"

namespace frugal::estate {
namespace {

using controller::Boxes;
using controller::ClusterConfigs;
using controller::Inventories;
using controller::Stickers;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr absl::Duration kAWhile = absl::Minutes(30);

// It starts armed, with the box "shop" and its sticker "s" declared.
class InventoryTest : public testing::Test, protected controller::World {
 protected:
  InventoryTest() {
    Apply(Boxes(), "shop", R"({"spec": {"forProvider": {"name": "shop"}}})");
    Declare("s");
    Scope(R"({"kinds": ["Box", "Sticker"], "action": "Remove"})");
    RunFor(absl::Minutes(1));
    box_ = ExternalName("shop");
  }

  void Scope(std::string_view parameters, const std::string& object = "all") {
    Apply(Inventories(), object, absl::StrFormat(R"({"spec": {"forProvider": %s}})", parameters));
  }
  void Declare(const std::string& sticker, std::string_view box = "shop") {
    Apply(
        Stickers(), sticker,
        absl::StrFormat(R"({"spec": {"forProvider": {"name": "%s", "boxIdRef": {"name": "%s"}}}})",
                        kube::NameOf(sticker), box));
  }
  void AddStrays(int count) {
    for (int i = 0; i < count; ++i) api.AddSticker(box_, absl::StrCat("stray", i));
  }
  size_t StickersAfter(absl::Duration time) {
    RunFor(time);
    return api.at(box_).size();
  }
  std::string Shown(std::string_view pointer, const std::string& object = "all") {
    return Read(Inventories(), object, absl::StrCat("/status/atProvider/", pointer));
  }
  std::string Held() { return Condition(Inventories(), "all", "DeletionHeld"); }
  void Approve() {
    std::string token;
    ASSERT_TRUE(RE2::PartialMatch(Held(), "approve-deletion=(.*)`", &token)) << Held();
    Annotate(Inventories(), "all", "frugal.crossplane.io/approve-deletion", token);
  }

  std::string box_;
};

TEST_F(InventoryTest, ReportsWithinAPollAndRemovesOnlyAccessAfterItsTime) {
  AddStrays(1);
  api.AddBox({{"name", "other"}});
  RunFor(absl::Seconds(61));
  EXPECT_EQ(Shown("undeclared"), "2");
  EXPECT_THAT(RenderMetrics(), HasSubstr(R"(kind="Sticker",object="ns/all"} 1)"));
  EXPECT_EQ(StickersAfter(absl::Minutes(8)), 2);
  EXPECT_EQ(StickersAfter(absl::Minutes(3)), 1);
  EXPECT_EQ(Shown("found/0/kind"), "Box");
  ClearLogs();
  RunFor(kAWhile);
  EXPECT_THAT(passes, IsEmpty());
  EXPECT_EQ(KubernetesWrites() + ExternalWrites(), 0);
  Delete(Inventories(), "all");
  RunFor(absl::Minutes(1));
  EXPECT_THAT(RenderMetrics(), testing::Not(HasSubstr("ns/all")));
}

TEST_F(InventoryTest, AHalfRebuiltClusterLosesNothingEvenWithItsStatusRestored) {
  Kill();
  json::object backup = Get(Inventories(), "all").value();
  backup.erase("metadata");
  Lose(Inventories(), "all");
  Lose(Stickers(), "s");
  Apply(Inventories(), "all", json::serialize(backup));

  Restart();
  ASSERT_TRUE(cluster.PatchStatus(Inventories(), "ns/all", {{"status", backup.at("status")}}).ok());
  EXPECT_EQ(StickersAfter(kAWhile), 1);
  EXPECT_THAT(Held(), HasSubstr("yet to find nothing undeclared"));
  Declare("s");
  RunFor(absl::Minutes(1));
  EXPECT_EQ(Held(), "");
  AddStrays(1);
  EXPECT_EQ(StickersAfter(kAWhile), 1);
}

TEST_F(InventoryTest, AWiderScopeNeedsAnApprovalThatCoversOnlyWhatWasFound) {
  Scope(R"({"match": "nothing"})");
  AddStrays(2);
  RunFor(kAWhile);
  Scope(R"({"match": null})");
  EXPECT_EQ(StickersAfter(kAWhile), 3);
  Approve();
  EXPECT_EQ(StickersAfter(absl::Minutes(1)), 1);
  AddStrays(40);
  EXPECT_EQ(StickersAfter(kAWhile), 41) << "the approval was left standing";
}

TEST_F(InventoryTest, TheBrakeHoldsAllOfABurstThroughTimeAndRestarts) {
  AddStrays(40);
  EXPECT_EQ(StickersAfter(absl::Hours(3)), 41);
  EXPECT_THAT(Held(), HasSubstr("too many"));
  Restart();
  EXPECT_EQ(StickersAfter(absl::Hours(3)), 41);
  Approve();
  EXPECT_EQ(StickersAfter(absl::Minutes(2)), 1);
  EXPECT_EQ(Held(), "");
}

TEST_F(InventoryTest, ATrickleCountsTowardsTheBrakeToo) {
  AddStrays(20);
  EXPECT_EQ(StickersAfter(absl::Minutes(12)), 1);
  AddStrays(20);
  EXPECT_EQ(StickersAfter(absl::Minutes(12)), 21);
}

TEST_F(InventoryTest, ARestartOrAnOutageStartsTheWaitAgain) {
  AddStrays(1);
  RunFor(absl::Minutes(9));
  Restart();
  EXPECT_EQ(StickersAfter(absl::Minutes(5)), 2);
  before = [](bool external, bool) {
    return external ? absl::UnavailableError("down") : absl::OkStatus();
  };
  EXPECT_EQ(StickersAfter(kAWhile), 2);
  EXPECT_THAT(Condition(Inventories(), "all", "Synced"), HasSubstr("down"));
  EXPECT_EQ(Shown("undeclared"), "1");
  before = [](bool, bool) { return absl::OkStatus(); };
  EXPECT_EQ(StickersAfter(absl::Minutes(9)), 2);
  EXPECT_EQ(StickersAfter(absl::Minutes(4)), 1);
}

TEST_F(InventoryTest, AnUnresolvedObjectProtectsOnlyWhatItCouldMean) {
  Declare("stray0", "missing");
  AddStrays(2);
  EXPECT_EQ(StickersAfter(kAWhile), 2);
  EXPECT_THAT(Shown("found/0/note"), HasSubstr("Sticker ns/stray0 could mean it"));
  Delete(Stickers(), "stray0");
  EXPECT_EQ(StickersAfter(absl::Minutes(9)), 2);
  EXPECT_EQ(StickersAfter(absl::Minutes(2)), 1);
}

TEST_F(InventoryTest, APausedObjectDeclaresWhatItNames) {
  Apply(Stickers(), "paused", R"({"metadata": {"annotations": {"crossplane.io/paused": "true"}},
      "spec": {"forProvider": {"name": "STRAY0", "boxId": "shop"}}})");
  AddStrays(1);
  EXPECT_EQ(StickersAfter(kAWhile), 2);
  EXPECT_EQ(Shown("undeclared"), "0");
}

TEST_F(InventoryTest, WhatAnotherConfigDeclaresIsShownApart) {
  Apply(ClusterConfigs(), "second", R"({"spec": {}})");
  Apply(Stickers(), "theirs",
        R"({"spec": {"providerConfigRef": {"kind": "ClusterProviderConfig", "name": "second"},
      "forProvider": {"name": "theirs", "boxId": "shop"}}})");
  EXPECT_EQ(StickersAfter(kAWhile), 2);
  EXPECT_EQ(Shown("undeclared"), "0");
  EXPECT_EQ(Shown("elsewhere/0/note"), "declared by Sticker ns/theirs");
}

TEST_F(InventoryTest, KeepingDeletedObjectsResourcesDisarmsIt) {
  Annotate(ClusterConfigs(), "default", "frugal.crossplane.io/orphan-deletions-until",
           FormatTimestamp(clock.Now() + absl::Minutes(1)));
  Delete(Stickers(), "s");
  EXPECT_EQ(StickersAfter(kAWhile), 1);
  EXPECT_THAT(Held(), HasSubstr("yet to find nothing"));
}

TEST_F(InventoryTest, NothingGoesWithoutTheRightToDelete) {
  AddStrays(1);
  Apply(ClusterConfigs(), "default", R"({"spec": {"readOnly": true}})");
  EXPECT_EQ(StickersAfter(kAWhile), 2);
  Apply(Inventories(), "all", R"({"spec": {"managementPolicies": ["Observe"]}})");
  Apply(ClusterConfigs(), "default", R"({"spec": {"readOnly": null}})");
  EXPECT_EQ(StickersAfter(kAWhile), 2);
  EXPECT_THAT(Condition(Inventories(), "all", "UpToDate"), HasSubstr("does not allow Delete"));
}

TEST_F(InventoryTest, ARefusedRemovalIsReportedAndRetriedSlowly) {
  Apply(kube::SecretResource(), "credentials", R"({"data": {"token": "cmVhZGVy"}})");
  RunFor(absl::Minutes(1));
  AddStrays(1);
  ClearLogs();
  EXPECT_EQ(StickersAfter(absl::Hours(3)), 2);
  EXPECT_THAT(Condition(Inventories(), "all", "Synced"), HasSubstr("forbidden"));
  EXPECT_LT(api.Count("delete"), 12);
}

TEST_F(InventoryTest, ATenantSeesAndRemovesOnlyWhatItsRulesAllow) {
  const std::string own = api.AddBox({{"name", "tenant-box"}});
  const auto allow = [&](std::string_view kinds) {
    Apply(ClusterConfigs(), "default",
          absl::StrFormat(R"({"spec": {"access": [{"namespaces": ["ns"], "adopt": true},
        {"namespaces": ["tenant"], "kinds": %s, "externalNames": ["tenant-*"]}]}})",
                          kinds));
    RunFor(absl::Minutes(1));
  };
  Scope(R"({"kinds": ["Box", "Sticker"], "action": "Remove"})", "tenant/own");
  allow(R"(["*"])");
  for (const char* object : {"all", "tenant/own"})
    EXPECT_THAT(Condition(Inventories(), object, "Synced"), HasSubstr("names the kind Inventory"));
  allow(R"(["*", "Inventory"])");
  AddStrays(1);
  api.AddSticker(own, "stray");
  RunFor(absl::Minutes(2));
  EXPECT_EQ(Shown("undeclared", "tenant/own"), "1");
  EXPECT_EQ(StickersAfter(kAWhile), 2);
  EXPECT_THAT(api.at(own), IsEmpty());
}

TEST_F(InventoryTest, AnObjectThatIsNotAdmittedHidesNothing) {
  Apply(
      ClusterConfigs(), "default",
      R"({"spec": {"access": [{"namespaces": ["ns"], "kinds": ["*", "Inventory"], "adopt": true}]}})");
  Apply(Stickers(), "tenant/cover",
        R"({"spec": {"forProvider": {"name": "stray0", "boxId": "shop"}}})");
  AddStrays(1);
  EXPECT_EQ(StickersAfter(kAWhile), 1);
}

TEST_F(InventoryTest, BadInputNamesItsRemedy) {
  Scope(R"({"kinds": ["Stikker"]})");
  RunFor(absl::Seconds(1));
  EXPECT_THAT(Condition(Inventories(), "all", "Synced"), HasSubstr("use one of Box, Sticker"));
  Scope(R"({"kinds": ["stickers"], "match": "*"})");
  RunFor(absl::Seconds(1));
  EXPECT_THAT(Condition(Inventories(), "all", "Synced"), HasSubstr("write .* for any text"));
}

}  // namespace

}  // namespace frugal::estate
