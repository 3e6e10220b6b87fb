#include "provider/backends/github/sources/repository_settings.h"

#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/repository.pb.h"
#include "provider/backends/github/client/graph_source.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

// The selection's aliases are the kind's field names.
class SettingsSource : public GraphSource {
 public:
  SettingsSource(std::string_view name, std::string_view selection)
      : GraphSource({.name = name, .batch = 100, .point_cost = 0}), selection_(selection) {}

 private:
  Selection Select(const observe::PageRequest& /*request*/) const override { return {selection_}; }
  bool Optional() const override { return true; }
  observe::Page ToPage(JsonView node) const override {
    json::object known;
    for (const auto& [name, value] : node.object()) {
      if (!value.is_null()) known[name] = value;
    }
    return {.items = {MakeItem("", "", known)}};
  }

  std::string_view selection_;
};

struct MergeSource : SettingsSource {
  MergeSource()
      : SettingsSource("repository-settings",
                       "... on Repository { allowMergeCommit: mergeCommitAllowed "
                       "allowSquashMerge: squashMergeAllowed allowRebaseMerge: rebaseMergeAllowed "
                       "allowAutoMerge: autoMergeAllowed allowUpdateBranch deleteBranchOnMerge "
                       "mergeCommitTitle mergeCommitMessage squashMergeCommitTitle "
                       "squashMergeCommitMessage }") {}
};

struct AlertsSource : SettingsSource {
  AlertsSource()
      : SettingsSource("vulnerability-alerts",
                       "... on Repository { vulnerabilityAlerts: hasVulnerabilityAlertsEnabled }") {
  }
};

class PagesSource : public RestSingleton {
 public:
  PagesSource() : RestSingleton("pages") {}

 private:
  absl::StatusOr<std::string> Path(Api& /*api*/, const observe::Scope& scope) const override {
    return absl::StrCat("/repositories/", scope.id, "/pages");
  }
  json::object ToFields(JsonView body) const override {
    static const auto& fields =
        *new schema::Fields(schema::FieldsOf(*v1alpha1::Repository::Pages::descriptor()));
    return {{"pages", json::array({json::value(schema::FromWire(fields, body))})}};
  }
};

}  // namespace

const observe::Source& MergeSettings() { return The<MergeSource>(); }
const observe::Source& VulnerabilityAlerts() { return The<AlertsSource>(); }
const observe::Source& PagesSite() { return The<PagesSource>(); }

}  // namespace frugal::github
