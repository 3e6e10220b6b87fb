#include "provider/cli/import/import.h"

#include <algorithm>
#include <deque>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/file.h"
#include "provider/base/status.h"
#include "provider/cli/common/logins.h"
#include "provider/cli/import/import_fields.h"
#include "provider/cli/manifests/object_names.h"
#include "provider/cli/manifests/validator.h"
#include "provider/cli/manifests/yaml_writer.h"
#include "provider/lifecycle/binding.h"
#include "provider/sdk/discovery.h"
#include "provider/sdk/inspection.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

using sdk::Candidate;
using sdk::Findings;
using sdk::Search;
using sdk::Wanted;

class SearchJob : public Job {
 public:
  SearchJob(Connection& connection, Search search) : Job(connection), search(std::move(search)) {}

  const Search search;
  Findings findings;

 private:
  absl::Status Attempt(observe::Reader& reader) override {
    findings = {};
    return search.run(connection().session(), reader, findings);
  }
};

class CandidateJob : public Job {
 public:
  CandidateJob(Connection& connection, const sdk::Kind& kind, Candidate candidate)
      : Job(connection), kind(kind), candidate(std::move(candidate)) {}

  const sdk::Kind& kind;
  const Candidate candidate;
  sdk::Observation seen;
  std::string object_name;

 private:
  absl::Status Attempt(observe::Reader& reader) override {
    static const sdk::SecretReader kNoSecrets = [](std::string_view, std::string_view) {
      return absl::NotFoundError("import reads no Secret");
    };
    reader.StartOver(observe::Reader::Misses::kHinted);
    sdk::Inspection inspection(
        {kind, connection().session(), reader, {}, kNoSecrets},
        {.parameters = schema::MergeBeneath(candidate.parameters, candidate.probes),
         .external_name = candidate.external_name,
         .manages = false},
        {});
    ASSIGN_OR_RETURN(seen, inspection.Observe());
    return absl::OkStatus();
  }
};

// Says each thing once, however many places it holds for.
class Remarks {
 public:
  void Add(std::string what, std::string where) {
    places_[std::move(what)].push_back(std::move(where));
  }
  bool empty() const { return places_.empty(); }
  void Print(Console& console, std::string_view label) const {
    constexpr size_t kMostNamed = 5;
    for (const auto& [what, places] : places_) {
      const size_t named = std::min(places.size(), kMostNamed);
      console.Say(absl::StrCat(
          label, ": ", what, " (", absl::StrJoin(places.begin(), places.begin() + named, ", "),
          named < places.size() ? absl::StrCat(" and ", places.size() - named, " more") : "", ")"));
    }
  }

 private:
  std::map<std::string, std::vector<std::string>> places_;
};

class Importer {
 public:
  Importer(Context& context, const ImportOptions& options, Connection& connection, const RE2& match)
      : console_(context.console),
        backend_(*context.FindBackend(options.group)),
        options_(options),
        connection_(connection),
        match_(match),
        wanted_{options.kinds} {}

  int Run() {
    console_.SetActivity("Listing");
    Discover(backend_.search(wanted_));
    console_.SetActivity(absl::StrCat("Reading ", Count(candidates_.size(), "resource")));
    const std::map<const sdk::Kind*, std::vector<CandidateJob*>> by_kind = Observe();
    for (const auto& [kind, jobs] : by_kind) Name(jobs);
    size_t total = 0;
    for (const auto& [kind, jobs] : by_kind) {
      for (const CandidateJob* job : jobs) console_.out() << WriteDocument(ToObject(*job));
      total += jobs.size();
    }
    for (const sdk::Kind& kind : backend_.kinds) {
      if (kind.not_discovered.empty() || !wanted_.Names(kind.schema.resource.kind)) continue;
      gaps_.Add(std::string(kind.not_discovered), kind.schema.resource.kind);
    }
    notes_.Print(console_, "note");
    gaps_.Print(console_, "warning");
    if (total == 0 && !gaps_.empty()) return console_.Fail("nothing could be imported");
    console_.Say(absl::StrCat("Imported ", Count(total, "resource"), "."));
    return gaps_.empty() ? 0 : kExitAttention;
  }

 private:
  void Discover(std::vector<Search> searches) {
    while (!searches.empty()) {
      std::vector<Job*> jobs;
      const size_t first = listings_.size();
      for (Search& search : std::exchange(searches, {})) {
        jobs.push_back(&listings_.emplace_back(connection_, std::move(search)));
      }
      Job::RunAll(std::move(jobs));
      for (size_t i = first; i < listings_.size(); ++i) {
        SearchJob& listing = listings_[i];
        Fail("cannot list", listing.search.what, listing.search.where, listing.status(),
             listing.search.optional);
        std::ranges::move(listing.findings.searches, std::back_inserter(searches));
        for (Candidate& candidate : listing.findings.candidates) Consider(std::move(candidate));
        for (const auto& [why, name] : listing.findings.skipped) {
          if (RE2::FullMatch(name, match_)) notes_.Add(why, name);
        }
        listing.findings = {};
      }
    }
  }

  // An error's text names its own place, so only the first of a sort is quoted.
  void Fail(std::string_view verb, std::string_view what, std::string where,
            const absl::Status& status, bool optional) {
    if (status.ok()) return;
    const std::string& first =
        first_errors_.emplace(absl::StrCat(what, " ", status.raw_code()), status.message())
            .first->second;
    const bool lacked = absl::IsNotFound(status) || absl::IsPermissionDenied(status) ||
                        absl::IsFailedPrecondition(status);
    (optional && lacked ? notes_ : gaps_)
        .Add(absl::StrCat(verb, " ", what, ": ", first), std::move(where));
  }

  void Consider(Candidate candidate) {
    const sdk::Kind* const kind = FindKind(backend_, candidate.kind);
    if (kind != nullptr && wanted_.Has(candidate.kind) &&
        std::ranges::any_of(candidate.names, [&](const std::string& name) {
          return RE2::FullMatch(name, match_);
        })) {
      candidates_.emplace_back(connection_, *kind, std::move(candidate));
    }
  }

  // By kind, in the back end's order.
  std::map<const sdk::Kind*, std::vector<CandidateJob*>> Observe() {
    std::vector<Job*> jobs;
    for (CandidateJob& job : candidates_) jobs.push_back(&job);
    Job::RunAll(std::move(jobs));
    std::map<const sdk::Kind*, std::vector<CandidateJob*>> by_kind;
    for (CandidateJob& job : candidates_) {
      const Candidate& candidate = job.candidate;
      Fail("cannot read", candidate.kind, absl::StrJoin(candidate.names, "/"), job.status(),
           candidate.optional);
      // The kind may know better than the listing, as with a grant that is only inherited.
      if (job.seen.identity) by_kind[&job.kind].push_back(&job);
    }
    for (auto& [kind, jobs] : by_kind) {
      const auto order = [](const CandidateJob* job) {
        return std::tie(job->candidate.names, job->seen.identity->id);
      };
      std::ranges::sort(jobs, {}, order);
      jobs.erase(std::ranges::unique(jobs, {}, order).begin(), jobs.end());
    }
    return by_kind;
  }

  void Name(const std::vector<CandidateJob*>& jobs) {
    std::vector<Naming> namings;
    for (const CandidateJob* job : jobs) {
      namings.push_back({absl::StrJoin(job->candidate.names, "-"), job->seen.identity->id});
    }
    const std::vector<std::string> names = ObjectNames(namings);
    for (size_t i = 0; i < names.size(); ++i) {
      CandidateJob& job = *jobs[i];
      job.object_name = names[i];
      job.seen.fields["id"] = job.seen.identity->external_name;
      if (!job.kind.schema.link) {
        references_.Add(job.candidate.kind, names[i], job.seen.fields);
      }
    }
  }

  json::object ParametersOf(const CandidateJob& job) {
    const Candidate& candidate = job.candidate;
    const schema::Fields& fields = job.kind.schema.parameters;
    json::object observed = job.seen.fields;
    observed.insert(candidate.parameters.begin(), candidate.parameters.end());
    for (const std::string_view field : candidate.omitted) observed.erase(field);
    std::set<std::string> secret;
    const json::object settable = SettableFields(fields, observed, secret);
    if (!secret.empty()) {
      notes_.Add(
          absl::StrCat(candidate.kind, " is written without secret values; to manage them, add ",
                       absl::StrJoin(secret, " or ")),
          job.object_name);
    }
    return references_.WithReferences(fields, settable);
  }

  json::array PoliciesFor(const CandidateJob& job, JsonView spec) {
    if (!options_.manage) return {"Observe"};
    const std::vector<Violation> missing =
        MissingParameters(job.kind.schema, {.create = true}, spec, {});
    if (!missing.empty()) {
      notes_.Add(absl::StrCat(job.candidate.kind, " stays observe-only, since managing it needs ",
                              missing.front().path),
                 job.object_name);
      return {"Observe"};
    }
    if (options_.allow_delete) return {"*"};
    return {"Observe", "Create", "Update", "LateInitialize"};
  }

  json::object ToObject(const CandidateJob& job) {
    const kube::Resource& resource = job.kind.schema.resource;
    json::object object = {{"apiVersion", resource.ApiVersion()}, {"kind", resource.kind}};
    json::object& metadata = Child(object, "metadata");
    metadata["name"] = job.object_name;
    if (!options_.ns.empty()) metadata["namespace"] = options_.ns;
    Child(metadata, "annotations")[lifecycle::kExternalName] = job.seen.identity->external_name;
    json::object& spec = Child(object, "spec");
    spec["managementPolicies"] = json::array();
    if (!options_.config.empty()) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(options_.config, '/');
      const bool bare = parts.second.empty();
      spec["providerConfigRef"] =
          json::object{{"kind", bare ? "ClusterProviderConfig" : parts.first},
                       {"name", bare ? parts.first : parts.second}};
    }
    spec["forProvider"] = ParametersOf(job);

    const std::string_view unread = FindUnreadList(job.kind.schema.parameters, job.seen.fields);
    if (!unread.empty()) {
      gaps_.Add(
          absl::StrCat("cannot read ", unread, " of ", resource.kind, ", so it stays observe-only"),
          job.object_name);
    }
    // The API may hold a value that the CRD refuses, which would fail the whole object.
    const std::vector<Violation> violations = validator_.Check(object, {});
    for (const Violation& violation : violations) {
      const std::string_view path = absl::StripPrefix(violation.path, "spec.forProvider.");
      const std::string_view field = path.substr(0, path.find_first_of(".["));
      Child(Child(object, "spec"), "forProvider").stable_erase(field);
      gaps_.Add(absl::StrCat("left out ", field, " of ", resource.kind, ", since ", path, " ",
                             violation.message),
                job.object_name);
    }
    // Enforcing a manifest with a gap in it could clear what is missing.
    Child(object, "spec")["managementPolicies"] = unread.empty() && violations.empty()
                                                      ? PoliciesFor(job, object.at("spec"))
                                                      : json::array{"Observe"};
    return object;
  }

  Console& console_;
  const sdk::Backend& backend_;
  const ImportOptions& options_;
  Connection& connection_;
  const RE2& match_;
  const Wanted wanted_;
  // They are kept so that what they listed stays loaded.
  std::deque<SearchJob> listings_;
  std::deque<CandidateJob> candidates_;
  ReferenceIndex references_;
  Validator validator_;
  std::map<std::string, std::string> first_errors_;
  Remarks notes_;
  Remarks gaps_;
};

absl::StatusOr<std::unique_ptr<Connection>> Connect(Context& context,
                                                    const ImportOptions& options) {
  std::optional<std::string> text;
  if (!options.credentials.empty()) {
    ASSIGN_OR_RETURN(text, ReadFile(options.credentials));
  }
  Login login;
  RETURN_IF_ERROR(AddOwnCredentials(options.group, text, login));
  return Connection::Open(context, *context.FindBackend(options.group), std::move(login));
}

}  // namespace

int RunImport(Context& context, const ImportOptions& options) {
  RE2::Options syntax(RE2::Quiet);
  syntax.set_case_sensitive(false);
  const RE2 match(options.match.empty() ? "(?s).*" : options.match, syntax);
  if (!match.ok()) return context.console.Fail("--match is not an RE2 pattern: " + match.error());

  const auto connection = Connect(context, options);
  if (!connection.ok()) return context.console.Fail(connection.status().message());
  return Importer(context, options, **connection, match).Run();
}

}  // namespace frugal::cli
