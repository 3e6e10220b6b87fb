#include "provider/controller/change_log_sidecar.h"

#include <gmock/gmock.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "apis/changelogs/changelog.grpc.pb.h"
#include "provider/base/metrics.h"

namespace frugal::controller {
namespace {

namespace wire = changelogs::proto::v1alpha1;

class SidecarTest : public testing::Test, public wire::ChangeLogService::Service {
 protected:
  grpc::Status SendChangeLog(grpc::ServerContext*, const wire::SendChangeLogRequest* request,
                             wire::SendChangeLogResponse*) override {
    received_.push_back(request->entry());
    return grpc::Status::OK;
  }
  std::unique_ptr<grpc::Server> Serve() {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("unix:" + path_, grpc::InsecureServerCredentials());
    return builder.RegisterService(this).BuildAndStart();
  }

  // The test's own folder has too long a name for a socket.
  const std::string path_ = absl::StrCat("/tmp/frugal-changelog-", getpid(), ".sock");
  std::vector<wire::ChangeLogEntry> received_;
  std::unique_ptr<ChangeLog> log_ = ConnectToSidecar(path_, "provider-frugal:v1");
};

TEST_F(SidecarTest, ASidecarThatStartsLateGetsEveryEntryInOrder) {
  const json::object team =
      *ParseJsonObject(R"({"apiVersion":"g/v1","kind":"Team","metadata":{"name":"a"}})");
  log_->Record({.time = absl::FromUnixSeconds(7), .snapshot = team, .details = {{"k", "v"}}});
  log_->Record({.operation = Operation::kDelete, .external_name = "x", .error = "no"});
  const std::unique_ptr<grpc::Server> server = Serve();
  log_.reset();

  ASSERT_EQ(received_.size(), 2);
  EXPECT_EQ(received_[0].timestamp().seconds(), 7);
  EXPECT_EQ(received_[0].provider(), "provider-frugal:v1");
  EXPECT_EQ(received_[0].name(), "a");
  EXPECT_EQ(received_[0].operation(), wire::OPERATION_TYPE_CREATE);
  EXPECT_EQ(received_[0].snapshot().fields().at("kind").string_value(), "Team");
  EXPECT_EQ(received_[0].additional_details().at("k"), "v");
  EXPECT_FALSE(received_[0].has_error_message());
  EXPECT_EQ(received_[1].operation(), wire::OPERATION_TYPE_DELETE);
  EXPECT_EQ(received_[1].error_message(), "no");
}

TEST_F(SidecarTest, AMissingSidecarBlocksNothingAndTheBacklogIsBounded) {
  for (int i = 0; i < 6; ++i) log_->Record({.error = std::string(1 << 20, 'x')});
  EXPECT_THAT(RenderMetrics(), testing::HasSubstr(R"({result="dropped"} 2)"));
}

}  // namespace
}  // namespace frugal::controller
