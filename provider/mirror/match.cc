#include "provider/mirror/match.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/mirror/filters.h"

namespace frugal::mirror {

absl::StatusOr<Tests> Tests::Parse(JsonView list) {
  absl::Status malformed = absl::InvalidArgumentError(
      "a template's when must be a list such as [{field: /state, regex: open, negate: true}]");
  if (list && !list.is_array()) return malformed;
  Tests tests;
  for (const JsonView test : list.array()) {
    const json::value negate = test["negate"].Copy();
    if (!test["field"].text().starts_with('/') || !test["regex"].Copy().is_string() ||
        test.object().size() != (negate.is_bool() ? 3 : 2))
      return malformed;
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(1 << 20);
    auto regex = std::make_unique<RE2>(test["regex"].text(), options);
    if (!regex->ok()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("the regex for %s is not valid RE2 (%s); correct it",
                          test["field"].text(), regex->error()));
    }
    tests.tests_.push_back({test["field"].id(), std::move(regex), test["negate"].flag()});
  }
  return tests;
}

absl::StatusOr<bool> Tests::Pass(JsonView item) const {
  absl::Status lacking;
  for (const Test& test : tests_) {
    const std::optional<json::value> value = Select(item, test.field);
    if (!value) {
      lacking.Update(absl::InvalidArgumentError(
          absl::StrFormat("it has no field %s, which match tests", test.field)));
      continue;
    }
    const auto matches = [&](JsonView each) { return RE2::FullMatch(AsText(each), *test.regex); };
    const bool any = value->is_array() && !item.At(test.field).present();
    if ((any ? std::ranges::any_of(value->get_array(), matches) : matches(*value)) == test.negate)
      return false;
  }
  RETURN_IF_ERROR(lacking);
  return true;
}

}  // namespace frugal::mirror
