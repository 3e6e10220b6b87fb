#include "provider/backends/github/client/login.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <thread>

#include "provider/backends/github/client/fake_github.h"
#include "provider/base/metrics.h"
#include "provider/base/status.h"

namespace frugal::github {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string ToPem(EVP_PKEY* key, const char* passphrase = nullptr) {
  BIO* const out = BIO_new(BIO_s_mem());
  PEM_write_bio_PrivateKey(out, key, passphrase != nullptr ? EVP_aes_128_cbc() : nullptr, nullptr,
                           0, nullptr, const_cast<char*>(passphrase));
  char* data = nullptr;
  const auto size = BIO_get_mem_data(out, &data);
  std::string pem(data, size);
  BIO_free(out);
  EVP_PKEY_free(key);
  return pem;
}

const std::string& Pem() {
  static const std::string pem = ToPem(EVP_RSA_gen(1024));
  return pem;
}

absl::StatusOr<Credentials> ParseApp(json::value auth) {
  return Credentials::Parse(
      json::serialize(json::object{{"owner", "acme"}, {"app_auth", std::move(auth)}}));
}

TEST(CredentialsTest, TakesAnAppAsUsersWriteIt) {
  for (const std::string& pem : {Pem(), absl::StrReplaceAll(Pem(), {{"\n", "\r\n"}}),
                                 " " + Pem() + "\n", absl::StrReplaceAll(Pem(), {{"\n", "\\n"}}),
                                 absl::StrReplaceAll(Pem(), {{"\n", "\\r\\n"}})}) {
    const json::value entry = {{"ID", 1}, {"installation_id", "2\n"}, {"pem_file", pem}};
    for (const json::value& auth : {entry, json::value(json::array(1, entry))}) {
      const auto credentials = ParseApp(auth);
      ASSERT_TRUE(credentials.ok()) << credentials.status();
      EXPECT_EQ(credentials->app->id, "1");
      EXPECT_EQ(credentials->app->installation_id, "2");
    }
  }
}

TEST(CredentialsTest, SaysWhatIsWrongWithAnApp) {
  const json::value good = {{"id", "1"}, {"pem_file", Pem()}};
  const struct {
    json::value auth;
    const char* message;
  } cases[] = {
      {{{"pem_file", Pem()}}, "should look like"},
      {json::array(2, good), "should look like"},
      {"text", "should look like"},
      {json::array(), "no token and no app_auth"},
      {{{"id", "1"}, {"pem", Pem()}}, "unknown key \"pem\""},
      {{{"id", "1"}, {"installation_id", "../x"}, {"pem_file", Pem()}}, "not a number"},
      {{{"id", "1"}, {"pem_file", "app.pem"}}, "not its path"},
      {{{"id", "1"}, {"pem_file", Pem().substr(0, 300)}}, "RSA private key"},
      {{{"id", "1"}, {"pem_file", ToPem(EVP_RSA_gen(1024), "secret")}}, "unencrypted"},
      {{{"id", "1"}, {"pem_file", ToPem(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"))}}, "RSA"},
  };
  for (const auto& c : cases) {
    const std::string message(ParseApp(c.auth).status().message());
    EXPECT_THAT(message, HasSubstr(c.message));
    EXPECT_THAT(message, Not(HasSubstr("MII")));
  }
  EXPECT_THAT(Credentials::Parse(R"({"app_auth": [{"pem_file": ")" + Pem()).status().message(),
              HasSubstr("line break"));
}

class AppLoginTest : public testing::Test {
 protected:
  AppLoginTest() {
    github_.answer = [this](const http::Request& request) { return Answer(request); };
  }

  http::Response Answer(const http::Request& request) {
    const std::string bearer = FakeGitHub::HeaderOf(request, "authorization").substr(7);
    const std::string path = http::Url::Parse(request.url)->path;
    if (path.ends_with("/access_tokens") && while_issuing_) while_issuing_();
    const absl::MutexLock lock(mu_);
    const absl::Time now = github_.clock.Now() + skew_;
    const http::Headers date = {
        {"date", absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT", now, absl::UTCTimeZone())}};
    if (!absl::StrContains(bearer, '.')) {
      log_.push_back(bearer);
      const bool good = !refuse_tokens_ && expiry_.contains(bearer) && now < expiry_[bearer];
      return {good ? 200 : 401, date, "{}"};
    }
    log_.push_back(path);
    std::string claims;
    const std::vector<std::string> parts = absl::StrSplit(bearer, '.');
    CHECK(absl::WebSafeBase64Unescape(parts[1], &claims));
    if (json::parse(claims).at("exp").as_int64() <= absl::ToUnixSeconds(now)) return {401, date};
    if (login_status_ != 200) return {login_status_, date, "{}"};
    if (path == "/orgs/acme/installation") return {200, date, R"({"id": 7})"};
    const std::string token = absl::StrCat("t", ++issued_);
    expiry_[token] = now + absl::Hours(1);
    return {201, date,
            json::serialize(
                json::object{{"token", token}, {"expires_at", FormatTimestamp(expiry_[token])}})};
  }

  std::shared_ptr<Api> Connect(std::string_view installation) {
    return github_.Connect(
        {{"owner", "acme"},
         {"token", "never-used"},
         {"app_auth", {{"id", "1"}, {"installation_id", installation}, {"pem_file", Pem()}}}});
  }
  absl::Status Read() { return api_->Get("/x").status(); }
  std::vector<std::string> TakeLog() { return std::exchange(log_, {}); }

  static constexpr const char* kIssue = "/app/installations/7/access_tokens";
  FakeGitHub github_;
  std::shared_ptr<Api> api_ = Connect("7");
  absl::Mutex mu_;
  std::vector<std::string> log_;
  std::map<std::string, absl::Time> expiry_;
  std::function<void()> while_issuing_;
  absl::Duration skew_;
  int issued_ = 0;
  int login_status_ = 200;
  bool refuse_tokens_ = false;
};

TEST_F(AppLoginTest, LooksUpTheInstallationOnceAndRenewsAheadOfTime) {
  api_ = Connect("");
  for (const int minutes : {0, 54, 2}) {
    github_.clock.Advance(absl::Minutes(minutes));
    EXPECT_TRUE(Read().ok());
  }
  EXPECT_THAT(TakeLog(), ElementsAre("/orgs/acme/installation", kIssue, "t1", "t1", kIssue, "t2"));
}

TEST_F(AppLoginTest, KeepsTheOldTokenWhileRenewalFailsButNotPastItsExpiry) {
  ASSERT_TRUE(Read().ok());
  login_status_ = 401;
  github_.clock.Advance(absl::Minutes(56));
  EXPECT_TRUE(Read().ok());
  EXPECT_TRUE(Read().ok());
  EXPECT_TRUE(api_->channel().Health().ok());
  github_.clock.Advance(absl::Minutes(4));
  EXPECT_THAT(Read().message(), HasSubstr("App's key"));
  EXPECT_FALSE(api_->channel().Health().ok());
  EXPECT_THAT(TakeLog(), ElementsAre(kIssue, "t1", kIssue, "t1", "t1", kIssue));
}

TEST_F(AppLoginTest, RenewsAndResendsAfterA401) {
  ASSERT_TRUE(Read().ok());
  expiry_.clear();
  EXPECT_TRUE(api_->Write("PUT", "/x").ok());
  EXPECT_THAT(TakeLog(), ElementsAre(kIssue, "t1", "t1", kIssue, "t2"));
}

TEST_F(AppLoginTest, DoesNotMintInALoopWhenEveryTokenIsRefused) {
  refuse_tokens_ = true;
  for (int i = 0; i < 20; ++i) EXPECT_THAT(Read().message(), HasSubstr("suspended"));
  EXPECT_EQ(issued_, 2);
}

TEST_F(AppLoginTest, RemembersAFailureBrieflyAndNeverReportsItAsAMiss) {
  for (const int status : {401, 403, 404}) {
    login_status_ = status;
    for (int i = 0; i < 20; ++i) EXPECT_TRUE(absl::IsUnauthenticated(Read())) << status;
    EXPECT_THAT(TakeLog(), ElementsAre(kIssue));
    github_.clock.Advance(sdk::Login::kFailureMemory);
  }
  login_status_ = 200;
  EXPECT_TRUE(Read().ok());
  EXPECT_TRUE(api_->channel().Health().ok());
}

TEST_F(AppLoginTest, FollowsGitHubsClock) {
  skew_ = absl::Hours(2);
  EXPECT_FALSE(Read().ok());
  github_.clock.Advance(sdk::Login::kFailureMemory);
  EXPECT_TRUE(Read().ok());
  github_.clock.Advance(absl::Minutes(56));
  EXPECT_TRUE(Read().ok());
  EXPECT_THAT(TakeLog(), ElementsAre(kIssue, kIssue, "t1", kIssue, "t2"));
}

TEST_F(AppLoginTest, CallersShareOneLogin) {
  std::vector<std::jthread> callers;
  for (int i = 0; i < 8; ++i) callers.emplace_back([&] { EXPECT_TRUE(Read().ok()); });
  callers.clear();
  EXPECT_EQ(issued_, 1);
}

TEST_F(AppLoginTest, OthersCarryOnDuringAnEarlyRenewal) {
  ASSERT_TRUE(Read().ok());
  github_.clock.Advance(absl::Minutes(56));
  while_issuing_ = [&] { std::jthread([&] { EXPECT_TRUE(Read().ok()); }); };
  ASSERT_TRUE(Read().ok());
  EXPECT_THAT(TakeLog(), ElementsAre(kIssue, "t1", "t1", kIssue, "t2"));
}

TEST_F(AppLoginTest, TheInstallationOwnsTheBudgetOnceItIsProven) {
  const std::shared_ptr<Api> sibling = Connect("");
  const std::shared_ptr<Api> unproven = Connect("7");
  ASSERT_TRUE(Read().ok());
  ASSERT_TRUE(sibling->Get("/x").ok());
  github_.answer = [](const http::Request&) {
    return http::Response{429, {{"retry-after", "600"}}};
  };
  EXPECT_TRUE(ThrottleEnd(Read()));
  EXPECT_TRUE(
      ThrottleEnd(sibling->channel().CheckBudget(sibling->WriteTerms(false), absl::Minutes(1))));
  EXPECT_TRUE(unproven->channel().CheckBudget(unproven->WriteTerms(false), absl::Minutes(1)).ok());
  EXPECT_EQ(sibling->channel().Principal(), "installation/7");
  EXPECT_EQ(unproven->channel().Principal(), "");
}

TEST(TokenTest, ItsExpiryIsAMetricWhileItIsInUse) {
  FakeGitHub github;
  for (const char* expiry : {"2030-01-01 00:00:00 UTC", "2029-12-31 16:00:00 -0800"}) {
    github.answer = [&](const http::Request&) {
      return http::Response{200, {{"GitHub-Authentication-Token-Expiration", expiry}}, "{}"};
    };
    std::shared_ptr<Api> api = github.Connect({{"owner", "acme"}, {"token", "t"}}, "ci");
    ASSERT_TRUE(api->Get("/x").ok());
    EXPECT_THAT(RenderMetrics(),
                HasSubstr("frugal_github_token_expiry_timestamp_seconds{config=\"ClusterProvider"
                          "Config.github.frugal.crossplane.io/ci\"} 1893456000"));
    api = nullptr;
    EXPECT_THAT(RenderMetrics(), Not(HasSubstr("crossplane.io/ci")));
  }
}

}  // namespace
}  // namespace frugal::github
