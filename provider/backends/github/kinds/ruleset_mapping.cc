#include "provider/backends/github/kinds/ruleset_mapping.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "absl/algorithm/container.h"
#include "provider/backends/github/sources/items.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

using schema::Field;
using schema::Fields;

// A parameter of the rule `update`, which manifests have beside it.
constexpr std::string_view kFetchAndMerge = "updateAllowsFetchAndMerge";
constexpr std::string_view kFetchAndMergeWire = "update_allows_fetch_and_merge";

// By type of rule: the parameters that GitHub insists on and manifests may leave out.
JsonView RequiredParameters() {
  static const json::value& defaults = *new json::value(json::parse(R"({
    "pull_request": {
      "required_approving_review_count": 0, "dismiss_stale_reviews_on_push": false,
      "require_code_owner_review": false, "require_last_push_approval": false,
      "required_review_thread_resolution": false},
    "required_status_checks": {"strict_required_status_checks_policy": false},
    "merge_queue": {
      "merge_method": "MERGE", "grouping_strategy": "ALLGREEN",
      "check_response_timeout_minutes": 60, "max_entries_to_build": 5, "max_entries_to_merge": 5,
      "min_entries_to_merge": 1, "min_entries_to_merge_wait_minutes": 5}})"));
  return defaults;
}

const Fields& ChildrenOf(const Fields& fields, std::string_view name) {
  return schema::FindField(fields, name)->children;
}
std::string_view TypeOf(const Field& rule) { return std::string_view(rule.wire).substr(1); }

bool IgnoresId(JsonView actor_type) {
  return actor_type.text() == "OrganizationAdmin" || actor_type.text() == "EnterpriseOwner" ||
         actor_type.text() == "DeployKey";
}

// GitHub adds types of actor, and one that no manifest can name is nobody's to remove.
bool CanName(const Fields& parameters, JsonView actor_type) {
  const Field& type = *schema::FindField(ChildrenOf(parameters, "bypassActors"), "actorType");
  return absl::c_linear_search(type.options->values(), actor_type.text());
}

// A list is sent whole, so each member takes what it leaves out from the one that it stands for.
void KeepUndeclared(json::object& declared, JsonView current) {
  const auto same = [](JsonView member, JsonView old) {
    // A workflow's commit belongs to its ref.
    return std::ranges::all_of(
        std::array{"context", "tool", "name", "reviewer", "repository_id", "path", "ref"},
        [&](const char* key) { return !member[key] || member[key].Copy() == old[key].Copy(); });
  };
  for (auto& parameter : declared) {
    json::array* const members = parameter.value().if_array();
    if (members == nullptr) continue;
    const json::array& before = current[parameter.key()].array();
    for (json::value& member : *members) {
      const auto* const old =
          std::ranges::find_if(before, [&](JsonView each) { return same(member, each); });
      if (!member.is_object() || old == before.end()) continue;
      member.get_object().insert(JsonView(*old).object().begin(), JsonView(*old).object().end());
    }
  }
}

// Within a rule or a condition, GitHub leaves out what is not set.
void MarkAbsent(const Fields& fields, json::object& values) {
  for (const Field& field : fields) {
    json::value& value = values[field.name];
    if (field.type != Field::Type::kMessage || !value.is_array()) continue;
    for (json::value& element : value.as_array()) MarkAbsent(field.children, element.as_object());
  }
}

json::object RulesFromWire(const Fields& fields, JsonView rules) {
  json::object by_type;
  for (const JsonView rule : rules.array())
    by_type[rule["type"].text()] = rule["parameters"].object();
  json::object values = schema::FromWire(fields, by_type);
  for (const Field& field : fields) {
    if (field.type == Field::Type::kBool) values[field.name] = by_type.contains(TypeOf(field));
  }
  if (values.contains(kFetchAndMerge)) {
    values[kFetchAndMerge] = JsonView(by_type)["update"][kFetchAndMergeWire].flag();
  }
  MarkAbsent(fields, values);
  return values;
}

json::array RulesToWire(const Fields& fields, JsonView declared, JsonView current) {
  json::object by_type;
  for (const JsonView rule : current.array())
    by_type[rule["type"].text()] = rule["parameters"].object();
  for (const Field& field : fields) {
    const JsonView value = declared[field.name];
    if (!value || field.name == kFetchAndMerge) continue;
    if (!value.flag() && !value.first()) {
      by_type.erase(TypeOf(field));
      continue;
    }
    json::object& parameters = Child(by_type, TypeOf(field));
    json::object wanted = schema::ToWire(field.children, value.first().object());
    KeepUndeclared(wanted, parameters);
    ApplyMergePatch(parameters, wanted);
    const json::object& required = RequiredParameters()[TypeOf(field)].object();
    parameters.insert(required.begin(), required.end());
  }
  if (declared[kFetchAndMerge] && by_type.contains("update")) {
    Child(by_type, "update")[kFetchAndMergeWire] = declared[kFetchAndMerge].flag();
  }

  json::array rules;
  for (auto& [type, parameters] : by_type) {
    // Manifests say "any app" with 0, and GitHub by leaving the ID out.
    if (json::value* checks = parameters.as_object().if_contains("required_status_checks")) {
      for (json::value& check : checks->as_array()) {
        if (JsonView(check)["integration_id"].integer().value_or(0) == 0) {
          check.as_object().erase("integration_id");
        }
      }
    }
    json::object rule = {{"type", type}};
    if (!parameters.as_object().empty()) rule["parameters"] = parameters;
    rules.push_back(std::move(rule));
  }
  return rules;
}

json::object ConditionsToWire(JsonView declared, JsonView current) {
  if (!declared) return {};
  json::object patch = declared.object();
  if (!declared["repository_id"]["repository_ids"].first() && patch.contains("repository_id")) {
    patch["repository_id"] = nullptr;
  }
  // Repositories are chosen in one way only.
  const JsonView wanted(patch);
  const bool chooses =
      wanted["repository_name"] || wanted["repository_id"] || wanted["repository_property"];
  for (const std::string_view way : {"repository_name", "repository_id", "repository_property"}) {
    if (chooses) patch.emplace(way, nullptr);
  }
  if (wanted["repository_property"])
    KeepUndeclared(Child(patch, "repository_property"), current["repository_property"]);
  for (const std::string_view name : {"ref_name", "repository_name", "repository_property"}) {
    if (wanted[name]) Child(patch, name).emplace("exclude", json::array());
  }
  json::object conditions = current.object();
  ApplyMergePatch(conditions, patch);
  for (const std::string_view name : {"ref_name", "repository_name", "repository_property"}) {
    if (JsonView(conditions)[name]) Child(conditions, name).emplace("include", json::array());
  }
  return conditions;
}

}  // namespace

json::object RulesetFromWire(const Fields& parameters, JsonView ruleset) {
  json::object values = schema::FromWire(parameters, ruleset);
  if (ruleset["rules"]) {
    values["rules"] = Block(RulesFromWire(ChildrenOf(parameters, "rules"), ruleset["rules"]));
  }
  if (ruleset["conditions"]) {
    json::object conditions = JsonView(values)["conditions"].first().object();
    const bool none = conditions.empty();
    MarkAbsent(ChildrenOf(parameters, "conditions"), conditions);
    values["conditions"] = none ? json::array() : Block(std::move(conditions));
  }
  if (json::value* const actors = values.if_contains("bypassActors")) {
    json::array named;
    for (json::value& actor : actors->as_array()) {
      if (IgnoresId(JsonView(actor)["actorType"])) actor.as_object().erase("actorId");
      if (CanName(parameters, JsonView(actor)["actorType"])) named.push_back(actor);
    }
    *actors = std::move(named);
  }
  return values;
}

json::object RulesetToWire(const Fields& parameters, const json::object& values, JsonView current) {
  json::object body = schema::ToWire(parameters, values);
  if (values.contains("rules")) {
    body["rules"] = RulesToWire(ChildrenOf(parameters, "rules"), JsonView(values)["rules"].first(),
                                current["rules"]);
  }
  if (body.contains("conditions")) {
    body["conditions"] = ConditionsToWire(body.at("conditions"), current["conditions"]);
  }
  if (json::value* const actors = body.if_contains("bypass_actors")) {
    for (json::value& actor : actors->as_array()) {
      const JsonView type = JsonView(actor)["actor_type"];
      if (!IgnoresId(type)) continue;
      // Older Enterprise Servers insist on these.
      const json::value id = type.text() == "OrganizationAdmin" ? json::value(1) : json::value();
      actor.as_object()["actor_id"] = id;
    }
    for (const json::value& actor : current["bypass_actors"].array()) {
      if (!CanName(parameters, JsonView(actor)["actor_type"])) actors->as_array().push_back(actor);
    }
  }
  return body;
}

}  // namespace frugal::github
