#include "provider/cli/migrate/protection_v3.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

// Takes fields out of one block, and reports those that are left.
class Block {
 public:
  Block(JsonView fields, std::string path, std::string_view owner, std::vector<std::string>& lost)
      : fields_(fields.object()), path_(std::move(path)), owner_(owner), lost_(lost) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    for (const auto& [name, value] : fields_) {
      if (value != json::array()) lost_.push_back(absl::StrCat(path_, std::string_view(name)));
    }
  }

  json::value Take(std::string_view name) {
    json::value value = JsonView(fields_)[name].Copy();
    fields_.stable_erase(name);
    return value;
  }

  void Move(json::object& to, std::string_view name, std::string_view as = "") {
    if (json::value value = Take(name); !value.is_null())
      to[as.empty() ? name : as] = std::move(value);
  }

  bool Has(std::string_view name) const { return JsonView(fields_)[name].first().present(); }
  Block Inner(std::string_view name) {
    return {JsonView(Take(name)).first(), absl::StrCat(path_, name, "[0]."), owner_, lost_};
  }

  // An app is known here only by its slug, which no BranchProtection takes.
  json::array Actors(std::string_view users, std::string_view teams) {
    json::array actors;
    const auto add = [&](std::string_view list, std::string_view prefix) {
      const json::value names = Take(list);
      for (const JsonView name : JsonView(names).array())
        actors.emplace_back(absl::StrCat(prefix, "/", name.text()));
    };
    add(users, "");
    if (owner_.empty() || !Has(teams)) return actors;
    add(teams, owner_);
    // Their values were resolved into the list.
    for (const char* sibling : {"Refs", "Selector"}) Take(absl::StrCat(teams, sibling));
    return actors;
  }

 private:
  json::object fields_;
  const std::string path_;
  const std::string_view owner_;
  std::vector<std::string>& lost_;
};

json::array ListOf(json::object block) { return json::array(1, json::value(std::move(block))); }

json::object Checks(Block old) {
  json::object checks;
  old.Move(checks, "strict");
  old.Take("includeAdmins");
  json::array& contexts = checks["contexts"].emplace_array();
  for (const std::string_view list : {"contexts", "checks"}) {
    const json::value names = old.Take(list);
    for (const JsonView name : JsonView(names).array()) {
      // A check may end in its app's ID. The rule keeps that app, though the manifest cannot say
      // it.
      std::string context(name.text());
      if (list == "checks") RE2::Replace(&context, R"(:(-?\d+)?$)", "");
      if (!absl::c_linear_search(contexts, json::value(context))) contexts.emplace_back(context);
    }
  }
  return checks;
}

json::object Reviews(Block old) {
  json::object reviews;
  for (const char* same : {"dismissStaleReviews", "requireCodeOwnerReviews",
                           "requireLastPushApproval", "requiredApprovingReviewCount"}) {
    old.Move(reviews, same);
  }
  old.Take("includeAdmins");
  reviews["dismissalRestrictions"] = old.Actors("dismissalUsers", "dismissalTeams");
  reviews["pullRequestBypassers"] =
      old.Inner("bypassPullRequestAllowances").Actors("users", "teams");
  return reviews;
}

}  // namespace

json::object FromProtectionV3(JsonView old, std::string_view owner,
                              std::vector<std::string>& lost) {
  Block top(old, "", owner, lost);
  json::object rule;
  for (const char* suffix : {"", "Ref", "Selector"})
    top.Move(rule, absl::StrCat("repository", suffix), absl::StrCat("repositoryId", suffix));
  top.Move(rule, "branch", "pattern");
  for (const char* same :
       {"enforceAdmins", "requireConversationResolution", "requireSignedCommits"})
    top.Move(rule, same);
  if (top.Has("requiredStatusChecks"))
    rule["requiredStatusChecks"] = ListOf(Checks(top.Inner("requiredStatusChecks")));
  if (top.Has("requiredPullRequestReviews"))
    rule["requiredPullRequestReviews"] = ListOf(Reviews(top.Inner("requiredPullRequestReviews")));
  if (top.Has("restrictions")) {
    rule["restrictPushes"] =
        ListOf({{"pushAllowances", top.Inner("restrictions").Actors("users", "teams")}});
  }
  return rule;
}

}  // namespace frugal::cli
