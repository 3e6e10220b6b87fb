#include "provider/backends/aws/rules/guardrails.h"

#include <random>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/backends/aws/rules/document.h"
#include "provider/backends/aws/rules/ownership.h"
#include "provider/backends/aws/rules/templates.h"

namespace frugal::iam {
namespace {

using ::testing::HasSubstr;

const Placeholders kPlace = {"prod", "team", "web", "111111111111", "aws", "us-east-1"};

Guardrails Rails() {
  return *Guardrails::Parse(json::parse(R"({
    "allowedActions": ["s3:Get*", "regex:sqs:(Send|Receive)Message"],
    "forbiddenResources": ["arn:aws:s3:::audit-*", "regex:arn:aws:sqs:.*:secret[0-9]"],
    "allowedManagedPolicies": ["arn:aws:iam::${account}:policy/${namespace}/*"],
    "allowedTrustPrincipals": ["ec2.amazonaws.com", "${account}"]})"));
}

json::object Allow(std::string_view members) {
  return *ParseDocument(absl::StrCat(
      R"({"Statement":[{"Effect":"Deny","NotAction":"*","Resource":"*","Principal":"*"},)",
      R"({"Sid":"Mine","Effect":"Allow",)", members, "}]}"));
}

void ExpectRule(const absl::Status& status, std::string_view rule) {
  if (rule.empty()) {
    EXPECT_TRUE(status.ok()) << status;
  } else {
    EXPECT_THAT(status.message(), AllOf(HasSubstr("statement 2 (Mine)"), HasSubstr(rule)));
  }
}

TEST(GuardrailsTest, ChecksPermissions) {
  const std::pair<const char*, const char*> kCases[] = {
      {R"("Action":["S3:GETOBJECT","s3:GetB?cket*","sqs:sendmessage"])", ""},
      {R"("Action":"s3:*")", "allowedActions"},
      {R"("Action":"s3:Ge?Object")", "allowedActions"},
      {R"("Action":"sqs:SendMessage*")", "allowedActions"},
      {R"("NotAction":"iam:*")", "allowedActions"},
      {R"("NotAction":[])", "allowedActions"},
      {R"("Resource":["arn:aws:s3:::data/*","arn:aws:sqs:eu-west-1:1:queue"])", ""},
      {R"("Resource":"arn:aws:s3:::home/${aws:username}")", ""},
      {R"("Resource":"*")", "forbiddenResources"},
      {R"("Resource":"arn:aws:s3:::AUDIT-logs")", "forbiddenResources"},
      {R"("Resource":"arn:*:s3:::a?d*t-logs")", "forbiddenResources"},
      {R"("Resource":"arn:aws:s3:::${aws:PrincipalTag/x}-logs")", "forbiddenResources"},
      {R"("Resource":"arn:aws:s3")", "forbiddenResources"},
      {R"("Resource":"arn:aws:sqs:eu-west-1:1:SECRET1")", "forbiddenResources"},
      {R"("Resource":"arn:aws:sqs:eu-west-1:1:sec*")", "forbiddenResources"},
      {R"("NotResource":"arn:aws:s3:::other")", "forbiddenResources"},
  };
  for (const auto& [members, rule] : kCases) {
    SCOPED_TRACE(members);
    ExpectRule(Rails().CheckPermissions(Allow(members), kPlace), rule);
  }
}

TEST(GuardrailsTest, ChecksTrust) {
  const std::pair<const char*, const char*> kCases[] = {
      {R"("Principal":{"Service":"ec2.amazonaws.com","AWS":"111111111111"})", ""},
      {R"("Principal":{"AWS":"arn:aws:iam::111111111111:root"})", ""},
      {R"("Principal":"*")", "allowedTrustPrincipals"},
      {R"("Principal":{"AWS":["111111111111","222222222222"]})", "allowedTrustPrincipals"},
      {R"("Principal":{"Federated":"accounts.example.com"})", "allowedTrustPrincipals"},
      {R"("NotPrincipal":{"AWS":"111111111111"})", "allowedTrustPrincipals"},
  };
  for (const auto& [members, rule] : kCases) {
    SCOPED_TRACE(members);
    ExpectRule(Rails().CheckTrust(Allow(members), kPlace), rule);
  }
}

TEST(GuardrailsTest, APatternAdmitsOnlyItsOwnTypeOfPrincipal) {
  const Guardrails rails = *Guardrails::Parse(json::parse(R"({"allowedTrustPrincipals": [
      "*.amazonaws.com", "regex:.*[.]aws", "arn:*:iam::${account}:*", "accounts.google.com",
      "arn:aws:iam::333333333333:saml-provider/*"]})"));
  constexpr const char* kRule = "allowedTrustPrincipals";
  const std::pair<const char*, const char*> kCases[] = {
      {R"({"Service":"ec2.amazonaws.com"})", ""},
      {R"({"AWS":"arn:aws:iam::111111111111:role/a"})", ""},
      {R"({"Federated":["accounts.google.com","arn:aws:iam::333333333333:saml-provider/a"]})", ""},
      {R"({"AWS":"arn:aws:iam::222222222222:role/x.amazonaws.com"})", kRule},
      {R"({"AWS":"arn:aws:iam::222222222222:role/x.aws"})", kRule},
      {R"({"AWS":"arn:aws:iam::222222222222:role/:iam::111111111111:/x"})", kRule},
      {R"({"Federated":"cognito-identity.amazonaws.com"})", kRule},
      {R"({"Federated":"arn:aws:iam::111111111111:oidc-provider/cluster"})", kRule},
      {R"({"Service":"ec2.amazonaws.com"},"Action":"STS:Tag*")", "allowSessionTags"},
      {R"({"Service":"ec2.amazonaws.com"},"NotAction":"s3:*")", "allowSessionTags"},
      {R"({"Service":"pods.eks.amazonaws.com"},"Action":"sts:TagSession")", ""},
  };
  for (const auto& [principal, rule] : kCases) {
    SCOPED_TRACE(principal);
    ExpectRule(rails.CheckTrust(Allow(absl::StrCat(R"("Principal":)", principal)), kPlace), rule);
  }
}

TEST(GuardrailsTest, ATemplateThatPassesGivesNoTwoNamespacesOneName) {
  const std::vector<std::string> namespaces = {"a", "b", "a-b", "ab", "b-a"};
  const std::vector<std::string> names = {"a", "b", "ba", "a-b", "b-a", "a.b", "b.a", "b-b"};
  int passed = 0;
  for (const std::string_view between : {"", "-", ".", "_", "-${account}-", "-.", "b"}) {
    for (const std::string& text : {absl::StrCat("k8s-${namespace}", between, "${name}"),
                                    absl::StrCat("${name}", between, "${namespace}")}) {
      if (!CheckNameTemplate(text).ok()) continue;
      ++passed;
      std::set<std::string> made;
      for (const std::string& ns : namespaces) {
        for (const std::string& name : names)
          made.insert(Placeholders{.ns = ns, .name = name}.Expand(text));
      }
      EXPECT_EQ(made.size(), namespaces.size() * names.size()) << text;
    }
  }
  EXPECT_EQ(passed, 6);
}

TEST(GuardrailsTest, AnAllowListThatIsLeftOutAllowsNothing) {
  const Guardrails none = *Guardrails::Parse(json::object());
  ExpectRule(none.CheckPermissions(Allow(R"("Action":"s3:GetObject")"), kPlace), "allowedActions");
  EXPECT_FALSE(none.AllowsManagedPolicy("arn:aws:iam::111111111111:policy/team/a", kPlace));
  EXPECT_TRUE(Rails().AllowsManagedPolicy("arn:aws:iam::111111111111:policy/team/a", kPlace));
  EXPECT_FALSE(Rails().AllowsManagedPolicy("arn:aws:iam::111111111111:policy/other/a", kPlace));
}

TEST(GuardrailsTest, RefusesARuleThatWouldNotDoWhatItSays) {
  const std::pair<const char*, const char*> kCases[] = {
      {R"({"forbiddenResources":["^arn:.*"]})", "put regex: before"},
      {R"({"forbiddenResources":["arn:${acount}"]})", "placeholder"},
      {R"({"forbiddenResources":["regex:${name}"]})", "placeholder"},
      {R"({"allowedActions":["regex:s3:["]})", "allowedActions: \"s3:[\" is not valid RE2"},
      {R"({"roleNameTemplate":"k8s-{{ .Name }}"})", "unknown placeholder"},
      {R"({"defaultTrustPolicy":"{}"})", "defaultTrustPolicy"},
      {R"({"forbiddenResources":["arn:aws:dynamodb:*::*"]})", "has no account"},
      {R"({"forbiddenResources":["arn:aws:sqs::*:*"]})", "has no region"},
      {R"({"forbiddenResources":["arn::s3:::audit"]})", "has no partition"},
      {R"({"permissionsBoundary":"arn:aws:iam:::policy/b"})", "Flux"},
      {R"({"roleNameTemplate":"k8s-."})", "no placeholder"},
      {R"({"defaultTags":{"team":""}})", "empty"},
      {R"({"allowedManagedPolicies":["arn:aws:iam::*:policy/${namespace}-*"]})",
       "other namespaces"},
  };
  for (const auto& [spec, message] : kCases) {
    EXPECT_THAT(Guardrails::Parse(json::parse(spec)).status().message(), HasSubstr(message));
  }
}

// Against every short string, with RE2 as the judge of what a glob matches.
TEST(PatternPropertyTest, NeverLetsThroughWhatItShouldNot) {
  std::vector<std::string> words = {""};
  for (size_t i = 0; words[i].size() < 7; ++i) {
    for (const char* letter : {"a", "b"}) words.push_back(words[i] + letter);
  }
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  const auto glob = [&] {
    std::string text;
    for (size_t left = 1 + (random() % 4); left > 0; --left) text += "abAB*?"[random() % 6];
    return text;
  };
  const auto regex = [](std::string_view text) {
    return absl::StrReplaceAll(text, {{"*", ".*"}, {"?", "."}});
  };
  for (int round = 0; round < 1000; ++round) {
    const std::string rule = glob();
    const std::string asked = glob();
    const RE2 by_rule("(?i)" + regex(rule));
    const RE2 by_asked("(?i)" + regex(asked));
    bool shared = false;
    bool escapes = false;
    for (const std::string& word : words) {
      if (RE2::FullMatch(word, by_asked)) (RE2::FullMatch(word, by_rule) ? shared : escapes) = true;
    }
    SCOPED_TRACE(absl::StrCat(rule, " and ", asked));
    ASSERT_EQ(Pattern::Parse(rule)->Overlaps(asked, kPlace), shared);
    ASSERT_TRUE(Pattern::Parse(rule)->Covers(rule, kPlace));
    for (const std::string& text : {rule, "regex:" + regex(rule)}) {
      const Pattern pattern = *Pattern::Parse(text);
      ASSERT_FALSE(escapes && pattern.Covers(asked, kPlace)) << text;
      ASSERT_FALSE(shared && !pattern.Overlaps(asked, kPlace)) << text;
    }
  }
}

TEST(OwnershipTest, ReadsTheTags) {
  const std::pair<Placeholders, Owner> kCases[] = {
      {{"prod", "team", "web"}, Owner::kThisObject},
      {{"prod", "team", "api"}, Owner::kSameNamespace},
      {{"prod", "other", "web"}, Owner::kElsewhere},
      {{"test", "team", "web"}, Owner::kElsewhere},
      {{"", "team", "api"}, Owner::kElsewhere},
      {{"", "team", "web"}, Owner::kThisObjectIfUnnamed},
  };
  for (const auto& [placeholders, owner] : kCases) {
    EXPECT_EQ(OwnerOf(OwnershipTags(placeholders), kPlace), owner)
        << DescribeOwner(OwnershipTags(placeholders));
  }
  EXPECT_EQ(OwnerOf(json::object{{"team", "a"}}, kPlace), Owner::kNobody);
  EXPECT_EQ(OwnerOf(json::object{{"Frugal.Crossplane.io/Name", "web"}}, kPlace), Owner::kElsewhere);
  EXPECT_EQ(OwnerOf(OwnershipTags(kPlace), {"", "team", "web"}), Owner::kElsewhere);
}

}  // namespace
}  // namespace frugal::iam
