// The lifecycle's rules, one at a time, on a fake clock.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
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

constexpr std::string_view kBox = R"({"spec": {"forProvider": {"name": "a", "color": "brown"}}})";

std::string Named(const std::string& id, std::string_view policies = R"(["*"])") {
  return absl::StrFormat(R"({"metadata": {"annotations": {"crossplane.io/external-name": "%s"}},
      "spec": {"managementPolicies": %s, "forProvider": {"name": "a", "color": "red"}}})",
                         id, policies);
}

struct Lifecycle : ::testing::Test, World {
  std::string Settled(std::string_view manifest = kBox) {
    Apply(Boxes(), "a", manifest);
    RunFor(Minutes(1));
    EXPECT_EQ(Condition(Boxes(), "a", "Ready"), "True");
    ClearLogs();
    return ExternalName("a");
  }
  void Paint(const std::string& id, const char* color) {
    api.Change([&](auto& state) { state[""][id].fields["color"] = color; });
  }
  std::string ColorOf(const std::string& id) {
    return std::string(api.state().at("").at(id).fields.at("color").as_string());
  }
};

TEST_F(Lifecycle, ANewLinkTakesFiveWritesAndARestartNone) {
  const std::string box = api.AddBox({{"name", "a"}});
  Apply(Stickers(), "s",
        absl::StrFormat(R"({"spec": {"forProvider": {"boxId": "%s", "name": "s"}}})", box));
  RunFor(Minutes(1));
  EXPECT_EQ(Condition(Stickers(), "s", "Ready"), "True");
  EXPECT_EQ(Read(Stickers(), "s", "/status/conditions/0/type"), "Synced");
  EXPECT_EQ(KubernetesWrites(), 5);
  ClearLogs();
  Restart();
  RunFor(Hours(3));
  EXPECT_THAT(cluster.writes, IsEmpty());
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Lifecycle, AnOldSnapshotDoesNotMakeItForgetALostCreate) {
  const std::string id = Settled(R"({"metadata": {"annotations": {
      "crossplane.io/poll-interval": "1h"}}, "spec": {"forProvider": {"name": "a"}}})");
  api.Change([&](auto& state) { state[""].erase(id); });
  // The new box's reply is lost, and reads then fall back to before the old one went.
  after_write = [&](bool external) {
    if (!external) return absl::OkStatus();
    api.lag = [] { return Seconds(9); };
    return absl::DeadlineExceededError("lost");
  };
  Apply(Boxes(), "a",
        R"({"metadata": {"annotations": {"crossplane.io/reconcile-requested-at": "1"}}})");
  RunFor(Seconds(5));
  ASSERT_EQ(api.Count("create"), 1);
  ASSERT_EQ(ExternalName("a"), id);
  after_write = [](bool) { return absl::OkStatus(); };
  RunFor(Minutes(1));
  Delete(Boxes(), "a");
  RunFor(Minutes(5));
  EXPECT_FALSE(Get(Boxes(), "a"));
  EXPECT_THAT(api.at(""), IsEmpty());
}

TEST_F(Lifecycle, DriftIsRepairedWithinOnePoll) {
  const std::string id = Settled();
  Paint(id, "pink");
  RunFor(Minutes(1));
  EXPECT_EQ(ColorOf(id), "brown");
  EXPECT_EQ(ExternalWrites(), 1);
}

TEST_F(Lifecycle, ThePollIntervalComesFromTheAnnotationThenTheConfigAndHasAFloor) {
  const struct {
    const char* annotation;
    const char* config;
    int polls_an_hour;
  } kCases[] = {
      {"", "", 60}, {"", "10m", 6}, {"2m", "10m", 30}, {"1ms", "", 360}, {"soon", "", 60}};
  Settled();
  for (const auto& c : kCases) {
    Apply(ClusterConfigs(), "default",
          absl::StrFormat(R"({"spec": {"pollInterval": "%s"}})", c.config));
    Apply(Boxes(), "a",
          absl::StrFormat(R"({"metadata": {"annotations": {"crossplane.io/poll-interval": "%s"}}})",
                          c.annotation));
    RunFor(Minutes(20));
    ClearLogs();
    RunFor(Hours(1));
    EXPECT_GE(std::ssize(api.requests), c.polls_an_hour - 1) << c.annotation << c.config;
    EXPECT_LE(std::ssize(api.requests), (c.polls_an_hour / 0.9) + 1) << c.annotation << c.config;
  }
}

TEST_F(Lifecycle, LateInitializationHappensOnce) {
  const std::string id = Settled(R"({"spec": {"forProvider": {"name": "a"}}})");
  EXPECT_EQ(Read(Boxes(), "a", "/spec/forProvider/color"), "brown");
  Apply(Boxes(), "a", R"({"spec": {"forProvider": {"color": null}}})");
  Paint(id, "pink");
  RunFor(Minutes(5));
  EXPECT_EQ(Read(Boxes(), "a", "/spec/forProvider/color"), "");
  EXPECT_EQ(ColorOf(id), "pink");
}

TEST_F(Lifecycle, InitProviderIsAppliedAndThenLeftAlone) {
  const std::string id =
      Settled(R"({"spec": {"forProvider": {"name": "a"}, "initProvider": {"color": "red"}}})");
  EXPECT_EQ(ColorOf(id), "red");
  Paint(id, "pink");
  Restart();
  RunFor(Minutes(5));
  EXPECT_EQ(ColorOf(id), "pink");
  EXPECT_EQ(Read(Boxes(), "a", "/spec/forProvider/color"), "");
}

TEST_F(Lifecycle, EachPolicyAllowsOnlyItsOwnWrites) {
  const struct {
    const char* policies;
    int updates, deletes;
  } kCases[] = {{R"(["Observe"])", 0, 0},
                {R"(["Observe", "Update"])", 1, 0},
                {R"(["Delete", "Observe"])", 0, 1},
                {R"(["Observe", "Create", "Update", "LateInitialize"])", 1, 0},
                {R"(["*"])", 1, 1}};
  for (const auto& c : kCases) {
    ClearLogs();
    Apply(Boxes(), "a", Named(api.AddBox({{"name", "a"}, {"color", "blue"}}), c.policies));
    RunFor(Minutes(2));
    EXPECT_EQ(Condition(Boxes(), "a", "UpToDate").starts_with("False: not updating color"),
              c.updates == 0);
    Delete(Boxes(), "a");
    RunFor(Minutes(2));
    EXPECT_FALSE(Get(Boxes(), "a")) << c.policies;
    EXPECT_EQ(api.Count("update"), c.updates) << c.policies;
    EXPECT_EQ(api.Count("delete"), c.deletes) << c.policies;
  }
}

TEST_F(Lifecycle, APauseStopsEverythingEvenDeletion) {
  Settled();
  Apply(Boxes(), "a", R"({"metadata": {"annotations": {"crossplane.io/paused": "true"}}})");
  Delete(Boxes(), "a");
  RunFor(Hours(1));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("Paused"));
  EXPECT_THAT(api.requests, IsEmpty());
  Apply(Boxes(), "a", R"({"metadata": {"annotations": {"crossplane.io/paused": null}}})");
  RunFor(Seconds(1));
  EXPECT_THAT(api.at(""), IsEmpty());
}

TEST_F(Lifecycle, AStrangersResourceIsNeitherAdoptedNorDeleted) {
  const std::string id = api.AddBox({{"name", "a"}, {"color", "blue"}});
  Apply(Boxes(), "a", kBox);
  RunFor(Hours(1));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr(absl::StrCat("external-name=", id)));
  Delete(Boxes(), "a");
  RunFor(Minutes(1));
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Lifecycle, WhatTookADeletedResourcesNameIsAStranger) {
  const std::string id = Settled();
  api.Change([&](auto& state) { state[""].erase(id); });
  api.AddBox({{"name", "a"}, {"color", "blue"}});
  RunFor(Hours(1));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("already exists"));
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Lifecycle, TheOwnerKeepsItsResourceAcrossARestartAndHandsItOver) {
  const std::string id = Settled();
  Apply(Boxes(), "0-rival", Named(id));
  for (int run = 0; run < 2; ++run) {
    RunFor(Minutes(5));
    EXPECT_THAT(Condition(Boxes(), "0-rival", "Synced"), HasSubstr("managed by Box ns/a"));
    EXPECT_EQ(ExternalWrites(), 0);
    Restart();
  }
  Delete(Boxes(), "a");
  RunFor(Minutes(1));
  EXPECT_EQ(Condition(Boxes(), "0-rival", "Synced"), "True");
  EXPECT_EQ(ColorOf(id), "red");
}

TEST_F(Lifecycle, AManifestMovedWhileTheProviderIsDownLosesNothing) {
  const std::string id = Settled();
  Kill();
  Delete(Boxes(), "a");
  Apply(Boxes(), "moved", kBox);
  Restart();
  RunFor(Minutes(1));
  EXPECT_EQ(ExternalName("moved"), id);
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Lifecycle, ALostCreateHaltsOnlyWhereNothingCanTell) {
  api.tells_creation_time = false;
  after_write = [](bool external) {
    return external ? absl::DeadlineExceededError("slow") : absl::OkStatus();
  };
  Apply(Boxes(), "a", kBox);
  RunFor(Hours(1));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("cannot determine creation result"));
  EXPECT_THAT(api.at(""), SizeIs(1));
}

TEST_F(Lifecycle, AWriteThatDoesNotStickIsNamedAndRetriedSlowly) {
  Settled();
  Apply(Boxes(), "a", R"({"spec": {"forProvider": {"color": "odd"}}})");
  RunFor(Minutes(4));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("color still differs"));
  EXPECT_EQ(ExternalWrites(), 1);
  RunFor(Hours(24));
  EXPECT_LE(ExternalWrites(), 11);
}

TEST_F(Lifecycle, ARefusedResourceEndsUpAsCheapAsAHealthyOne) {
  Apply(Boxes(), "a", R"({"spec": {"forProvider": {"name": "a", "color": "bad"}}})");
  RunFor(Hours(6));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("create failed: bad colour"));
  ClearLogs();
  RunFor(Hours(10));
  EXPECT_LE(ExternalWrites(), 7);
  Apply(Boxes(), "a", kBox);
  RunFor(Seconds(1));
  EXPECT_EQ(Condition(Boxes(), "a", "Ready"), "True");
}

TEST_F(Lifecycle, AnOutageIsRetriedOncePerCollectionAndReportedOncePerResource) {
  for (int i = 0; i < 50; ++i) {
    Apply(Boxes(), absl::StrCat("b", i),
          absl::StrFormat(R"({"spec": {"forProvider": {"name": "b%d"}}})", i));
  }
  RunFor(Minutes(5));
  ClearLogs();
  bool down = true;
  before = [&](bool external, bool) {
    return external && down ? absl::UnavailableError("down") : absl::OkStatus();
  };
  RunFor(Hours(1));
  EXPECT_LE(api.requests.size(), 75);
  EXPECT_EQ(KubernetesWrites(), 50);
  EXPECT_EQ(Condition(Boxes(), "b7", "Synced"), "False: observe failed: down");
  down = false;
  RunFor(Minutes(2));
  EXPECT_EQ(KubernetesWrites(), 100);
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Lifecycle, AReferenceWaitsForItsTargetAndFollowsAnEdit) {
  Apply(Stickers(), "s", R"({"spec": {"forProvider": {"boxIdRef": {"name": "a"}, "name": "s"}}})");
  RunFor(Hours(1));
  EXPECT_THAT(Condition(Stickers(), "s", "Synced"), HasSubstr("Box ns/a, which does not exist"));
  Apply(Boxes(), "a", kBox);
  Apply(Boxes(), "b", R"({"spec": {"forProvider": {"name": "b"}}})");
  RunFor(Seconds(1));
  EXPECT_THAT(api.at(ExternalName("a")), SizeIs(1));
  Apply(Stickers(), "s", R"({"spec": {"forProvider": {"boxIdRef": {"name": "b"}}}})");
  RunFor(Seconds(1));
  EXPECT_THAT(api.at(ExternalName("a")), IsEmpty());
  EXPECT_THAT(api.at(ExternalName("b")), SizeIs(1));
}

TEST_F(Lifecycle, ASelectorMatchesLabelsAndTheControllerAndFollowsARecreatedTarget) {
  const auto owned = [](const char* uid, const char* labels, const char* spec) {
    return absl::StrFormat(R"({"metadata": {"labels": %s, "ownerReferences": [{"uid": "%s",
        "controller": true}]}, "spec": {"forProvider": %s}})",
                           labels, uid, spec);
  };
  Apply(Stickers(), "s", owned("x", "{}", R"({"name": "s",
      "boxIdSelector": {"matchLabels": {"k": "v"}, "matchControllerRef": true}})"));
  Apply(Boxes(), "a", owned("y", R"({"k": "v"})", R"({"name": "a"})"));
  Apply(Boxes(), "b", owned("x", R"({"k": "w"})", R"({"name": "b"})"));
  RunFor(Minutes(1));
  Apply(Boxes(), "c", owned("x", R"({"k": "v"})", R"({"name": "c"})"));
  RunFor(Minutes(1));
  EXPECT_EQ(Read(Stickers(), "s", "/spec/forProvider/boxIdRef/name"), "c");
  const std::string first = ExternalName("c");
  api.Change([&](auto& state) { state[""].erase(first), state.erase(first); });
  RunFor(Minutes(2));
  EXPECT_NE(ExternalName("c"), first);
  EXPECT_THAT(api.at(ExternalName("c")), SizeIs(1));
}

TEST_F(Lifecycle, AConfigOutlivesItsUsersWhichFinishWithoutTheirSecret) {
  Settled();
  EXPECT_EQ(Read(ClusterConfigs(), "default", "/status/users"), "1");
  Delete(kube::SecretResource(), "credentials");
  Delete(ClusterConfigs(), "default");
  RunFor(Minutes(5));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("Secret ns/credentials does not exist"));
  EXPECT_THAT(api.requests, IsEmpty());
  Delete(Boxes(), "a");
  RunFor(Seconds(5));
  EXPECT_THAT(api.at(""), IsEmpty());
  EXPECT_FALSE(Get(ClusterConfigs(), "default"));
}

TEST_F(Lifecycle, AChangedSecretTakesEffectAtOnceAndAnUnchangedValueCostsNothing) {
  Settled();
  Apply(kube::SecretResource(), "credentials", R"({"metadata": {"labels": {"k": "v"}}})");
  RunFor(absl::ZeroDuration());
  EXPECT_THAT(api.requests, IsEmpty());
  Apply(kube::SecretResource(), "credentials", R"({"data": {"token": "anVuaw=="}})");
  RunFor(absl::ZeroDuration());
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("junk credentials"));
}

TEST_F(Lifecycle, AConnectionSecretIsRestoredButAStrangersIsLeftAlone) {
  Settled(
      R"({"spec": {"forProvider": {"name": "a"}, "writeConnectionSecretToRef": {"name": "out"}}})");
  Delete(kube::SecretResource(), "out");
  RunFor(Seconds(1));
  EXPECT_EQ(Read(kube::SecretResource(), "out", "/data/id"), "MTAwMQ==");
  Apply(Boxes(), "a", R"({"spec": {"writeConnectionSecretToRef": {"name": "credentials"}}})");
  RunFor(Seconds(1));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("is not this resource's"));
  EXPECT_EQ(Read(kube::SecretResource(), "credentials", "/data/id"), "");
}

// The annotations are stored in users' clusters. This is their first format, and must always open.
TEST_F(Lifecycle, AStoredObjectIsFoundByItsIdAfterARename) {
  const std::string id = api.AddBox({{"name", "renamed"}, {"color", "brown"}});
  Apply(Boxes(), "a", R"({"metadata": {"finalizers": ["finalizer.managedresource.crossplane.io"],
      "annotations": {"frugal.crossplane.io/id": "toys/1001",
        "frugal.crossplane.io/bound-to": "{\"name\":\"1001\",\"initialized\":true}"}},
      "spec": {"forProvider": {"name": "a"}}})");
  RunFor(Minutes(1));
  EXPECT_THAT(Condition(Boxes(), "a", "Synced"), HasSubstr("start-afresh=toys/1001"));
  EXPECT_EQ(ExternalWrites(), 0);

  // A copy has no status, which is how the original is known.
  ASSERT_TRUE(
      cluster.PatchStatus(Boxes(), "ns/a", {{"status", {{"boundTo", {{"id", "toys/1001"}}}}}})
          .ok());
  Restart();
  RunFor(Minutes(1));
  EXPECT_EQ(ExternalName("a"), id);
  EXPECT_EQ(api.at("").at(id).fields.at("name"), "a");
  EXPECT_EQ(Read(Boxes(), "a", "/spec/forProvider/color"), "");
}

}  // namespace
}  // namespace frugal::controller
