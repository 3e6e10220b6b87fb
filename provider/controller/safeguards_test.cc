// A config's safeguards, on a fake clock.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/controller/testing/world.h"

namespace frugal::controller {
namespace {

using ::absl::Hours;
using ::absl::Minutes;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

struct Guarded : ::testing::Test, World {
  void Configure(std::string_view spec) {
    Apply(ClusterConfigs(), "default", absl::StrFormat(R"({"spec": %s})", spec));
  }

  void Declare(const std::string& name, const char* color = "red") {
    Apply(Boxes(), name,
          absl::StrFormat(R"({"spec": {"forProvider": {"name": "%s", "color": "%s"}}})", name,
                          color));
  }
  std::string Synced(const std::string& name) {
    RunFor(Minutes(2));
    return Condition(Boxes(), name, "Synced");
  }
  // Deletes twelve boxes under a limit of three.
  void Prune() {
    Configure(R"({"deletionLimit": {"count": 3, "kinds": ["box"]}})");
    for (int i = 0; i < 12; ++i) Declare(absl::StrCat("b", i));
    RunFor(Minutes(1));
    for (int i = 0; i < 12; ++i) {
      Delete(Boxes(), absl::StrCat("b", i));
      RunFor(Minutes(1));
      Restart();
    }
    RunFor(Hours(48));
    EXPECT_THAT(api.at(""), SizeIs(9));
  }
};

TEST_F(Guarded, HeldDeletesStayHeldUntilApproved) {
  Prune();
  const std::string uid = Read(Boxes(), "b5", "/metadata/uid");
  EXPECT_THAT(Synced("b5"), HasSubstr("frugal.crossplane.io/approve-deletion=" + uid));
  Annotate(Boxes(), "b5", "frugal.crossplane.io/approve-deletion", uid);
  Annotate(Boxes(), "b6", "frugal.crossplane.io/approve-deletion", "true");
  RunFor(Minutes(1));
  EXPECT_THAT(api.at(""), SizeIs(8));
  Annotate(ClusterConfigs(), "default", "frugal.crossplane.io/approve-deletions-until",
           FormatTimestamp(clock.Now()));
  RunFor(Minutes(1));
  EXPECT_THAT(api.at(""), IsEmpty());
  EXPECT_THAT(cluster.List(Boxes()), IsEmpty());
}

TEST_F(Guarded, HeldDeletesCanBeOrphanedAndLaterOnesGoThrough) {
  Prune();
  Annotate(ClusterConfigs(), "default", "frugal.crossplane.io/orphan-deletions-until",
           FormatTimestamp(clock.Now()));
  Declare("later");
  RunFor(Minutes(1));
  Delete(Boxes(), "later");
  RunFor(Minutes(1));
  EXPECT_THAT(api.at(""), SizeIs(9));
  EXPECT_THAT(cluster.List(Boxes()), IsEmpty());
}

TEST_F(Guarded, ReadOnlyStopsEveryWriteAndStillReportsDrift) {
  Declare("edited");
  Declare("deleted");
  RunFor(Minutes(1));
  Configure(R"({"readOnly": true})");
  ClearLogs();
  Declare("edited", "blue");
  Delete(Boxes(), "deleted");
  Declare("new");
  EXPECT_THAT(Synced("new"), HasSubstr("spec.readOnly"));
  EXPECT_THAT(Synced("deleted"), HasSubstr("spec.readOnly"));
  EXPECT_THAT(Condition(Boxes(), "edited", "UpToDate"), HasSubstr("not updating color"));
  EXPECT_EQ(ExternalWrites(), 0);
  Configure(R"({"readOnly": false})");
  EXPECT_EQ(Synced("new"), "True");
  EXPECT_EQ(api.Count("delete"), 1);
}

TEST_F(Guarded, ASafeguardCountsAsItIsNowEvenWithCredentialsThatAreOnlyRemembered) {
  Declare("a");
  RunFor(Minutes(1));
  Delete(kube::SecretResource(), "credentials");
  RunFor(Minutes(1));
  Configure(R"({"readOnly": true})");
  Delete(Boxes(), "a");
  EXPECT_THAT(Synced("a"), HasSubstr("spec.readOnly"));
  EXPECT_THAT(api.at(""), SizeIs(1));
}

TEST_F(Guarded, ASafeguardThatNamesNoKindIsAnError) {
  Declare("a");
  for (const char* spec :
       {R"({"deletionLimit": {"count": 0, "kinds": ["boxes"]}})",
        R"({"deletionLimit": null, "access": [{"namespaces": ["*"], "kinds": ["Bax"]}]})"}) {
    Configure(spec);
    EXPECT_THAT(Synced("a"), HasSubstr("matches no kind; use one of Box, Inventory, Sticker"));
    EXPECT_THAT(Condition(ClusterConfigs(), "default", "Ready"), HasSubstr("matches no kind"));
  }
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Guarded, ARefusalMakesNoRequest) {
  const struct {
    const char* rule;
    const char* refused;
  } kCases[] = {{R"({"namespaces": ["team-*"]})", "allow namespace ns;"},
                {R"({"namespaces": ["N*"], "kinds": ["Sticker"]})", "a Box in namespace ns"},
                {R"({"namespaces": ["*"], "externalNames": ["${namespace}-*"]})", "the Box \"a\""}};
  Configure(R"({"access": []})");
  Declare("a");
  for (const auto& c : kCases) {
    Configure(absl::StrFormat(R"({"access": [%s]})", c.rule));
    EXPECT_THAT(Synced("a"), HasSubstr(c.refused));
    EXPECT_THAT(api.requests, IsEmpty());
  }
  Declare("ns-a");
  EXPECT_EQ(Synced("ns-a"), "True");
  Restart();
  EXPECT_EQ(Synced("ns-a"), "True");
}

TEST_F(Guarded, NoAnnotationLeadsPastTheRules) {
  const std::string outside = api.AddBox({{"name", "payroll"}, {"color", "blue"}});
  const std::string inside = api.AddBox({{"name", "ns-old"}, {"color", "blue"}});
  RunFor(Minutes(1));
  for (const bool adopt : {false, true}) {
    Configure(absl::StrFormat(
        R"({"access": [{"namespaces": ["ns"], "externalNames": ["ns-*"], "adopt": %v}]})", adopt));
    for (const std::string& id : {outside, inside}) {
      ClearLogs();
      Apply(Boxes(), "x",
            absl::StrFormat(R"({"metadata": {"annotations": {
          "crossplane.io/external-name": "%s", "frugal.crossplane.io/id": "toys/%s",
          "crossplane.io/external-create-pending": "2000-01-01T00:00:00Z"}},
          "spec": {"forProvider": {"name": "ns-old", "color": "red"}}})",
                            id, id));
      const bool allowed = adopt && id == inside;
      EXPECT_EQ(Synced("x") == "True", allowed) << adopt << id;
      Delete(Boxes(), "x");
      RunFor(Minutes(1));
      EXPECT_EQ(ExternalWrites(), allowed ? 2 : 0) << adopt << id;
    }
  }
}

TEST_F(Guarded, ANewClusterAdoptsByNaturalKeyWithNoWrite) {
  const std::string id = api.AddBox({{"name", "a"}, {"color", "red"}});
  Configure(R"({"adoption": "NaturalKey"})");
  Declare("a");
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(ExternalName("a"), id);
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Guarded, AReplacedObjectKeepsItsResource) {
  Declare("a");
  RunFor(Minutes(1));
  const std::string id = ExternalName("a");
  Kill();
  Apply(Boxes(), "a", R"({"metadata": {"annotations": null, "finalizers": null}})");
  Restart();
  ClearLogs();
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(ExternalName("a"), id);
  EXPECT_EQ(ExternalWrites(), 0);
}

}  // namespace
}  // namespace frugal::controller
