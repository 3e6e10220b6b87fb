#include "provider/backends/github/kinds/plain.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/backends/github/sources/actions.h"
#include "provider/backends/github/sources/items.h"
#include "provider/base/json_values.h"
#include "provider/http/url.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

json::object FieldsOf(const schema::Schema& schema, JsonView entry) {
  json::object fields = schema::FromWire(schema, entry);
  // GitHub leaves out a list that is empty.
  for (const schema::Field& field : schema.parameters) {
    if (field.repeated && !field.wire.empty()) fields.emplace(field.name, json::array());
  }
  return fields;
}

class PlainList : public RestSource {
 public:
  PlainList(const schema::Schema& schema, const options::v1::Endpoint& endpoint,
            const ListReading& reading)
      : RestSource({.name = schema.resource.plural, .point_cost = 0},
                   {.per_page = endpoint.paging().empty() ? 0 : 100,
                    .wrapper = endpoint.list(),
                    .by_cursor = endpoint.paging() == "cursor",
                    .may_be_absent = reading.may_be_absent}),
        schema_(schema),
        to_item_(reading.to_item) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.id;
  }
  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return to_item_(schema_, entry);
  }

  const schema::Schema& schema_;
  const ItemMaker to_item_;
};

// With no schema, it keeps the whole document.
class Document : public RestSingleton {
 public:
  explicit Document(const schema::Schema* schema = nullptr)
      : RestSingleton(schema != nullptr ? std::string_view(schema->resource.plural) : "parts"),
        schema_(schema) {}

 private:
  absl::StatusOr<std::string> Path(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.id;
  }
  json::object ToFields(JsonView body) const override {
    return schema_ != nullptr ? FieldsOf(*schema_, body) : body.object();
  }

  const schema::Schema* const schema_;
};

// A part is a selection of repositories, by itself or as a block's one field, or else a document.
bool IsSelection(const schema::Field& part) { return part.children.size() <= 1; }

}  // namespace

std::optional<observe::Item> PlainItem(const schema::Schema& schema, JsonView entry) {
  json::object fields = FieldsOf(schema, entry);
  const std::string label = JsonView(fields)[schema.options->endpoint().key()].id();
  fields["label"] = label;
  if (entry["created_at"]) fields["createdAt"] = entry["created_at"].text();
  return MakeItem(entry["id"].id(), label, fields);
}

const observe::Source& NewPlainSource(const schema::Schema& schema, const ListReading& reading) {
  const options::v1::Endpoint& endpoint = schema.options->endpoint();
  if (endpoint.key().empty()) return *new Document(&schema);
  return *new PlainList(schema, endpoint, reading);
}

bool PlainResource::named_by_key() const {
  return !singleton() &&
         schema::FindField(resource_.schema.parameters, endpoint_.key())->options->identity();
}

std::string PlainResource::Path() const {
  return singleton() ? CollectionPath()
                     : absl::StrCat(CollectionPath(), "/", http::Escape(member_));
}

// Deleting the object leaves nothing to do.
bool PlainResource::IsReset() const {
  if (endpoint_.reset().empty()) return true;
  const json::object reset =
      schema::FromWire(resource_.schema.parameters, json::parse(endpoint_.reset()));
  return std::ranges::all_of(reset, [&](const auto& field) {
    return JsonView(observed_)[field.key()].Copy() == field.value();
  });
}

absl::Status PlainResource::ObserveInside(sdk::Observation& seen) {
  observe::Key key;
  if (!singleton()) {
    member_ = Key();
    key = {named_by_key() ? "" : WantedId(), absl::AsciiStrToLower(member_)};
    if (misnamed() || (key.id.empty() && key.name.empty())) return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(std::optional<observe::Record> record,
                   reader_.Find(source_, {CollectionPath()}, key));
  seen.natural_key = JoinPair(place_.id, record ? record->name : key.name);
  if (!record) {
    if (singleton()) {
      seen.obstacle = absl::StrFormat(
          "GitHub does not show %s; the token may lack a permission, or the plan or the server "
          "that feature",
          CollectionPath());
    }
    return absl::OkStatus();
  }
  seen.fields = observed_ = std::move(record->fields);
  if (singleton()) {
    if (resource_.deleting && IsReset()) return absl::OkStatus();
    SawSingleton(seen);
  } else {
    member_ = named_by_key() ? JsonView(observed_)["label"].id() : record->id;
    seen.identity = IdentityOf(named_by_key() ? record->name : record->id, observed_);
    // Where GitHub does not say when it was made, one that is just as we sent it is ours.
    seen.marked_ours = resource_.recovering && !observed_.contains("createdAt") &&
                       schema::Compare(resource_.schema.parameters, resource_.parameters, observed_)
                           .differences.empty();
  }
  return resource_.deleting ? absl::OkStatus() : ObserveParts(seen);
}

absl::Status PlainResource::ObserveParts(sdk::Observation& seen) {
  for (const schema::Field& field : resource_.schema.parameters) {
    if (!field.options->has_part()) continue;
    const options::v1::Part& part = field.options->part();
    json::value& value = seen.fields[field.name] = json::array();
    if (JsonView(observed_)[part.selected_by()].text() != "selected") {
      seen.accepted[field.name] =
          absl::StrCat("it takes effect only with ", part.selected_by(), " selected");
    } else if (IsSelection(field)) {
      ASSIGN_OR_RETURN(value, SelectedIds(reader_, Path() + part.path()));
      if (field.is_block()) value = Block({{field.children.front().name, value}});
    } else {
      ASSIGN_OR_RETURN(const auto document,
                       reader_.Find(The<Document>(), {Path() + part.path()}, {}));
      if (document) value = Block(schema::FromWire(field.children, document->fields));
    }
  }
  return absl::OkStatus();
}

json::object PlainResource::Body(const json::object& values) const {
  return schema::ToWire(resource_.schema.parameters, values);
}

absl::StatusOr<sdk::Identity> PlainResource::Create() {
  if (singleton()) return absl::NotFoundError(absl::StrCat("GitHub does not show ", Path()));
  ASSIGN_OR_RETURN(const json::value made,
                   named_by_key()
                       ? api_.Create("PUT", Path(), Body(resource_.parameters))
                       : api_.Create("POST", CollectionPath(), Body(resource_.parameters)));
  const std::string key =
      named_by_key() ? absl::AsciiStrToLower(member_) : JsonView(made)["id"].id();
  return key.empty() ? sdk::Identity() : IdentityOf(key, {{endpoint_.key(), member_}});
}

absl::Status PlainResource::Update(const sdk::Changes& changes) {
  if (endpoint_.update().empty()) {
    // What is not declared goes over to the new one.
    json::object values = observed_;
    ApplyMergePatch(values, resource_.parameters);
    RETURN_IF_ERROR(Delete());
    ASSIGN_OR_RETURN(const json::value made, api_.Create("POST", CollectionPath(), Body(values)));
    successor_ = IdentityOf(JsonView(made)["id"].id());
    return absl::OkStatus();
  }
  if (json::object body = Body(changes); !body.empty() && endpoint_.update() == "PUT") {
    RETURN_IF_ERROR(PutOver(Path(), body));
  } else if (!body.empty()) {
    Finish(body);
    RETURN_IF_ERROR(api_.Write("PATCH", Path(), std::move(body)));
  }
  for (const schema::Field& field : resource_.schema.parameters) {
    if (field.options->has_part() && changes.contains(field.name))
      RETURN_IF_ERROR(WritePart(field, changes.at(field.name)));
  }
  return absl::OkStatus();
}

absl::Status PlainResource::WritePart(const schema::Field& field, const json::value& value) {
  const std::string path = Path() + field.options->part().path();
  const JsonView block = JsonView(value).first();
  if (IsSelection(field)) {
    const JsonView ids = field.is_block() ? block[field.children.front().name] : JsonView(value);
    return api_.Write("PUT", path, json::object{{"selected_repository_ids", ids.array()}});
  }
  json::object values = block.object();
  for (const schema::Field& child : field.children) {
    if (child.options->absent_is_empty()) values.emplace(child.name, json::array());
  }
  return PutOver(path, schema::ToWire(field.children, values));
}

// A PUT may reset what it leaves out, so the rest is sent as it is now, known to us or not.
absl::Status PlainResource::PutOver(const std::string& path, const json::object& body) {
  ASSIGN_OR_RETURN(const json::value current, api_.Get(path));
  json::object whole = body;
  for (const auto& [name, value] : JsonView(current).object()) {
    if (value.is_null() || name.ends_with("url") ||
        absl::c_linear_search(endpoint_.read_only(), std::string_view(name)))
      continue;
    whole.emplace(name, value);
  }
  Finish(whole);
  return api_.Write("PUT", path, std::move(whole));
}

absl::Status PlainResource::Delete() {
  if (!singleton()) return api_.Write("DELETE", Path());
  const json::object reset = json::parse(endpoint_.reset()).as_object();
  return endpoint_.update() == "PUT" ? PutOver(Path(), reset) : api_.Write("PATCH", Path(), reset);
}

absl::StatusOr<std::optional<absl::Time>> PlainResource::CreatedAt() {
  return api_.LocalTime(JsonView(observed_)["createdAt"].text());
}

}  // namespace frugal::github
