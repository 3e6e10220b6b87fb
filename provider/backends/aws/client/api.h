// One ProviderConfig's client for the IAM of one account.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/backends/aws/client/keyring.h"
#include "provider/backends/aws/client/ledger.h"
#include "provider/backends/aws/rules/guardrails.h"
#include "provider/sdk/session.h"

namespace frugal::iam {

// What a ProviderConfig says, checked.
struct Settings {
  Location location;
  std::string cluster;      // Empty if it is not named.
  std::string oidc_issuer;  // Without its scheme.
  std::optional<Guardrails> guardrails;
  observe::Pace pace;
  std::shared_ptr<const http::Route> route;
  // Set for a tenant's own server, which could claim to be any account.
  std::string untrusted_server;
};

// Thread-safe. Calls block, pass the account's budget, and fail as QueryResult does.
class Api : public sdk::Session {
 public:
  // As long as AWS's own waiters wait.
  static constexpr absl::Duration kReadLag = absl::Seconds(20);

  static absl::StatusOr<std::shared_ptr<sdk::Session>> Connect(const sdk::SessionConfig& config);
  Api(sdk::Outside& outside, Settings settings, Keyring::Options login);

  absl::StatusOr<sdk::Account> AccountOf(JsonView parameters, observe::Reader& reader) override;
  Timing timing() const override;

  absl::StatusOr<json::object> Read(std::string_view action, const Form& form);
  // Empty for NoSuchEntity.
  absl::StatusOr<std::optional<json::object>> Find(std::string_view action, const Form& form);
  // The members of `list` on every page.
  absl::StatusOr<json::array> ReadAll(std::string_view action, const Form& form,
                                      std::string_view list);
  absl::StatusOr<json::object> Create(std::string_view action, const Form& form);
  absl::Status Write(std::string_view action, const Form& form);
  // A write for which NoSuchEntity is success.
  absl::Status Remove(std::string_view action, const Form& form);

  // What the placeholders of this config stand for, for the object with this metadata.
  absl::StatusOr<Placeholders> PlaceholdersOf(JsonView metadata);

  const Settings& settings() const { return settings_; }
  // Null if there are none.
  const Guardrails* guardrails() const {
    return settings_.guardrails ? &*settings_.guardrails : nullptr;
  }
  Ledger& ledger() { return ledger_; }

 private:
  absl::StatusOr<sdk::Grant> LogIn();
  absl::StatusOr<json::object> Send(std::string_view action, const Form& form, bool write);

  const Settings settings_;

  Keyring keyring_;
  Ledger ledger_;
};

}  // namespace frugal::iam
