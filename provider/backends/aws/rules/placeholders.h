// Where an object is, and the templates that can say so. Pure.
#pragma once

#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"

namespace frugal::iam {

// No part holds a quote, a wildcard or a dollar sign, so each stays text in JSON and in patterns.
struct Placeholders {
  // Any other `${...}`, such as an IAM policy variable, is left as it is.
  std::string Expand(std::string_view text) const {
    return absl::StrReplaceAll(text, {{"${cluster}", cluster},
                                      {"${namespace}", ns},
                                      {"${name}", name},
                                      {"${account}", account},
                                      {"${partition}", partition},
                                      {"${region}", region}});
  }

  std::string cluster;  // Empty if it is not named.
  std::string ns;
  std::string name;
  std::string account;
  std::string partition;
  std::string region;
};

}  // namespace frugal::iam
