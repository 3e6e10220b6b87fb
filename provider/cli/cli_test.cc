#include <algorithm>
#include <random>
#include <set>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/deploy_key.pb.h"
#include "apis/github/v1alpha1/repository_ruleset.pb.h"
#include "apis/github/v1alpha1/team_membership.pb.h"
#include "apis/iam/v1alpha1/role.pb.h"
#include "apis/iam/v1alpha1/role_policy_attachment.pb.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/base/fake_clock.h"
#include "provider/cli/common/read_only.h"
#include "provider/cli/manifests/object_names.h"
#include "provider/cli/migrate/convert.h"
#include "provider/sdk/kind.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Manifest Parse(std::string_view text) {
  Manifests manifests;
  ParseManifests(text, "f", manifests);
  return manifests.objects.at(0);
}

std::vector<std::string> Violations(std::string_view text) {
  Manifest manifest = Parse(text);
  std::vector<std::string> lines;
  for (const Violation& found : Validator().Check(manifest.object, manifest.lines)) {
    lines.push_back(absl::StrCat(found.line, " ", found.path, ": ", found.message));
  }
  return lines;
}

TEST(ValidatorTest, GivesLineFieldAndNearMiss) {
  EXPECT_THAT(
      Violations(R"(apiVersion: github.frugal.crossplane.io/v1alpha1
kind: Repository
metadata: {name: api, labels: {tier: 1}}
spec:
  forProvider:
    has_wiki: true
    description: no
    visibility: Private
    homepageUrl:
    topics:
      - fine
      - not fine
    pages: [{source: [{path: /}]}]
status: {anything: 1})"),
      ElementsAre(
          "3 metadata.labels.tier: must be text, but is a whole number; put it in quotes",
          "6 spec.forProvider.has_wiki: no such field; did you mean hasWiki?",
          "7 spec.forProvider.description: must be text, but is true or false; put it in quotes",
          HasSubstr("8 spec.forProvider.visibility: must be one of public, private, "
                    "internal; did you mean private?"),
          HasSubstr("12 spec.forProvider.topics[1]: must match"),
          "13 spec.forProvider.pages[0].source[0].branch: is required"));
  EXPECT_THAT(Violations("apiVersion: iam.frugal.crossplane.io/v1alpha1\nkind: Roles"),
              ElementsAre("2 kind: no such kind; did you mean Role?"));
}

TEST(ObjectNamesTest, AreValidDistinctAndIndependentOfOrder) {
  const std::vector<std::string> kPieces = {"a", "A", "-", ".", "_", "é", std::string(40, 'x')};
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::vector<Naming> namings(500);
  for (size_t i = 0; i < namings.size(); ++i) {
    namings[i].identity = absl::StrCat(i);
    for (size_t n = random() % 5; n > 0; --n)
      namings[i].wanted += kPieces[random() % kPieces.size()];
  }
  std::vector<std::string> names = ObjectNames(namings);
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
  const RE2 valid("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  for (const std::string& name : names) EXPECT_TRUE(RE2::FullMatch(name, valid)) << name;
  std::ranges::reverse(namings);
  std::ranges::reverse(names);
  EXPECT_EQ(ObjectNames(namings), names);
  EXPECT_THAT(ObjectNames({{"My.Api", "1"}, {"my-api", "2"}, {".github", "3"}}),
              ElementsAre(testing::MatchesRegex("my-api-[0-9a-f]{8}"), "my-api", "github"));
}

class Server : public http::Transport {
 public:
  absl::StatusOr<http::Response> Send(const http::Request& /*request*/) override {
    ++requests;
    return http::Response{.status = 200};
  }
  int requests = 0;
};

TEST(ReadOnlyTransportTest, SendsOnlyReadsAndLogins) {
  const struct {
    const char* method;
    const char* path;
    const char* body;
    bool sent;
  } kCases[] = {
      {"GET", "/repos/a/b", "", true},
      {"POST", "/graphql", R"({"query": "query($a: ID) { a }"})", true},
      {"POST", "/app/installations/1/access_tokens", "", true},
      {"POST", "/", "Action=ListRoles&Version=1", true},
      {"POST", "/token", "grant_type=client_credentials", false},
      {"POST", "/graphql", R"({"query": "mutation { a }"})", false},
      {"POST", "/graphql", R"({"query": "query A {a} mutation B {b}", "operationName": "B"})",
       false},
      {"POST", "/orgs/a/repos", R"({"name": "&Action=GetRole"})", false},
      {"POST", "/", "Action=CreateRole", false},
      {"GET", "/?Action=DeleteRole", "", false},
      {"PUT", "/graphql", R"({"query": "{ a }"})", false},
      {"DELETE", "/repos/a/b?Action=GetRole", "", false},
      {"PATCH", "/repos/a/b", "{}", false},
  };
  for (const auto& c : kCases) {
    FakeClock clock;
    std::ostringstream text;
    Console console(text, text, clock);
    Server server;
    const auto response = ReadOnlyTransport(server, clock, console)
                              .Send({.method = c.method,
                                     .url = absl::StrCat("http://127.0.0.1", c.path),
                                     .body = c.body});
    EXPECT_EQ(response.ok(), c.sent) << c.method << " " << c.path << " " << c.body;
    EXPECT_EQ(server.requests, c.sent ? 1 : 0);
  }
}

TEST(ConsoleTest, ShowsProgressOnlyForLongWork) {
  FakeClock clock;
  std::ostringstream out;
  std::ostringstream err;
  Console console(out, err, clock);
  console.SetActivity("Listing");
  console.CountRequest();
  clock.Advance(absl::Seconds(3));
  console.CountRequest();
  console.CountRequest();
  EXPECT_EQ(err.str(), "Listing: 2 requests in 3 s\n");
  EXPECT_EQ(out.str(), "");
}

Conversion Converted(std::string_view text, ConvertOptions options = {.ns = "ns"}) {
  options.kinds = {&sdk::SchemaOf<github::v1alpha1::TeamMembership>(),
                   &sdk::SchemaOf<github::v1alpha1::DeployKey>(),
                   &sdk::SchemaOf<iam::v1alpha1::Role>(),
                   &sdk::SchemaOf<iam::v1alpha1::RolePolicyAttachment>(),
                   &sdk::SchemaOf<github::v1alpha1::RepositoryRuleset>()};
  Validator validator;
  return Convert(Parse(text), options, validator);
}

TEST(ConvertTest, NeverGainsTheRightToDelete) {
  const struct {
    const char* spec;
    PolicyLimit limit;
    const char* policies;
  } kCases[] = {
      {"deletionPolicy: Delete", PolicyLimit::kKeep, "null"},
      {"deletionPolicy: Orphan", PolicyLimit::kKeep,
       R"(["Observe","Create","Update","LateInitialize"])"},
      {"deletionPolicy: Orphan, managementPolicies: ['*']", PolicyLimit::kKeep,
       R"(["Observe","Create","Update","LateInitialize"])"},
      {"deletionPolicy: Orphan, managementPolicies: [Observe, Delete]", PolicyLimit::kKeep,
       R"(["Observe"])"},
      {"managementPolicies: [Observe, Create, Delete]", PolicyLimit::kNoDelete,
       R"(["Observe","Create"])"},
      {"managementPolicies: ['*']", PolicyLimit::kObserve, R"(["Observe"])"},
      {"managementPolicies: []", PolicyLimit::kNoDelete, "[]"},
  };
  for (const auto& c : kCases) {
    const Conversion conversion = Converted(
        absl::StrCat("{apiVersion: team.github.upbound.io/v1alpha1, kind: TeamMembership, "
                     "metadata: {name: a}, spec: {forProvider: {teamId: t, username: u}, ",
                     c.spec, "}}"),
        {.policies = c.limit});
    EXPECT_THAT(conversion.warnings, IsEmpty()) << c.spec;
    EXPECT_EQ(json::serialize(JsonView(*conversion.object)["spec"]["managementPolicies"].Copy()),
              c.policies)
        << c.spec;
  }
}

TEST(ConvertTest, NamesWhatItCannotCarryOver) {
  const Conversion conversion = Converted(R"(apiVersion: repo.github.upbound.io/v1alpha1
kind: DeployKey
metadata:
  name: ci
  ownerReferences: [{kind: XService, name: shop}]
spec:
  publishConnectionDetailsTo: {name: x}
  forProvider:
    repository: api
    title: CI
    keySecretRef: {name: keys, namespace: other, key: ci})");
  EXPECT_THAT(
      conversion.warnings,
      ElementsAre(HasSubstr("belongs to XService shop"), HasSubstr("Secret other/keys must"),
                  HasSubstr("no crossplane.io/external-name"),
                  HasSubstr("f:7: DeployKey ci: spec.publishConnectionDetailsTo is not")));
  EXPECT_THAT(Converted("apiVersion: repo.github.m.upbound.io/v1alpha1\nkind: Gist").warnings,
              ElementsAre(HasSubstr("no such kind")));
}

TEST(ConvertTest, DisarmsARulesetThatLostACondition) {
  const Conversion conversion = Converted(R"(apiVersion: repo.github.m.upbound.io/v1alpha1
kind: RepositoryRuleset
metadata: {name: a, annotations: {crossplane.io/external-name: "7"}}
spec: {forProvider: {conditions: [{refName: [{include: [main]}], weekday: [monday]}]}})");
  EXPECT_THAT(conversion.warnings,
              ElementsAre(HasSubstr("weekday is not carried over"), HasSubstr("only observes")));
  EXPECT_EQ(JsonView(*conversion.object)["spec"]["managementPolicies"].array(),
            json::array{"Observe"});
}

TEST(ConvertTest, TakesTheIamObjectsOfProviderUpjetAws) {
  const Conversion role = Converted(
      "{apiVersion: iam.aws.upbound.io/v1beta1, kind: Role, metadata: {name: web}, "
      "spec: {forProvider: {assumeRolePolicy: '{}', inlinePolicy: [{}]}}}");
  EXPECT_THAT(role.warnings, IsEmpty());
  const JsonView made(*role.object);
  EXPECT_EQ(made["metadata"]["annotations"]["crossplane.io/external-name"].text(), "web");
  EXPECT_EQ(made["spec"]["forProvider"]["inlinePolicy"].Copy(), json::array());

  const Conversion link = Converted(
      "{apiVersion: iam.aws.m.upbound.io/v1beta1, kind: RolePolicyAttachment, metadata: {name: a, "
      "annotations: {crossplane.io/external-name: web-2024}}, "
      "spec: {forProvider: {role: web, policyArnRef: {name: read}}}}");
  EXPECT_THAT(link.warnings, IsEmpty());
  EXPECT_FALSE(JsonView(*link.object)["metadata"]["annotations"]["crossplane.io/external-name"]);
}

TEST(ConvertTest, KeepsAnAwsConfigsEndpointOrRefusesIt) {
  const auto config = [](std::string_view url) {
    return Converted(absl::StrCat(
        "{apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: a}, spec: "
        "{credentials: {source: IRSA}, skip_region_validation: true, endpoint: {services: [s3, "
        "iam], url: ",
        url, "}}}"));
  };
  const Conversion fixed = config("{type: Static, static: 'https://a.invalid'}");
  EXPECT_THAT(fixed.warnings, IsEmpty());
  EXPECT_EQ(json::serialize(fixed.object->at("spec")),
            R"({"credentials":{"source":"IRSA"},"endpoints":{"iam":"https://a.invalid"}})");
  EXPECT_FALSE(config("{type: Dynamic}").object);
}

TEST(ConvertTest, MakesARoleOfAnIamrole) {
  const Conversion conversion = Converted(R"(apiVersion: iammanager.keikoproj.io/v1alpha1
kind: Iamrole
metadata:
  name: app
  namespace: shop
  annotations:
    iam.amazonaws.com/irsa-service-account: web, worker
    iammanager.keikoproj.io/tags: team=shop;;cost=a=b
spec:
  PolicyDocument: {Statement: [{Effect: Allow, Action: ["s3:Get*"], Resource: ["*"]}]}
status: {roleName: k8s-shop})");
  EXPECT_THAT(conversion.warnings, IsEmpty());
  EXPECT_EQ(conversion.object, Parse(R"(apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: Role
metadata: {name: app, namespace: shop, annotations: {crossplane.io/external-name: k8s-shop}}
spec:
  forProvider:
    maxSessionDuration: 43200
    serviceAccounts: [web, worker]
    tags: {team: shop, cost: a=b}
    inlinePolicy:
    - name: custom
      policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:Get*"],"Resource":["*"]}]}'
)")
                                   .object);
}

}  // namespace
}  // namespace frugal::cli
