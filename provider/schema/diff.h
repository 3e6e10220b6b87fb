// Compares what a user declared with what was observed, for any kind. Pure.
//
// In an observation, a field that is left out is unknown, and null means known to be absent.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/base/json.h"
#include "provider/schema/schema.h"

namespace frugal::schema {

struct Difference {
  // The field directly under `forProvider`.
  std::string_view field() const {
    return std::string_view(path).substr(0, path.find_first_of(".["));
  }

  std::string path;  // Such as "pages[0].cname".
  json::value observed;
  json::value declared;
};

struct Comparison {
  std::vector<Difference> differences;
  std::vector<std::string> unknown;  // Declared, but the credential cannot read them.
};

// Decides for a field with the `compare` option, whose value is `how`.
using CustomComparison =
    std::function<bool(std::string_view how, const json::value& declared, const json::value& seen)>;

// Only declared fields count. A declared list or map is the whole truth.
Comparison Compare(const Fields& fields, const json::object& declared, const json::object& observed,
                   const CustomComparison& custom = nullptr);

// The paths, joined for a message.
std::string JoinPaths(const std::vector<Difference>& differences);

// Replaces an alias by the spelling that is compared and shown.
std::string Unalias(const Field& field, std::string_view text);

// `initProvider` beneath `forProvider`.
json::object MergeBeneath(const json::object& for_provider, const json::object& init_provider);

// The fields that late initialization would add to `forProvider`.
json::object LateInitialized(const Fields& fields, const json::object& parameters,
                             const json::object& observed);

// The `identity` fields that are set, in canonical form.
json::object IdentityOf(const Fields& fields, const json::object& parameters);

}  // namespace frugal::schema
