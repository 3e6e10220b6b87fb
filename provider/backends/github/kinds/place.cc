#include "provider/backends/github/kinds/place.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "provider/backends/github/kinds/parents.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/sources/environments.h"
#include "provider/http/url.h"
#include "provider/schema/name_format.h"

namespace frugal::github {
namespace {

bool NamesParent(const schema::Field& field, std::string_view kind) {
  return field.options->identity() && field.options->reference().kind() == kind;
}

}  // namespace

Place Place::OfOwner(const Api& api) {
  return {.id = api.owner_key(),
          .path = api.organization_path(),
          .names = {{"owner", api.owner_name()}}};
}

Place Place::Of(const Api& api, const RepositoryInfo& repository) {
  Place place{.id = repository.id,
              .scope = repository.scope(),
              .path = repository.path(),
              .labels = {repository.name},
              .names = OfOwner(api).names,
              .repository = repository};
  for (const char* field : {"repository", "repositoryId", "baseRepository"})
    place.names[field] = repository.name;
  return place;
}

absl::StatusOr<Place> Place::Of(Api& api, const TeamInfo& team) {
  ASSIGN_OR_RETURN(std::string path, TeamPath(api, team.id));
  return Place{.id = team.id,
               .scope = team.scope(),
               .path = std::move(path),
               .labels = {team.slug},
               .names = {{"teamId", team.id}, {"teamSlug", team.slug}, {"nodeId", team.node_id}},
               .team = team};
}

Place Place::Inside(std::string_view environment) const {
  Place inner = *this;
  inner.scope = EnvironmentScope(repository.id, environment);
  inner.id = inner.scope.id;
  inner.path = EnvironmentPath(inner.scope);
  inner.labels.emplace_back(environment);
  inner.names["environment"] = environment;
  return inner;
}

json::object ParametersNaming(const schema::Schema& schema, const Place& place) {
  json::object parameters;
  for (const schema::Field& field : schema.parameters) {
    if (field.options->identity() && place.names.contains(field.name))
      parameters[field.name] = place.names.at(field.name);
  }
  return parameters;
}

Resident::Resident(const sdk::ResourceContext& resource)
    : resource_(resource),
      reader_(resource.reader),
      api_(static_cast<Api&>(resource.session)),
      endpoint_(resource.schema.options->endpoint()),
      named_(schema::ParseName(resource.schema.options->name_format(), resource.external_name)) {}

std::string Resident::Named(std::string_view field) const {
  const std::string given = JsonView(named_)[field].id();
  const std::string declared = JsonView(resource_.parameters)[field].id();
  return std::string(resource_.schema.link ? Either(declared, given) : Either(given, declared));
}

std::string Resident::BoundKey() const { return resource_.id.substr(resource_.id.rfind(':') + 1); }

std::string Resident::ParentName(std::string_view kind) const {
  const auto field = std::ranges::find_if(
      resource_.schema.parameters, [&](const auto& each) { return NamesParent(each, kind); });
  return Named(field->name);
}

sdk::Identity Resident::IdentityOf(std::string_view key, const json::object& values) const {
  json::object parts = values;
  parts.emplace("id", key);
  parts.insert(place_.names.begin(), place_.names.end());
  return {JoinPair(place_.id, key),
          schema::FormatName(resource_.schema.options->name_format(), parts)};
}

void Resident::SawSingleton(sdk::Observation& seen, const json::object& values) const {
  seen.identity = IdentityOf("", values);
  seen.natural_key = seen.identity->id;
  seen.singleton = true;
}

absl::StatusOr<sdk::Observation> Resident::Observe() {
  const std::string& parent = endpoint_.parent();
  if (parent == "Repository" || parent == "Environment") {
    RepositoryInfo repository;
    return ObserveInRepository(
        resource_, ParentName("Repository"), repository, [&](sdk::Observation& seen) {
          place_ = Place::Of(api_, repository);
          return parent == "Environment" ? ObserveInEnvironment(seen) : ObserveHere(seen);
        });
  }
  place_ = Place::OfOwner(api_);
  if (parent == "Team") {
    const std::string name = ParentName("Team");
    ASSIGN_OR_RETURN(const std::optional<TeamInfo> team,
                     FindNamedTeam(resource_, SplitPair(resource_.id).first, name));
    if (!team) return sdk::Observation{.obstacle = NoSuchTeam(api_, name)};
    ASSIGN_OR_RETURN(place_, Place::Of(api_, *team));
  }
  sdk::Observation seen;
  RETURN_IF_ERROR(ObserveHere(seen));
  return seen;
}

absl::Status Resident::ObserveInEnvironment(sdk::Observation& seen) {
  std::string name = ParentName("Environment");
  // provider-upjet-github escapes it in some external names.
  const std::string_view declared = JsonView(resource_.parameters)["environment"].text();
  if (name == http::Escape(declared)) name = declared;
  ASSIGN_OR_RETURN(
      const std::optional<observe::Record> environment,
      reader_.FindOther(Environments(), place_.scope, {.name = absl::AsciiStrToLower(name)}));
  if (!environment) {
    seen.obstacle =
        absl::StrFormat("repository %s has no environment \"%s\"; create it, or correct the name",
                        place_.repository.name, name);
    return absl::OkStatus();
  }
  place_ = place_.Inside(JsonView(environment->fields)["environment"].text());
  return ObserveHere(seen);
}

absl::Status Resident::ObserveHere(sdk::Observation& seen) {
  RETURN_IF_ERROR(ObserveInside(seen));
  ApplyMergePatch(seen.fields, ParametersNaming(resource_.schema, place_));
  return absl::OkStatus();
}

}  // namespace frugal::github
