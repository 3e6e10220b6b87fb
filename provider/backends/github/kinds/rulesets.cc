// The rulesets of a repository or the organisation.
#include "provider/backends/github/sources/rulesets.h"

#include "apis/github/v1alpha1/organization_ruleset.pb.h"
#include "apis/github/v1alpha1/repository_ruleset.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/kinds/ruleset_mapping.h"

namespace frugal::github {
namespace {

class Ruleset : public sdk::External {
 public:
  using Spec = v1alpha1::RepositoryRuleset::Parameters;

  explicit Ruleset(const sdk::ResourceContext& resource)
      : resource_(resource),
        api_(static_cast<Api&>(resource.session)),
        spec_(resource.parameters) {}

  absl::StatusOr<sdk::Observation> Observe() override {
    if (schema::FindField(resource_.schema.parameters, "repository") != nullptr) {
      return ObserveInRepository(
          resource_, spec_[FIELD(repository)].text(), repository_,
          [this](sdk::Observation& seen) { return ObserveAmong(RepositoryRulesets(), seen); });
    }
    sdk::Observation seen;
    RETURN_IF_ERROR(ObserveAmong(OrganizationRulesets(), seen));
    return seen;
  }

  absl::StatusOr<sdk::Identity> Create() override {
    ASSIGN_OR_RETURN(const json::value made, api_.Create("POST", RulesetsPath(api_, repository_.id),
                                                         RulesetToWire(resource_.schema.parameters,
                                                                       resource_.parameters, {})));
    id_ = JsonView(made)["id"].id();
    return sdk::Identity{InParent(id_), id_};
  }

  // Read afresh, with the rules and parameters that manifests cannot name.
  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const json::value current, api_.Get(Path()));
    return api_.Write("PUT", Path(), RulesetToWire(resource_.schema.parameters, changes, current));
  }

  absl::Status Delete() override { return api_.Write("DELETE", Path()); }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    return api_.LocalTime(created_at_);
  }

 private:
  absl::Status ObserveAmong(const observe::Source& listing, sdk::Observation& seen) {
    const observe::Key key{
        std::string(Either(SplitPair(resource_.id).second, resource_.external_name)),
        std::string(spec_[FIELD(name)].text())};
    if (key.id.empty() && key.name.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::optional<observe::Record> listed,
                     resource_.reader.Find(listing, repository_.scope(), key));
    seen.natural_key = InParent(listed ? listed->name : key.name);
    if (!listed) return absl::OkStatus();
    id_ = listed->id;
    created_at_ = JsonView(listed->fields)["created_at"].text();
    seen.identity = {InParent(id_), id_};
    if (resource_.deleting) return absl::OkStatus();

    const std::string node_id = JsonView(listed->fields)["node_id"].id();
    ASSIGN_OR_RETURN(const json::object contents, ReadContents(node_id));
    seen.fields = RulesetFromWire(resource_.schema.parameters, contents);
    // GitHub ignores it outside a fork.
    const JsonView fetch_and_merge =
        spec_[FIELD(rules)]
            .first()[FIELD_OF(v1alpha1::RepositoryRuleset::Rules, update_allows_fetch_and_merge)];
    if (fetch_and_merge && !repository_.fork && seen.fields.contains(FIELD(rules))) {
      seen.fields.at(FIELD(rules)).at(0).as_object()["updateAllowsFetchAndMerge"] =
          fetch_and_merge.flag();
    }
    seen.fields[FIELD(name)] = listed->name;
    seen.fields[FIELD(repository)] = repository_.name;
    seen.fields["nodeId"] = node_id;
    ASSIGN_OR_RETURN(seen.fields["rulesetId"], ParseJson(id_));
    return absl::OkStatus();
  }

  // GraphQL does not tell the numeric IDs in an organisation's conditions, nor every actor's.
  absl::StatusOr<json::object> ReadContents(const std::string& node_id) {
    std::optional<observe::Record> contents;
    // Older servers' GraphQL lacks these, and would refuse the whole query.
    const JsonView review = spec_[FIELD(rules)].first()["pullRequest"].first();
    if (!repository_.id.empty() && !review["allowedMergeMethods"] && !review["requiredReviewers"]) {
      ASSIGN_OR_RETURN(contents, resource_.reader.Find(RulesetContents(), {id_, node_id}, {}));
    }
    if (!contents || contents->fields.contains("hidden_actors") ||
        JsonView(contents->fields)["target"].text() == "push") {
      ASSIGN_OR_RETURN(contents, resource_.reader.Find(RulesetByPath(), {id_, Path()}, {}));
    }
    return contents ? std::move(contents->fields) : json::object();
  }

  std::string InParent(std::string_view key) const {
    return JoinPair(Either(repository_.id, api_.owner_key()), key);
  }
  std::string Path() const { return RulesetsPath(api_, repository_.id) + "/" + id_; }

  const sdk::ResourceContext& resource_;
  Api& api_;
  const JsonView spec_;
  RepositoryInfo repository_;  // Empty for the organisation's.
  std::string id_;
  std::string created_at_;
};

void TouchRuleset(Event& event) {
  if (event["repository_ruleset"]["source_type"].text() == "Organization") {
    event.Anywhere(OrganizationRulesets());
  } else {
    event.Within("repository", RepositoryRulesets());
  }
  event.Within("repository_ruleset", RulesetContents(), observe::Key());
  event.Within("repository_ruleset", RulesetByPath(), observe::Key());
}

}  // namespace

Declaration RepositoryRulesetKind() {
  return {.kind = SharedKind<Ruleset, v1alpha1::RepositoryRuleset>(),
          .listings = {{&RepositoryRulesets()}},
          .touch = TouchRuleset};
}

Declaration OrganizationRulesetKind() {
  return {.kind = SharedKind<Ruleset, v1alpha1::OrganizationRuleset>(),
          .listings = {{&OrganizationRulesets()}},
          .touch = TouchRuleset};
}

}  // namespace frugal::github
