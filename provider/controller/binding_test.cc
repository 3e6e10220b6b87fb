// The rules of binding, ownership and hand-over, one at a time, on a fake clock.
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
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

constexpr std::string_view kName = "crossplane.io/external-name";
constexpr std::string_view kAfresh = "frugal.crossplane.io/start-afresh";

struct Binding : ::testing::Test, World {
  Binding() { api.names_boxes = other_api.names_boxes = true; }

  void Declare(const std::string& object, const char* name, const char* color = "red") {
    Apply(Boxes(), object,
          absl::StrFormat(R"({"spec": {"forProvider": {"name": "%s", "color": "%s"}}})", name,
                          color));
  }

  // Declares it through a config of its own, whose Secret holds `token` unless that is null.
  void DeclareAs(const char* token, const std::string& object, const char* name) {
    if (token != nullptr) GiveToken(object, token);
    Apply(ClusterConfigs(), object,
          absl::StrFormat(R"({"spec": {"credentials": {"source": "Secret",
        "secretRef": {"namespace": "ns", "name": "%s", "key": "token"}}}})",
                          object));
    Apply(Boxes(), object,
          absl::StrFormat(R"({"spec": {"providerConfigRef": {"name": "%s"},
        "forProvider": {"name": "%s", "color": "blue"}}})",
                          object, name));
  }

  void GiveToken(const std::string& secret, const char* token) {
    Apply(kube::SecretResource(), secret,
          absl::StrFormat(R"({"data": {"token": "%s"}})", absl::Base64Escape(token)));
  }

  std::string Synced(const std::string& object) {
    RunFor(Minutes(3));
    return Condition(Boxes(), object, "Synced");
  }

  std::string FieldOf(const std::string& id, const char* field) {
    return JsonView(api.state().at("").at(id).fields)[field].id();
  }

  // The value in the command that a message gives for `annotation`.
  static std::string Suggested(const std::string& message, std::string_view annotation) {
    std::string value;
    EXPECT_TRUE(RE2::PartialMatch(message, absl::StrCat(annotation, "=([^`]+)`"), &value))
        << message;
    return value;
  }
};

TEST_F(Binding, AnExternalNameAndASpecThatDisagreeWriteNothing) {
  const std::string shop = api.AddBox({{"name", "shop"}});
  Declare("a", "store");
  Annotate(Boxes(), "a", kName, "shop");
  EXPECT_THAT(Synced("a"), HasSubstr("do not lead to the same resource"));
  EXPECT_EQ(ExternalWrites(), 0);

  Declare("a", "shop");
  EXPECT_EQ(Synced("a"), "True");
  Declare("a", "store");
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(FieldOf(shop, "name"), "store");
  EXPECT_EQ(ExternalName("a"), "shop");
  EXPECT_EQ(Read(Boxes(), "a", "/status/atProvider/id"), "store");
}

TEST_F(Binding, UnderNaturalKeyAnExternalNameThatLeadsNowhereIsIgnored) {
  api.AddBox({{"name", "store"}, {"color", "red"}});
  Declare("a", "store");
  Annotate(Boxes(), "a", kName, "shop");
  EXPECT_THAT(Synced("a"), HasSubstr("do not lead to the same resource"));
  Apply(ClusterConfigs(), "default", R"({"spec": {"adoption": "NaturalKey"}})");
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Binding, ARenameToATakenNameClashes) {
  api.AddBox({{"name", "taken"}});
  Declare("a", "shop");
  RunFor(Minutes(1));
  ClearLogs();
  Declare("a", "taken");
  EXPECT_THAT(Synced("a"), HasSubstr("already has that name"));
  EXPECT_EQ(ExternalWrites(), 0);
}

TEST_F(Binding, AChangedExternalNameMovesNothingUntilTheObjectStartsAfresh) {
  const std::string other = api.AddBox({{"name", "other"}, {"color", "blue"}});
  Declare("a", "shop");
  RunFor(Minutes(1));
  Annotate(Boxes(), "a", kName, "other");
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(FieldOf(other, "color"), "blue");

  Annotate(Boxes(), "a", kAfresh,
           Suggested(Condition(Boxes(), "a", "ExternalNameIgnored"), kAfresh));
  Declare("a", "other");
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(FieldOf(other, "color"), "red");
  EXPECT_THAT(api.at(""), SizeIs(2));
  EXPECT_EQ(Condition(Boxes(), "a", "ExternalNameIgnored"), "");
}

TEST_F(Binding, AStartAfreshThatIsLeftInGitDoesNothingLater) {
  const std::string shop = api.AddBox({{"name", "shop"}});
  Declare("a", "shop");
  Annotate(Boxes(), "a", kName, "shop");
  Annotate(Boxes(), "a", kAfresh, "toys/" + shop);
  RunFor(Minutes(1));
  Declare("a", "store");
  Restart();
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(FieldOf(shop, "name"), "store");
}

TEST_F(Binding, ARepointedObjectStopsAndResumesAndCanStillLetGo) {
  other_api.AddBox({{"name", "shop"}});
  Declare("a", "shop");
  RunFor(Minutes(1));
  for (const bool deleted : {false, true}) {
    Apply(ClusterConfigs(), "default", R"({"spec": {"server": "other"}})");
    if (deleted) Delete(Boxes(), "a");
    EXPECT_THAT(Synced("a"),
                HasSubstr("bound to a resource in toys, but its config now leads to elsewhere"));
    if (deleted) break;
    Apply(ClusterConfigs(), "default", R"({"spec": {"server": null}})");
    EXPECT_EQ(Synced("a"), "True");
  }
  Apply(Boxes(), "a", R"({"spec": {"managementPolicies": ["Observe", "Create"]}})");
  RunFor(Seconds(1));
  EXPECT_FALSE(Get(Boxes(), "a"));
  EXPECT_THAT(other_api.requests, IsEmpty());
  EXPECT_THAT(api.at(""), SizeIs(1));
}

TEST_F(Binding, AConfigCanSayThatTheAccountHasMoved) {
  const std::string moved = other_api.AddBox({{"name", "shop"}, {"color", "blue"}});
  Declare("a", "shop");
  RunFor(Minutes(1));
  Apply(ClusterConfigs(), "default", R"({"spec": {"server": "other"}})");
  constexpr std::string_view kMoved = "frugal.crossplane.io/moved-from";
  Annotate(ClusterConfigs(), "default", kMoved, Suggested(Synced("a"), kMoved));
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(other_api.at("").at(moved).fields.at("color"), "red");

  // It names what was left, so it does not excuse the next change.
  Apply(ClusterConfigs(), "default", R"({"spec": {"server": null}})");
  EXPECT_THAT(Synced("a"), HasSubstr("now leads to toys"));
}

TEST_F(Binding, AnOldExportCannotUndoANewerBinding) {
  Declare("a", "shop");
  RunFor(Minutes(1));
  const json::value old = JsonView(*Get(Boxes(), "a"))["metadata"]["annotations"].Copy();
  api.Change([](auto& state) { state[""].clear(); });
  RunFor(Minutes(3));
  Apply(Boxes(), "a", json::serialize(json::object{{"metadata", {{"annotations", old}}}}));
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_THAT(api.at(""), SizeIs(1));
}

TEST_F(Binding, WhatARefusedCreateMadeAnywayIsOurs) {
  Declare("a", "shop", "half");
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(api.Count("create"), 1);
}

TEST_F(Binding, ANamesakeThatAppearsLongAfterALostCreateIsAStrangers) {
  before = [&](bool external, bool write) {
    if (external && write) Kill();
    return absl::OkStatus();
  };
  Declare("a", "shop");
  RunFor(Hours(1));
  api.AddBox({{"name", "shop"}});
  before = [](bool, bool) { return absl::OkStatus(); };
  Restart();
  EXPECT_THAT(Synced("a"), HasSubstr("already exists"));
}

TEST_F(Binding, ACreateThatIsLostAndThenRenamedIsNotMadeTwice) {
  after_write = [&](bool external) {
    if (external && api.Count("create") == 1 && api.Count("update") == 0) Kill();
    return absl::OkStatus();
  };
  Declare("a", "shop");
  RunFor(Minutes(1));
  Declare("a", "store");
  Restart();
  EXPECT_EQ(Synced("a"), "True");
  ASSERT_THAT(api.at(""), SizeIs(1));
  EXPECT_EQ(FieldOf("1001", "name"), "store");
}

TEST_F(Binding, AUselessTokenBlocksNoCreateAndKeepsNothingThatItAdoptedFirst) {
  DeclareAs("reader", "squatter", "shop");
  api.AddBox({{"name", "old"}});
  DeclareAs("outsider", "early", "old");
  Annotate(Boxes(), "early", kName, "old");
  RunFor(Minutes(1));

  Declare("a", "shop");
  DeclareAs("admin", "rightful", "old");
  Annotate(Boxes(), "rightful", kName, "old");
  EXPECT_EQ(Synced("a"), "True");
  EXPECT_EQ(Synced("rightful"), "True");
  EXPECT_THAT(Synced("early"), HasSubstr("already managed by Box ns/rightful"));
}

TEST_F(Binding, AnHeirWithNoEvidenceHoldsTheDeletionUntilItHasSome) {
  Declare("a", "shop");
  RunFor(Minutes(1));
  DeclareAs(nullptr, "heir", "shop");
  Delete(Boxes(), "a");
  RunFor(Hours(5));
  EXPECT_THAT(Synced("a"), HasSubstr("Box ns/heir names the same resource"));
  GiveToken("heir", "reader");
  Restart();
  EXPECT_THAT(Synced("a"), HasSubstr("Box ns/heir names the same resource"));

  GiveToken("heir", "admin");
  EXPECT_EQ(Synced("heir"), "True");
  EXPECT_FALSE(Get(Boxes(), "a"));
  EXPECT_EQ(FieldOf("1001", "color"), "blue");
}

TEST_F(Binding, AnHeirWithNoEvidenceHoldsALinkForTenMinutesAtMost) {
  const std::string box = api.AddBox({{"name", "shop"}});
  DeclareAs("reader", "tenant", "unrelated");
  for (const char* config : {"default", "tenant"}) {
    Apply(Stickers(), config,
          absl::StrFormat(R"({"spec": {"providerConfigRef": {"name": "%s"},
        "forProvider": {"boxId": "%s", "name": "s"}}})",
                          config, box));
    RunFor(Minutes(1));
  }
  Delete(Stickers(), "default");
  RunFor(Minutes(9));
  EXPECT_THAT(Condition(Stickers(), "default", "Synced"), HasSubstr("deletion is held"));
  RunFor(Minutes(1));
  EXPECT_THAT(api.at(box), IsEmpty());
}

TEST_F(Binding, AHeldDeletionGoesOnWhenTheOtherObjectGivesUpOrSomeoneApproves) {
  for (const bool approved : {false, true}) {
    Declare("a", "shop");
    RunFor(Minutes(1));
    DeclareAs("reader", "heir", "shop");
    Delete(Boxes(), "a");
    constexpr std::string_view kApprove = "frugal.crossplane.io/approve-deletion";
    const std::string uid = Suggested(Synced("a"), kApprove);
    approved ? Annotate(Boxes(), "a", kApprove, uid) : Delete(Boxes(), "heir");
    RunFor(Seconds(1));
    EXPECT_THAT(api.at(""), IsEmpty()) << approved;
    RunFor(Minutes(1));
  }
}

TEST_F(Binding, AnObserverOwnsNothingAndDoesNotFollowAReusedName) {
  api.AddBox({{"name", "shop"}});
  Apply(Boxes(), "observer", R"({"spec": {"managementPolicies": ["Observe"], "forProvider": {}}})");
  Annotate(Boxes(), "observer", kName, "shop");
  RunFor(Minutes(1));
  Declare("a", "shop");
  Annotate(Boxes(), "a", kName, "shop");
  EXPECT_EQ(Synced("a"), "True");
  Delete(Boxes(), "a");
  RunFor(Minutes(1));
  api.AddBox({{"name", "shop"}});
  EXPECT_THAT(Synced("observer"), HasSubstr("does not exist"));
}

}  // namespace

}  // namespace frugal::controller
