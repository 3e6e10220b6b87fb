#include "provider/backends/github/sources/actions.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/environments.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class ValueSource : public RestSource {
 public:
  ValueSource(std::string_view name, const Paging& paging) : RestSource({.name = name}, paging) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.id;
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    json::object fields = {{"name", entry["name"].text()},
                           {"createdAt", entry["created_at"].text()},
                           {"updatedAt", entry["updated_at"].text()}};
    for (const std::string_view field : {"value", "visibility"}) {
      if (entry[field]) fields[field] = entry[field].text();
    }
    return MakeItem("", entry["name"].text(), fields);
  }
};

struct SecretSource : ValueSource {
  SecretSource() : ValueSource("actions-secrets", {.wrapper = "secrets"}) {}
};

struct VariableSource : ValueSource {
  VariableSource() : ValueSource("actions-variables", {.per_page = 30, .wrapper = "variables"}) {}
};

class SelectionSource : public RestSource {
 public:
  SelectionSource()
      : RestSource({.name = "selected-repositories", .point_cost = 0},
                   {.wrapper = "repositories", .keep = {"repositories", "id"}}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.id;
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return MakeItem(entry["id"].id(), "", {});
  }
};

}  // namespace

const observe::Source& Secrets() { return The<SecretSource>(); }
const observe::Source& Variables() { return The<VariableSource>(); }
const observe::Source& SelectedRepositories() { return The<SelectionSource>(); }

absl::StatusOr<json::array> SelectedIds(observe::Reader& reader, std::string path) {
  ASSIGN_OR_RETURN(const std::vector<observe::Record> selected,
                   reader.All(SelectedRepositories(), {std::move(path)}));
  json::array ids;
  for (const observe::Record& repository : selected) {
    ASSIGN_OR_RETURN(ids.emplace_back(nullptr), ParseJson(repository.id));
  }
  std::ranges::sort(ids, {}, [](JsonView id) { return id.integer(); });
  return ids;
}

}  // namespace frugal::github
