#include "provider/backends/aws/rules/principals.h"

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "provider/backends/aws/rules/document.h"
#include "re2/re2.h"

namespace frugal::iam {
namespace {

// A path may hold colons, so a wildcard must not carry one account's ARN over to another's.
bool CoversAccount(std::string_view glob, std::string_view arn) {
  const std::vector<std::string_view> allowed = absl::StrSplit(glob, ':');
  const std::vector<std::string_view> named = absl::StrSplit(arn, ':');
  if (allowed.size() < 5 || named.size() < 6) return false;
  const absl::StatusOr<Pattern> account = Pattern::Parse(allowed[4]);
  return account.ok() && account->Covers(named[4], {});
}

}  // namespace

bool Admits(const Pattern& pattern, std::string_view type, std::string_view principal,
            const Placeholders& placeholders) {
  const std::string text =
      ExpandPrincipal(placeholders.Expand(pattern.text()), placeholders.partition);
  const std::string name = ExpandPrincipal(principal, placeholders.partition);
  if (text == "*" || text == name) return true;
  if (!pattern.Covers(name, placeholders)) return false;
  if (type == "Service") return !absl::StrContains(name, ':');
  if (type != "AWS" && (type != "Federated" || !absl::StrContains(text, "-provider/")))
    return false;
  static const LazyRE2 kArnRegex = {R"((?i)^regex:\^?arn:)"};
  return RE2::PartialMatch(text, *kArnRegex) ||
         (absl::StartsWithIgnoreCase(text, "arn:") && CoversAccount(text, name));
}

}  // namespace frugal::iam
