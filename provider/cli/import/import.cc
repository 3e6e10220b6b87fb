#include "provider/cli/import/import.h"

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/status.h"
#include "provider/cli/common/remarks.h"
#include "provider/cli/import/folder.h"
#include "provider/cli/import/import_fields.h"
#include "provider/cli/manifests/object_names.h"
#include "provider/cli/manifests/validator.h"
#include "provider/cli/manifests/yaml_writer.h"
#include "provider/cli/plan/manifest_objects.h"
#include "provider/estate/strays.h"
#include "provider/lifecycle/binding.h"

namespace frugal::cli {
namespace {

// One object to write.
struct Entry {
  sdk::Found found;
  std::string object_name;
};

// The `providerConfigRef` that `--provider-config` means.
json::object ConfigReference(const std::string& config) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(config, '/');
  const bool bare = parts.second.empty();
  return {{"kind", bare ? "ClusterProviderConfig" : parts.first},
          {"name", bare ? parts.first : parts.second}};
}

class Importer {
 public:
  // `declared` is what the user has in git already, surveyed, or null.
  Importer(Context& context, const ImportOptions& options, Connection& connection,
           Validator& validator, const Estate* declared)
      : context_(context),
        console_(context.console),
        options_(options),
        connection_(connection),
        declared_(declared),
        wanted_{.kinds = options.kinds,
                .collections = options.collections,
                .singly = declared != nullptr,
                .with_fields = true},
        validator_(validator) {}

  absl::StatusOr<int> Run(const estate::NameFilter& match) {
    console_.SetActivity("Reading");
    std::map<std::pair<std::string, const sdk::Kind*>, std::vector<Entry>> by_kind;
    for (sdk::Found& found : Discover(match)) {
      if (found.kind->is_stock != nullptr && found.kind->is_stock(found.seen.fields)) continue;
      Entry entry{std::move(found)};
      Retype(entry);
      by_kind[{entry.found.kind->schema.name, entry.found.kind}].push_back(std::move(entry));
    }
    for (const Resource* resource :
         declared_ != nullptr ? declared_->found() : std::vector<Resource*>()) {
      const JsonView metadata = resource->manifest.view()["metadata"];
      taken_[&resource->kind].push_back(metadata["name"].id());
      if (resource->exists() &&
          metadata["namespace"].text() == (options_.ns.empty() ? "default" : options_.ns))
        Offer(resource->kind, metadata["name"].text(), resource->rehearsal.found->seen);
    }
    for (auto& [kind, entries] : by_kind) Name(*kind.second, entries);

    Files files;
    size_t total = 0;
    for (const auto& [kind, entries] : by_kind) {
      for (const Entry& entry : entries) {
        const std::string text = WriteDocument(ToObject(entry));
        const sdk::Candidate& candidate = entry.found.candidate;
        std::string& file = files[options_.out.empty() ? "" : candidate.home];
        // A file starts with what it is named after.
        const bool leads = !options_.out.empty() &&
                           candidate.home.starts_with(kind.second->schema.resource.plural + "/");
        file.insert(leads ? 0 : file.size(), text);
      }
      total += entries.size();
    }
    if (options_.out.empty()) {
      console_.out() << files[""];
    } else {
      RETURN_IF_ERROR(WriteFolder(options_.out, files));
    }
    caveats_.Print(console_);
    if (total == 0 && !caveats_.warnings.empty())
      return absl::UnavailableError("nothing could be imported");
    console_.Say(absl::StrCat("Imported ", Count(total, "resource"),
                              options_.out.empty() ? "" : " into " + Count(files.size(), "file"),
                              "."));
    return caveats_.warnings.empty() ? 0 : kExitAttention;
  }

 private:
  std::vector<sdk::Found> Discover(const estate::NameFilter& match) {
    const sdk::Backend& backend = connection_.backend();
    const Survey survey(connection_);
    std::optional<ManifestObjects> objects;
    std::optional<estate::Declarations> declarations;
    if (declared_ != nullptr)
      declarations.emplace(objects.emplace(*declared_, connection_), backend,
                           *connection_.safeguards());
    estate::Census census =
        estate::TakeCensus(survey.site(), {wanted_, [&](const sdk::Found& found) {
                                             return match.Matches(found.candidate) &&
                                                    !(declarations && declarations->IsBound(found));
                                           }});
    caveats_.Add(census.gaps);
    caveats_.AddBlindSpot(survey.site());
    for (const auto& [why, name] : census.skipped) {
      if (match.Matches(name)) caveats_.notes.Add(why, name);
    }
    for (const sdk::Kind& kind : backend.kinds) {
      if (!kind.not_discovered.empty() && wanted_.Names(kind.schema.resource.kind))
        caveats_.warnings.Add(std::string(kind.not_discovered), kind.schema.resource.kind);
    }
    if (!declarations) return std::move(census.found);
    std::vector<sdk::Found> undeclared;
    for (estate::Stray& stray : estate::SortOut(std::move(census.found), *declarations).undeclared)
      undeclared.push_back(std::move(stray.found));
    return undeclared;
  }

  void Retype(Entry& entry) const {
    sdk::Found& found = entry.found;
    for (const auto& [name, defined] : context_.defined) {
      if (defined.kind->kind().schema.resource.kind != found.candidate.defined_kind) continue;
      found.seen.fields = defined.kind->ParametersFor(found);
      found.kind = &defined.kind->kind();
      found.candidate.parameters.clear();
      found.candidate.kind = found.kind->schema.resource.kind;
      // Its kind says what the collection's name would.
      if (found.candidate.names.size() > 1)
        found.candidate.names.erase(found.candidate.names.begin());
      return;
    }
  }

  // Lets other objects refer to this one.
  void Offer(const sdk::Kind& kind, std::string_view name, const sdk::Observation& seen) {
    if (kind.schema.link) return;
    json::object shown = seen.fields;
    shown["id"] = seen.identity->external_name;
    references_.Add(kind.schema.name, name, shown);
  }

  void Name(const sdk::Kind& kind, std::vector<Entry>& entries) {
    std::vector<Naming> namings;
    for (const Entry& entry : entries)
      namings.push_back(
          {absl::StrJoin(entry.found.candidate.names, "-"), entry.found.seen.identity->id});
    const std::vector<std::string> names = ObjectNames(namings, taken_[&kind]);
    for (size_t i = 0; i < names.size(); ++i)
      Offer(kind, entries[i].object_name = names[i], entries[i].found.seen);
  }

  json::object ParametersOf(const Entry& entry) {
    const sdk::Candidate& candidate = entry.found.candidate;
    const schema::Fields& fields = entry.found.kind->schema.parameters;
    json::object observed = entry.found.seen.fields;
    observed.insert(candidate.parameters.begin(), candidate.parameters.end());
    for (const std::string_view field : candidate.omitted) observed.erase(field);
    std::set<std::string> secret;
    const json::object settable = SettableFields(fields, observed, secret);
    if (!secret.empty()) {
      caveats_.notes.Add(
          absl::StrCat(candidate.kind, " is written without secret values; to manage them, add ",
                       absl::StrJoin(secret, " or ")),
          entry.object_name);
    }
    json::object parameters = references_.WithReferences(fields, settable);
    for (const auto& [field, alias] : candidate.aliases) {
      // A slug says more than an ID, unless it could pass for one.
      static const LazyRE2 kId = {R"(\d+)"};
      static const LazyRE2 kSlug = {R"([^/]*[^/\d][^/]*)"};
      if (RE2::FullMatch(JsonView(parameters)[field].text(), *kId) &&
          RE2::FullMatch(JsonView(alias).text(), *kSlug))
        parameters[field] = alias;
    }
    return parameters;
  }

  json::array PoliciesFor(const Entry& entry, JsonView spec) {
    if (!options_.manage) return {"Observe"};
    const std::vector<Violation> missing =
        MissingParameters(entry.found.kind->schema, {.create = true}, spec, {});
    if (!missing.empty()) {
      caveats_.notes.Add(
          absl::StrCat(entry.found.candidate.kind, " stays observe-only, since managing it needs ",
                       missing.front().path),
          entry.object_name);
      return {"Observe"};
    }
    if (options_.allow_delete) return {"*"};
    return {"Observe", "Create", "Update", "LateInitialize"};
  }

  json::object ToObject(const Entry& entry) {
    const kube::Resource& resource = entry.found.kind->schema.resource;
    json::object object = {{"apiVersion", resource.ApiVersion()}, {"kind", resource.kind}};
    json::object& metadata = Child(object, "metadata");
    metadata["name"] = entry.object_name;
    if (!options_.ns.empty()) metadata["namespace"] = options_.ns;
    // A link is found by its ends, and its external name would only repeat them as IDs.
    if (const schema::Schema& schema = entry.found.kind->schema;
        !schema.link || schema.options->named_by_object())
      Child(metadata, "annotations")[lifecycle::kExternalName] =
          entry.found.seen.identity->external_name;
    json::object& spec = Child(object, "spec");
    spec["managementPolicies"] = json::array();
    if (!options_.config.empty()) spec["providerConfigRef"] = ConfigReference(options_.config);
    spec["forProvider"] = ParametersOf(entry);

    const std::string_view unread =
        FindUnreadList(entry.found.kind->schema.parameters, entry.found.seen.fields);
    if (!unread.empty()) {
      caveats_.warnings.Add(
          absl::StrCat("cannot read ", unread, " of ", resource.kind, ", so it stays observe-only"),
          entry.object_name);
    }
    // The API may hold a value that the CRD refuses, which would fail the whole object.
    const std::vector<Violation> violations = validator_.Check(object, {});
    for (const Violation& violation : violations) {
      const std::string_view path = absl::StripPrefix(violation.path, "spec.forProvider.");
      const std::string_view field = path.substr(0, path.find_first_of(".["));
      Child(Child(object, "spec"), "forProvider").stable_erase(field);
      caveats_.warnings.Add(absl::StrCat("left out ", field, " of ", resource.kind, ", since ",
                                         path, " ", violation.message),
                            entry.object_name);
    }
    // Enforcing a manifest with a gap in it could clear what is missing.
    Child(object, "spec")["managementPolicies"] = unread.empty() && violations.empty()
                                                      ? PoliciesFor(entry, object.at("spec"))
                                                      : json::array{"Observe"};
    return object;
  }

  const Context& context_;
  Console& console_;
  const ImportOptions& options_;
  Connection& connection_;
  const Estate* const declared_;
  const sdk::Wanted wanted_;
  std::map<const sdk::Kind*, std::vector<std::string>> taken_;  // Objects' names.
  ReferenceIndex references_;
  Validator& validator_;
  Caveats caveats_;
};

absl::StatusOr<int> Import(Context& context, const ImportOptions& options) {
  ASSIGN_OR_RETURN(const auto match, estate::NameFilter::Parse(options.match, "--match"));
  if (!options.out.empty() && options.undeclared_in.empty())
    RETURN_IF_ERROR(CheckUnused(options.out));
  context.waits_for_quota = true;
  const std::string ns = options.ns.empty() ? "default" : options.ns;
  Validator validator;
  Configs configs(
      context,
      {options.credentials.empty() ? "" : absl::StrCat(options.group, "=", options.credentials)});
  const Estate settings(context, LoadManifests(options.configs), ns, validator, configs);
  Estate declared(context, LoadManifests(options.undeclared_in), ns, validator, configs);
  const auto first_problem = [](const Estate& estate) {
    return estate.problems().empty()
               ? absl::OkStatus()
               : absl::InvalidArgumentError(estate.problems().front().message);
  };
  RETURN_IF_ERROR(first_problem(settings));

  json::object user = {
      {"apiVersion",
       context.FindBackend(options.group)->kinds.front().schema.resource.ApiVersion()},
      {"metadata", json::object{{"namespace", ns}}}};
  if (!context.defined.empty())
    Child(user, "spec")["providerConfigRef"] = context.defined.begin()->second.default_config;
  if (!options.config.empty())
    Child(user, "spec")["providerConfigRef"] = ConfigReference(options.config);
  Connection* const connection = configs.For({std::move(user)});
  if (connection == nullptr) return absl::UnavailableError(configs.errors().front());
  if (options.undeclared_in.empty())
    return Importer(context, options, *connection, validator, nullptr).Run(match);

  context.console.SetActivity("Looking for what the manifests declare");
  configs.Pin(*connection);
  declared.Survey(configs, nullptr, /*applied=*/true);
  // What a broken manifest declares would be written a second time.
  RETURN_IF_ERROR(first_problem(declared));
  return Importer(context, options, *connection, validator, &declared).Run(match);
}

}  // namespace

int RunImport(Context& context, const ImportOptions& options) {
  const absl::StatusOr<int> status = Import(context, options);
  return status.ok() ? *status : context.console.Fail(status.status().message());
}

}  // namespace frugal::cli
