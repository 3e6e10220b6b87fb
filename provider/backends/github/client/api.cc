#include "provider/backends/github/client/api.h"

#include <algorithm>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "provider/backends/github/client/replies.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// Down to pages of 6, for 3 parents at a time. One halving is undone each hour.
constexpr int kMostHalvings = 4;
constexpr absl::Duration kHalvedFor = absl::Hours(1);

// The owner is read as a collection, so that a failure is retried once for all of its resources.
class OwnerSource : public observe::Source {
 public:
  OwnerSource() : Source({.name = "owner", .point_cost = 0}) {}

  std::vector<absl::StatusOr<observe::Page>> ReadPages(
      observe::Api& api, absl::Span<const observe::PageRequest> /*requests*/,
      observe::Purpose /*purpose*/) const override {
    const absl::Status status = static_cast<Api&>(api).GetOwner().status();
    if (!status.ok()) return {status};
    return {observe::Page{.items = {{.fields = "{}"}}}};
  }
};

}  // namespace

absl::StatusOr<std::shared_ptr<sdk::Session>> Api::Connect(const sdk::SessionConfig& config) {
  ASSIGN_OR_RETURN(Settings settings, Settings::Of(config));
  return std::make_shared<Api>(config.outside, std::move(settings));
}

Api::Api(sdk::Outside& outside, Settings settings)
    : Session(outside, {.api = "github",
                        .server = settings.credentials.endpoints.server.Authority(),
                        .secrets = {settings.credentials.app ? settings.credentials.app->pem
                                                             : settings.credentials.token},
                        .pace = settings.pace,
                        .log_in = [this] { return login_.LogIn(); }}),
      settings_(std::move(settings)),
      requester_(channel(), settings_),
      login_(settings_.credentials, requester_, outside.clock) {}

absl::StatusOr<Reply> Api::Send(const Call& call, std::string_view quota, bool write) {
  absl::StatusOr<Reply> reply = requester_.Send({.call = call, .quota = quota, .write = write});
  if (!absl::IsUnauthenticated(reply.status()) || !settings_.credentials.app) return reply;
  RETURN_IF_ERROR(channel().LogIn().status());
  return absl::UnauthenticatedError(
      "GitHub refuses the tokens that it has just issued to the App (401); check that the "
      "installation is not suspended");
}

absl::StatusOr<Reply> Api::Rest(const Call& call) {
  return Send(call, kRestQuota, /*write=*/call.method != "GET");
}

absl::StatusOr<json::value> Api::Get(std::string path) {
  ASSIGN_OR_RETURN(Reply reply, Rest({.path = std::move(path)}));
  return std::move(reply.body);
}

absl::StatusOr<json::value> Api::Create(std::string method, std::string path, json::value body) {
  ASSIGN_OR_RETURN(Reply reply, Rest({.method = std::move(method),
                                      .path = std::move(path),
                                      .body = std::move(body),
                                      .creates = true}));
  return std::move(reply.body);
}

absl::Status Api::Write(std::string method, std::string path, json::value body) {
  return Rest({.method = std::move(method), .path = std::move(path), .body = std::move(body)})
      .status();
}

absl::StatusOr<json::value> Api::Graph(const Call& call, bool write) {
  ASSIGN_OR_RETURN(Reply reply, Send(call, kGraphQuota, write));
  const JsonView view(reply.body);
  if (!view["data"] || (write && view["errors"].first())) return GraphError(view["errors"].first());
  return std::move(reply.body);
}

absl::StatusOr<json::value> Api::Query(std::string_view query, json::object variables,
                                       observe::Purpose purpose) {
  return Graph({.method = "POST",
                .path = "/graphql",
                .body = {{"query", query}, {"variables", std::move(variables)}},
                .purpose = purpose},
               /*write=*/false);
}

absl::StatusOr<json::value> Api::Lookup(std::string_view query, json::object variables) {
  ASSIGN_OR_RETURN(const json::value reply,
                   Query(query, std::move(variables), observe::Purpose::kChange));
  if (const JsonView error = JsonView(reply)["errors"].first()) {
    if (absl::Status status = GraphError(error); !absl::IsNotFound(status)) return status;
  }
  return JsonView(reply)["data"].Copy();
}

absl::StatusOr<json::value> Api::Mutate(std::string_view mutation, json::object variables,
                                        bool creates) {
  ASSIGN_OR_RETURN(const json::value reply,
                   Graph({.method = "POST",
                          .path = "/graphql",
                          .body = {{"query", mutation}, {"variables", std::move(variables)}},
                          .creates = creates},
                         /*write=*/true));
  return JsonView(reply)["data"].Copy();
}

std::string Api::owner_key() const { return absl::AsciiStrToLower(owner_name()); }

std::string Api::organization_path() const { return "/orgs/" + http::Escape(owner_name()); }

absl::StatusOr<std::string> Api::CallerLogin() {
  if (settings_.credentials.app) return "";
  ASSIGN_OR_RETURN(const auto grant, channel().LogIn());
  return grant->principal;
}

std::optional<Owner> Api::known_owner() const {
  const absl::MutexLock lock(mu_);
  return owner_;
}

absl::StatusOr<Owner> Api::GetOwner() {
  const absl::MutexLock asking(asking_owner_);
  if (std::optional<Owner> known = known_owner()) return *std::move(known);
  const auto keep = [this](Owner owner) {
    const absl::MutexLock lock(mu_);
    return *(owner_ = std::move(owner));
  };
  ASSIGN_OR_RETURN(const std::string caller, CallerLogin());
  if (absl::EqualsIgnoreCase(caller, owner_name())) return keep({.organization = false});
  const absl::StatusOr<json::value> organization = Get(organization_path());
  if (absl::IsNotFound(organization.status())) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "GitHub shows this token no organisation \"%s\"; correct the credentials' owner, or give "
        "the token access to it",
        owner_name()));
  }
  RETURN_IF_ERROR(organization.status());
  std::string id = JsonView(*organization)["id"].id();
  if (id.empty())
    return absl::DataLossError(
        "GitHub's answer names no organisation; if this lasts, check base_url");
  std::optional<int64_t> repositories = JsonView(*organization)["total_private_repos"].integer();
  if (repositories) *repositories += JsonView(*organization)["public_repos"].integer().value_or(0);
  return keep({.id = std::move(id), .repositories = repositories});
}

std::optional<absl::Time> Api::LocalTime(std::string_view timestamp) const {
  const absl::Time time = ParseTimestamp(timestamp);
  if (time == absl::InfinitePast()) return std::nullopt;
  return time - requester_.skew();
}

int Api::Halvings(const observe::Source& source) const {
  const absl::MutexLock lock(mu_);
  const auto found = halvings_.find(&source);
  if (found == halvings_.end()) return 0;
  return std::max(0,
                  found->second.times - static_cast<int>((Now() - found->second.at) / kHalvedFor));
}

bool Api::AsksForLess(const observe::Source& source) const {
  const absl::MutexLock lock(mu_);
  return refused_.contains(&source);
}

void Api::AskForLess(const observe::Source& source) {
  const absl::MutexLock lock(mu_);
  refused_.insert(&source);
}

void Api::HalveQueries(const observe::Source& source) {
  const int times = std::min(Halvings(source) + 1, kMostHalvings);
  const absl::MutexLock lock(mu_);
  halvings_[&source] = {times, Now()};
}

absl::StatusOr<sdk::Account> Api::AccountOf(JsonView /*parameters*/, observe::Reader& reader) {
  static const absl::NoDestructor<OwnerSource> kOwner;
  if (!known_owner()) RETURN_IF_ERROR(reader.Peek(*kOwner, {}, {}).status());
  return sdk::Account{settings_.credentials.endpoints.server.Authority(), owner_key(),
                      known_owner().value_or(Owner()).id};
}

sdk::Terms Api::WriteTerms(bool creating) const {
  return requester_.TermsOf(kRestQuota, /*write=*/true, creating);
}

// GitHub does not say what a fine-grained token may do, so only a write can prove that.
sdk::Rights Api::ProbeRights() {
  {
    const absl::MutexLock lock(mu_);
    if (rights_) return *rights_;
  }
  const absl::StatusOr<std::string> caller = CallerLogin();
  if (absl::IsUnauthenticated(caller.status())) return sdk::Rights::kMayNotWrite;
  if (!caller.ok()) return sdk::Rights::kUnknown;
  sdk::Rights rights = login_.allows_writes() ? sdk::Rights::kMayWrite : sdk::Rights::kUnknown;
  if (!caller->empty() && !absl::EqualsIgnoreCase(*caller, owner_name())) {
    const absl::StatusOr<json::value> membership =
        Get(absl::StrCat(organization_path(), "/memberships/", http::Escape(*caller)));
    const absl::Status& error = membership.status();
    if (IsAmbiguous(error) || ThrottleEnd(error)) return sdk::Rights::kUnknown;
    if (absl::IsNotFound(error) || absl::StrContains(error.message(), "must be a member")) {
      rights = sdk::Rights::kMayNotWrite;
    } else if (!error.ok() || JsonView(*membership)["role"].text() != "admin") {
      rights = sdk::Rights::kUnknown;
    }
  }
  const absl::MutexLock lock(mu_);
  return *(rights_ = rights);
}

}  // namespace frugal::github
