// A Mirror's `match`, or a template's `when`. Pure.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "re2/re2.h"

namespace frugal::mirror {

class Tests {
 public:
  // From a list of `{field, regex, negate}`.
  static absl::StatusOr<Tests> Parse(JsonView list);

  // An item that lacks a tested field is an error, unless another test rules it out.
  absl::StatusOr<bool> Pass(JsonView item) const;

 private:
  struct Test {
    std::string field;
    std::unique_ptr<RE2> regex;
    bool negate = false;
  };

  std::vector<Test> tests_;
};

}  // namespace frugal::mirror
