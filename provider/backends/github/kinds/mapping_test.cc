#include <random>

#include "apis/github/v1alpha1/repository_ruleset.pb.h"
#include "gtest/gtest.h"
#include "provider/backends/github/kinds/actors.h"
#include "provider/backends/github/kinds/ruleset_mapping.h"
#include "provider/backends/github/kinds/secret_value.h"
#include "provider/backends/github/sources/deploy_keys.h"
#include "provider/backends/github/sources/items.h"

namespace frugal::github {
namespace {

TEST(BareKeyTest, IgnoresHowTheFileWasSaved) {
  for (const std::string_view text :
       {"ssh-rsa AAAAB3", "ssh-rsa AAAAB3 me at home\r\n", "\xEF\xBB\xBF ssh-rsa\tAAAAB3\n"}) {
    EXPECT_EQ(BareKey(text), "ssh-rsa AAAAB3");
  }
  EXPECT_EQ(BareKey("-----BEGIN OPENSSH PRIVATE KEY-----\nAAAAB3"), "");
  EXPECT_EQ(BareKey(""), "");
}

TEST(FingerprintTest, DependsOnTheKeyAndTheText) {
  const std::string fingerprint = Fingerprint("key", "text").value();
  EXPECT_EQ(Fingerprint("key", "text").value(), fingerprint);
  EXPECT_NE(Fingerprint("other", "text").value(), fingerprint);
  EXPECT_NE(Fingerprint("key", "").value(), fingerprint);
}

TEST(SealTest, RefusesAKeyOfTheWrongSize) { EXPECT_FALSE(Seal("AAAA", "text").ok()); }

TEST(ActorsTest, KeepTheDeclaredSpelling) {
  const json::value observed = json::parse(R"([{"id": "U_1", "name": "/alice"},
      {"id": "U_2", "name": "/bob"}, {"id": "T_1", "name": "acme/core"}])");
  sdk::Pins pins;
  EXPECT_EQ(json::value(SpellActors(observed, json::parse(R"(["/ALICE", "MDQ6"])"),
                                    json::parse(R"({"MDQ6": "U_2"})"), pins)),
            json::parse(R"(["/ALICE", "MDQ6", "acme/core"])"));

  // Once pinned, a name follows its first bearer and passes over the next.
  const json::value later =
      json::parse(R"([{"id": "U_1", "name": "/al"}, {"id": "U_9", "name": "/alice"}])");
  EXPECT_EQ(json::value(SpellActors(later, json::parse(R"(["/alice"])"), {}, pins)),
            json::parse(R"(["/alice", "U_9"])"));
}

// Each write lands on what the earlier ones left.
TEST(RulesetMappingTest, OneWriteSettlesAnyRulesAndKeepsTheRest) {
  const schema::Fields& fields = sdk::SchemaOf<v1alpha1::RepositoryRuleset>().parameters;
  const json::value choices = json::parse(R"({
    "deletion": [true, false], "update": [true, false],
    "pullRequest": [[], [{}], [{"requiredApprovingReviewCount": 2}],
                    [{"requireCodeOwnerReview": true}]],
    "mergeQueue": [[], [{"mergeMethod": "SQUASH"}], [{"maxEntriesToBuild": 0}]],
    "tagNamePattern": [[], [{"operator": "regex", "pattern": "v.*", "negate": false}]],
    "requiredStatusChecks": [[], [{"requiredCheck": [{"context": "a", "integrationId": 0}]}],
                             [{"requiredCheck": [{"context": "a", "integrationId": 7}]}]]})");
  json::object ruleset = json::parse(R"({"rules": [{"type": "max_file_size"}]})").as_object();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 300; ++round) {
    json::object rules;
    for (const auto& [name, values] : choices.as_object()) {
      if (random() % 2 == 0) rules[name] = values.as_array()[random() % values.as_array().size()];
    }
    const json::object declared = {{"rules", Block(rules)}};
    ApplyMergePatch(ruleset, RulesetToWire(fields, declared, ruleset));
    ASSERT_EQ(schema::JoinPaths(
                  schema::Compare(fields, declared, RulesetFromWire(fields, ruleset)).differences),
              "")
        << declared;
    ASSERT_TRUE(json::serialize(ruleset).find("max_file_size") != std::string::npos);
  }
}

}  // namespace
}  // namespace frugal::github
