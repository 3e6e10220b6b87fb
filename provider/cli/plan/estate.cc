#include "provider/cli/plan/estate.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace frugal::cli {
namespace {

std::string Handle(std::string_view group, std::string_view kind, std::string_view rest) {
  // A reference to a defined kind names its group too.
  return absl::StrCat(group, " ", kind.substr(0, kind.find('.')), " ", rest);
}

}  // namespace

// Answers one object's references with the status that each target would have.
class Estate::References : public schema::Targets {
 public:
  References(const Estate& estate, const Manifest& asker) : estate_(estate), asker_(asker) {}

  absl::StatusOr<std::optional<json::object>> Get(std::string_view kind,
                                                  const kube::Key& key) override {
    const Declared* const target = estate_.Find(asker_.group(), kind, key);
    if (target == nullptr) return std::nullopt;
    if (!target->settled) return absl::UnavailableError("its target comes first");
    if (!target->found) return json::object();
    const Resource& resource = *target->resource;
    json::object shown;
    if (resource.exists()) {
      shown = resource.rehearsal.found->seen.fields;
      shown["id"] = resource.rehearsal.found->seen.identity->external_name;
    } else if (target->creates && !resource.paused) {
      shown["id"] = kKnownAfterCreate;
      const schema::Schema& schema = resource.kind.schema;
      for (const schema::Fields* fields : {&schema.parameters, &schema.observed}) {
        for (const schema::Field& field : *fields) shown[field.name] = kKnownAfterCreate;
      }
      // Whatever an Item declares may be referred to.
      for (const auto& [name, value] : resource.parameters.merged) {
        for (const auto& member : JsonView(value).object())
          Child(shown, name)[member.key()] = kKnownAfterCreate;
      }
    }
    json::object object;
    Child(object, "status")["atProvider"] = std::move(shown);
    return object;
  }

  absl::StatusOr<std::vector<kube::Key>> Select(std::string_view kind,
                                                const std::vector<std::string>& terms) override {
    const auto index = estate_.labels_.find(Handle(asker_.group(), kind, ""));
    if (index == estate_.labels_.end()) return std::vector<kube::Key>();
    std::vector<kube::Key> keys = index->second.Select(terms);
    if (kind.substr(0, kind.find('.')) == asker_.kind())
      std::erase(keys, kube::KeyOf(asker_.object));
    return keys;
  }

  // A manifest holds nothing that a reference once put there.
  absl::StatusOr<bool> Declares(std::string_view /*path*/) override { return true; }

 private:
  const Estate& estate_;
  const Manifest& asker_;
};

Estate::Estate(Context& context, Manifests manifests, std::string_view ns, Validator& validator,
               Configs& configs)
    : context_(context), manifests_(std::move(manifests)) {
  for (const std::string& error : manifests_.errors) problems_.push_back({.message = error});
  absl::flat_hash_set<const Manifest*> definitions;
  for (const Manifest& manifest : manifests_.objects) {
    if (Define(manifest, validator)) definitions.insert(&manifest);
  }
  for (Manifest& manifest : manifests_.objects) {
    if (definitions.contains(&manifest)) continue;
    if (const JsonView metadata = manifest.view()["metadata"];
        metadata["namespace"].Copy() == "" ||
        (!metadata["namespace"] && manifest.kind() != "ClusterProviderConfig")) {
      Child(manifest.object, "metadata")["namespace"] = ns;
    }
    if (manifest.api_version() == "v1" && manifest.kind() == "Secret") {
      configs.secrets().Add(manifest);
    } else if (const Context::Defined* const defined =
                   context_.FindDefined(manifest.group(), manifest.kind())) {
      if (manifest.view()["spec"].is_object())
        Child(manifest.object, "spec").emplace("providerConfigRef", defined->default_config);
      Admit(manifest, validator, configs);
    } else if (absl::StrContainsIgnoreCase(manifest.api_version(), "frugal.")) {
      Admit(manifest, validator, configs);
    } else {
      ++skipped_[manifest.group().ends_with("upbound.io")
                     ? "of provider-upjet kinds, which `migrate` converts"
                     : "of unrelated kinds"];
    }
  }
}

bool Estate::Define(const Manifest& manifest, Validator& validator) {
  if (manifest.kind() != kube::CrdResource().kind ||
      !manifest.view()["metadata"]["labels"][sdk::kDefinedKindLabel])
    return false;
  for (const sdk::Backend& backend : context_.backends) {
    if (backend.definitions.define == nullptr) continue;
    const auto kind = backend.definitions.define(manifest.object);
    if (!kind.ok()) Report(manifest, kind.status().message());
    if (!kind.ok()) break;
    validator.Add(manifest.object);
    const JsonView config = manifest.view().At(
        "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/providerConfigRef/"
        "default");
    context_.defined.try_emplace((*kind)->kind().schema.name, &backend, *kind, config.Copy());
  }
  return true;
}

void Estate::Report(const Manifest& manifest, std::string_view message, int line) {
  problems_.push_back({&manifest, absl::StrCat(manifest.Where(line), ": ", message)});
}

void Estate::Admit(Manifest& manifest, Validator& validator, Configs& configs) {
  std::vector<Violation> violations = validator.Check(manifest.object, manifest.lines);
  const kube::Key key = kube::KeyOf(manifest.object);
  const auto [slot, is_new] = entries_.try_emplace(Handle(manifest.group(), manifest.kind(), key));
  Declared& entry = slot->second;
  if (!is_new) {
    Report(manifest, absl::StrCat("it is also at ", entry.manifest->file, ":",
                                  entry.manifest->lines.line, "; remove or rename one"));
    return;
  }
  entry.manifest = &manifest;
  labels_[Handle(manifest.group(), manifest.kind(), "")].Set(
      key, schema::SelectorTerms(manifest.object));

  const JsonView spec = manifest.view()["spec"];
  const sdk::Backend* const backend = context_.BackendOf(manifest.group(), manifest.kind());
  const Context::Defined* const defined = context_.FindDefined(manifest.group(), manifest.kind());
  const sdk::Kind* const kind = defined != nullptr   ? &defined->kind->kind()
                                : backend != nullptr ? backend->FindKind(manifest.kind())
                                                     : nullptr;
  const auto policies = lifecycle::Policies::Parse(spec["managementPolicies"]);
  if (violations.empty() && kind != nullptr && policies.ok()) {
    violations = MissingParameters(kind->schema, *policies, spec, manifest.lines["spec"]);
  }
  for (const Violation& violation : violations) {
    Report(manifest, absl::StrCat(violation.path, ": ", violation.message), violation.line);
  }
  if (!violations.empty()) return;

  if (!policies.ok()) {
    Report(manifest, policies.status().message(),
           manifest.lines["spec"]["managementPolicies"].line);
  } else if (manifest.kind().ends_with("ProviderConfig")) {
    configs.Add(manifest);
  } else if (kind == nullptr && backend != nullptr && backend->Sweeps(manifest.kind())) {
    sweepers_.push_back(&manifest);
  } else if (kind == nullptr && backend != nullptr && manifest.kind() == "Mirror") {
    mirrors_.push_back(&manifest);
  } else if (kind == nullptr) {
    ++skipped_[absl::StrCat("of kind ", manifest.kind(), ", which needs a cluster")];
  } else {
    entry.kind = kind;
    entry.creates = policies->create;
    planned_.push_back(&entry);
  }
}

const Estate::Declared* Estate::Find(std::string_view group, std::string_view kind,
                                     const kube::Key& key) const {
  const auto found = entries_.find(Handle(group, kind, key));
  return found == entries_.end() ? nullptr : &found->second;
}

bool Estate::Has(const Manifest& like) const {
  return Find(like.group(), like.kind(), kube::KeyOf(like.object)) != nullptr;
}

bool Estate::Resolve(Declared& entry, const Estate* previous) {
  const Manifest& manifest = *entry.manifest;

  References references(*this, manifest);
  absl::StatusOr<schema::Resolution> resolved =
      schema::ResolveReferences(entry.kind->schema, manifest.object, references);
  if (absl::IsUnavailable(resolved.status())) return false;
  if (!resolved.ok()) {
    Report(manifest,
           absl::StrReplaceAll(resolved.status().message(),
                               {{"does not exist; create it", "is not among the manifests; add it"},
                                {"its own conditions say why", "see what is said about it"}}));
    entry.settled = true;
    return true;
  }
  const Declared* const earlier =
      previous != nullptr
          ? previous->Find(manifest.group(), manifest.kind(), kube::KeyOf(manifest.object))
          : nullptr;
  entry.resource->Prepare(std::move(resolved->parameters),
                          earlier != nullptr && earlier->found ? earlier->resource.get() : nullptr);
  return true;
}

void Estate::Survey(Configs& configs, const Estate* previous, bool applied) {
  std::vector<Declared*> waiting;
  for (Declared* entry : planned_) {
    Connection* const connection = configs.For(*entry->manifest);
    if (connection == nullptr) continue;
    entry->resource = std::make_unique<Resource>(*entry->manifest, *entry->kind, *connection,
                                                 configs.secrets(), applied);
    entry->settled = false;
    waiting.push_back(entry);
  }
  // Each wave holds the objects whose targets have been looked for.
  while (!waiting.empty()) {
    std::vector<Declared*> wave;
    std::vector<Job*> jobs;
    const size_t resolved = std::erase_if(waiting, [&](Declared* entry) {
      if (!Resolve(*entry, previous)) return false;
      if (entry->settled) return true;
      wave.push_back(entry);
      jobs.push_back(entry->resource.get());
      return true;
    });
    if (resolved == 0) break;
    Job::RunAll(std::move(jobs));
    for (Declared* entry : wave) {
      Resource& resource = *entry->resource;
      entry->settled = true;
      entry->found = resource.status().ok();
      if (!entry->found) Report(resource.manifest, resource.status().message());
    }
  }
  for (const Declared* entry : waiting) {
    Report(*entry->manifest, "its references lead to a cycle; replace one of them by a value");
  }
  for (const Declared* entry : planned_) {
    if (entry->found) found_.push_back(entry->resource.get());
  }
}

}  // namespace frugal::cli
