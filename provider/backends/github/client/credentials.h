// The credentials JSON, with provider-upjet-github's keys. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/http/url.h"

namespace frugal::github {

struct Endpoints {
  // `base_url` is empty for github.com, or names a ghe.com tenant or an Enterprise Server.
  static absl::StatusOr<Endpoints> Parse(std::string_view base_url);

  http::Url server;
  std::string rest;  // No trailing slash.
  std::string graphql;
  bool hosted = false;  // Run by GitHub, so its published secondary limits apply.
};

struct AppCredentials {
  std::string id;               // The App's ID, or its client ID.
  std::string installation_id;  // Empty if it is to be looked up.
  std::string pem;              // Known to sign.
};

struct Credentials {
  // Errors never quote a value.
  static absl::StatusOr<Credentials> Parse(std::string_view text);

  std::string owner;
  // Exactly one of these two is set.
  std::string token;
  std::optional<AppCredentials> app;
  Endpoints endpoints;
  absl::Duration write_delay = absl::Seconds(1);
  absl::Duration read_delay;
};

}  // namespace frugal::github
