#include "provider/backends/aws/client/api.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

// A page of an account's details can take half a minute.
constexpr absl::Duration kReadTimeout = absl::Seconds(90);
// A throttled call did nothing. Sending it again saves the calls that led up to it.
constexpr int kMostAttempts = 6;
constexpr absl::Duration kPatience = absl::Seconds(10);
constexpr int kMostPages = 1000;

}  // namespace

Api::Api(sdk::Outside& outside, Settings settings, Keyring::Options login)
    : Session(outside,
              {.api = "iam",
               .server = "sts",
               .secrets = {login.login.keys.secret, login.login.keys.token, login.login.web_token},
               .pace = settings.pace,
               .log_in = [this] { return LogIn(); }}),
      settings_(std::move(settings)),

      keyring_(channel(), std::move(login)) {}

// The quota's owner becomes "PARTITION:ACCOUNT", which is also the server that bindings record.
absl::StatusOr<sdk::Grant> Api::LogIn() {
  ASSIGN_OR_RETURN(sdk::Grant grant, keyring_.LogIn());
  grant.quota_owner =
      absl::StrCat(settings_.location.partition, ":", grant.quota_owner,
                   settings_.untrusted_server.empty() ? "" : "@", settings_.untrusted_server);
  return grant;
}

absl::StatusOr<sdk::Account> Api::AccountOf(JsonView /*parameters*/, observe::Reader& /*reader*/) {
  ASSIGN_OR_RETURN(const auto grant, channel().LogIn());
  return sdk::Account{.server = grant->quota_owner};
}

sdk::Session::Timing Api::timing() const {
  // A create may follow a read, and each may wait for its turn.
  return {.read_lag = kReadLag, .create_deadline = absl::Seconds(60)};
}

absl::StatusOr<Placeholders> Api::PlaceholdersOf(JsonView metadata) {
  ASSIGN_OR_RETURN(const auto grant, channel().LogIn());
  const std::vector<std::string> server = absl::StrSplit(grant->quota_owner, absl::ByAnyChar(":@"));
  return Placeholders{.cluster = settings_.cluster,
                      .ns = metadata["namespace"].id(),
                      .name = metadata["name"].id(),
                      .account = server.at(1),
                      .partition = settings_.location.partition,
                      .region = settings_.location.region};
}

absl::StatusOr<json::object> Api::Send(std::string_view action, const Form& form, bool write) {
  json::object result;
  const auto send = [&](const sdk::Grant& grant) {
    http::Request request = QueryRequest(settings_.location.iam, action, form, KeysOf(grant));
    request.route = settings_.route;
    if (!write) request.timeout = kReadTimeout;
    return SendQuery(channel().outside().transport, action, std::move(request), result);
  };
  const absl::Time give_up = Now() + kPatience;
  for (int attempt = 1;; ++attempt) {
    // IAM has a token bucket for each action.
    absl::Status status = channel().Send({.write = write, .bucket = action}, send);
    if (status.ok()) return result;
    if (ThrottleEnd(status).value_or(give_up) >= give_up || attempt == kMostAttempts) return status;
  }
}

absl::StatusOr<json::object> Api::Read(std::string_view action, const Form& form) {
  return Send(action, form, /*write=*/false);
}

absl::StatusOr<std::optional<json::object>> Api::Find(std::string_view action, const Form& form) {
  absl::StatusOr<json::object> result = Read(action, form);
  if (absl::IsNotFound(result.status())) return std::nullopt;
  RETURN_IF_ERROR(result.status());
  return *std::move(result);
}

absl::StatusOr<json::array> Api::ReadAll(std::string_view action, const Form& form,
                                         std::string_view list) {
  json::array all;
  Form paged = form;
  for (int page = 0; page < kMostPages; ++page) {
    ASSIGN_OR_RETURN(const json::object result, Read(action, paged));
    if (!result.contains(list)) {
      return absl::DataLossError(absl::StrCat("the reply to ", action, " has no ", list));
    }
    const json::array& members = JsonView(result)[list].array();
    all.insert(all.end(), members.begin(), members.end());
    ASSIGN_OR_RETURN(std::string marker, NextMarker(result));
    if (marker.empty()) return all;
    paged = form;
    paged.emplace_back("Marker", std::move(marker));
  }
  return absl::OutOfRangeError(absl::StrCat(action, " has more than ", kMostPages, " pages"));
}

absl::StatusOr<json::object> Api::Create(std::string_view action, const Form& form) {
  return Send(action, form, /*write=*/true);
}

absl::Status Api::Write(std::string_view action, const Form& form) {
  return Send(action, form, /*write=*/true).status();
}

absl::Status Api::Remove(std::string_view action, const Form& form) {
  const absl::Status status = Write(action, form);
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

}  // namespace frugal::iam
