#include "provider/backends/github/sources/hooks.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/items.h"

namespace frugal::github {
namespace {

class HookSource : public RestSource {
 public:
  HookSource() : RestSource({.name = "hooks", .point_cost = 0}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& scope) const override {
    if (scope.id.empty()) return api.organization_path() + "/hooks";
    return absl::StrCat("/repositories/", scope.id, "/hooks");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    const JsonView config = entry["config"];
    json::array events = entry["events"].array();
    std::ranges::sort(events, {}, [](JsonView event) { return event.text(); });
    // `insecure_ssl` is a string or a number.
    const json::array configuration =
        Block({{"contentType", Either(config["content_type"].text(), "form")},
               {"insecureSsl", config["insecure_ssl"].id() == "1"}});
    return MakeExactItem(entry["id"].id(), config["url"].text(),
                         {{"events", events},
                          {"active", entry["active"].flag()},
                          {"configuration", configuration},
                          {"url", entry["url"].text()},
                          {"signed", !config["secret"].text().empty()},
                          {"createdAt", entry["created_at"].text()},
                          {"updatedAt", entry["updated_at"].text()}});
  }
};

}  // namespace

const observe::Source& Hooks() { return The<HookSource>(); }

}  // namespace frugal::github
