#include "provider/cli/generate/generate.h"

#include <algorithm>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/cli/manifests/manifests.h"
#include "provider/cli/manifests/validator.h"
#include "provider/cli/manifests/yaml_writer.h"

namespace frugal::cli {
namespace {

// Null for a file with no document.
absl::StatusOr<json::value> ReadOne(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadInput(path));
  absl::StatusOr<std::vector<Document>> documents = ReadDocuments(text);
  if (!documents.ok())
    return absl::InvalidArgumentError(absl::StrCat(path, ":", documents.status().message()));
  if (documents->size() > 1)
    return absl::InvalidArgumentError(absl::StrCat(path, " holds several documents; give one"));
  return documents->empty() ? json::value() : std::move(documents->front().value);
}

absl::Status Generate(Context& context, const GenerateOptions& options) {
  const sdk::Backend& backend = *std::ranges::find_if(
      context.backends,
      [](const sdk::Backend& each) { return each.definitions.generate != nullptr; });
  ASSIGN_OR_RETURN(const json::value document, ReadOne(options.openapi));
  ASSIGN_OR_RETURN(const json::value overrides,
                   options.overrides.empty() ? json::value() : ReadOne(options.overrides));
  Validator validator;
  const kube::Resource& like = backend.FindKind(backend.definitions.like)->schema.resource;
  const json::value model = validator.CrdOf(like.ApiVersion(), like.kind);
  absl::StatusOr<sdk::Generation> generation = backend.definitions.generate(
      {document, overrides, model, options.group, options.base_url, options.kinds});
  RETURN_IF_ERROR(Prefix(options.openapi, generation.status()));

  size_t kinds = 0;
  std::string text;
  for (json::object& object : generation->objects) {
    const JsonView view(object);
    kinds += view["kind"].text() == kube::CrdResource().kind ? 1 : 0;
    // Only the overrides can make the config wrong.
    const bool known = validator.Defines(view["apiVersion"].text(), view["kind"].text());
    if (const std::vector<Violation> wrong =
            known ? validator.Check(object, {}) : std::vector<Violation>();
        !wrong.empty()) {
      return absl::InvalidArgumentError(absl::StrCat("the config's ", wrong.front().path, ": ",
                                                     wrong.front().message,
                                                     "; correct the overrides"));
    }
    text += WriteDocument(object);
  }
  context.console.out() << text;
  std::ranges::sort(generation->left_out);
  for (const auto& [why, what] : generation->left_out)
    context.console.Say(absl::StrCat("note: left out ", what, ": ", why));
  context.console.Say(absl::StrFormat(
      "Generated %s. The config reads the key `credentials` of the Secret crossplane-system/%s.",
      Count(kinds, "kind"), options.group));
  return absl::OkStatus();
}

}  // namespace

int RunGenerate(Context& context, const GenerateOptions& options) {
  const absl::Status status = Generate(context, options);
  return status.ok() ? 0 : context.console.Fail(status.message());
}

}  // namespace frugal::cli
