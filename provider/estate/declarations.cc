#include "provider/estate/declarations.h"

#include <algorithm>

#include "provider/estate/description.h"
#include "provider/lifecycle/naming.h"

namespace frugal::estate {
namespace {

using How = Declarer::How;
using lifecycle::Footprint;

std::string_view KindOf(const sdk::Found& resource) { return resource.kind->schema.resource.kind; }

}  // namespace

std::optional<lifecycle::Safeguards::Access> AccessTo(const sdk::Found& resource,
                                                      std::string_view ns,
                                                      const lifecycle::Safeguards& safeguards) {
  if (!safeguards.has_access_rules()) return lifecycle::Safeguards::Access();
  const sdk::Candidate& candidate = resource.candidate;
  json::object fields = candidate.parameters;
  const JsonView name = JsonView(resource.seen.fields)["name"];
  fields.emplace("name", name ? name.text() : candidate.names.back());
  std::optional<lifecycle::Safeguards::Access> best;
  // A rule may spell a parent either way.
  for (const json::object& spelling : {fields, schema::MergeBeneath(candidate.aliases, fields)}) {
    const std::string access_name =
        lifecycle::AccessName(resource.kind->schema, spelling, candidate.external_name);
    auto access = safeguards.Admit(ns, KindOf(resource), access_name);
    if (!access.ok() && !candidate.defined_kind.empty())
      access = safeguards.Admit(ns, candidate.defined_kind, candidate.names.back());
    if (access.ok() && (!best || access->may_adopt)) best = *access;
  }
  return best;
}

bool MayAdopt(const sdk::Found& resource, std::string_view ns,
              const lifecycle::Safeguards& safeguards) {
  const auto access = AccessTo(resource, ns, safeguards);
  return access && (access->may_adopt || resource.kind->schema.link);
}

const Declarations::Index& Declarations::IndexOf(std::string_view kind) {
  const auto [found, is_new] = indexes_.try_emplace(kind);
  Index& index = found->second;
  if (!is_new) return index;
  objects_.ForEach(kind, [&](std::string_view key, const Footprint& footprint, bool ours) {
    if (ours && !footprint.settled) index.unsettled.emplace_back(key);
    // Anyone can write an annotation, and no rule of ours binds another config's users.
    if (footprint.name == 0 || (!ours && !footprint.vouched)) return;
    for (const size_t hash : {footprint.id, footprint.name}) {
      if (hash != 0) index.by_footprint[hash].push_back(index.bound.size());
    }
    index.bound.push_back({kube::Key(key), ours});
  });
  return index;
}

std::vector<Declarer> Declarations::BoundTo(const sdk::Found& resource) {
  const Index& index = IndexOf(KindOf(resource));
  const sdk::Identity identity = resource.seen.identity.value_or(
      sdk::Identity{resource.candidate.id, resource.candidate.external_name});
  std::vector<Declarer> declarers;
  for (const size_t hash : {Footprint::OfId(resource.account, identity.id),
                            resource.candidate.name_is_unique
                                ? Footprint::OfName(resource.account, identity.external_name)
                                : 0}) {
    const auto found = index.by_footprint.find(hash);
    if (found == index.by_footprint.end()) continue;
    for (const uint32_t i : found->second) {
      const auto& [key, ours] = index.bound[i];
      if (ours && !AccessTo(resource, kube::NamespaceOf(key), safeguards_)) continue;
      if (std::ranges::find(declarers, key, &Declarer::key) == declarers.end())
        declarers.push_back({ours ? How::kFully : How::kElsewhere, KindOf(resource), key});
    }
  }
  return declarers;
}

bool Declarations::IsBound(const sdk::Found& resource) {
  const std::vector<Declarer> declarers = BoundTo(resource);
  return std::ranges::find(declarers, How::kFully, &Declarer::how) != declarers.end();
}

std::vector<std::vector<Declarer>> Declarations::Of(const std::vector<sdk::Found>& resources) {
  std::vector<std::vector<Declarer>> all;
  std::map<const sdk::Kind*, Lineup> lineups;
  for (const sdk::Found& resource : resources) {
    lineups[resource.kind].Add(all.size(), resource);
    all.push_back(BoundTo(resource));
  }
  for (const auto& [kind, lineup] : lineups) {
    const std::string_view name = kind->schema.resource.kind;
    for (const kube::Key& key : IndexOf(name).unsettled) {
      const std::optional<Intent> intent = objects_.IntentOf(name, key);
      if (!intent) continue;
      const Description description = Describe(kind->schema, *intent);
      for (const size_t i : lineup.Fitting(description)) {
        if (AccessTo(resources[i], kube::NamespaceOf(key), safeguards_))
          all[i].push_back({description.exact ? How::kFully : How::kPerhaps, name, key});
      }
    }
    for (const sdk::Mention& mention : backend_.mentions) {
      if (mention.kind != name) continue;
      const schema::Schema& by = backend_.FindKind(mention.by)->schema;
      std::vector<Bound> listers;
      objects_.ForEach(mention.by,
                       [&](std::string_view key, const Footprint& footprint, bool ours) {
                         if (ours || footprint.vouched) listers.push_back({kube::Key(key), ours});
                       });
      for (const auto& [key, ours] : listers) {
        const std::optional<Intent> intent = objects_.IntentOf(mention.by, key);
        if (!intent) continue;
        const std::string own_name =
            lifecycle::AccessName(by, intent->parameters, NameOf(intent->object));
        if (ours && !safeguards_.Admit(kube::NamespaceOf(key), mention.by, own_name).ok()) continue;
        const sdk::Account account =
            ours ? sdk::Account() : lifecycle::Binding::Of(intent->object).account;
        for (const Description& description : Describe(mention, *intent)) {
          for (const size_t i : lineup.Fitting(description)) {
            if (!ours && !(description.exact && account.SameAs(resources[i].account))) continue;
            How how = !ours ? How::kElsewhere : description.exact ? How::kFully : How::kPerhaps;
            if (!schema::Compare(kind->schema.parameters, mention.at_most, resources[i].seen.fields)
                     .differences.empty())
              how = How::kInPart;
            all[i].push_back({how, mention.by, key, &mention.at_most});
          }
        }
      }
    }
  }
  for (std::vector<Declarer>& declarers : all) {
    std::ranges::sort(declarers, {},
                      [](const Declarer& each) { return std::tie(each.how, each.kind, each.key); });
  }
  return all;
}

}  // namespace frugal::estate
