// A ProviderConfig's session with its API, whichever the transport.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "provider/backends/collection/client/definition.h"
#include "provider/backends/collection/client/login.h"
#include "provider/backends/collection/client/paging.h"
#include "provider/observe/budget.h"
#include "provider/sdk/session.h"

namespace frugal::collection {

// How long to stop when an API says to, and not for how long.
inline constexpr absl::Duration kFirstPause = absl::Seconds(5);

// What both transports read from a ProviderConfig.
struct Settings {
  static absl::StatusOr<Settings> Parse(const sdk::SessionConfig& config);

  // One that is invalid stops only its own Items.
  std::map<std::string, absl::StatusOr<Definition>, std::less<>> collections;
  http::Tls tls;
  Login login;
  absl::Duration timeout = absl::Seconds(15);
  observe::Pace pace;
};

struct Write {
  std::string id;
  std::string key;
  json::value fields;
  // `fields` holds a secret, so the server's words about it are not repeated.
  bool confidential = false;
  // For placeholders: the item as it is, its ETag, and all that is declared.
  JsonView observed;
  std::string etag;
  JsonView declared;
};

struct Answer {
  json::value item;  // Null if the reply held none.
  std::string etag;
  bool unchanged = false;
  // What may be the ID: the end of a Location header, or else a reply that is just one word.
  std::string location;
};

// Thread-safe and blocking. A missing item is NotFound; a missing collection never is.
class Api : public sdk::Session {
 public:
  Api(const sdk::SessionConfig& config, std::string server, Settings settings);

  absl::StatusOr<const Definition*> Find(std::string_view collection) const;

  const auto& collections() const { return settings_.collections; }

  virtual absl::StatusOr<observe::Page> List(const Place& place, const Position& at,
                                             std::string_view etag) = 0;
  virtual absl::StatusOr<Answer> Get(const Place& place, std::string_view id,
                                     std::string_view etag) = 0;
  virtual absl::StatusOr<Answer> Create(const Place& place, const Write& write) = 0;
  virtual absl::StatusOr<Answer> Update(const Place& place, const Write& write) = 0;
  virtual absl::Status Delete(const Place& place, const Write& write) = 0;

  absl::StatusOr<sdk::Account> AccountOf(JsonView parameters, observe::Reader& reader) override;
  Timing timing() const override;
  void Attach(const std::weak_ptr<observe::Observer>& observer) override { observer_ = observer; }
  absl::StatusOr<std::vector<observe::ItemPtr>> ListAll(JsonView parameters, std::string_view ns,
                                                        observe::Reader& reader) override;

  // A parent is missing, and the next create may be what makes it.
  void AwaitParent(const Place& place) ABSL_LOCKS_EXCLUDED(mu_);
  void Created() ABSL_LOCKS_EXCLUDED(mu_);
  // What this session has lately deleted, by any text that names it.
  void Deleted(const std::string& name) ABSL_LOCKS_EXCLUDED(mu_);
  bool JustDeleted(std::string_view name) const ABSL_LOCKS_EXCLUDED(mu_);

 protected:
  // Runs `send` through the channel, with the login's headers.
  absl::Status Call(bool write, absl::FunctionRef<sdk::Exchange(const http::Headers&)> send);
  // The server's own explanation as a suffix for a message: short, and without the credentials.
  std::string Quote(std::string_view words) const;

  sdk::Outside& outside_;
  const std::string server_;
  const Settings settings_;
  std::weak_ptr<observe::Observer> observer_;

 private:
  mutable absl::Mutex mu_;
  absl::flat_hash_set<std::string> orphaned_scopes_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<std::string, absl::Time> deleted_ ABSL_GUARDED_BY(mu_);
  size_t deleted_kept_ ABSL_GUARDED_BY(mu_) = 0;  // By the last sweep.
  // Only for the login, which never overlaps itself.
  std::string refresh_token_;
};

}  // namespace frugal::collection
