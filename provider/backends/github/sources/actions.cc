#include "provider/backends/github/sources/actions.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/environments.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class ValueSource : public RestSource {
 public:
  ValueSource(std::string_view name, const Paging& paging)
      : RestSource({.name = name}, paging), collection_(paging.wrapper) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& scope) const override {
    return ActionsPath(api, scope, collection_);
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

  std::string_view collection_;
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
                   {.wrapper = "repositories"}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& scope) const override {
    const auto [collection, name] = SplitPair(scope.id);
    return absl::StrCat(ActionsPath(api, {std::string(kOrganizationScope)}, collection), "/",
                        http::Escape(name), "/repositories");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return MakeItem(entry["id"].id(), "", {});
  }
};

}  // namespace

const observe::Source& ActionsSecrets() { return The<SecretSource>(); }
const observe::Source& ActionsVariables() { return The<VariableSource>(); }
const observe::Source& SelectedRepositories() { return The<SelectionSource>(); }

std::string ActionsPath(const Api& api, const observe::Scope& scope, std::string_view collection) {
  if (scope.id == kOrganizationScope) {
    return absl::StrCat(api.organization_path(), "/actions/", collection);
  }
  if (IsNumeric(scope.id)) return absl::StrCat("/repositories/", scope.id, "/actions/", collection);
  return absl::StrCat(EnvironmentPath(scope), "/", collection);
}

observe::Scope SelectionScope(std::string_view collection, std::string_view name) {
  return {JoinPair(collection, absl::AsciiStrToUpper(name))};
}

}  // namespace frugal::github
