#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "apis/github/v1alpha1/environment.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/sources/environments.h"
#include "provider/backends/github/sources/items.h"
#include "provider/backends/github/sources/members.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

class Environment : public RepositoryPart<v1alpha1::Environment> {
 public:
  using RepositoryPart::RepositoryPart;

  absl::StatusOr<sdk::Identity> Create() override {
    ASSIGN_OR_RETURN(json::object body, Body(resource_.parameters, {}));
    RETURN_IF_ERROR(api_.Create("PUT", EnvironmentPath(scope()), std::move(body)).status());
    return identity();
  }

  // A PUT may reset what it leaves out, so the rest is sent as it is now.
  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const json::value current, api_.Get(EnvironmentPath(scope())));
    const json::object before = EnvironmentFields(current);
    json::object values = before;
    if (!JsonView(values)[FIELD(reviewers)].first() && spec_.has_prevent_self_review()) {
      values[FIELD(prevent_self_review)] = spec_.prevent_self_review();
    }
    ApplyMergePatch(values, changes);
    ASSIGN_OR_RETURN(json::object body, Body(values, before));
    return api_.Write("PUT", EnvironmentPath(scope()), std::move(body));
  }

  absl::Status Delete() override { return api_.Write("DELETE", EnvironmentPath(scope())); }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    return api_.LocalTime(created_at_);
  }

 private:
  absl::StatusOr<std::string> RepositoryName() override {
    const auto [repository, name] = SplitPair(resource_.external_name);
    name_ = Either(name, Either(repository, spec_.environment()));
    return name.empty() ? spec_.repository() : repository;
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    if (name_.empty()) {
      seen.obstacle = "spec.forProvider.environment is not set";
      return absl::OkStatus();
    }
    seen.natural_key = scope().id;
    ASSIGN_OR_RETURN(
        std::optional<observe::Record> record,
        reader_.Find(Environments(), repository_.scope(), {.name = absl::AsciiStrToLower(name_)}));
    if (!record) return absl::OkStatus();
    seen.fields = std::move(record->fields);
    seen.fields[FIELD(repository)] = repository_.name;
    name_ = JsonView(seen.fields)[FIELD(environment)].text();
    created_at_ = JsonView(seen.fields)["createdAt"].text();
    seen.identity = identity();
    if (!JsonView(seen.fields)[FIELD(reviewers)].first()) {
      seen.accepted[std::string(FIELD(prevent_self_review))] =
          "it takes effect only with reviewers";
      if (spec_.reviewers_size() > 0) {
        seen.fields[FIELD(reviewers)] =
            Block({{"teams", nullptr}, {"users", nullptr}, {"logins", nullptr}});
      }
    } else {
      SpellUsers(seen.fields);
    }
    if (resource_.manages && !resource_.deleting)
      seen.unready = MissingReviewer(JsonView(seen.fields)[FIELD(reviewers)].first());
    if (!spec_.has_can_admins_bypass() || seen.fields.contains(FIELD(can_admins_bypass))) {
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const auto bypass, reader_.Find(EnvironmentBypass(), scope(), {}));
    if (bypass) ApplyMergePatch(seen.fields, bypass->fields);
    return absl::OkStatus();
  }

  // Moves to `logins` those whom the spec names so.
  void SpellUsers(json::object& fields) const {
    const JsonView declared = JsonView(resource_.parameters)[FIELD(reviewers)].first();
    json::object& block = fields.at(FIELD(reviewers)).at(0).as_object();
    json::array users;
    json::array logins;
    for (const json::value& user : block.at("users").as_array()) {
      const std::string id = JsonView(user).id();
      const std::string_view login = JsonView(fields)["loginsById"][id].text();
      const size_t before = logins.size();
      for (const JsonView spelling : declared["logins"].array()) {
        const std::string pinned = resource_.pins.Find("User", spelling.text());
        if (pinned.empty() ? !absl::EqualsIgnoreCase(spelling.text(), login) : pinned != id)
          continue;
        resource_.pins.Set("User", spelling.text(), id);
        logins.push_back(spelling.Copy());
      }
      const bool unnamed = logins.size() == before;
      // One who has taken a pinned login must not pass for its first bearer.
      if (absl::c_linear_search(declared["users"].array(), user) ||
          (unnamed && (!declared["logins"] || !resource_.pins.Find("User", login).empty()))) {
        users.push_back(user);
      } else if (unnamed) {
        logins.emplace_back(login);
      }
    }
    block["users"] = std::move(users);
    block["logins"] = std::move(logins);
  }

  absl::StatusOr<json::object> Body(const json::object& values, JsonView current) const {
    json::object body = schema::ToWire(resource_.schema.parameters, values);
    const JsonView view(values);
    json::array reviewers;
    for (const auto& [list, type] : {std::pair("teams", "Team"), std::pair("users", "User")}) {
      for (const json::value& id : view[FIELD(reviewers)].first()[list].array()) {
        reviewers.push_back(json::object{{"type", type}, {"id", id}});
      }
    }
    for (const JsonView login : view[FIELD(reviewers)].first()["logins"].array()) {
      ASSIGN_OR_RETURN(const User user,
                       ReadUser(api_, resource_.pins.Find("User", login.text()), login.text()));
      ASSIGN_OR_RETURN(const json::value id, ParseJson(user.id));
      const json::value reviewer = json::object{{"type", "User"}, {"id", id}};
      if (!absl::c_linear_search(reviewers, reviewer)) reviewers.push_back(reviewer);
    }
    // Some plans refuse a protection even when it is off, so one that nobody wants is not sent.
    if (!reviewers.empty()) body["prevent_self_review"] = view[FIELD(prevent_self_review)].flag();
    if (!reviewers.empty() || current["reviewers"].first()) {
      body["reviewers"] = std::move(reviewers);
    }
    if (view[FIELD(wait_timer)].integer() > 0 || current["waitTimer"].integer() > 0) {
      body["wait_timer"] = view[FIELD(wait_timer)].Copy();
    }
    return body;
  }

  // GitHub drops a reviewer who has no access, without a word, and deployments then go unreviewed.
  std::string MissingReviewer(JsonView present) const {
    for (const std::string_view list : {"teams", "users", "logins"}) {
      for (const json::value& id :
           JsonView(resource_.parameters)[FIELD(reviewers)].first()[list].array()) {
        if (absl::c_linear_search(present[list].array(), id)) continue;
        return absl::StrCat("reviewer ", JsonView(id).id(),
                            " is not in force; check that they can read the repository");
      }
    }
    return "";
  }

  observe::Scope scope() const { return EnvironmentScope(repository_.id, name_); }
  sdk::Identity identity() const { return {scope().id, JoinPair(repository_.name, name_)}; }

  std::string name_;
  std::string created_at_;
};

}  // namespace

Declaration EnvironmentKind() {
  return {.kind = sdk::KindOf<Environment>(),
          .listings = {{.source = &Environments(),
                        .label = "environment",
                        .herald = &EnvironmentNames()}},
          .refine = [](const observe::Record& item, const sdk::Wanted& /*wanted*/,
                       sdk::Candidate& candidate) {
            candidate.probes[FIELD_OF(Environment::Spec, can_admins_bypass)] = true;
            if (item.fields.contains("loginsById"))
              candidate.probes[FIELD_OF(Environment::Spec, reviewers)] =
                  Block({{"logins", json::array()}});
            return true;
          }};
}

}  // namespace frugal::github
