#include "provider/backends/aws/kinds/tags.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/backends/aws/rules/ownership.h"

namespace frugal::iam {
namespace {

// In the memo once the tags have named this object. An heir is bound without it.
constexpr std::string_view kWasMarked = "marked";

JsonView DeclaredTags(const Context& context) {
  return JsonView(context.resource.parameters)["tags"];
}

json::object RequiredTags(const Context& context) {
  json::object tags;
  if (context.rails != nullptr) {
    for (const auto& [key, value] : context.rails->default_tags) {
      if (!IsOwnershipTag(key)) tags[key] = context.placeholders.Expand(value);
    }
  }
  ApplyMergePatch(tags, OwnershipTags(context.placeholders));
  return tags;
}

bool IsReserved(std::string_view key) {
  return IsOwnershipTag(key) || absl::StartsWithIgnoreCase(key, "aws:");
}

void AddTags(const json::object& tags, Form& form) {
  int number = 0;
  for (const auto& tag : tags) {
    const std::string member = absl::StrCat("Tags.member.", ++number);
    form.emplace_back(member + ".Key", tag.key());
    form.emplace_back(member + ".Value", JsonView(tag.value()).text());
  }
}

absl::Status Judge(const Context& context, JsonView tags, sdk::Observation& seen) {
  const sdk::ResourceContext& resource = context.resource;
  const bool bound = resource.id == seen.identity->id;
  const Owner owner = OwnerOf(tags, context.placeholders);
  if (owner == Owner::kThisObject) {
    // Without a cluster's name, the same mark could be another cluster's.
    seen.marked_ours = !context.placeholders.cluster.empty() || resource.recovering;
    resource.memo[kWasMarked] = true;
    return absl::OkStatus();
  }
  if ((owner == Owner::kNobody && context.rails == nullptr) ||
      (owner == Owner::kThisObjectIfUnnamed && bound) ||
      (owner == Owner::kSameNamespace && bound && !resource.memo.contains(kWasMarked))) {
    return absl::OkStatus();
  }
  seen.foreign = absl::StrFormat(
      "\"%s\" %s; choose another name, or have its frugal.crossplane.io tags changed to name this "
      "object",
      seen.identity->external_name,
      owner == Owner::kNobody ? "has no ownership tags, and under guardrails nothing is adopted"
                              : absl::StrCat("is tagged as belonging to ", DescribeOwner(tags)));
  // Only a neighbour may wait to inherit it. Anyone else could keep it from being deleted.
  if (owner == Owner::kSameNamespace || resource.deleting) return absl::OkStatus();
  return absl::FailedPreconditionError(seen.foreign);
}

}  // namespace

absl::Status CheckTags(const Context& context) {
  const json::object required = RequiredTags(context);
  for (const auto& tag : DeclaredTags(context).object()) {
    const std::string_view key = tag.key();
    if (IsReserved(key)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("the tag %s has a reserved prefix; remove it from tags", key));
    }
    if (FindTag(required, key) && JsonView(required)[key].Copy() != tag.value()) {
      return Violation("defaultTags", absl::StrCat("it overrides the tag ", key));
    }
  }
  return absl::OkStatus();
}

void AddNewTags(const Context& context, Form& form) {
  json::object tags = DeclaredTags(context).object();
  ApplyMergePatch(tags, RequiredTags(context));
  AddTags(tags, form);
  context.resource.memo[kWasMarked] = true;
}

absl::Status ObserveTags(const Context& context, sdk::Observation& seen) {
  const json::object all = JsonView(seen.fields)["tagsAll"].object();
  const json::object required = RequiredTags(context);
  json::object own;
  for (const auto& tag : all) {
    const bool from_config = FindTag(required, tag.key()) && !DeclaredTags(context)[tag.key()];
    if (!IsReserved(tag.key()) && !from_config) own[tag.key()] = tag.value();
  }
  seen.fields["tags"] = own.empty() ? json::value() : json::value(std::move(own));
  if (!context.resource.manages) return context.CheckVisible(seen.identity->external_name, all);

  RETURN_IF_ERROR(Judge(context, all, seen));
  for (const auto& tag : required) {
    json::value present = JsonView(all)[tag.key()].Copy();
    if (present == tag.value()) continue;
    seen.hidden_differences.push_back(
        {absl::StrCat("tagsAll.", std::string_view(tag.key())), std::move(present), tag.value()});
  }
  return absl::OkStatus();
}

absl::Status UpdateTags(const Context& context, std::string_view noun, const Form& target,
                        JsonView present, const sdk::Changes& changes) {
  const JsonView declared = JsonView(changes)["tags"];
  json::object wanted = declared.object();
  ApplyMergePatch(wanted, RequiredTags(context));

  // First, so that a key whose case changes is not removed after it was set.
  Form untag = target;
  for (const auto& tag : present.object()) {
    if (wanted.contains(tag.key())) continue;
    if (FindTag(wanted, tag.key()) || (declared && !IsReserved(tag.key()))) {
      untag.emplace_back(absl::StrCat("TagKeys.member.", untag.size() - target.size() + 1),
                         tag.key());
    }
  }
  if (untag != target) RETURN_IF_ERROR(context.api.Write(absl::StrCat("Untag", noun), untag));

  for (const auto& tag : present.object()) {
    if (JsonView(wanted)[tag.key()].Copy() == tag.value()) wanted.erase(tag.key());
  }
  if (wanted.empty()) return absl::OkStatus();
  Form tag = target;
  AddTags(wanted, tag);
  return context.api.Write(absl::StrCat("Tag", noun), tag);
}

absl::StatusOr<observe::Record> ConfirmOwner(const Context& context, const AccountSource& source,
                                             const observe::Record& seen) {
  ASSIGN_OR_RETURN(std::optional<observe::Record> now, source.ReadNow(context.api, seen.name));
  const auto owner = [&](const observe::Record& record) {
    return OwnerOf(JsonView(record.fields)["tagsAll"], context.placeholders);
  };
  if (now && now->id == seen.id && owner(*now) == owner(seen)) return *std::move(now);
  return absl::NotFoundError(absl::StrFormat(
      "\"%s\" was deleted, replaced or given another owner since it was read; this is retried",
      seen.name));
}

}  // namespace frugal::iam
