#include <arpa/inet.h>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/backends/collection/client/api.h"
#include "provider/backends/collection/client/grpc_target.h"
#include "provider/backends/collection/client/transports.h"
#include "provider/base/fake_clock.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

using testing::HasSubstr;
using testing::Not;

// Nothing here opens a socket.
class ConnectTest : public testing::Test, http::Transport {
 protected:
  absl::StatusOr<http::Response> Send(const http::Request& request) override {
    sent_.push_back(request);
    if (request.url.ends_with("/token")) {
      return http::Response{
          200, {}, absl::StrCat(R"({"expires_in": "600", "access_token": "t)", ++tokens_, "\"}")};
    }
    return reply_;
  }

  absl::Status Connect(std::string_view members, std::string credentials = "hunter2",
                       std::string ns = "") {
    const json::object spec = *ParseJsonObject(absl::StrCat(
        R"({"credentials": {"source": "Secret"}, "collections": [{"name": "w"}],)", members, "}"));
    const sdk::SessionConfig config{outside_, "c", std::move(ns), spec, std::move(credentials)};
    ASSIGN_OR_RETURN(const auto session,
                     spec.contains("grpc") ? ConnectGrpc(config) : ConnectHttp(config));
    api_ = std::static_pointer_cast<Api>(session);
    return absl::OkStatus();
  }
  absl::Status List() { return api_->List({*api_->Find("w")}, {}, "").status(); }
  absl::Status Create() { return api_->Create({*api_->Find("w")}, {}).status(); }

  static constexpr std::string_view kHttp = R"("http": {"baseURL": "https://api.test/v1/"})";
  FakeClock clock_;
  observe::Budgets budgets_{clock_};
  sdk::Outside outside_{clock_, *this, budgets_, {}};
  std::shared_ptr<Api> api_;
  std::vector<http::Request> sent_;
  http::Response reply_{200, {}, "[]"};
  int tokens_ = 0;
};

TEST_F(ConnectTest, RenewsATokenBeforeItExpires) {
  ASSERT_TRUE(Connect(absl::StrCat(kHttp, R"(, "auth": {"type": "OAuth2", "credentialsInBody": true,
      "tokenURL": "https://login.test/token"})"),
                      "id:a&b=c", "tenant")
                  .ok());
  for (const auto& [seconds, tokens] : {std::pair(0, 1), std::pair(399, 1), std::pair(1, 2)}) {
    clock_.Advance(absl::Seconds(seconds));
    EXPECT_TRUE(List().ok());
    EXPECT_EQ(tokens_, tokens);
  }
  EXPECT_EQ(sent_[0].body, "grant_type=client_credentials&client_id=id&client_secret=a%26b%3Dc");
  for (const http::Request& request : sent_) EXPECT_TRUE(request.route->forbid_local_addresses);
}

TEST_F(ConnectTest, RefusesWhatWouldLeakOrCannotWork) {
  EXPECT_THAT(Connect(R"("http": {"baseURL": "http://api.test"})").message(),
              HasSubstr("unencrypted"));
  EXPECT_THAT(Connect(R"("grpc": {"target": "api.test:1", "plaintext": true})").message(),
              HasSubstr("unencrypted"));
  EXPECT_THAT(Connect(kHttp, "a\r\nX-Admin: 1").message(), HasSubstr("one line"));
  EXPECT_THAT(Connect(kHttp, " \n").message(), HasSubstr("empty"));
  EXPECT_THAT(Connect(absl::StrCat(kHttp, R"(, "auth": {"type": "Basic"})")).message(),
              HasSubstr("USER:PASSWORD"));
  for (const char* target : {"unix:///run/a.sock", "unix-abstract:a", "localhost:1", "127.1:1",
                             "[::1]:1", "ipv4:127.0.0.1:1", "dns:///localhost:1", "xds:///a"}) {
    EXPECT_FALSE(
        Connect(absl::StrCat(R"("grpc": {"target": ")", target, "\"}"), "t", "tenant").ok())
        << target;
  }
  EXPECT_THAT(sent_, testing::IsEmpty());
}

TEST_F(ConnectTest, AGrpcSessionStartsNoThreadUntilItIsUsed) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  ASSERT_TRUE(Connect(R"("grpc": {"target": "api.test:443"})").ok());
  api_->Attach({});
  EXPECT_EQ(threads(), 1);
}

TEST_F(ConnectTest, FollowsNoRedirectOffTheBaseUrl) {
  ASSERT_TRUE(Connect(kHttp).ok());
  reply_ = {307, {{"location", "https://other.test/v1/w"}}};
  EXPECT_THAT(List().message(), HasSubstr("not under the base URL"));
  EXPECT_FALSE(Create().ok());
  EXPECT_EQ(sent_.size(), 2);
}

TEST_F(ConnectTest, SaysWhetherAFailedCreateMayHaveWorked) {
  ASSERT_TRUE(Connect(kHttp).ok());
  for (const int status : {303, 400, 401, 403, 409, 422, 500, 504}) {
    reply_ = {status, {}, R"({"message": "bad token hunter2"})"};
    const absl::Status error = Create();
    EXPECT_EQ(IsAmbiguous(error), status == 303 || status >= 500) << status;
    EXPECT_THAT(error.message(), Not(HasSubstr("hunter2")));
  }
  reply_ = {503, {{"retry-after", "120"}}};
  EXPECT_TRUE(IsAmbiguous(Create()));
  EXPECT_EQ(ThrottleEnd(List()), clock_.Now() + absl::Seconds(120));
}

TEST(GrpcTargetTest, UsesTheProxyUnlessLocalOrExempt) {
  const auto proxied = [](const char* host) {
    return GrpcTarget{.host = host}.UsesProxy(".svc, Corp.test,10.0.0.0/9,fd00::/8");
  };
  for (const char* host :
       {"localhost", "a.b.svc", "corp.test", "a.corp.test", "10.127.0.1", "[fd01::1]"}) {
    EXPECT_FALSE(proxied(host)) << host;
  }
  for (const char* host : {"mycorp.test", "10.128.0.1", "[2001:db8::1]"})
    EXPECT_TRUE(proxied(host)) << host;
}

TEST(PinnedTargetTest, OneLocalAddressRefusesTheName) {
  const auto pin = [](const char* second) {
    std::array<sockaddr_in, 2> addresses{};
    std::array<addrinfo, 2> list{};
    for (int i = 0; i < 2; ++i) {
      addresses[i] = {.sin_family = AF_INET, .sin_port = htons(443)};
      inet_pton(AF_INET, i == 0 ? "192.0.2.1" : second, &addresses[i].sin_addr);
      list[i] = {.ai_family = AF_INET,
                 .ai_addrlen = sizeof(sockaddr_in),
                 .ai_addr = reinterpret_cast<sockaddr*>(&addresses[i])};
    }
    list[0].ai_next = &list[1];
    return PinnedTarget(list[0]);
  };
  EXPECT_EQ(*pin("192.0.2.2"), "ipv4:192.0.2.1:443,192.0.2.2:443");
  for (const char* local : {"127.0.0.2", "169.254.1.1", "0.0.0.0"}) {
    EXPECT_TRUE(absl::IsPermissionDenied(pin(local).status())) << local;
  }
}

}  // namespace
}  // namespace frugal::collection
