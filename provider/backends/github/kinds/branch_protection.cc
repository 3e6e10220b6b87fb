#include <algorithm>
#include <array>

#include "apis/github/v1alpha1/branch_protection.pb.h"
#include "provider/backends/github/kinds/actors.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/sources/items.h"
#include "provider/backends/github/sources/protections.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

// In the memo: the present node IDs of actors that are declared by an older one.
constexpr std::string_view kNodeIds = "nodeIds";

constexpr std::string_view kChecks = "requiredStatusChecks";
constexpr std::string_view kReviews = "requiredPullRequestReviews";
constexpr std::string_view kPushes = "restrictPushes";

// GraphQL has a block's settings beside the rule's own, with a switch.
struct Section {
  std::string_view field;
  std::string_view on;
};
constexpr std::array kSections = {Section{kChecks, "requiresStatusChecks"},
                                  Section{kReviews, "requiresApprovingReviews"},
                                  Section{kPushes, "restrictsPushes"}};

struct ActorList {
  std::string_view section;  // Empty at the top.
  std::string_view field;
  std::string_view input;
  // The list means nothing unless this setting has this value.
  std::string_view setting;
  bool counts_when;
  const observe::Source& (*source)();
};
constexpr std::array kActorLists = {
    ActorList{"", "forcePushBypassers", "bypassForcePushActorIds", "allowsForcePushes", false,
              ProtectionBypassers},
    ActorList{kReviews, "pullRequestBypassers", "bypassPullRequestActorIds",
              "requiresApprovingReviews", true, ProtectionBypassers},
    ActorList{kReviews, "dismissalRestrictions", "reviewDismissalActorIds",
              "restrictsReviewDismissals", true, ProtectionRestrictions},
    ActorList{kPushes, "pushAllowances", "pushActorIds", "restrictsPushes", true,
              ProtectionRestrictions}};

JsonView HolderOf(const ActorList& list, JsonView values) {
  return list.section.empty() ? values : values[list.section].first();
}

constexpr std::string_view kContexts = "requiredStatusCheckContexts";

bool SameMembers(JsonView a, JsonView b) {
  return std::ranges::is_permutation(a.array(), b.array());
}

class BranchProtection : public RepositoryPart<v1alpha1::BranchProtection> {
 public:
  using RepositoryPart::RepositoryPart;

  absl::StatusOr<sdk::Identity> Create() override {
    ASSIGN_OR_RETURN(json::object input, Input(resource_.parameters));
    input["repositoryId"] = repository_.node_id;
    ASSIGN_OR_RETURN(const json::value data,
                     api_.Mutate("mutation($input: CreateBranchProtectionRuleInput!) { "
                                 "made: createBranchProtectionRule(input: $input) { "
                                 "rule: branchProtectionRule { id databaseId } } }",
                                 {{"input", std::move(input)}}, /*creates=*/true));
    const JsonView rule = JsonView(data)["made"]["rule"];
    return sdk::Identity{InRepository(rule["databaseId"].id()), rule["id"].id()};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(json::object input, Input(changes));
    RETURN_IF_ERROR(KeepAppsOfChecks(input));
    return Mutate(
        "mutation($input: UpdateBranchProtectionRuleInput!) { "
        "updateBranchProtectionRule(input: $input) { clientMutationId } }",
        std::move(input));
  }

  absl::Status Delete() override {
    return Mutate(
        "mutation($input: DeleteBranchProtectionRuleInput!) { "
        "deleteBranchProtectionRule(input: $input) { clientMutationId } }",
        {});
  }

 private:
  // A name can look like a node ID too.
  absl::StatusOr<std::string> RepositoryName() override {
    // A BranchProtectionv3 had "repository:branch" for its external name.
    const auto [repository_name, pattern] = SplitPair(resource_.external_name);
    if (!pattern.empty()) return repository_name;
    const std::string& given = spec_.repository_id();
    if (!resource_.id.empty() || !(given.starts_with("R_") || given.starts_with("MDEwO"))) {
      return given;
    }
    ASSIGN_OR_RETURN(const std::string id, NumberOfNode(api_, "Repository", given));
    ASSIGN_OR_RETURN(const auto repository, FindRepository(api_, reader_, id, ""));
    return repository && !repository->transferred ? repository->name : given;
  }

  absl::StatusOr<std::optional<observe::Record>> FindRule() {
    observe::Key key{bound_key(), spec_.pattern()};
    const std::string named_pattern = SplitPair(resource_.external_name).second;
    if (!named_pattern.empty()) {
      key.name = named_pattern;
    } else if (key.id.empty() && !resource_.external_name.empty()) {
      ASSIGN_OR_RETURN(std::vector<observe::Record> rules,
                       reader_.All(ProtectionRules(), repository_.scope()));
      for (observe::Record& rule : rules) {
        if (JsonView(rule.fields)["id"].text() == resource_.external_name) return std::move(rule);
      }
      ASSIGN_OR_RETURN(key.id, NumberOfNode(api_, "BranchProtectionRule", resource_.external_name));
      if (key.id.empty()) return std::nullopt;
    }
    return reader_.Find(ProtectionRules(), repository_.scope(), key);
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    ASSIGN_OR_RETURN(std::optional<observe::Record> record, FindRule());
    if (record || spec_.has_pattern())
      seen.natural_key = InRepository(record ? record->name : spec_.pattern());
    if (!record) return absl::OkStatus();
    rule_ = std::move(record->fields);
    const JsonView rule(rule_);
    seen.identity = {InRepository(record->id), rule["id"].id()};
    if (resource_.deleting && !resource_.recovering) return absl::OkStatus();

    seen.fields = schema::FromWire(resource_.schema.parameters, rule);
    seen.fields[FIELD(repository_id)] = repository_.name;
    for (const Section& section : kSections) {
      seen.fields[section.field] = rule[section.on].flag()
                                       ? Block(schema::FromWire(FieldsOf(section), rule))
                                       : json::array();
    }
    for (const ActorList& list : kActorLists) {
      RETURN_IF_ERROR(ObserveActors(list, {record->id, rule["id"].id()}, seen.fields));
    }
    observed_ = seen.fields;
    // A rule does not say when it was made, but a create is begun only after a confirmed miss, and
    // sets everything at once.
    seen.marked_ours = resource_.recovering && schema::Compare(resource_.schema.parameters,
                                                               resource_.parameters, seen.fields)
                                                   .differences.empty();
    return absl::OkStatus();
  }

  absl::Status ObserveActors(const ActorList& list, const observe::Scope& scope,
                             json::object& fields) {
    if (!HolderOf(list, fields)) return absl::OkStatus();
    json::object& holder =
        list.section.empty() ? fields : fields.at(list.section).as_array().at(0).as_object();
    const JsonView declared = HolderOf(list, resource_.parameters)[list.field];
    if (JsonView(rule_)[list.setting].flag() != list.counts_when) {
      // Where everybody can force-push, so can those who are declared.
      holder[list.field] = list.counts_when ? json::array() : declared.array();
      return absl::OkStatus();
    }
    // A list that is not empty implies its switch, whatever is declared for that.
    if (list.field == "dismissalRestrictions" && declared.first()) {
      const JsonView restricts = HolderOf(list, resource_.parameters)["restrictDismissals"];
      if (restricts) holder["restrictDismissals"] = restricts.flag();
    }
    ASSIGN_OR_RETURN(const auto lists, reader_.Find(list.source(), scope, {}));
    if (const JsonView actors = lists ? JsonView(lists->fields)[list.field] : JsonView()) {
      holder[list.field] =
          SpellActors(actors, declared, JsonView(resource_.memo)[kNodeIds], resource_.pins);
    }
    return absl::OkStatus();
  }

  // The mutation's input for the top-level fields that `values` has.
  absl::StatusOr<json::object> Input(const json::object& values) {
    json::object input = schema::ToWire(resource_.schema.parameters, values);
    const JsonView view(values);
    for (const Section& section : kSections) {
      if (!view[section.field]) continue;
      const JsonView block = view[section.field].first();
      input[section.on] = block.present();
      ApplyMergePatch(input, schema::ToWire(FieldsOf(section), block.object()));
    }
    // A section that is being switched on starts with provider-upjet-github's defaults.
    const auto starts = [&](std::string_view on) {
      return JsonView(input)[on].flag() && !JsonView(rule_)[on].flag();
    };
    if (starts("requiresStatusChecks")) input.emplace("requiresStrictStatusChecks", false);
    if (starts("requiresApprovingReviews")) input.emplace("requiredApprovingReviewCount", 1);
    if (starts("restrictsPushes")) input.emplace("blocksCreations", true);
    if (view[kReviews].first()["dismissalRestrictions"].first()) {
      input["restrictsReviewDismissals"] = true;
    }
    for (const ActorList& list : kActorLists) {
      const JsonView holder = HolderOf(list, view);
      if (!(list.section.empty() ? holder[list.field] : holder)) continue;
      // A list that is in force is sent only if it is known to differ.
      const bool in_force =
          !rule_.empty() && JsonView(rule_)[list.setting].flag() == list.counts_when;
      const JsonView seen = HolderOf(list, observed_)[list.field];
      if (in_force && (!seen || SameMembers(seen, holder[list.field]))) continue;
      ASSIGN_OR_RETURN(input[list.input], NodeIdsOf(holder[list.field]));
    }
    return input;
  }

  // A check that is sent by its name alone loses the app that must report it.
  absl::Status KeepAppsOfChecks(json::object& input) {
    if (!input.contains(kContexts)) return absl::OkStatus();
    const json::value contexts = input.at(kContexts);
    input.erase(kContexts);
    if (SameMembers(contexts, JsonView(rule_)[kContexts])) return absl::OkStatus();
    ASSIGN_OR_RETURN(const json::value data,
                     api_.Lookup("query($id: ID!) { node(id: $id) { ... on BranchProtectionRule { "
                                 "requiredStatusChecks { context app { id } } } } }",
                                 {{"id", JsonView(rule_)["id"].text()}}));
    json::array& checks = input["requiredStatusChecks"].emplace_array();
    for (const JsonView context : JsonView(contexts).array()) {
      json::object check = {{"context", context.text()}};
      for (const JsonView old : JsonView(data)["node"]["requiredStatusChecks"].array()) {
        if (old["context"].text() == context.text())
          check["appId"] = Either(old["app"]["id"].text(), "any");
      }
      checks.push_back(std::move(check));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<json::array> NodeIdsOf(JsonView actors) {
    json::array ids;
    for (const JsonView actor : actors.array()) {
      const std::string pinned = resource_.pins.Find(kActorPins, actor.text());
      const absl::StatusOr<std::string> found = NodeIdOfActor(api_, Either(pinned, actor.text()));
      if (!pinned.empty() && absl::IsFailedPrecondition(found.status())) {
        return absl::FailedPreconditionError(
            absl::StrFormat("the actor that \"%s\" first named is gone; take the name out of the "
                            "spec, and put it back "
                            "if whoever has it now is meant",
                            actor.text()));
      }
      ASSIGN_OR_RETURN(const std::string id, found);
      if (!IsNodeId(actor.text())) resource_.pins.Set(kActorPins, actor.text(), id);
      if (IsNodeId(actor.text()) && id != actor.text()) {
        Child(resource_.memo, kNodeIds)[actor.text()] = id;
      }
      ids.emplace_back(id);
    }
    return ids;
  }

  absl::Status Mutate(std::string_view mutation, json::object input) {
    input["branchProtectionRuleId"] = JsonView(rule_)["id"].text();
    return api_.Mutate(mutation, {{"input", std::move(input)}}, /*creates=*/false).status();
  }

  const schema::Fields& FieldsOf(const Section& section) const {
    return schema::FindField(resource_.schema.parameters, section.field)->children;
  }

  json::object observed_;
  json::object rule_;  // With GraphQL's names.
};

void TouchRules(Event& event) {
  const JsonView rule = event["rule"];
  if (!rule) return event.Within("repository", ProtectionRules());
  event.Within("repository", ProtectionRules(), observe::Key{rule["id"].id(), rule["name"].id()});
  event.Within("rule", ProtectionBypassers(), observe::Key());
  event.Within("rule", ProtectionRestrictions(), observe::Key());
}

}  // namespace

Declaration BranchProtectionKind() {
  return {.kind = sdk::KindOf<BranchProtection>(),
          .listings = {{&ProtectionRules()}},
          .refine =
              [](const observe::Record& item, const sdk::Wanted& /*wanted*/,
                 sdk::Candidate& candidate) {
                candidate.external_name = JsonView(item.fields)["id"].id();
                return true;
              },
          .touch = TouchRules};
}

}  // namespace frugal::github
