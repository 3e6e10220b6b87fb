#include "provider/backends/collection/openapi/model.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "provider/backends/collection/openapi/listing.h"
#include "provider/backends/collection/openapi/words.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "re2/re2.h"

namespace frugal::collection::openapi {
namespace {

using Names = std::initializer_list<std::string_view>;

bool IsSecret(std::string_view name, JsonView flat) {
  static constexpr LazyRE2 kSecret = {
      "(.*(password|passwd|passphrase|secret|token|privatekey|apikey|secretkey)|"
      "authorizationheader|sha1)"};
  return flat["type"].text() == "string" && !flat["enum"] &&
         (flat["format"].text() == "password" || flat["x-vault-displayAttrs"]["sensitive"].flag() ||
          RE2::FullMatch(Folded(name), *kSecret));
}

// Such a field would rewrite the status, and wake its object, though nobody changed anything.
bool Moves(std::string_view name) {
  static constexpr LazyRE2 kMoving = {
      "(updated|modified|pushed|accessed|num|last).*|.*(count|counter|updatedat|updated|modified|"
      "stats)|size|etag|comments|(open|closed)issues|(star|watcher|fork|follower)s"};
  return RE2::FullMatch(Folded(name), *kMoving);
}

json::array Pointers(const std::set<std::string>& names) {
  json::array pointers;
  for (const std::string& name : names) pointers.emplace_back(PointerTo("", name));
  return pointers;
}

class Modeller {
 public:
  Modeller(const Document& document, const Resource& resource)
      : document_(document), resource_(resource), model_{.resource = &resource} {}

  absl::StatusOr<Model> Run() && {
    ReadSchemas();
    FindParents();
    if (!resource_.singleton) FindIdentity();
    SortFields();
    RETURN_IF_ERROR(DescribeActions());
    return std::move(model_);
  }

 private:
  json::object PropertiesOf(JsonView schema, std::string_view unless) const {
    const json::object flat = document_.Flat(schema);
    json::object properties;
    for (const auto& [name, member] : JsonView(flat)["properties"].object()) {
      if (!JsonView(document_.Flat(member))[unless].flag()) properties[name] = member;
    }
    return properties;
  }

  // Takes off a wrapper such as {"ticket": {...}}, and says where it was.
  std::string Unwrap(json::object& properties, std::string_view unless) const {
    for (const auto& [name, member] : properties) {
      const bool wraps =
          name == "data" || name == "result" || resource_.kind.ends_with(SingularInCamelCase(name));
      const size_t most = name == "result" ? 4 : name == "data" ? 3 : 1;
      json::object inner = wraps && properties.size() <= most && !properties.contains("id")
                               ? PropertiesOf(member, unless)
                               : json::object();
      if (inner.empty()) continue;
      std::string pointer = PointerTo("", name);
      properties = std::move(inner);
      return pointer;
    }
    return "";
  }

  void ReadSchemas() {
    read_ = PropertiesOf(resource_.get.reply, "writeOnly");
    item_at_ = Unwrap(read_, "writeOnly");
    if (const auto list = ListIn(document_, resource_.list.reply); list && read_.empty())
      read_ = PropertiesOf(list->second, "writeOnly");
    created_ = PropertiesOf(resource_.create.request, "readOnly");
    updated_ = PropertiesOf(resource_.update.request, "readOnly");
    wraps_ = {Unwrap(created_, "readOnly"), Unwrap(updated_, "readOnly")};
    json::object request = document_.Flat(resource_.create.request);
    if (!wraps_.first.empty())
      request = document_.Flat(JsonView(request)["properties"].At(wraps_.first).Copy());
    for (const JsonView name : JsonView(request)["required"].array()) {
      if (created_.contains(name.text())) model_.required.insert(name.id());
    }
    // An override says what the API calls a field as it reads it.
    for (const auto& [action, fields] :
         {std::pair("create", &created_), std::pair("update", &updated_)}) {
      for (const auto& [read, written] :
           resource_.override["collection"][action]["rename"].object()) {
        const std::string from(absl::StripPrefix(JsonView(written).text(), "/"));
        const std::string to(absl::StripPrefix(read, "/"));
        if (!fields->contains(from)) continue;
        (*fields)[to] = json::value(fields->at(from));
        fields->stable_erase(from);
        if (model_.required.erase(from) > 0) model_.required.insert(to);
      }
    }
  }

  void FindParents() {
    const std::string& path = resource_.list ? resource_.list.path : resource_.path;
    const bool has_own = !resource_.list && !resource_.singleton;
    const std::vector<std::string> names = ParametersIn(path);
    const std::vector<std::string> in_item = ParametersIn(resource_.path);
    size_t end = 0;
    for (size_t i = 0; i + (has_own ? 1 : 0) < names.size(); ++i) {
      end = path.find('}', end) + 1;
      Model::Parent parent{
          .name = i + (resource_.singleton ? 0 : 1) < in_item.size() ? in_item[i] : names[i],
          .path = path.substr(0, end)};
      parent.given = parent.name;
      // A word that says nothing, or that a field has too, takes the name of what it identifies.
      const bool vague =
          absl::c_linear_search(Names{"id", "key", "etag", "name", "index"}, parent.name) ||
          created_.contains(parent.name) || updated_.contains(parent.name) ||
          std::ranges::find(model_.parents, parent.name, &Model::Parent::name) !=
              model_.parents.end();
      if (vague) {
        const std::string_view before =
            std::string_view(parent.path).substr(0, parent.path.rfind('/'));
        parent.name = SingularInCamelCase(before.substr(before.rfind('/') + 1)) +
                      SingularInCamelCase(parent.name);
        parent.name[0] = absl::ascii_tolower(parent.name[0]);
      }
      model_.parents.push_back(std::move(parent));
    }
  }

  // The first of the read fields that has one of these names, in any spelling.
  static std::string Among(const json::object& fields, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      for (const auto& field : fields) {
        if (!name.empty() && Folded(field.key()) == name) return field.key();
      }
    }
    return "";
  }

  void FindIdentity() {
    const std::string parameter = ParametersIn(resource_.path).back();
    const std::string word = Folded(parameter);
    const bool numbered = word.ends_with("id") || word.ends_with("number") || word == "index";
    std::vector<std::string> names = {word};
    for (const char* ending : {"uuid", "id", "number", "slug", "name", "path", "key"}) {
      if (word.ends_with(ending)) names.emplace_back(ending);
    }
    if (word == "index") names.emplace_back("number");
    if (word.ends_with("username")) names.insert(names.begin(), "login");
    if (numbered) names.emplace_back("id");
    if (!numbered) names.insert(names.end(), {"slug", "name", "login"});
    const bool chosen = resource_.create.path == resource_.path;
    model_.named = Among(read_, names);
    if (model_.named.empty() || (chosen && numbered && model_.named == "id" && word != "id"))
      model_.named = chosen ? parameter : Among(created_, names);
    if (model_.named.empty()) model_.named = "id";
    const JsonView given = resource_.override["collection"];
    if (resource_.override["named"]) model_.named = resource_.override["named"].id();
    model_.id = given["id"] ? absl::StripPrefix(given["id"].text(), "/") : model_.named;
    if (chosen && !created_.contains(model_.named)) {
      created_[model_.named] =
          json::object{{"type", "string"}, {"description", "What the path calls it."}};
      only_in_path_ = true;
    }
    if (chosen) model_.required.insert(model_.named);
    if (model_.id != model_.named) model_.key = model_.named;
    if (model_.key.empty() && !created_.contains(model_.id)) {
      json::object both;
      for (const auto& field : created_) {
        if (read_.contains(field.key())) both[field.key()] = nullptr;
      }
      model_.key = Among(both, {"name", "slug", "login", "username"});
    }
    if (given["key"]) model_.key = absl::StripPrefix(given["key"].text(), "/");
  }

  void SortFields() {
    const JsonView fixes = resource_.override["fields"];
    for (const json::object* fields : {&created_, &updated_})
      model_.writable.insert(fields->begin(), fields->end());
    for (const auto& [name, fix] : fixes.object()) {
      json::object flat = document_.Flat(JsonView(model_.writable)[name].Copy());
      ApplyMergePatch(flat, JsonView(fix).object());
      if (fix == false || JsonView(fix)["readOnly"].flag()) {
        model_.writable.stable_erase(name);
        model_.required.erase(name);
      } else {
        if (!model_.writable.contains(name)) created_[name] = updated_[name] = flat;
        model_.writable[name] = flat;
      }
    }
    for (const auto& [name, schema] : model_.writable) {
      const json::object flat = document_.Flat(schema);
      const bool secret = IsSecret(name, flat) && name != model_.named && name != model_.key;
      // With no schema for what is read, the API is taken to give back what it was given.
      const bool readable =
          (read_.empty() || read_.contains(name) || name == model_.named || fixes[name]) &&
          !JsonView(flat)["writeOnly"].flag();
      if (secret) model_.secret.emplace(name);
      if (!readable && !secret) write_only_.emplace(name);
      if (JsonView(flat)["uniqueItems"].flag() && flat.contains("items")) sets_.emplace(name);
      if (resource_.update && !updated_.contains(name) && name != model_.named)
        create_only_.emplace(name);
      if (resource_.create && !created_.contains(name)) update_only_.emplace(name);
    }
    for (const auto& [name, schema] : read_) {
      if (model_.writable.contains(name) || fixes[name].Copy() == false) continue;
      const json::object flat = document_.Flat(schema);
      if (IsSecret(name, flat)) {
        model_.details.emplace(name);
      } else if (Moves(name) && name != model_.id) {
        ignored_.emplace_back(PointerTo("", name));
      } else if (name != "id" && std::ranges::find(model_.parents, name, &Model::Parent::name) ==
                                     model_.parents.end()) {
        model_.shown[name] = schema;
        IgnoreWithin(PointerTo("", name), flat);
      }
    }
  }

  void IgnoreWithin(std::string at, json::object whole) {
    if (JsonView(whole)["type"].text() == "array") {
      at += "/*";
      whole = document_.Flat(JsonView(whole)["items"]);
    }
    const JsonView flat(whole);
    for (const auto& [name, member] : flat["properties"].object()) {
      const json::object inner = document_.Flat(member);
      // What is nested deeper is some other resource's business, and may hold anything.
      if (Moves(name) || IsSecret(name, inner) || inner.contains("properties") ||
          JsonView(inner)["items"]["$ref"])
        ignored_.emplace_back(PointerTo(at, name));
    }
  }

  // Parameters go by their place, since documents call one thing differently from path to path.
  absl::StatusOr<std::string> PathOf(const Call& call, bool of_item) const {
    const std::vector<std::string> names = ParametersIn(call.path);
    const size_t parents = names.size() - (of_item && !names.empty() ? 1 : 0);
    if (parents > model_.parents.size())
      return absl::InvalidArgumentError("its paths do not agree on its parents");
    const bool by_id =
        model_.named == model_.id || (&call == &resource_.get && call.path != resource_.path);
    std::string path;
    std::string_view rest = call.path;
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string name = i < parents ? model_.parents[i].name : by_id ? "id" : "key";
      absl::StrAppend(&path, rest.substr(0, rest.find('{')), "{", name, "}");
      rest.remove_prefix(rest.find('}') + 1);
    }
    return path.append(rest);
  }

  absl::Status Describe(std::string_view name, const Call& call, bool of_item,
                        std::string_view wrap, std::set<std::string> omit) {
    json::object& action = Child(model_.collection, name);
    if (!call) {
      action["disabled"] = true;
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(action["path"], PathOf(call, of_item));
    if (call.method != "GET") action["method"] = call.method;
    if (json::object query = FixedQuery(document_, call); !query.empty())
      action["query"] = std::move(query);
    if (name != "create" && name != "update") return absl::OkStatus();
    if (!wrap.empty() || !wraps_.first.empty()) action["wrap"] = wrap;
    if (call.takes_form) action["encoding"] = "Form";
    if (only_in_path_ || (name == "update" && !resource_.singleton &&
                          created_.contains(model_.named) && !updated_.contains(model_.named)))
      omit.insert(model_.named);
    if (!omit.empty()) action["omit"] = Pointers(omit);
    return absl::OkStatus();
  }

  absl::Status DescribeActions() {
    json::object& collection = model_.collection;
    collection = {{"name", LowerPlural(resource_.kind)}, {"kind", resource_.kind}};
    const bool one = !resource_.singleton;
    if (one) collection["id"] = PointerTo("", model_.id);
    if (!model_.key.empty()) collection["key"] = PointerTo("", model_.key);
    if (resource_.singleton) collection["singleton"] = true;
    if (one) RETURN_IF_ERROR(Describe("list", resource_.list, false, "", {}));
    if (resource_.list)
      ApplyMergePatch(Child(collection, "list"), DescribeListing(document_, resource_.list));
    // A get that takes the key cannot find an item by its ID.
    const bool gets_by_id = model_.named == model_.id || resource_.get.path != resource_.path;
    RETURN_IF_ERROR(Describe("get", gets_by_id ? resource_.get : kNoCall, one, "", {}));
    if (!item_at_.empty() && resource_.get) Child(collection, "get")["item"] = item_at_;
    if (one)
      RETURN_IF_ERROR(Describe("create", resource_.create,
                               ParametersIn(resource_.create.path).size() > model_.parents.size(),
                               wraps_.first, update_only_));
    const bool changes = resource_.update && !updated_.empty();
    RETURN_IF_ERROR(
        Describe("update", changes ? resource_.update : kNoCall, one, wraps_.second, create_only_));
    // What the reply holds beyond the request's fields may be refused when it is sent back.
    if (changes && resource_.update.method != "PATCH") {
      std::set<std::string> unsendable = create_only_;
      for (const auto& field : read_) {
        if (!updated_.contains(field.key())) unsendable.emplace(field.key());
      }
      if (only_in_path_) unsendable.insert(model_.named);
      Child(collection, "update")["send"] =
          resource_.update.method == "PUT" && !read_.empty() ? "Whole" : "Declared";
      if (resource_.update.method == "PUT" && !unsendable.empty())
        Child(collection, "update")["omit"] = Pointers(unsendable);
    } else if (changes && JsonView(document_.Flat(resource_.update.request))["required"].first()) {
      Child(collection, "update")["send"] = "Declared";
    }
    if (one || resource_.remove) RETURN_IF_ERROR(Describe("delete", resource_.remove, one, "", {}));
    if (!write_only_.empty()) collection["writeOnly"] = Pointers(write_only_);
    if (!sets_.empty()) collection["sets"] = Pointers(sets_);
    if (!ignored_.empty()) collection["ignore"] = ignored_;
    return absl::OkStatus();
  }

  static inline const Call kNoCall;

  const Document& document_;
  const Resource& resource_;
  Model model_;
  // Schemas by name.
  json::object read_, created_, updated_;
  std::string item_at_;
  std::pair<std::string, std::string> wraps_;  // Of a create, and of an update.
  bool only_in_path_ = false;
  std::set<std::string> write_only_, sets_, create_only_, update_only_;
  json::array ignored_;
};

}  // namespace

absl::StatusOr<Model> ModelOf(const Document& document, const Resource& resource,
                              JsonView overrides) {
  ASSIGN_OR_RETURN(Model model, Modeller(document, resource).Run());
  // A default fills in only the actions that there are.
  for (const auto& [name, value] : overrides["defaults"].object()) {
    const JsonView present = JsonView(model.collection)[name];
    const bool is_action =
        absl::c_linear_search(Names{"list", "get", "create", "update", "delete"}, name);
    if (!is_action || (present && !present["disabled"]))
      ApplyMergePatch(model.collection, {{name, value}});
  }
  ApplyMergePatch(model.collection, resource.override["collection"].object());
  return model;
}

}  // namespace frugal::collection::openapi
