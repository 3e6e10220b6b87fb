// Chooses the credentials for each ProviderConfig that manifests name, and connects once for each.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/cli/common/connection.h"
#include "provider/cli/manifests/manifests.h"

namespace frugal::cli {

// The Secrets among some manifests, which outlive it.
class Secrets {
 public:
  void Add(const Manifest& secret);
  // NotFound if it is not among them.
  absl::StatusOr<std::string> Read(std::string_view ns, std::string_view name,
                                   std::string_view key) const;

 private:
  std::map<std::string, JsonView> by_key_;
};

class Configs {
 public:
  // Each of `credentials` is FILE, GROUP=FILE or GROUP/CONFIG=FILE.
  Configs(Context& context, const std::vector<std::string>& credentials);

  // The first of one name counts. Manifests outlive this.
  void Add(const Manifest& config);
  Secrets& secrets() { return secrets_; }

  // From now on, every object of its API group uses `connection`, and no other object has one.
  void Pin(Connection& connection) { pinned_ = &connection; }
  // Null if it cannot connect, which `errors` then says, once.
  Connection* For(const Manifest& resource);
  const std::vector<std::string>& errors() const { return errors_; }
  // By names such as "github ClusterProviderConfig default". Null where it could not connect.
  const std::map<std::string, std::unique_ptr<Connection>>& connections() const {
    return connections_;
  }

 private:
  using Files = std::map<std::string, absl::StatusOr<std::string>>;

  // The one that is meant for the config GROUP/NAME, or null.
  const Files::value_type* FileFor(const std::string& group, const std::string& name) const;
  absl::StatusOr<Login> Choose(const std::string& group, const std::string& title, Login login);

  Context& context_;
  // The text of each --credentials, by what stands before "=". A pipe can be read only once.
  Files files_;
  std::map<std::string, JsonView> specs_;
  Secrets secrets_;
  // The config that each credential without a config's name has gone to.
  std::map<std::string, std::string> lent_;
  std::map<std::string, std::unique_ptr<Connection>> connections_;
  std::vector<std::string> errors_;
  Connection* pinned_ = nullptr;
};

}  // namespace frugal::cli
