#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/repository.pb.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/merge_messages.h"
#include "provider/backends/github/sources/items.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/repository_settings.h"
#include "provider/http/url.h"
#include "provider/schema/wire.h"
#include "re2/re2.h"

namespace frugal::github {
namespace {

// In the memo: what was last sent, where the setting may not be read back.
constexpr std::string_view kAlertsSent = "vulnerabilityAlerts";

class Repository : public sdk::TypedExternal<v1alpha1::Repository, Api> {
 public:
  using TypedExternal::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() override {
    const std::string name = absl::AsciiStrToLower(Either(resource_.external_name, spec_.name()));
    if (name.empty() && resource_.id.empty()) return sdk::Observation();
    sdk::Observation seen{.natural_key = JoinPair(api_.owner_key(), name)};
    ASSIGN_OR_RETURN(std::optional<observe::Record> record,
                     reader_.Find(Repositories(), {}, {resource_.id, name}));
    if (!record) return seen;
    repository_ = RepositoryInfo::Of(api_, *record);
    // A name that only redirects is free to take.
    const bool redirected = resource_.id.empty() && record->name != name;
    if (redirected && (resource_.external_name.empty() || repository_.transferred)) return seen;

    observed_ = std::move(record->fields);
    const bool archived = JsonView(observed_)[FIELD(archived)].flag();
    if (resource_.deleting && spec_.archive_on_destroy() && archived) return seen;
    seen.natural_key = JoinPair(api_.owner_key(), record->name);
    seen.identity = {record->id, repository_.name};
    const bool unarchiving = spec_.has_archived() && !spec_.archived();
    if (repository_.transferred || !(resource_.deleting || unarchiving))
      seen.frozen = repository_.frozen;
    if (repository_.transferred) seen.unready = repository_.frozen;
    seen.elsewhere = repository_.transferred;
    if (!resource_.deleting && !repository_.transferred) RETURN_IF_ERROR(ObserveSettings());
    seen.accepted = IneffectiveMessages(resource_.parameters, observed_);
    if (spec_.has_visibility())
      seen.accepted[std::string(FIELD(private_))] = "visibility is set, and decides";
    if (spec_.pages_size() == 0 && !resource_.may_delete) {
      seen.accepted[std::string(FIELD(pages))] =
          "the site stays, since spec.managementPolicies does not allow Delete";
    }
    seen.fields = observed_;
    return seen;
  }

  absl::StatusOr<sdk::Identity> Create() override {
    // GitHub's own default is public, which nobody should get by leaving a field out.
    const bool is_public = spec_.has_visibility() ? spec_.visibility() == "public"
                                                  : spec_.has_private_() && !spec_.private_();
    json::object body = {{"name", spec_.name()}, {"private", !is_public}};
    std::string path;
    if (spec_.template__size() > 0) {
      const v1alpha1::Repository::Template& source = spec_.template_(0);
      path = absl::StrCat("/repos/", http::Escape(source.owner()), "/",
                          http::Escape(source.repository()), "/generate");
      body.insert({{"owner", api_.owner_name()},
                   {"description", spec_.description()},
                   {"include_all_branches", source.include_all_branches()}});
    } else {
      ASSIGN_OR_RETURN(const Owner owner, api_.GetOwner());
      path = owner.organization ? api_.organization_path() + "/repos" : "/user/repos";
      json::object values = resource_.parameters;
      for (const char* later :
           {"topics", "archived", "defaultBranch", "securityAndAnalysis",
            "webCommitSignoffRequired", "allowUpdateBranch", "hasDiscussions", "allowForking"}) {
        values.erase(later);
      }
      for (const auto& [field, why] : IneffectiveMessages(resource_.parameters, {}))
        values.erase(field);
      PairMessages(resource_.parameters, {}, values);
      if (!owner.organization || spec_.visibility() != "internal") values.erase(FIELD(visibility));
      const json::object settings = schema::ToWire(resource_.schema.parameters, values);
      body.insert(settings.begin(), settings.end());
    }
    ASSIGN_OR_RETURN(const json::value made, api_.Create("POST", path, std::move(body)));
    resource_.memo.erase(kAlertsSent);
    return sdk::Identity{JsonView(made)["id"].id(), spec_.name()};
  }

  // An archived repository takes no change, so unarchiving comes first and archiving last.
  absl::Status Update(const sdk::Changes& changes) override {
    const bool archive_changes = changes.contains(FIELD(archived));
    if (archive_changes && !spec_.archived()) RETURN_IF_ERROR(SetArchived(false));
    // Apart from the rest, so that no refused setting keeps a repository public, and none is made
    // public before its settings are in force.
    sdk::Changes settings = changes;
    sdk::Changes exposure;
    for (const std::string_view field : {FIELD(visibility), FIELD(private_)}) {
      if (settings.contains(field)) exposure[field] = settings.at(field);
      settings.erase(field);
    }
    const bool opens = spec_.has_visibility() ? spec_.visibility() == "public" : !spec_.private_();
    if (!opens) RETURN_IF_ERROR(Patch(exposure));
    RETURN_IF_ERROR(UpdateSettings(std::move(settings)));
    if (opens) RETURN_IF_ERROR(Patch(exposure));
    if (changes.contains(FIELD(security_and_analysis))) RETURN_IF_ERROR(UpdateSecurity());
    if (changes.contains(FIELD(topics))) {
      json::array names;
      for (const std::string& topic : spec_.topics())
        names.emplace_back(absl::AsciiStrToLower(topic));
      RETURN_IF_ERROR(api_.Write("PUT", repository_.path() + "/topics", {{"names", names}}));
    }
    if (changes.contains(FIELD(vulnerability_alerts))) {
      RETURN_IF_ERROR(api_.Write(spec_.vulnerability_alerts() ? "PUT" : "DELETE",
                                 repository_.path() + "/vulnerability-alerts"));
      if (alerts_unread()) resource_.memo[kAlertsSent] = spec_.vulnerability_alerts();
    }
    // On its own, since it is refused until the branch exists.
    if (changes.contains(FIELD(default_branch))) {
      RETURN_IF_ERROR(
          api_.Write("PATCH", repository_.path(), {{"default_branch", spec_.default_branch()}}));
    }
    if (changes.contains(FIELD(pages))) RETURN_IF_ERROR(UpdatePages());
    return archive_changes && spec_.archived() ? SetArchived(true) : absl::OkStatus();
  }

  absl::Status Delete() override {
    return spec_.archive_on_destroy() ? SetArchived(true)
                                      : api_.Write("DELETE", repository_.path());
  }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    ASSIGN_OR_RETURN(const json::value repository, api_.Get(repository_.path()));
    return api_.LocalTime(JsonView(repository)["created_at"].text());
  }

 private:
  bool alerts_unread() const { return spec_.ignore_vulnerability_alerts_during_read(); }

  absl::Status Join(const observe::Source& source) {
    ASSIGN_OR_RETURN(const auto part, reader_.Find(source, repository_.scope(), {}));
    if (part) ApplyMergePatch(observed_, part->fields);
    return absl::OkStatus();
  }

  absl::Status ObserveSettings() {
    RETURN_IF_ERROR(Join(MergeSettings()));
    if (spec_.has_vulnerability_alerts() && alerts_unread()) {
      const JsonView sent = JsonView(resource_.memo)[kAlertsSent];
      observed_[FIELD(vulnerability_alerts)] = sent ? sent.flag() : !spec_.vulnerability_alerts();
    } else if (spec_.has_vulnerability_alerts()) {
      RETURN_IF_ERROR(Join(VulnerabilityAlerts()));
    }
    if (!resource_.parameters.contains(FIELD(pages))) return absl::OkStatus();
    observed_[FIELD(pages)] = json::array();
    return JsonView(observed_)["hasPages"].flag() ? Join(PagesSite()) : absl::OkStatus();
  }

  absl::Status SetArchived(bool archived) {
    return api_.Write("PATCH", repository_.path(), {{"archived", archived}});
  }

  // Only what differs: resending a setting that the organisation enforces is refused.
  absl::Status UpdateSettings(sdk::Changes changes) {
    for (const std::string_view apart :
         {FIELD(archived), FIELD(topics), FIELD(default_branch), FIELD(security_and_analysis)})
      changes.erase(apart);
    PairMessages(resource_.parameters, observed_, changes);
    return Patch(changes);
  }

  // GitHub shows only the features that it lets this repository set, and refuses the others.
  absl::Status UpdateSecurity() {
    const JsonView observed = JsonView(observed_)[FIELD(security_and_analysis)].first();
    json::object features;
    for (const auto& [name, value] :
         JsonView(resource_.parameters)[FIELD(security_and_analysis)].first().object()) {
      if (observed[name] && observed[name].Copy() != value) features[name] = value;
    }
    if (features.empty()) return absl::OkStatus();
    return Patch({{FIELD(security_and_analysis), Block(std::move(features))}});
  }

  absl::Status Patch(const sdk::Changes& changes) {
    json::object body = schema::ToWire(resource_.schema.parameters, changes);
    return body.empty() ? absl::OkStatus()
                        : api_.Write("PATCH", repository_.path(), std::move(body));
  }

  absl::Status UpdatePages() {
    const std::string path = repository_.path() + "/pages";
    if (spec_.pages_size() == 0) return api_.Write("DELETE", path);
    json::object site =
        schema::ToWire(schema::FindField(resource_.schema.parameters, "pages")->children,
                       JsonView(resource_.parameters)[FIELD(pages)].first().object());
    if (!JsonView(site)["source"]) site.erase("source");
    if (!JsonView(observed_)[FIELD(pages)].first()) {
      json::object first = site;
      first.erase("cname");  // Only an existing site takes one.
      RETURN_IF_ERROR(api_.Write("POST", path, std::move(first)));
      if (spec_.pages(0).cname().empty()) return absl::OkStatus();
    }
    if (site.contains("source")) {
      const JsonView current = JsonView(observed_)[FIELD(pages)].first()["source"].first()["path"];
      Child(site, "source").emplace("path", Either(current.text(), "/"));
    }
    if (site.contains("cname") && spec_.pages(0).cname().empty()) site["cname"] = nullptr;
    return api_.Write("PUT", path, std::move(site));
  }

  RepositoryInfo repository_;
  json::object observed_;
};

void TouchRepository(Event& event) {
  if (event.name != "installation_repositories")
    return event.Anywhere(Repositories(), event.KeyOf("repository", "name"));
  for (const std::string_view list : {"repositories_added", "repositories_removed"}) {
    for (const JsonView each : event[list].array())
      event.Anywhere(Repositories(), Event::KeyOf(each, "name"));
  }
}

bool Refine(const observe::Record& item, const sdk::Wanted& wanted, sdk::Candidate& candidate) {
  using Spec = Repository::Spec;
  candidate.probes = {{FIELD(vulnerability_alerts), true}, {FIELD(pages), json::array()}};
  candidate.omitted = {FIELD(private_), FIELD(has_downloads)};
  // Only one object should manage the default branch, and the Repository does so for free.
  if (wanted.Names("DefaultBranch")) candidate.omitted.push_back(FIELD(default_branch));
  // GitHub refuses it for a public repository.
  if (JsonView(item.fields)[FIELD(visibility)].text() == "public")
    candidate.omitted.push_back(FIELD(allow_forking));
  // It makes a temporary fork for each security advisory.
  static const LazyRE2 kAdvisoryFork = {R"(-ghsa(-[0-9a-z]{4}){3}$)"};
  return !RE2::PartialMatch(item.name, *kAdvisoryFork);
}

}  // namespace

Declaration RepositoryKind() {
  return {.kind = sdk::KindOf<Repository>(),
          .listings = {{&Repositories(), "name"}},
          .refine = Refine,
          .touch = TouchRepository};
}

}  // namespace frugal::github
