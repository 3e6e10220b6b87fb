#include "provider/backends/github/discovery.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_join.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/schema/name_format.h"

namespace frugal::github {
namespace {

using observe::Record;
using sdk::Candidate;
using sdk::Findings;
using sdk::Search;
using sdk::Wanted;
using Discovered = Declaration::Discovered;

std::string_view NameOf(const Declaration& declaration) {
  return declaration.kind.schema.resource.kind;
}

bool IsWanted(const Wanted& wanted, const Declaration& declaration) {
  if (!declaration.kind.not_discovered.empty()) return false;
  return declaration.discovered == Discovered::kOnRequest ? wanted.Names(NameOf(declaration))
                                                          : wanted.Has(NameOf(declaration));
}

bool IsOptional(const Wanted& wanted, const Declaration& declaration) {
  return declaration.discovered == Discovered::kIfReadable && !wanted.Names(NameOf(declaration));
}

// A kind with a search of its own finds its parents there.
std::string_view ParentOf(const Declaration& declaration) {
  return declaration.search != nullptr ? std::string_view() : declaration.endpoint().parent();
}

// Whether the kind is wanted, or holds one that is.
bool MustList(const Wanted& wanted, const Declaration& declaration) {
  return IsWanted(wanted, declaration) ||
         std::ranges::any_of(Declarations(), [&](const Declaration& child) {
           return ParentOf(child) == NameOf(declaration) && MustList(wanted, child);
         });
}

// `values` name the resource within `place`.
Candidate CandidateOf(const Declaration& declaration, const Wanted& wanted, const Place& place,
                      json::object values) {
  const schema::Schema& schema = declaration.kind.schema;
  Candidate candidate{.kind = NameOf(declaration),
                      .names = place.labels,
                      .parameters = ParametersNaming(schema, place),
                      .optional = IsOptional(wanted, declaration),
                      .home = "organization"};
  if (!place.team.id.empty()) {
    candidate.home = "teams/" + place.team.slug;
    candidate.aliases["teamId"] = place.team.slug;
    candidate.ids["teamId"] = place.team.id;
  } else if (!place.repository.id.empty()) {
    candidate.home = "repositories/" + place.repository.name;
    candidate.ids["repository"] = place.repository.id;
    candidate.aliases["repository"] =
        absl::StrCat(JsonView(place.names)["owner"].text(), "/", place.repository.name);
  }
  for (const auto& [name, value] : schema::IdentityOf(schema.parameters, values))
    candidate.parameters[name] = values.at(name);
  values.insert(place.names.begin(), place.names.end());
  candidate.external_name = schema::FormatName(schema.options->name_format(), values);
  return candidate;
}

void SearchIn(const Place& place, std::string_view kind, const Wanted& wanted, Findings& findings);

absl::Status AddItem(Api& api, const Declaration& declaration, const Listing& listing,
                     const Place& place, const Record& item, const Wanted& wanted,
                     Findings& findings) {
  const std::string label = listing.label.empty()  ? item.name
                            : listing.label == "#" ? item.id
                                                   : JsonView(item.fields)[listing.label].id();
  json::object values = {{"id", item.id}};
  if (listing.label != "#") values[declaration.endpoint().key()] = label;
  Candidate candidate = CandidateOf(declaration, wanted, place, std::move(values));
  candidate.names.push_back(label);
  const std::string_view kind = NameOf(declaration);
  const bool is_parent = kind == "Repository" || kind == "Team";
  if (is_parent)
    candidate.home = absl::StrCat(declaration.kind.schema.resource.plural, "/",
                                  kind == "Team" ? item.name : label);
  candidate.ids[declaration.endpoint().key()] = item.id;
  candidate.id = is_parent ? item.id : JoinPair(place.id, item.id);
  if (declaration.refine != nullptr && !declaration.refine(item, wanted, candidate))
    return absl::OkStatus();
  findings.candidates.push_back(std::move(candidate));

  if (kind == "Repository")
    SearchIn(Place::Of(api, RepositoryInfo::Of(api, item)), kind, wanted, findings);
  if (kind == "Environment") SearchIn(place.Inside(label), kind, wanted, findings);
  if (kind != "Team") return absl::OkStatus();
  ASSIGN_OR_RETURN(const Place team, Place::Of(api, TeamInfo::Of(item)));
  SearchIn(team, kind, wanted, findings);
  return absl::OkStatus();
}

absl::Status RunOwnSearch(Api& api, observe::Reader& reader, const Declaration& declaration,
                          const Wanted& wanted, Findings& findings) {
  std::vector<json::object> found;
  RETURN_IF_ERROR(declaration.search(api, reader, found));
  for (const json::object& values : found) {
    Candidate& candidate = findings.candidates.emplace_back(
        CandidateOf(declaration, wanted, Place::OfOwner(api), values));
    if (const JsonView repository = JsonView(values)["repository"])
      candidate.home = "repositories/" + repository.id();
    for (const auto& part : values) candidate.names.push_back(JsonView(part.value()).id());
  }
  return absl::OkStatus();
}

void SearchFor(const Declaration& declaration, const Place& place, const Wanted& wanted,
               Findings& findings) {
  Search search{
      .what = NameOf(declaration),
      .where = place.labels.empty() ? "the organisation" : absl::StrJoin(place.labels, "/"),
      .optional = IsOptional(wanted, declaration)};
  if (declaration.search != nullptr) {
    search.run = [&](sdk::Session& session, observe::Reader& reader, Findings& found) {
      return RunOwnSearch(static_cast<Api&>(session), reader, declaration, wanted, found);
    };
    findings.searches.push_back(search);
  } else if (declaration.listings.empty()) {
    Candidate& only = findings.candidates.emplace_back(CandidateOf(declaration, wanted, place, {}));
    if (only.names.empty()) only.names.push_back(only.external_name);
  }
  for (const Listing& listing : declaration.listings) {
    search.run = [&, place](sdk::Session& session, observe::Reader& reader,
                            Findings& found) -> absl::Status {
      const observe::Scope scope = listing.by_path
                                       ? observe::Scope{place.path + declaration.endpoint().path()}
                                       : place.scope;
      if (listing.herald != nullptr) {
        // A credential that is refused the one may yet read the other.
        const auto heralded = reader.AllAsText(*listing.herald, scope, /*own=*/false);
        if (observe::IsPending(heralded.status()) || (heralded.ok() && heralded->empty()))
          return heralded.status();
      }
      ASSIGN_OR_RETURN(const std::vector<Record> items, reader.All(*listing.source, scope));
      for (const Record& item : items)
        RETURN_IF_ERROR(
            AddItem(static_cast<Api&>(session), declaration, listing, place, item, wanted, found));
      return absl::OkStatus();
    };
    findings.searches.push_back(search);
  }
}

// `kind` is that of `place`, and empty for the owner.
void SearchIn(const Place& place, std::string_view kind, const Wanted& wanted, Findings& findings) {
  for (const Declaration& declaration : Declarations()) {
    if (ParentOf(declaration) == kind && MustList(wanted, declaration))
      SearchFor(declaration, place, wanted, findings);
  }
}

absl::Status SearchOwner(const Wanted& wanted, Api& api, Findings& findings) {
  ASSIGN_OR_RETURN(const Owner owner, api.GetOwner());
  if (owner.organization) {
    SearchIn(Place::OfOwner(api), "", wanted, findings);
  } else {
    // A user has nothing but repositories.
    SearchFor(*std::ranges::find(Declarations(), "Repository", NameOf), Place::OfOwner(api), wanted,
              findings);
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<Search> Discover(const Wanted& wanted) {
  return {{.what = "resources",
           .where = "the owner",
           .run = [&wanted](sdk::Session& session, observe::Reader&, Findings& findings) {
             return SearchOwner(wanted, static_cast<Api&>(session), findings);
           }}};
}

absl::StatusOr<std::string> BlindSpot(sdk::Session& session, observe::Reader& reader) {
  Api& api = static_cast<Api&>(session);
  ASSIGN_OR_RETURN(const Owner owner, api.GetOwner());
  if (!owner.organization) return "";
  ASSIGN_OR_RETURN(const std::vector<observe::ItemPtr> listed,
                   reader.AllAsText(Repositories(), {}, /*own=*/false));
  if (!owner.repositories) {
    return "GitHub does not show this token the organisation's totals, as it does an owner's, so "
           "it may not see every repository, team and member";
  }
  if (std::ssize(listed) >= *owner.repositories) return "";
  return absl::StrCat("this token sees only ", listed.size(), " of the organisation's ",
                      *owner.repositories, " repositories; give it access to all");
}

}  // namespace frugal::github
