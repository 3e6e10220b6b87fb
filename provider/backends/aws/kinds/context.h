// One object under one ProviderConfig: what it is called, and what it may ask for.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/aws/client/api.h"
#include "provider/backends/aws/rules/document.h"
#include "provider/backends/aws/rules/ownership.h"
#include "provider/sdk/kind.h"

namespace frugal::iam {

struct Context {
  // Whether what the spec asks for matters. An object that only observes, or is on its way out,
  // adds no permission, so no violation may stop it.
  bool asks() const { return resource.manages && !resource.deleting; }

  // The external name, else the template's, else the object's own.
  std::string Name(std::string_view name_template = "") const;
  // For something about to be made. `rule` is the template's field.
  absl::Status CheckNewName(std::string_view name, size_t longest, std::string_view rule = "",
                            std::string_view name_template = "") const;
  // The path of something new, and whether a new one may have it.
  std::string Path(std::string_view declared) const;
  absl::Status CheckNewPath(std::string_view path) const;

  // `field` names the document in errors.
  absl::Status CheckPermissions(std::string_view field, std::string_view document,
                                size_t longest) const;
  absl::Status CheckManagedPolicy(const std::string& arn) const;
  // For an object that only observes, whose status would show what it finds.
  absl::Status CheckVisible(std::string_view name, JsonView tags) const;

  // Lets an object go without reading or deleting what it is bound to.
  sdk::Observation Untouchable(std::string_view why) const;

  // Reads `source` by name. Empty also if that is no longer the resource that is bound.
  absl::StatusOr<std::optional<observe::Record>> FindOwn(const observe::Source& source,
                                                         const std::string& name) const;

  const sdk::ResourceContext& resource;
  Api& api;
  const Guardrails* rails = api.guardrails();
  Placeholders placeholders;
};

// The base of every IAM kind.
template <typename Message>
class IamExternal : public sdk::TypedExternal<Message, Api> {
 public:
  using sdk::TypedExternal<Message, Api>::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() final {
    ASSIGN_OR_RETURN(context_.placeholders, this->api_.PlaceholdersOf(this->resource_.metadata));
    absl::Status allowed = context_.rails == nullptr
                               ? absl::OkStatus()
                               : context_.rails->CheckKind(this->resource_.schema.resource.kind);
    if (!allowed.ok() && !this->resource_.deleting) return allowed;
    if (!allowed.ok() && !IsCovered(this->resource_.schema.resource.kind))
      return context_.Untouchable(allowed.message());
    ASSIGN_OR_RETURN(sdk::Observation seen, Look());
    if (const JsonView arn = JsonView(seen.fields)["arn"])
      seen.connection_details["arn"] = arn.id();
    if (const JsonView tags = JsonView(seen.fields)["tagsAll"]; tags && this->resource_.sweeping)
      seen.foreign = IsInOtherCluster(tags, context_.placeholders) ? DescribeOwner(tags) : "";
    return seen;
  }
  // A create sets the mark, so whatever lacks it after a lost create was there before.
  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override { return absl::InfinitePast(); }
  bool Equivalent(std::string_view /*how*/, const json::value& declared,
                  const json::value& observed) const override {
    return Same(JsonView(declared).text(), JsonView(observed).text());
  }

 protected:
  virtual absl::StatusOr<sdk::Observation> Look() = 0;
  bool Same(std::string_view a, std::string_view b) const {
    return SameDocument(a, b, context_.placeholders.partition);
  }

  Context context_{.resource = this->resource_, .api = this->api_};
};

}  // namespace frugal::iam
