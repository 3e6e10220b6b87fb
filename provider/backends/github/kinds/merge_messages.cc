#include "provider/backends/github/kinds/merge_messages.h"

#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/repository.pb.h"

namespace frugal::github {
namespace {

using Spec = v1alpha1::Repository::Parameters;

struct Method {
  std::string_view on;
  std::string_view title;
  std::string_view message;
  std::vector<std::pair<std::string_view, std::string_view>> pairs;
};

std::array<Method, 2> Methods() {
  return {Method{FIELD(allow_merge_commit),
                 FIELD(merge_commit_title),
                 FIELD(merge_commit_message),
                 {{"MERGE_MESSAGE", "PR_TITLE"}, {"PR_TITLE", "BLANK"}, {"PR_TITLE", "PR_BODY"}}},
          Method{FIELD(allow_squash_merge),
                 FIELD(squash_merge_commit_title),
                 FIELD(squash_merge_commit_message),
                 {{"COMMIT_OR_PR_TITLE", "COMMIT_MESSAGES"},
                  {"PR_TITLE", "COMMIT_MESSAGES"},
                  {"PR_TITLE", "BLANK"},
                  {"PR_TITLE", "PR_BODY"}}}};
}

// The pair that has what is declared, and keeps what is observed if one does.
std::optional<std::pair<std::string_view, std::string_view>> BestPair(const Method& method,
                                                                      JsonView declared,
                                                                      JsonView observed) {
  std::optional<std::pair<std::string_view, std::string_view>> best;
  for (const auto& pair : method.pairs) {
    const JsonView title = declared[method.title];
    const JsonView message = declared[method.message];
    if ((title && title.text() != pair.first) || (message && message.text() != pair.second))
      continue;
    if (!best || (!title && observed[method.title].text() == pair.first) ||
        (!message && observed[method.message].text() == pair.second)) {
      best = pair;
    }
  }
  return best;
}

}  // namespace

std::map<std::string, std::string, std::less<>> IneffectiveMessages(JsonView declared,
                                                                    JsonView observed) {
  std::map<std::string, std::string, std::less<>> reasons;
  for (const Method& method : Methods()) {
    const JsonView on = declared[method.on] ? declared[method.on] : observed[method.on];
    std::string reason;
    if (!BestPair(method, declared, observed))
      reason = "GitHub does not take this title with this message";
    if (on && !on.flag()) reason = absl::StrCat("it takes effect only with ", method.on);
    if (reason.empty()) continue;
    reasons.emplace(method.title, reason);
    reasons.emplace(method.message, reason);
  }
  return reasons;
}

void PairMessages(JsonView declared, JsonView observed, json::object& changes) {
  for (const Method& method : Methods()) {
    if (!changes.contains(method.title) && !changes.contains(method.message)) continue;
    if (const auto pair = BestPair(method, declared, observed)) {
      changes[method.title] = pair->first;
      changes[method.message] = pair->second;
    }
  }
}

}  // namespace frugal::github
