// One ProviderConfig's way in to an external API.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/base/json.h"
#include "provider/http/transport.h"
#include "provider/http/url.h"
#include "provider/observe/reader.h"
#include "provider/observe/source.h"
#include "provider/sdk/channel.h"

namespace frugal::sdk {

// The value of one key of a Secret.
using SecretReader =
    std::function<absl::StatusOr<std::string>(std::string_view name, std::string_view key)>;

struct SessionConfig {
  Outside& outside;
  std::string name;
  // Empty for a ClusterProviderConfig. A namespaced one belongs to a tenant, who must reach
  // neither the pod's identity nor local addresses.
  std::string ns;
  const json::object& spec;
  // What `spec.credentials` leads to. Empty for the sources None and InjectedIdentity.
  std::string credentials;
  // Reads a further {name, namespace, key} of the spec, under the same rules as the credentials.
  // Valid only while connecting; a change to that Secret makes a new session.
  std::function<absl::StatusOr<std::string>(JsonView secret_ref)> read_secret;
};

// How a session of `config` may reach `server`. Refuses to send credentials in the clear, unless
// to loopback or by the config's `allowInsecureHttp`.
absl::StatusOr<std::shared_ptr<const http::Route>> RouteTo(const http::Url& server,
                                                           const SessionConfig& config);

// Where a resource lives. It holds no secret.
struct Account {
  // As messages and annotations spell it.
  std::string Name() const;
  // An owner's ID counts before its name, which may change or be reused.
  bool SameAs(const Account& other) const;

  std::string server;  // IDs are unique within it.
  std::string owner;   // An organisation, or a collection's path. Empty if the server says all.
  std::string owner_id;
};

// What is known of a credential's right to write in its account.
enum class Rights : uint8_t { kUnknown, kMayWrite, kMayNotWrite };

// Thread-safe. Replaced whenever the ProviderConfig or its credentials change.
class Session : public observe::Api {
 public:
  struct Timing {
    // How long reads may still show what a write replaced.
    absl::Duration read_lag = absl::Seconds(10);
    // How long after it was recorded as pending a create may still take effect.
    absl::Duration create_deadline = absl::Seconds(30);
  };

  Session(Outside& outside, Channel::Options options) : channel_(outside, std::move(options)) {}

  Channel& channel() { return channel_; }
  const Channel& channel() const { return channel_; }
  absl::Time Now() const { return channel_.outside().clock.Now(); }

  // The account of a resource with these parameters. What it must ask the API, it asks once.
  virtual absl::StatusOr<Account> AccountOf(JsonView parameters, observe::Reader& reader) = 0;
  virtual Timing timing() const { return {}; }
  // What a write spends.
  virtual Terms WriteTerms(bool /*creating*/) const { return {.write = true}; }
  // Tries the credential, for a config that nothing uses yet. Blocks.
  virtual absl::Status Verify() { return channel_.LogIn().status(); }
  // Asks the API, where it can say. Only objects that contend for a resource need this. Blocks.
  virtual Rights ProbeRights() { return Rights::kUnknown; }
  // A complete listing of a collection that the config names, for a Mirror in `ns`.
  virtual absl::StatusOr<std::vector<observe::ItemPtr>> ListAll(JsonView /*parameters*/,
                                                                std::string_view /*ns*/,
                                                                observe::Reader& /*reader*/) {
    return absl::UnimplementedError("this API has no collection that can be mirrored");
  }
  // Called once, before any read, for a session that passes events on to its snapshots.
  virtual void Attach(const std::weak_ptr<observe::Observer>& /*observer*/) {}

 private:
  Channel channel_;
};

}  // namespace frugal::sdk
