#include "provider/backends/github/kinds/actors.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "provider/base/status.h"

namespace frugal::github {

// A node ID of the older format is Base64, which can hold a slash, and starts with "MD".
bool IsNodeId(std::string_view actor) {
  return !absl::StrContains(actor, '/') || (actor.starts_with("MD") && actor.ends_with('='));
}

absl::StatusOr<std::string> NodeIdOfActor(Api& api, std::string_view actor) {
  std::string_view query = "query($id: ID!) { actor: node(id: $id) { id } }";
  json::object variables = {{"id", actor}};
  if (const size_t slash = actor.find('/'); slash == 0) {
    query = "query($login: String!) { actor: user(login: $login) { id } }";
    variables = {{"login", actor.substr(1)}};
  } else if (!IsNodeId(actor)) {
    query =
        "query($org: String!, $slug: String!) { "
        "organization(login: $org) { actor: team(slug: $slug) { id } } }";
    variables = {{"org", actor.substr(0, slash)}, {"slug", actor.substr(slash + 1)}};
  }
  const absl::StatusOr<json::value> reply = api.Lookup(query, std::move(variables));
  // An App's token may name an App in a rule, though it may not look at one.
  if (IsNodeId(actor) && absl::IsPermissionDenied(reply.status())) return std::string(actor);
  RETURN_IF_ERROR(reply.status());
  const JsonView data(*reply);
  const JsonView found = (data["organization"] ? data["organization"] : data)["actor"];
  if (found) return found["id"].id();

  return absl::FailedPreconditionError(absl::StrFormat(
      "GitHub shows this token no actor \"%s\"; write a user as /login, a team as org/slug, and an "
      "app as its node ID",
      actor));
}

json::array SpellActors(JsonView observed, JsonView declared, JsonView node_ids, sdk::Pins& pins) {
  json::array names;
  for (const JsonView actor : observed.array()) {
    const size_t before = names.size();
    for (const JsonView spelling : declared.array()) {
      const std::string_view id = actor["id"].text();
      const std::string pinned = pins.Find(kActorPins, spelling.text());
      const bool named =
          pinned.empty() && absl::EqualsIgnoreCase(spelling.text(), actor["name"].text());
      if (named) pins.Set(kActorPins, spelling.text(), id);
      if (named || spelling.text() == id || node_ids[spelling.text()].text() == id ||
          (!pinned.empty() && pinned == id)) {
        names.push_back(spelling.Copy());
      }
    }
    // One that has taken a pinned name must not pass for its first bearer.
    const bool usurps = !pins.Find(kActorPins, actor["name"].text()).empty();
    if (names.size() == before) names.push_back(actor[usurps ? "id" : "name"].Copy());
  }
  return names;
}

}  // namespace frugal::github
