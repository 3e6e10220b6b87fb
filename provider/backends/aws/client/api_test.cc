#include "provider/backends/aws/client/api.h"

#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/backends/aws/client/logins.h"
#include "provider/base/fake_clock.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

absl::StatusOr<std::string> ServerOf(Api& api) {
  ASSIGN_OR_RETURN(const auto grant, api.channel().LogIn());
  return grant->quota_owner;
}

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kKeys = "aws_access_key_id = AKIA\naws_secret_access_key = s/+=\n";

http::Response Refused(int status, std::string_view code, std::string_view message = "") {
  return {.status = status,
          .body = absl::StrFormat(
              "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>",
              code, message)};
}

// Grants whatever is asked, for an hour.
class ApiTest : public ::testing::Test, public http::Transport {
 protected:
  absl::StatusOr<http::Response> Send(const http::Request& request) override {
    sent_.push_back(request);
    std::string action;
    RE2::PartialMatch(request.body, R"(Action=(\w+))", &action);
    actions_.push_back(action);
    if (refusal_) return *refusal_;
    if (throttled_ && throttled_(action)) return Refused(400, "Throttling");
    const std::string expiry = FormatTimestamp(clock_.Now() + absl::Hours(1));
    if (action.empty()) {
      return http::Response{
          .status = 200,
          .body = absl::StrFormat(R"({"AccessKeyId":"POD","Expiration":"%s"})", expiry)};
    }
    return http::Response{
        .status = 200,
        .body = absl::StrFormat("<%1$sResponse><%1$sResult><Account>111111111111</Account>"
                                "<Credentials><AccessKeyId>ASIA</AccessKeyId><SessionToken>t"
                                "</SessionToken><Expiration>%2$s</Expiration></Credentials>"
                                "</%1$sResult></%1$sResponse>",
                                action, expiry)};
  }

  absl::StatusOr<std::shared_ptr<Api>> Connect(std::string_view credentials,
                                               std::string_view spec = "{}", std::string ns = "") {
    ASSIGN_OR_RETURN(auto session, Api::Connect({.outside = outside_,
                                                 .name = "default",
                                                 .ns = std::move(ns),
                                                 .spec = *ParseJsonObject(spec),
                                                 .credentials = std::string(credentials)}));
    return std::static_pointer_cast<Api>(session);
  }

  std::string Token(std::string_view text) {
    const std::string path = ::testing::TempDir() + "token";
    std::ofstream(path) << text;
    return path;
  }

  void TearDown() override {
    for (const char* name : {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ROLE_ARN",
                             "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI",
                             "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"}) {
      unsetenv(name);
    }
  }

  FakeClock clock_;
  observe::Budgets budgets_{clock_};
  sdk::Outside outside_{clock_, *this, budgets_, {}};
  std::vector<http::Request> sent_;
  std::vector<std::string> actions_;
  std::optional<http::Response> refusal_;
  std::function<bool(std::string_view)> throttled_;
};

constexpr std::string_view kInjected =
    R"({"credentials":{"source":"InjectedIdentity"},"clusterName":"prod"})";

TEST_F(ApiTest, WebIdentityIsReusedUntilNearExpiry) {
  setenv("AWS_ROLE_ARN", "arn:aws-cn:iam::111111111111:role/a", 1);
  setenv("AWS_WEB_IDENTITY_TOKEN_FILE", Token("first\n").c_str(), 1);
  const std::shared_ptr<Api> api = *Connect("", kInjected);
  EXPECT_EQ(*ServerOf(*api), "aws-cn:111111111111");
  EXPECT_THAT(sent_[0].body, HasSubstr("RoleSessionName=frugal.prod%40default"));
  EXPECT_TRUE(sent_[0].body.ends_with("WebIdentityToken=first"));
  EXPECT_EQ(sent_[0].aws.scope, "");

  clock_.Advance(absl::Minutes(54));
  ASSERT_TRUE(api->Read("GetRole", {}).ok());
  EXPECT_THAT(actions_, ElementsAre("AssumeRoleWithWebIdentity", "GetCallerIdentity", "GetRole"));
  EXPECT_EQ(sent_[2].aws.scope, "cn-north-1:iam");

  Token("second");
  clock_.Advance(absl::Minutes(2));
  refusal_ = Refused(500, "InternalFailure");
  EXPECT_TRUE(ServerOf(*api).ok()) << "the old keys still work";
  EXPECT_TRUE(sent_.back().body.ends_with("WebIdentityToken=second"));
  clock_.Advance(absl::Minutes(5));
  EXPECT_FALSE(ServerOf(*api).ok());
}

TEST_F(ApiTest, PodIdentityBypassesTheProxyAndStaysLocal) {
  setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://127.0.0.1:1/v1/credentials", 1);
  setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", Token("token\n").c_str(), 1);
  ASSERT_TRUE(ServerOf(**Connect("", kInjected)).ok());
  EXPECT_TRUE(sent_[0].route->bypass_proxy);
  EXPECT_EQ(sent_[0].headers, (http::Headers{{"Authorization", "token"}}));
  EXPECT_EQ(sent_[1].aws.access_key_id, "POD");

  EXPECT_TRUE(absl::IsPermissionDenied(Connect("", kInjected, "tenant").status()));
  setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://agent.invalid/", 1);
  EXPECT_THAT(Connect("", kInjected).status().message(), HasSubstr("must be https"));
}

TEST_F(ApiTest, AFailedLoginIsRememberedForAWhile) {
  refusal_ = Refused(403, "InvalidClientTokenId");
  const std::shared_ptr<Api> api = *Connect(kKeys);
  for (int i = 0; i < 1000; ++i) ASSERT_TRUE(absl::IsUnauthenticated(ServerOf(*api).status()));
  EXPECT_EQ(sent_.size(), 1);
  EXPECT_FALSE(api->channel().Health().ok());
  refusal_.reset();
  clock_.Advance(sdk::Login::kFailureMemory);
  EXPECT_TRUE(ServerOf(*api).ok());
  EXPECT_TRUE(api->channel().Health().ok());
}

TEST_F(ApiTest, ThrottlingSlowsOneActionOfTheAccountButNotForATenantsServer) {
  const std::shared_ptr<Api> one = *Connect(kKeys);
  const std::shared_ptr<Api> other = *Connect(kKeys);
  const std::shared_ptr<Api> tenant = *Connect(kKeys, R"({"endpoint":"https://a.invalid"})", "t");
  ASSERT_EQ(*ServerOf(*one), *ServerOf(*other));
  ASSERT_NE(*ServerOf(*one), *ServerOf(*tenant));
  refusal_ = Refused(400, "Throttling");
  EXPECT_TRUE(ThrottleEnd(one->Write("CreateRole", {})));
  const auto gap = [](Api& api, std::string_view action) {
    return api.channel().budget()->Learned(action).price;
  };
  EXPECT_GT(gap(*other, "CreateRole"), absl::ZeroDuration());
  EXPECT_EQ(gap(*other, "TagRole"), absl::ZeroDuration());
  EXPECT_EQ(gap(*tenant, "CreateRole"), absl::ZeroDuration());
}

TEST_F(ApiTest, AThousandWritesKeepUpWithABucketAndHoldUpNothingElse) {
  const std::shared_ptr<Api> api = *Connect(kKeys);
  const absl::Time start = clock_.Now();
  absl::Time full_at = start;
  // Ten a second, with a burst of twenty.
  throttled_ = [&](std::string_view action) {
    if (action != "CreateRole") return false;
    if (full_at > clock_.Now() + absl::Milliseconds(1900)) return true;
    full_at = std::max(full_at, clock_.Now()) + absl::Milliseconds(100);
    return false;
  };
  for (int write = 0; write < 1000; ++write) {
    ASSERT_TRUE(api->Write("CreateRole", {}).ok()) << write;
    const absl::Time drifted = clock_.Now();
    ASSERT_TRUE(api->Write("UpdateAssumeRolePolicy", {}).ok());
    ASSERT_EQ(clock_.Now(), drifted);
  }
  std::cout << "1,000 writes took " << clock_.Now() - start << "\n";
  EXPECT_LT(clock_.Now() - start, 1.5 * absl::Seconds(98));
}

TEST_F(ApiTest, FollowsTheProfileAndThePodsVariables) {
  setenv("AWS_ACCESS_KEY_ID", "FROMENV\n", 1);
  setenv("AWS_SECRET_ACCESS_KEY", "s", 1);
  constexpr std::string_view kProfile =
      "role_arn=a\ncredential_source=Environment\nrole_session_name=mine\nuse_fips_endpoint=True";
  const std::shared_ptr<Api> api = *Connect(kProfile);
  ASSERT_TRUE(api->Read("GetRole", {}).ok());
  EXPECT_EQ(sent_[0].aws.access_key_id, "FROMENV");
  EXPECT_THAT(sent_[0].body, HasSubstr("RoleSessionName=mine"));
  EXPECT_EQ(sent_[0].url, "https://sts-fips.us-east-1.amazonaws.com/");
  EXPECT_EQ(sent_.back().url, "https://iam-fips.amazonaws.com/");

  EXPECT_TRUE(Connect("", kInjected).ok());
  EXPECT_TRUE(absl::IsPermissionDenied(Connect(kProfile, "{}", "tenant").status()));
  EXPECT_THAT(Connect("", R"({"credentials":{"source":"IRSA"}})").status().message(),
              HasSubstr("no IRSA role"));
  EXPECT_THAT(Connect(absl::StrCat(kKeys, "endpoint_url=https://a.invalid")).status().message(),
              HasSubstr("not followed"));
  EXPECT_THAT(Connect(kKeys, R"({"guardrails":{"path":"/${cluster}/"}})").status().message(),
              HasSubstr("set spec.clusterName"));
}

TEST(IsAgentTest, TakesPlainHttpOnlyFromTheNode) {
  for (const char* url :
       {"http://169.254.169.254", "http://[fd00:ec2::23]/v1", "https://a.invalid"})
    EXPECT_TRUE(IsAgent(*http::Url::Parse(url))) << url;
  for (const char* url : {"http://169.254.169.254.invalid", "http://10.0.0.1"})
    EXPECT_FALSE(IsAgent(*http::Url::Parse(url))) << url;
}

TEST(LocateTest, KnowsFipsAndDualStack) {
  const auto hosts = [](std::string_view region, Variant variant) {
    const Location location = *Locate(region, "", variant);
    return absl::StrCat(location.iam.url, " ", location.sts.url);
  };
  EXPECT_EQ(hosts("eu-west-1", {.dual_stack = true}),
            "https://iam.global.api.aws/ https://sts.eu-west-1.api.aws/");
  EXPECT_EQ(hosts("us-west-2", {true, true}),
            "https://iam-fips.global.api.aws/ https://sts-fips.us-west-2.api.aws/");
  EXPECT_EQ(hosts("us-gov-east-1", {.fips = true}),
            "https://iam.us-gov.amazonaws.com/ https://sts.us-gov-east-1.amazonaws.com/");
  EXPECT_FALSE(Locate("cn-north-1", "", {.fips = true}).ok());
}

TEST(LocateTest, KnowsEveryPartition) {
  const char* const kCases[][4] = {
      {"eu-west-1", "aws", "iam.amazonaws.com", "us-east-1"},
      {"cn-northwest-1", "aws-cn", "iam.cn-north-1.amazonaws.com.cn", "cn-north-1"},
      {"us-gov-east-1", "aws-us-gov", "iam.us-gov.amazonaws.com", "us-gov-west-1"},
      {"us-iso-west-1", "aws-iso", "iam.us-iso-east-1.c2s.ic.gov", "us-iso-east-1"},
      {"us-isob-east-1", "aws-iso-b", "iam.us-isob-east-1.sc2s.sgov.gov", "us-isob-east-1"},
      {"eu-isoe-west-1", "aws-iso-e", "iam.eu-isoe-west-1.cloud.adc-e.uk", "eu-isoe-west-1"},
      {"us-isof-east-1", "aws-iso-f", "iam.us-isof-south-1.csp.hci.ic.gov", "us-isof-south-1"},
      {"eusc-de-east-1", "aws-eusc", "iam.eusc-de-east-1.amazonaws.eu", "eusc-de-east-1"},
  };
  for (const auto& [region, partition, host, home] : kCases) {
    const Location location = *Locate(region, "");
    EXPECT_EQ(location.partition, partition);
    EXPECT_EQ(location.iam.url, absl::StrCat("https://", host, "/"));
    EXPECT_EQ(location.iam.scope, absl::StrCat(home, ":iam"));
    EXPECT_EQ(Locate("", absl::StrCat("arn:", partition, ":iam::1:role/a"))->region, home);
  }
  EXPECT_FALSE(Locate("example.invalid/us-east-1", "").ok());
}

TEST(CredentialsFileTest, TakesAFileAsUsersSaveIt) {
  for (const std::string& text : {
           std::string(kKeys),
           absl::StrCat("[other]\naws_access_key_id=x\n[default]\n", kKeys),
           absl::StrCat("# mine\n[ profile only ] ; really\n\n", kKeys),
           std::string("\xEF\xBB\xBF[default]\r\nAWS_ACCESS_KEY_ID=\"AKIA\" # old\r\n"
                       "\taws_secret_access_key: s/+= \r\n"),
       }) {
    const absl::StatusOr<Login> login = ParseCredentialsFile(text, "");
    ASSERT_TRUE(login.ok()) << login.status();
    EXPECT_EQ(login->keys.id + login->keys.secret, "AKIAs/+=") << text;
  }
}

TEST(CredentialsFileTest, FollowsSourceProfiles) {
  const Login login = *ParseCredentialsFile(
      absl::StrCat("[base]\n", kKeys, "[hub]\nrole_arn=A\nsource_profile=base\n",
                   "[spoke]\nrole_arn=B\nexternal_id=e\nsource_profile=hub\nregion=r"),
      "spoke");
  ASSERT_EQ(login.chain.size(), 2);
  EXPECT_EQ(absl::StrCat(login.keys.id, login.chain[0].arn, login.chain[1].arn,
                         login.chain[1].external_id, login.region),
            "AKIAABer");
}

TEST(CredentialsFileTest, NamesTheCauseAndNoSecret) {
  const std::pair<std::string, const char*> kCases[] = {
      {"\n", "empty"},
      {std::string("[\0d\0", 4), "UTF-8"},
      {R"({"key": "SECRET"})", "line 1"},
      {"[a]\nx=SECRET\n[b]\nx=SECRET", "set spec.profile"},
      {"x=SECRET\nx=2", "line 2"},
      {"credential_process=SECRET", "not supported"},
      {"role_arn=a\nsource_profile=default", "circle"},
  };
  for (const auto& [text, message] : kCases) {
    EXPECT_THAT(ParseCredentialsFile(text, "").status().message(),
                AllOf(HasSubstr(message), Not(HasSubstr("SECRET"))));
  }
}

TEST(QueryResultTest, ClassifiesErrorsAndKeepsThemStable) {
  using Code = absl::StatusCode;
  const std::pair<http::Response, Code> kCases[] = {
      {Refused(400, "Throttling"), Code::kResourceExhausted},
      {Refused(409, "LimitExceeded", "Quota (Request ID: VARIES)"), Code::kFailedPrecondition},
      {Refused(409, "ConcurrentModification"), Code::kAborted},
      {Refused(400, "MalformedPolicyDocument", "Invalid principal in policy"), Code::kAborted},
      {Refused(400, "MalformedPolicyDocument", "Syntax errors"), Code::kInvalidArgument},
      {Refused(403, "AccessDenied", "No because no policy allows it. See VARIES"),
       Code::kPermissionDenied},
      {Refused(403, "SignatureDoesNotMatch", "VARIES"), Code::kUnauthenticated},
      {Refused(500, "ServiceFailure", "VARIES"), Code::kUnavailable},
      {Refused(404, "NoSuchEntity"), Code::kNotFound},
      {{.status = 404, .body = "<html>VARIES</html>"}, Code::kFailedPrecondition},
      {{.status = 200, .body = "<html/>"}, Code::kDataLoss},
      {{.status = 200, .body = "<GetRoleResponse><GetRoleResult>"}, Code::kDataLoss},
  };
  for (const auto& [response, code] : kCases) {
    const absl::Status status = QueryResult("GetRole", response).status();
    EXPECT_EQ(status.code(), code) << status;
    EXPECT_THAT(status.message(), Not(HasSubstr("VARIES")));
  }
  EXPECT_FALSE(NextMarker(json::object{{"IsTruncated", "true"}}).ok());
}

TEST(LedgerTest, HoldsAPlaceUntilListingsShowIt) {
  Ledger ledger;
  const absl::Time now = absl::UnixEpoch();
  EXPECT_TRUE(ledger.Reserve("ns", "a", {"old"}, 2, now));
  EXPECT_TRUE(ledger.Reserve("ns", "a", {"old", "a"}, 2, now));
  EXPECT_FALSE(ledger.Reserve("ns", "b", {"old"}, 2, now));
  EXPECT_TRUE(ledger.Reserve("other", "b", {"old"}, 2, now));
  EXPECT_TRUE(ledger.Reserve("ns", "b", {"old"}, 2, now + absl::Minutes(2)));
}

TEST(LedgerTest, PoliciesTakeTurns) {
  Ledger ledger;
  for (int policy = 0; policy < 100; ++policy) ledger.IsTurnOf(absl::StrCat(policy));
  std::set<int> read;
  for (int poll = 1; poll <= 10; ++poll) {
    for (int policy = 0; policy < 100; ++policy) {
      if (ledger.IsTurnOf(absl::StrCat(policy))) read.insert(policy);
    }
    EXPECT_EQ(read.size(), poll * 10);
  }
}

}  // namespace
}  // namespace frugal::iam
