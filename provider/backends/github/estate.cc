#include "provider/backends/github/estate.h"

#include <algorithm>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "apis/github/v1alpha1/repository_policy.pb.h"
#include "provider/backends/github/kinds/kinds.h"

namespace frugal::github {
namespace {

bool Holds(JsonView list, JsonView value) {
  return std::ranges::any_of(list.array(), [&](JsonView each) {
    return absl::EqualsIgnoreCase(each.text(), value.text());
  });
}

absl::StatusOr<bool> Selects(JsonView parameters, const sdk::Found& repository,
                             observe::Reader& reader) {
  using Spec = v1alpha1::RepositoryPolicy::Parameters;
  const JsonView fields(repository.seen.fields);
  const JsonView visibilities = parameters[FIELD(visibility)];
  if (visibilities.first() && !Holds(visibilities, fields[FIELD(visibility)])) return false;
  const json::array& topics = parameters[FIELD(topics)].array();
  if (!topics.empty() && std::ranges::none_of(topics, [&](JsonView topic) {
        return Holds(fields[FIELD(topics)], topic);
      })) {
    return false;
  }
  const json::object& properties = parameters[FIELD(properties)].object();
  if (properties.empty()) return true;
  const std::string& id = repository.seen.identity->id;
  ASSIGN_OR_RETURN(const auto values, reader.Peek(PropertyValues(), {}, {id, id}));
  return values && std::ranges::all_of(properties, [&](const auto& property) {
           return Holds(
               JsonView(values->fields)[absl::AsciiStrToLower(property.key())]["propertyValue"],
               property.value());
         });
}

}  // namespace

std::vector<sdk::Mention> Mentions() {
  // A place in a team needs a place in the organisation, but not an owner's.
  const json::object member = {{"role", "member"}, {"downgradeOnDestroy", true}};
  return {
      {"Membership", "TeamMembership", "", {{"username", "username"}}, member},
      {"Membership", "Members", "members", {{"username", ".username"}}, member},
      {"TeamMembership", "Members", "members", {{"teamId", "teamId"}, {"username", ".username"}}},
      {"RepositoryCollaborator",
       "RepositoryCollaboratorSet",
       "user",
       {{"username", ".username"}, {"repository", "repository"}}},
      {"TeamRepository",
       "RepositoryCollaboratorSet",
       "team",
       {{"teamId", ".teamId"}, {"repository", "repository"}}},
  };
}

sdk::PolicyKind RepositoryPolicyKind() {
  return {sdk::SchemaOf<v1alpha1::RepositoryPolicy>(), "Repository", Selects};
}

}  // namespace frugal::github
