#include "provider/estate/strays.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/base/json_values.h"

namespace frugal::estate {
namespace {

absl::StatusOr<std::string> Spell(std::string_view typed, std::string_view field,
                                  const sdk::Backend& backend,
                                  const lifecycle::Safeguards& safeguards) {
  std::vector<std::string_view> known;
  for (const JsonView kind : safeguards.defined_kinds().array()) {
    if (absl::EqualsIgnoreCase(typed, kind.text())) return kind.id();
    known.push_back(kind.text());
  }
  for (const sdk::Kind& kind : backend.kinds) {
    const kube::Resource& resource = kind.schema.resource;
    if (!kind.not_discovered.empty()) continue;
    if (absl::EqualsIgnoreCase(typed, resource.kind) ||
        absl::EqualsIgnoreCase(typed, resource.plural))
      return resource.kind;
    known.push_back(resource.kind);
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "spec.forProvider.%s has \"%s\", which is no kind that can be listed; use one of %s", field,
      typed, absl::StrJoin(known, ", ")));
}

bool IsExcepted(const InventorySpec& spec, const sdk::Found& resource) {
  const sdk::Candidate& candidate = resource.candidate;
  const std::string& name =
      resource.seen.identity ? resource.seen.identity->external_name : candidate.external_name;
  return std::ranges::any_of(
      std::array{name, absl::StrJoin(candidate.names, ":")}, [&](const std::string& spelling) {
        const std::string lowered = absl::AsciiStrToLower(spelling);
        return spec.except.contains({std::string(candidate.kind), lowered}) ||
               spec.except.contains({candidate.defined_kind, lowered});
      });
}

}  // namespace

absl::StatusOr<InventorySpec> InventorySpec::Parse(JsonView parameters, const sdk::Backend& backend,
                                                   const lifecycle::Safeguards& safeguards) {
  InventorySpec spec{.wanted = {.by_default = !parameters["kinds"].first(),
                                .collections = Strings(parameters["collections"]),
                                .singly = true},
                     .removes = parameters["action"].text() == "Remove"};
  for (const JsonView kind : parameters["kinds"].array()) {
    ASSIGN_OR_RETURN(std::string spelt, Spell(kind.text(), "kinds", backend, safeguards));
    (backend.FindKind(spelt) != nullptr ? spec.wanted.kinds : spec.wanted.collections)
        .push_back(std::move(spelt));
  }
  for (const sdk::Kind& kind : backend.kinds) {
    if (spec.wanted.by_default && kind.schema.options->grants_access())
      spec.wanted.kinds.push_back(kind.schema.resource.kind);
  }
  for (const JsonView exception : parameters["except"].array()) {
    ASSIGN_OR_RETURN(std::string kind,
                     Spell(exception["kind"].text(), "except", backend, safeguards));
    spec.except.emplace(
        std::move(kind),
        absl::AsciiStrToLower(absl::StripAsciiWhitespace(exception["externalName"].text())));
  }
  ASSIGN_OR_RETURN(spec.match,
                   NameFilter::Parse(absl::StripAsciiWhitespace(parameters["match"].text()),
                                     "spec.forProvider.match"));
  if (parameters["removeAfter"] &&
      !absl::ParseDuration(parameters["removeAfter"].text(), &spec.remove_after)) {
    return absl::InvalidArgumentError(
        "spec.forProvider.removeAfter is not a duration; write one such as 10m");
  }
  return spec;
}

Strays FindStrays(const Site& site, const InventorySpec& spec, Objects& objects,
                  const lifecycle::Safeguards& safeguards, std::string_view ns) {
  std::optional<Declarations> declarations(std::in_place, objects, site.backend, safeguards);
  sdk::Wanted wanted = spec.wanted;
  wanted.ns = ns;
  Census census = TakeCensus(site, {std::move(wanted), [&](const sdk::Found& resource) {
                                      return spec.match.Matches(resource.candidate) &&
                                             !declarations->IsBound(resource) &&
                                             !IsExcepted(spec, resource) &&
                                             (ns.empty() || MayAdopt(resource, ns, safeguards));
                                    }});
  std::erase_if(census.found, [&](const sdk::Found& resource) {
    return resource.seen.imposed || IsExcepted(spec, resource);
  });
  // The objects are read after the resources, so that none is missed that made one meanwhile.
  declarations.emplace(objects, site.backend, safeguards);
  Strays strays = SortOut(std::move(census.found), *declarations);
  std::erase_if(census.gaps, [](const Gap& gap) { return gap.harmless(); });
  strays.gaps = std::move(census.gaps);
  return strays;
}

Strays SortOut(std::vector<sdk::Found> resources, Declarations& declarations) {
  using How = Declarer::How;
  const std::vector<std::vector<Declarer>> declarers = declarations.Of(resources);
  Strays strays;
  for (size_t i = 0; i < resources.size(); ++i) {
    const Declarer* const first = declarers[i].empty() ? nullptr : &declarers[i].front();
    const auto is = [&](How how) { return first != nullptr && first->how == how; };
    if (is(How::kFully)) continue;
    Stray stray{std::move(resources[i])};
    const sdk::Observation& seen = stray.found.seen;
    if (is(How::kElsewhere) || !seen.foreign.empty()) {
      stray.note = is(How::kElsewhere) ? absl::StrCat("declared by ", first->Title())
                                       : "marked as another's";
      strays.elsewhere.push_back(std::move(stray));
      continue;
    }
    stray.note = seen.frozen;
    if (is(How::kPerhaps))
      stray.note = absl::StrCat(first->Title(), " could mean it, and is unresolved or paused");
    if (is(How::kInPart)) stray.at_most = first->at_most;
    strays.undeclared.push_back(std::move(stray));
  }
  return strays;
}

}  // namespace frugal::estate
