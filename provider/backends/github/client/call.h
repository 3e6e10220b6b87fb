// A request to GitHub, and its reply.
#pragma once

#include <string>
#include <string_view>

#include "provider/base/json.h"
#include "provider/base/json_filter.h"
#include "provider/observe/source.h"

namespace frugal::github {

// GitHub's two quotas.
inline constexpr std::string_view kRestQuota = "core";
inline constexpr std::string_view kGraphQuota = "graphql";

struct Call {
  std::string method = "GET";
  std::string path;  // From the API's root, with users' text escaped.
  json::value body;
  std::string etag;
  std::string accept = "application/vnd.github+json";
  observe::Purpose purpose = observe::Purpose::kChange;
  // Makes something, and so is paced as content.
  bool creates = false;
  // If set, the only members of a successful reply that are worth building.
  const JsonKeys* keep = nullptr;
};

struct Reply {
  int status = 0;
  json::value body;
  std::string etag;
  std::string link;
  std::string location;
  std::string scopes;  // Only a classic token has any.
};

}  // namespace frugal::github
