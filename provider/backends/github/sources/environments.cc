#include "provider/backends/github/sources/environments.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/connection_source.h"
#include "provider/backends/github/sources/items.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class EnvironmentSource : public RestSource {
 public:
  EnvironmentSource() : RestSource({.name = "environments"}, {.wrapper = "environments"}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return absl::StrCat("/repositories/", scope.id, "/environments");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return MakeItem("", entry["name"].text(), EnvironmentFields(entry));
  }
};

class NameSource : public ConnectionSource {
 public:
  NameSource()
      : ConnectionSource("environment-names", /*batch=*/100,
                         {.field = "environments", .entry = "name"}) {}

 private:
  observe::Item ToItem(JsonView environment) const override {
    return MakeItem("", environment["name"].text(), {});
  }
};

class BypassSource : public RestSingleton {
 public:
  BypassSource() : RestSingleton("environment-bypass") {}

 private:
  absl::StatusOr<std::string> Path(Api& /*api*/, const observe::Scope& scope) const override {
    return EnvironmentPath(scope);
  }

  json::object ToFields(JsonView body) const override {
    if (!body["can_admins_bypass"]) return {};
    return {{"canAdminsBypass", body["can_admins_bypass"].flag()}};
  }
};

json::array ReviewerIds(JsonView rule, std::string_view type) {
  json::array ids;
  for (const JsonView entry : rule["reviewers"].array()) {
    if (entry["type"].text() == type) ids.push_back(entry["reviewer"]["id"].Copy());
  }
  std::ranges::sort(ids, {}, [](JsonView id) { return id.integer(); });
  return ids;
}

}  // namespace

const observe::Source& Environments() { return The<EnvironmentSource>(); }
const observe::Source& EnvironmentNames() { return The<NameSource>(); }
const observe::Source& EnvironmentBypass() { return The<BypassSource>(); }

observe::Scope EnvironmentScope(std::string_view repository_id, std::string_view name) {
  return {JoinPair(repository_id, absl::AsciiStrToLower(name)), std::string(name)};
}

std::string EnvironmentPath(const observe::Scope& scope) {
  return absl::StrCat("/repositories/", SplitPair(scope.id).first, "/environments/",
                      http::Escape(scope.hint));
}

// A protection that is switched off has no rule.
json::object EnvironmentFields(JsonView environment) {
  json::object fields = {{"environment", environment["name"].text()},
                         {"createdAt", environment["created_at"].text()},
                         {"waitTimer", 0},
                         {"preventSelfReview", false}};
  fields["reviewers"] = json::array();
  for (const JsonView rule : environment["protection_rules"].array()) {
    if (rule["type"].text() == "wait_timer") fields["waitTimer"] = rule["wait_timer"].Copy();
    if (rule["type"].text() != "required_reviewers" || !rule["reviewers"].first()) continue;
    fields["preventSelfReview"] = rule["prevent_self_review"].flag();
    fields["reviewers"] =
        Block({{"teams", ReviewerIds(rule, "Team")}, {"users", ReviewerIds(rule, "User")}});
    for (const JsonView entry : rule["reviewers"].array()) {
      if (entry["type"].text() == "User")
        Child(fields, "loginsById")[entry["reviewer"]["id"].id()] =
            entry["reviewer"]["login"].text();
    }
  }
  fields["deploymentBranchPolicy"] = json::array();
  if (const JsonView policy = environment["deployment_branch_policy"]) {
    fields["deploymentBranchPolicy"] =
        Block({{"protectedBranches", policy["protected_branches"].flag()},
               {"customBranchPolicies", policy["custom_branch_policies"].flag()}});
  }
  if (const JsonView bypass = environment["can_admins_bypass"]) {
    fields["canAdminsBypass"] = bypass.flag();
  }
  return fields;
}

}  // namespace frugal::github
