#include "provider/schema/references.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/base/status.h"
#include "provider/kube/draft.h"
#include "provider/schema/diff.h"

namespace frugal::schema {
namespace {

std::vector<std::string> Terms(std::string_view ns, const json::object& labels,
                               std::optional<std::string_view> controller) {
  std::vector<std::string> terms = {absl::StrCat(ns, " ")};
  for (const auto& [name, value] : labels) {
    terms.push_back(absl::StrCat(ns, " ", std::string_view(name), "=", JsonView(value).text()));
  }
  if (controller) terms.push_back(absl::StrCat(ns, " @", *controller));
  return terms;
}

bool IsOptional(JsonView source) { return source["policy"]["resolution"].text() == "Optional"; }
bool IsAlways(JsonView source) { return source["policy"]["resolve"].text() == "Always"; }

// A reference or a selector is an object, so plain values hold neither.
bool MayHoldReference(JsonView parameters) {
  return std::ranges::any_of(parameters.object(),
                             [](const auto& field) { return field.value().is_structured(); });
}

// One field with its siblings.
struct Site {
  const Field& field;
  std::string path;
  std::string ref_name = field.ref_name();
  std::string selector_name = field.selector_name();
  std::string pointer;  // Into the target's field, for a reference that has `pointer_in`.

  bool follows_binding() const {
    return field.options->identity() || field.options->reference().parent();
  }
};

class Resolver {
 public:
  Resolver(JsonView object, Targets& targets)
      : metadata_(object["metadata"]),
        targets_(targets),
        old_record_(
            ParseJsonObject(metadata_["annotations"][kResolved].text()).value_or(json::object())) {}

  // `saved` is the same place in the object itself, or null inside a list.
  absl::Status Resolve(const Fields& fields, std::string_view prefix, json::object& values,
                       json::object* saved) {
    for (const Field& field : fields) {
      const std::string path = absl::StrCat(prefix, field.name);
      json::value* const value = values.if_contains(field.name);
      if (field.options->has_reference()) {
        RETURN_IF_ERROR(ResolveField(
            {.field = field,
             .path = path,
             .pointer = JsonView(values)[field.options->reference().pointer_in()].id()},
            values, saved));
      } else if (field.type == Field::Type::kMessage && value != nullptr) {
        RETURN_IF_ERROR(Descend(field, path, *value, saved));
      }
    }
    return absl::OkStatus();
  }

  const absl::Status& lost() const { return lost_; }
  const json::object& record() const { return record_; }
  const std::vector<Resolution::Followed>& followed() const { return followed_; }

 private:
  absl::Status Descend(const Field& field, const std::string& path, json::value& value,
                       json::object* saved) {
    if (value.is_object()) {
      return Resolve(field.children, path + ".", value.get_object(),
                     saved != nullptr ? &Child(*saved, field.name) : nullptr);
    }
    if (!value.is_array()) return absl::OkStatus();
    for (json::value& element : value.get_array()) {
      RETURN_IF_ERROR(Descend(field, path + "[]", element, nullptr));
    }
    return absl::OkStatus();
  }

  kube::Key KeyOf(JsonView ref) const {
    const std::string_view ns = ref["namespace"].text();
    return kube::MakeKey(ns.empty() ? metadata_["namespace"].text() : ns, ref["name"].text());
  }

  std::string Describe(const json::array& refs) const {
    return absl::StrJoin(refs, ",",
                         [&](std::string* out, const json::value& ref) { *out += KeyOf(ref); });
  }

  // The Ref or Selector that filled the field has gone, and takes with it what it put there.
  absl::Status Retract(const Site& site, json::object& values, json::object& saved) {
    const Field& field = site.field;
    const JsonView given = JsonView(old_record_)[site.path]["value"];
    // An empty identity would name nothing, and take the object from its resource.
    if (!given || given.Copy() != JsonView(values)[field.name].Copy() || site.follows_binding()) {
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const bool declared, targets_.Declares(site.path));
    if (declared) return absl::OkStatus();
    json::object patch = {{field.name, nullptr}};
    if (field.type == Field::Type::kString) patch[field.name] = "";
    if (field.repeated) patch[field.name] = json::array();
    ApplyMergePatch(values, patch);
    ApplyMergePatch(saved, patch);
    return absl::OkStatus();
  }

  absl::Status ResolveField(const Site& site, json::object& values, json::object* saved) {
    const JsonView view(values);
    const JsonView selector = view[site.selector_name];
    const JsonView last = JsonView(old_record_)[site.path];
    json::array refs = view[site.ref_name].array();
    if (view[site.ref_name].is_object()) refs.push_back(view[site.ref_name].Copy());
    const bool edited = last && last["from"].text() != Describe(refs);
    if (!selector && last["selected"].flag() && !edited && !site.follows_binding()) {
      ASSIGN_OR_RETURN(const bool declared,
                       targets_.Declares(site.path + site.ref_name.substr(site.field.name.size())));
      if (!declared) {
        refs.clear();
        values.erase(site.ref_name);
        saved->erase(site.ref_name);
      }
    }
    if (refs.empty() && !selector) {
      return saved != nullptr ? Retract(site, values, *saved) : absl::OkStatus();
    }

    const json::value current = view[site.field.name].Copy();
    const bool always = selector ? IsAlways(selector) : std::ranges::any_of(refs, IsAlways);
    const bool unset = current.is_null() || current == "" || current == json::array();
    const bool needed = unset || always || edited;
    const bool select = selector && (refs.empty() || always) && needed;
    if (!needed && saved != nullptr) {
      record_[site.path] = last ? last.Copy() : json::object{{"from", Describe(refs)}};
    }
    if (!needed && last["value"].Copy() != current) return absl::OkStatus();
    if (select) {
      ASSIGN_OR_RETURN(refs, Select(site, selector));
    }
    absl::StatusOr<json::array> found = ValuesOf(site, refs, IsOptional(selector));
    // A target that has gone, or has lost its resource, leaves the value as it is.
    const bool lost =
        found.ok() ? found->size() < refs.size()
                   : absl::IsNotFound(found.status()) || absl::IsFailedPrecondition(found.status());
    if (!needed && lost && site.follows_binding()) lost_.Update(found.status());
    if (!needed && lost) return absl::OkStatus();
    RETURN_IF_ERROR(found.status());
    if (found->empty()) return absl::OkStatus();
    const json::value value = site.field.repeated ? json::value(*found) : found->front();
    const bool selected = selector && (select || last["selected"].flag());
    values[site.field.name] = value;
    if (saved == nullptr) return absl::OkStatus();
    (*saved)[site.field.name] = value;
    if (select) (*saved)[site.ref_name] = site.field.repeated ? json::value(refs) : refs.front();
    record_[site.path] = json::object{{"from", Describe(refs)}, {"value", value}};
    if (selected) Child(record_, site.path)["selected"] = true;
    return absl::OkStatus();
  }

  absl::StatusOr<json::array> Select(const Site& site, JsonView selector) {
    const std::string& kind = site.field.options->reference().kind();
    const std::string_view given_ns = selector["namespace"].text();
    const std::string_view ns = given_ns.empty() ? metadata_["namespace"].text() : given_ns;
    std::optional<std::string_view> controller;
    if (selector["matchControllerRef"].flag()) controller = kube::ControllerUid(metadata_);
    ASSIGN_OR_RETURN(
        const std::vector<kube::Key> keys,
        targets_.Select(kind, Terms(ns, selector["matchLabels"].object(), controller)));
    json::array refs;
    for (const kube::Key& key : keys) {
      json::object ref = {{"name", kube::NameOf(key)}};
      if (!given_ns.empty()) ref["namespace"] = given_ns;
      refs.push_back(std::move(ref));
      if (!site.field.repeated) break;
    }
    if (!refs.empty() || IsOptional(selector)) return refs;
    return absl::NotFoundError(absl::StrFormat(
        "no %s in namespace %s matches spec.%sSelector; create one, or change the selector", kind,
        ns, site.path));
  }

  absl::StatusOr<json::array> ValuesOf(const Site& site, const json::array& refs, bool optional) {
    const options::v1::Reference& reference = site.field.options->reference();
    json::array values;
    for (const JsonView ref : refs) {
      const kube::Key key = KeyOf(ref);
      ASSIGN_OR_RETURN(const std::optional<json::object> target,
                       targets_.Get(reference.kind(), key));
      // From the status, so that it is set only once the target's resource exists.
      const JsonView shown = target ? JsonView(*target)["status"]["atProvider"] : JsonView();
      const bool by_name =
          reference.from().empty() || (!reference.pointer_in().empty() && site.pointer.empty());
      const JsonView found = by_name ? shown["id"] : shown[reference.from()].At(site.pointer);
      const std::string text = found.id();
      if (!text.empty() && site.follows_binding()) {
        followed_.push_back(
            {reference.kind(), text, JsonView(*target)["status"]["boundTo"]["id"].id()});
      }
      int64_t number = 0;
      const bool any_type = site.field.type == Field::Type::kFreeForm;
      if (any_type && !by_name && found) {
        values.push_back(found.Copy());
      } else if ((site.field.type == Field::Type::kNumber ||
                  (any_type && !text.starts_with('0'))) &&
                 absl::SimpleAtoi(text, &number)) {
        values.emplace_back(number);
      } else if (site.field.type != Field::Type::kNumber && !text.empty()) {
        values.emplace_back(text);
      } else if (!optional && !IsOptional(ref)) {
        const std::string start =
            absl::StrFormat("spec.%s refers to %s %s, which ", site.path, reference.kind(), key);
        if (shown["id"] && !site.pointer.empty()) {
          return absl::FailedPreconditionError(
              absl::StrCat(start, "does not show ", site.pointer, "; add that to its `show`"));
        }
        return target ? absl::FailedPreconditionError(
                            start + "has no external resource yet; its own conditions say why")
                      : absl::NotFoundError(start +
                                            "does not exist; create it, or correct the reference");
      }
    }
    return values;
  }

  JsonView metadata_;
  Targets& targets_;

  json::object old_record_;
  json::object record_;
  std::vector<Resolution::Followed> followed_;
  absl::Status lost_;
};

}  // namespace

std::vector<std::string> SelectorTerms(JsonView object) {
  const JsonView metadata = object["metadata"];
  if (metadata["deletionTimestamp"]) return {};
  const std::string_view controller = kube::ControllerUid(metadata);
  return Terms(metadata["namespace"].text(), metadata["labels"].object(),
               controller.empty() ? std::nullopt : std::optional(controller));
}

Parameters ParametersOf(JsonView spec) {
  return {.merged = MergeBeneath(spec["forProvider"].object(), spec["initProvider"].object()),
          .declared = spec["forProvider"].object()};
}

absl::StatusOr<Resolution> ResolveReferences(const Schema& schema, JsonView object,
                                             Targets& targets) {
  const JsonView spec = object["spec"];
  if (!MayHoldReference(spec["forProvider"]) && !MayHoldReference(spec["initProvider"]) &&
      !object["metadata"]["annotations"][kResolved]) {
    return Resolution{.parameters = ParametersOf(spec)};
  }
  json::object resolved = spec.object();
  json::object saved = resolved;
  Resolver resolver(object, targets);
  for (const std::string_view part : {"forProvider", "initProvider"}) {
    if (!JsonView(resolved)[part].is_object()) continue;
    RETURN_IF_ERROR(resolver.Resolve(schema.parameters, absl::StrCat(part, "."),
                                     Child(resolved, part), &Child(saved, part)));
  }
  Resolution resolution{.parameters = ParametersOf(resolved),
                        .followed = resolver.followed(),
                        .lost = resolver.lost()};
  if (saved != spec.object()) resolution.spec = std::move(saved);
  if (!resolver.record().empty()) resolution.record = json::serialize(resolver.record());
  return resolution;
}

}  // namespace frugal::schema
