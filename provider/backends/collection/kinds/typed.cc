#include "provider/backends/collection/kinds/typed.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/backends/collection/kinds/declaration.h"
#include "provider/backends/collection/kinds/item.h"
#include "provider/base/json_values.h"

namespace frugal::collection {
namespace {

class TypedKind : public sdk::DefinedKind {
 public:
  TypedKind(std::string_view crd_name, json::object description);

  const sdk::Kind& kind() const override { return kind_; }

  json::object ParametersFor(const sdk::Found& found) const override {
    json::object parameters = Raised(found.candidate.parameters, found.seen.fields);
    for (const JsonView name : part("shown")) parameters.stable_erase(name.text());
    return parameters;
  }

  // The parameters of the Item that says the same.
  json::object Lowered(JsonView typed) const {
    json::object item = {{"collection", description_.at("collection")},
                         {"onImmutableChange", typed["onImmutableChange"].text()}};
    json::array parents;
    for (const JsonView parent : part("parents"))
      parents.push_back(json::object{{"name", parent["name"].text()},
                                     {"value", typed[parent["name"].text()].id()}});
    json::object fields;
    for (const JsonView name : part("fields")) {
      if (const JsonView value = typed[name.text()]) fields[name.text()] = value.Copy();
    }
    json::array secrets;
    for (const auto& [name, field] : JsonView(description_)["secrets"].object()) {
      if (typed[name])
        secrets.push_back(json::object{{"field", PointerTo("", JsonView(field).text())},
                                       {"secretRef", typed[name].Copy()}});
    }
    json::array shown;
    for (const std::string_view list : {"fields", "shown"}) {
      for (const JsonView name : part(list)) shown.emplace_back(PointerTo("", name.text()));
    }
    json::array details;
    for (const JsonView name : part("details"))
      details.push_back(json::object{
          {"name", name.text()}, {"field", PointerTo("", name.text())}, {"ifThere", true}});
    item.insert({{"parents", std::move(parents)},
                 {"fields", std::move(fields)},
                 {"secretFields", std::move(secrets)},
                 {"connectionDetails", std::move(details)}});
    item[Declaration::kShowIfThere] = std::move(shown);
    return item;
  }

  // The typed fields, from an Item's parameters and what it observed.
  json::object Raised(JsonView parameters, JsonView observed) const {
    json::object fields;
    for (const JsonView parent : parameters["parents"].array())
      fields[parent["name"].text()] = parent["value"].Copy();
    for (const std::string_view list : {"fields", "shown"}) {
      for (const JsonView name : part(list)) {
        if (const JsonView value = observed["fields"][name.text()])
          fields.emplace(name.text(), value.Copy());
      }
    }
    return fields;
  }

 private:
  const json::array& part(std::string_view name) const {
    return JsonView(description_)[name].array();
  }
  void AddParameter(std::string_view name, schema::Field::Type type, options::v1::Field options);

  const json::object description_;
  const options::v1::Resource options_;
  schema::Schema schema_;
  const sdk::Kind kind_;
};

class TypedItem : public sdk::External {
 public:
  static absl::StatusOr<std::unique_ptr<sdk::External>> Open(const TypedKind& kind,
                                                             const sdk::ResourceContext& resource) {
    auto typed = std::make_unique<TypedItem>(kind, resource);
    ASSIGN_OR_RETURN(typed->item_, ItemKind().open(typed->lowered_));
    return typed;
  }

  TypedItem(const TypedKind& kind, sdk::ResourceContext resource)
      : kind_(kind), lowered_(std::move(resource)) {
    lowered_.parameters = kind.Lowered(lowered_.parameters);
  }

  absl::StatusOr<sdk::Observation> Observe() override {
    ASSIGN_OR_RETURN(sdk::Observation seen, item_->Observe());
    if (seen.identity) seen.fields = kind_.Raised(lowered_.parameters, seen.fields);
    // In a status, that is always the external name.
    seen.fields.erase("id");
    return seen;
  }

  absl::StatusOr<schema::Comparison> Compare(const schema::Schema& schema,
                                             const json::object& declared,
                                             sdk::Observation& seen) override {
    ASSIGN_OR_RETURN(schema::Comparison comparison,
                     item_->Compare(schema, kind_.Lowered(declared), seen));
    for (schema::Difference& each : comparison.differences)
      each.path = std::string(absl::StripPrefix(each.path, "fields."));
    return comparison;
  }

  absl::StatusOr<sdk::Identity> Create() override { return item_->Create(); }
  absl::Status Update(const sdk::Changes& changes) override { return item_->Update(changes); }
  absl::Status Delete() override { return item_->Delete(); }
  std::optional<sdk::Identity> Successor() const override { return item_->Successor(); }

 private:
  const TypedKind& kind_;
  sdk::ResourceContext lowered_;
  std::unique_ptr<sdk::External> item_;
};

TypedKind::TypedKind(std::string_view crd_name, json::object description)
    : description_(std::move(description)),
      kind_{.schema = schema_,
            .open =
                [this](const sdk::ResourceContext& resource) {
                  return TypedItem::Open(*this, resource);
                },
            .account = {{"collection", description_.at("collection")}}} {
  using Type = schema::Field::Type;
  const JsonView view(description_);
  const std::pair<std::string, std::string> name =
      absl::StrSplit(crd_name, absl::MaxSplits('.', 1));
  schema_ = {.name = absl::StrCat(view["kind"].text(), ".", name.second),
             .resource = {name.second, view["version"].id(), view["kind"].id(), name.first},
             .options = &options_};
  for (const JsonView parent : part("parents")) {
    options::v1::Field options;
    options.set_required(true);
    if (parent["kind"]) {
      options.mutable_reference()->set_kind(absl::StrCat(parent["kind"].text(), ".", name.second));
      options.mutable_reference()->set_from(parent["from"].text());
      options.mutable_reference()->set_parent(true);
    }
    AddParameter(parent["name"].text(), Type::kString, std::move(options));
  }
  for (const JsonView field : part("fields")) {
    options::v1::Field options;
    options.set_name(field.text() == view["key"].text());
    options.set_required(absl::c_linear_search(part("required"), field.Copy()));
    if (schema::FindField(schema_.parameters, field.text()) == nullptr)
      AddParameter(field.text(), Type::kFreeForm, std::move(options));
  }
  for (const JsonView field : part("shown"))
    schema_.observed.push_back({.name = field.id(),
                                .type = Type::kFreeForm,
                                .options = std::make_shared<options::v1::Field>()});
}

void TypedKind::AddParameter(std::string_view name, schema::Field::Type type,
                             options::v1::Field options) {
  schema_.parameters.push_back(
      {.name = std::string(name),
       .type = type,
       .options = std::make_shared<options::v1::Field>(std::move(options))});
}

}  // namespace

absl::StatusOr<std::shared_ptr<const sdk::DefinedKind>> DefineKind(JsonView crd) {
  json::object description =
      ParseJsonObject(crd["metadata"]["annotations"][kTypedKindAnnotation].text())
          .value_or(json::object());
  for (const std::string_view name : {"version", "kind", "collection"}) {
    if (!JsonView(description)[name].text().empty()) continue;
    return absl::InvalidArgumentError(
        absl::StrFormat("the annotation %s has no %s; apply the CRD as `generate` prints it",
                        kTypedKindAnnotation, name));
  }
  return std::make_shared<const TypedKind>(crd["metadata"]["name"].text(), std::move(description));
}

}  // namespace frugal::collection
