#include "provider/backends/aws/kinds/context.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/backends/aws/rules/ownership.h"
#include "provider/backends/aws/rules/templates.h"
#include "provider/backends/aws/sources/policies.h"

namespace frugal::iam {

std::string Context::Name(std::string_view name_template) const {
  if (!resource.external_name.empty()) return resource.external_name;
  // The external name is also the name to create, so it counts when looking for a clash too.
  if (!resource.name_to_create.empty()) return resource.name_to_create;
  return name_template.empty() ? placeholders.name : placeholders.Expand(name_template);
}

absl::Status Context::CheckNewName(std::string_view name, size_t longest, std::string_view rule,
                                   std::string_view name_template) const {
  RETURN_IF_ERROR(
      Prefix(absl::StrCat("the config's guardrails.", rule), CheckNameTemplate(name_template)));
  if (const std::string given = placeholders.Expand(name_template);
      !given.empty() && name != given) {
    return Violation(rule, absl::StrFormat(R"(the external name is "%s", not "%s")", name, given));
  }
  static const LazyRE2 kName = {R"([\w+=,.@-]+)"};
  if (name.size() <= longest && RE2::FullMatch(name, *kName)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "\"%s\" is not a name that IAM takes; use at most %d letters, digits and _+=,.@-", name,
      longest));
}

std::string Context::Path(std::string_view declared) const {
  if (!declared.empty()) return std::string(declared);
  return rails != nullptr ? placeholders.Expand(rails->path) : "/";
}

absl::Status Context::CheckNewPath(std::string_view path) const {
  if (rails == nullptr || path == Path("")) return absl::OkStatus();
  return Violation("path", absl::StrCat("the path is ", path, ", not ", Path("")));
}

absl::Status Context::CheckPermissions(std::string_view field, std::string_view document,
                                       size_t longest) const {
  const absl::StatusOr<json::object> parsed = ParseDocument(document);
  if (parsed.ok()) RETURN_IF_ERROR(Prefix(field, CheckLength(document, longest)));
  if (!parsed.ok() || rails == nullptr) return Prefix(field, parsed.status());
  return Prefix(field, rails->CheckPermissions(*parsed, placeholders));
}

sdk::Observation Context::Untouchable(std::string_view why) const {
  if (resource.id.empty()) return {};
  return {.identity = sdk::Identity{resource.id, resource.external_name},
          .frozen = std::string(why)};
}

absl::StatusOr<std::optional<observe::Record>> Context::FindOwn(const observe::Source& source,
                                                                const std::string& name) const {
  ASSIGN_OR_RETURN(auto record, resource.reader.Find(source, {}, {.name = name}));
  if (record && !resource.id.empty() && resource.id != record->id) return std::nullopt;
  return record;
}

absl::Status Context::CheckVisible(std::string_view name, JsonView tags) const {
  if (rails == nullptr || IsInNamespace(tags, placeholders)) return absl::OkStatus();
  return sdk::OutOfView(absl::FailedPreconditionError(absl::StrFormat(
      "\"%s\" is not tagged for this namespace, and under guardrails nothing else can be observed; "
      "use a ProviderConfig without them",
      name)));
}

absl::Status Context::CheckManagedPolicy(const std::string& arn) const {
  if (rails == nullptr || rails->AllowsManagedPolicy(arn, placeholders)) return absl::OkStatus();
  // The namespace's own policy can say no more than an inline one.
  if (arn.starts_with(absl::StrCat("arn:", placeholders.partition, ":iam::", placeholders.account,
                                   ":policy/"))) {
    ASSIGN_OR_RETURN(const auto summary,
                     resource.reader.FindOther(PolicySummaries(), {}, {.name = arn}));
    if (summary && IsInNamespace(JsonView(summary->fields)["tagsAll"], placeholders)) {
      ASSIGN_OR_RETURN(const auto document,
                       resource.reader.FindOther(PolicyDocuments(), {}, {.name = arn}));
      if (document)
        return CheckPermissions(arn, JsonView(document->fields)["policy"].text(), kLongestDocument);
    }
  }
  return Violation("allowedManagedPolicies",
                   absl::StrCat("it attaches ", arn, ", a policy from outside this namespace"));
}

}  // namespace frugal::iam
