// A ProviderConfig's session with its API, whichever the transport.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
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

  std::map<std::string, Definition, std::less<>> collections;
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
};

struct Answer {
  json::value item;  // Null if the reply held none.
  std::string etag;
  bool unchanged = false;
  std::string location;  // The ID at the end of a Location header.
};

// Thread-safe and blocking. A missing item is NotFound; a missing collection never is.
class Api : public sdk::Session {
 public:
  Api(const sdk::SessionConfig& config, std::string server, Settings settings);

  absl::StatusOr<const Definition*> Find(std::string_view collection) const;

  const auto& collections() const { return settings_.collections; }

  virtual absl::StatusOr<observe::Page> List(const Definition& collection, const Position& at,
                                             std::string_view etag) = 0;
  virtual absl::StatusOr<Answer> Get(const Definition& collection, std::string_view id,
                                     std::string_view etag) = 0;
  virtual absl::StatusOr<Answer> Create(const Definition& collection, const Write& write) = 0;
  virtual absl::StatusOr<Answer> Update(const Definition& collection, const Write& write) = 0;
  virtual absl::Status Delete(const Definition& collection, const Write& write) = 0;

  absl::StatusOr<sdk::Account> AccountOf(JsonView parameters, observe::Reader& reader) override;
  Timing timing() const override;
  absl::StatusOr<std::vector<observe::ItemPtr>> ListAll(std::string_view name,
                                                        observe::Reader& reader) override;

 protected:
  // Runs `send` through the channel, with the login's headers.
  absl::Status Call(bool write, absl::FunctionRef<sdk::Exchange(const http::Headers&)> send);
  // The server's own explanation as a suffix for a message: short, and without the credentials.
  std::string Quote(std::string_view words) const;

  sdk::Outside& outside_;
  const std::string server_;
  const Settings settings_;
};

}  // namespace frugal::collection
