// A guardrail's pattern, set against text from a policy that may have wildcards of its own. Pure.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/backends/aws/rules/placeholders.h"
#include "re2/re2.h"

namespace frugal::iam {

// IAM wildcards, or RE2 after "regex:". Matches whole values, and ignores case. Where it cannot be
// sure, each answer errs towards refusing the policy.
class Pattern {
 public:
  static absl::StatusOr<Pattern> Parse(std::string_view text);

  // True only if it matches everything that `glob` can stand for.
  bool Covers(std::string_view glob, const Placeholders& placeholders) const;
  // False only if it matches nothing that `glob` can stand for.
  bool Overlaps(std::string_view glob, const Placeholders& placeholders) const;

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<const RE2> regex_;
  std::string regex_hull_;  // A glob that matches at least what the regex does.
};

}  // namespace frugal::iam
