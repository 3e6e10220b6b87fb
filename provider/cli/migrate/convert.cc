#include "provider/cli/migrate/convert.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/cli/migrate/protection_v3.h"
#include "provider/cli/migrate/upjet_aws.h"
#include "provider/lifecycle/binding.h"
#include "provider/schema/name_format.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

constexpr std::string_view kGitHubApi = "github.frugal.crossplane.io/v1alpha1";
constexpr std::string_view kIamApi = "iam.frugal.crossplane.io/v1alpha1";
constexpr std::string_view kIamManager = "iammanager.keikoproj.io";
constexpr std::string_view kServiceAccounts = "iam.amazonaws.com/irsa-service-account";
constexpr std::string_view kTags = "iammanager.keikoproj.io/tags";
const LazyRE2 kUpjetGroup = {R"(((\w+\.)?github|\biam\.aws|^aws)\.(m\.)?upbound\.io)"};

// What controllers record about one particular object. It would be false of the new one.
bool IsBookkeeping(std::string_view key) {
  static const LazyRE2 kRecords = {
      R"(kubectl\.kubernetes\.io/last-applied-configuration|crossplane\.io/external-create-.*|)"
      R"(upjet\.(crossplane|upbound)\.io/.*|argocd\.argoproj\.io/tracking-id|)"
      R"(kustomize\.toolkit\.fluxcd\.io/name(space)?)"};
  return RE2::FullMatch(key, *kRecords);
}

json::object Without(JsonView map, absl::FunctionRef<bool(std::string_view)> unwanted) {
  json::object kept;
  for (const auto& [key, value] : map.object()) {
    if (!unwanted(key)) kept[key] = value;
  }
  return kept;
}

std::string PolicyText(JsonView document) {
  json::object policy = {{"Version", "2012-10-17"}};
  for (const auto& [key, value] : document.object()) {
    if (value != "") policy[key] = value;
  }
  return json::serialize(policy);
}

std::vector<std::string_view> SplitList(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts = absl::StrSplit(text, separator, absl::SkipWhitespace());
  for (std::string_view& part : parts) part = absl::StripAsciiWhitespace(part);
  return parts;
}

class Converter {
 public:
  Converter(const Manifest& manifest, const ConvertOptions& options, Validator& validator)
      : manifest_(manifest), old_(manifest.view()), options_(options), validator_(validator) {}

  Conversion Run() && {
    if (manifest_.group() == kIamManager && manifest_.kind() == "Iamrole") {
      FromIamrole();
    } else if (manifest_.kind() == "Composition") {
      Warn(absl::StrCat("its templates are not converted; change their apiVersion to ", kGitHubApi,
                        " or ", kIamApi));
    } else if (manifest_.kind() == "ProviderConfigUsage") {
      // Each provider keeps its own.
    } else if (manifest_.group() != kIamManager &&
               validator_.Defines(api(), KindFor(manifest_.kind()))) {
      FromUpjet();
    } else {
      Warn("not converted, since this provider has no such kind");
    }
    if (result_.object) Check();
    return std::move(result_);
  }

 private:
  void Warn(std::string_view message, int line = 0) {
    result_.warnings.push_back(absl::StrCat(manifest_.Where(line), ": ", message));
  }
  bool from_aws() const { return !absl::StrContains(manifest_.group(), "github."); }
  std::string_view api() const { return from_aws() ? kIamApi : kGitHubApi; }
  json::object& metadata() { return Child(*result_.object, "metadata"); }
  json::object& spec() { return Child(*result_.object, "spec"); }
  void SetExternalName(std::string_view name) {
    Child(metadata(), "annotations")[lifecycle::kExternalName] = name;
  }

  void Begin(std::string_view api_version, std::string_view kind) {
    result_.object = json::object{{"apiVersion", api_version}, {"kind", kind}};
    const JsonView old = old_["metadata"];
    metadata()["name"] = old["name"].Copy();
    const std::string_view ns = old["namespace"] ? old["namespace"].text() : options_.ns;
    if (!ns.empty() && kind != "ClusterProviderConfig") metadata()["namespace"] = ns;
    for (const std::string_view part : {"labels", "annotations"}) {
      json::object kept = Without(old[part], [](std::string_view key) {
        return IsBookkeeping(key) || key == kServiceAccounts || key == kTags;
      });
      if (!kept.empty()) metadata()[part] = std::move(kept);
    }
    for (const JsonView owner : old["ownerReferences"].array()) {
      Warn(
          absl::StrCat("it belongs to ", owner["kind"].text(), " ", owner["name"].text(),
                       ", and the new object will not; see composed resources in docs/migrate.md"));
    }
    if (old["annotations"][lifecycle::kPaused].text() == "true") Warn("it is paused, and stays so");
  }

  void FromUpjet() {
    const bool cluster_scoped = !manifest_.group().ends_with(".m.upbound.io");
    const bool config = manifest_.kind().ends_with("ProviderConfig");
    Begin(api(), config && cluster_scoped ? "ClusterProviderConfig" : KindFor(manifest_.kind()));
    (*result_.object)["spec"] = old_["spec"].object();
    if (config) {
      const absl::Status status = from_aws() ? ConvertAwsConfig(spec()) : absl::OkStatus();
      if (status.ok()) return;
      result_.object.reset();
      return Warn(status.message());
    }
    for (const std::string_view part : {"forProvider", "initProvider"}) {
      if (from_aws() && old_["spec"][part].is_object()) ConvertAwsParameters(Child(spec(), part));
    }
    if (cluster_scoped) {
      if (const JsonView ref = old_["spec"]["providerConfigRef"]) {
        Child(spec(), "providerConfigRef")["kind"] = "ClusterProviderConfig";
        if (ref["policy"]) Child(spec(), "providerConfigRef").stable_erase("policy");
      }
      MoveSecretReferences(spec(), "spec");
    }
    spec().stable_erase("deletionPolicy");
    LimitPolicies(old_["spec"]["deletionPolicy"].text() == "Orphan");
    KeepExternalName();
    if (manifest_.kind() == "BranchProtectionv3") ConvertProtection();
    FillIdentity();
  }

  const schema::Schema* Schema() const {
    const JsonView object(*result_.object);
    const auto found = std::ranges::find_if(options_.kinds, [&](const schema::Schema* each) {
      return each->resource.kind == object["kind"].text() &&
             each->resource.ApiVersion() == object["apiVersion"].text();
    });
    return found == options_.kinds.end() ? nullptr : *found;
  }

  // Enforcing what is left of a rule could take away what the rest gave, or widen it.
  void Disarm(std::string_view until) {
    const JsonView policies = JsonView(spec())["managementPolicies"];
    if (policies && policies.array().size() <= 1 && policies.first().text() != "*") return;
    spec()["managementPolicies"] = json::array{"Observe"};
    Warn(absl::StrCat("it only observes, until you ", until, " and restore its policies"));
  }

  void ConvertProtection() {
    std::vector<std::string> lost;
    for (const std::string_view part : {"forProvider", "initProvider"}) {
      if (old_["spec"][part])
        spec()[part] = FromProtectionV3(old_["spec"][part], options_.owner, lost);
    }
    if (lost.empty()) return;
    Warn(absl::StrCat(absl::StrJoin(lost, ", "),
                      " cannot be carried over; a team is written as org/slug, which needs --owner "
                      "and a resolved name, and an app as its node ID"));
    Disarm("add those");
  }

  // provider-upjet-github can do without a field that the external name or its state has.
  void FillIdentity() {
    const schema::Schema* const schema = Schema();
    if (schema == nullptr) return;
    const json::object named =
        schema::ParseName(schema->options->name_format(),
                          JsonView(metadata())["annotations"][lifecycle::kExternalName].text());
    for (const Violation& missing : MissingParameters(*schema, {.create = true}, spec(), {})) {
      const std::string_view field = absl::StripPrefix(missing.path, "spec.forProvider.");
      const JsonView observed = old_["status"]["atProvider"][field];
      const JsonView value = observed ? observed : JsonView(named)[field];
      if (value && schema::IsNaming(*schema::FindField(schema->parameters, field)))
        Child(spec(), "forProvider")[field] = value.Copy();
    }
  }

  void KeepExternalName() {
    const schema::Schema* const schema = Schema();
    if (from_aws() && schema != nullptr && schema->link) {
      // Theirs can be a random ID, and a link needs none.
      if (metadata().contains("annotations"))
        Child(metadata(), "annotations").stable_erase(lifecycle::kExternalName);
      return;
    }
    if (!old_["metadata"]["annotations"][lifecycle::kExternalName].text().empty()) return;
    const bool adopted_as_found = !from_aws() && schema != nullptr &&
                                  (schema->link || schema->options->endpoint().key().empty());
    if (manifest_.kind() == "DefaultBranch" ||
        (from_aws() && schema != nullptr && schema->options->named_by_object())) {
      SetExternalName(old_["metadata"]["name"].text());  // As the old provider does.
    } else if (const std::string id = old_["status"]["atProvider"]["id"].id(); !id.empty()) {
      SetExternalName(id);
    } else if (!adopted_as_found) {
      Warn(absl::StrCat("it has no ", lifecycle::kExternalName,
                        ", so it will not adopt what exists; set that, or convert the output of "
                        "`kubectl get -o yaml`"));
    }
  }

  // A namespaced object reaches only the Secrets of its own namespace.
  void MoveSecretReferences(json::object& object, const std::string& path) {
    for (auto& member : object) {
      const std::string_view key = member.key();
      const std::string child = absl::StrCat(path, ".", key);
      if (json::array* const list = member.value().if_array()) {
        for (json::value& element : *list) {
          if (element.is_object()) MoveSecretReferences(element.get_object(), child + "[]");
        }
      }
      json::object* const value = member.value().if_object();
      if (value == nullptr) continue;
      if (!key.ends_with("SecretRef") && key != "writeConnectionSecretToRef") {
        MoveSecretReferences(*value, child);
        continue;
      }
      const JsonView ref(*value);
      if (ref["namespace"] && ref["namespace"].text() != options_.ns) {
        Warn(absl::StrCat(child, ": Secret ", ref["namespace"].text(), "/", ref["name"].text(),
                          " must now be in the object's own namespace"));
      }
      value->stable_erase("namespace");
    }
  }

  void LimitPolicies(bool orphan) {
    const JsonView given = old_["spec"]["managementPolicies"];
    if (given && !given.first()) return;  // Paused.
    if (options_.policies == PolicyLimit::kObserve) {
      spec()["managementPolicies"] = json::array{"Observe"};
    } else if (orphan || options_.policies == PolicyLimit::kNoDelete) {
      const bool all = !given || given.first().text() == "*";
      json::array kept;
      for (const json::value& policy :
           all ? json::array{"Observe", "Create", "Update", "LateInitialize"} : given.array()) {
        if (policy != "Delete") kept.push_back(policy);
      }
      spec()["managementPolicies"] = std::move(kept);
    }
  }

  void FromIamrole() {
    Begin(kIamApi, "Role");
    const JsonView old = old_["spec"];
    const JsonView annotations = old_["metadata"]["annotations"];
    std::string name = old_["status"]["roleName"].id();
    if (name.empty()) {
      name = old["RoleName"].text().empty() ? "k8s-" + old_["metadata"]["name"].id()
                                            : old["RoleName"].id();
      Warn(absl::StrCat("it has no status, so its role is taken to be ", name,
                        "; check that, or convert the output of `kubectl get -o yaml`"));
    }
    SetExternalName(name);
    LimitPolicies(/*orphan=*/false);

    json::object role = {{"maxSessionDuration", 43200}};
    const JsonView trust = old["AssumeRolePolicyDocument"];
    if (trust["Statement"].first()) role["assumeRolePolicy"] = PolicyText(trust);
    const auto accounts = SplitList(annotations[kServiceAccounts].text(), ",");
    if (!accounts.empty()) role["serviceAccounts"] = json::array(accounts.begin(), accounts.end());
    if (accounts.empty() && !trust["Statement"].first()) {
      Warn(
          "it relies on iam-manager's default trust policy; put that in the config's "
          "guardrails.defaultTrustPolicy");
    }
    role["inlinePolicy"].emplace_array().push_back(
        json::object{{"name", "custom"}, {"policy", PolicyText(old["PolicyDocument"])}});
    for (const std::string_view tag : SplitList(annotations[kTags].text(), ";;")) {
      const std::pair<std::string, std::string> parts =
          absl::StrSplit(tag, absl::MaxSplits('=', 1));
      Child(role, "tags")[parts.first] = parts.second;
    }
    spec()["forProvider"] = std::move(role);
    for (const auto& field : old.object()) {
      const std::string_view key = field.key();
      if (key != "PolicyDocument" && key != "AssumeRolePolicyDocument" && key != "RoleName") {
        Warn(absl::StrCat("spec.", key, " is not carried over"), manifest_.lines["spec"][key].line);
      }
    }
  }

  void Check() {
    for (const Violation& violation : validator_.Check(*result_.object, manifest_.lines)) {
      Warn(absl::StrCat(violation.path, violation.unknown_field ? " is not carried over: " : ": ",
                        violation.message),
           violation.line);
      if (violation.unknown_field && absl::StrContains(violation.path, '['))
        Disarm("have checked what is missing");
    }
    const schema::Schema* const schema = Schema();
    const auto policies = lifecycle::Policies::Parse(JsonView(spec())["managementPolicies"]);
    if (!policies.ok()) return Warn(policies.status().message());
    if (schema == nullptr) return;
    for (const Violation& missing : MissingParameters(*schema, *policies, spec(), {}))
      Warn(absl::StrCat(missing.path, " ", missing.message));
  }

  const Manifest& manifest_;
  const JsonView old_;
  const ConvertOptions& options_;
  Validator& validator_;
  Conversion result_;
};

}  // namespace

std::string_view KindFor(std::string_view theirs) {
  if (theirs == "Iamrole") return "Role";
  return theirs == "BranchProtectionv3" ? "BranchProtection" : theirs;
}

bool IsConvertible(const Manifest& manifest) {
  if (manifest.kind() == "Composition") {
    return RE2::PartialMatch(json::serialize(manifest.object), *kUpjetGroup);
  }
  return manifest.group() == kIamManager || RE2::FullMatch(manifest.group(), *kUpjetGroup);
}

Conversion Convert(const Manifest& manifest, const ConvertOptions& options, Validator& validator) {
  return Converter(manifest, options, validator).Run();
}

}  // namespace frugal::cli
