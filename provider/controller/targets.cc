#include "provider/controller/targets.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "provider/controller/group.h"

namespace frugal::controller {

absl::StatusOr<std::optional<json::object>> ClusterTargets::Get(std::string_view kind,
                                                                const kube::Key& key) {
  const Controller* const target = controller_.group().controller(kind);
  if (target == nullptr) interests_.Listen(std::string(kNewKindTopic));
  if (target == nullptr) return std::nullopt;
  return target->GetTarget(interests_, key);
}

absl::StatusOr<std::vector<kube::Key>> ClusterTargets::Select(
    std::string_view kind, const std::vector<std::string>& terms) {
  const Controller* const target = controller_.group().controller(kind);
  if (target == nullptr) interests_.Listen(std::string(kNewKindTopic));
  if (target == nullptr) return std::vector<kube::Key>();
  ASSIGN_OR_RETURN(std::vector<kube::Key> keys, target->SelectTargets(interests_, terms));
  if (target == &controller_) std::erase(keys, key_);
  return keys;
}

absl::StatusOr<bool> UserWrote(const Controller& controller, const kube::Key& key,
                               std::string_view path) {
  ASSIGN_OR_RETURN(const json::object live,
                   controller.services().client.Get(controller.resource(), key));
  const auto has = [&](JsonView root, std::string_view prefix) {
    root = root[absl::StrCat(prefix, "spec")];
    for (const std::string_view name : absl::StrSplit(path, '.'))
      root = root[absl::StrCat(prefix, name)];
    return root.present();
  };
  const JsonView metadata = JsonView(live)["metadata"];
  const json::object applied =
      ParseJsonObject(
          metadata["annotations"]["kubectl.kubernetes.io/last-applied-configuration"].text())
          .value_or(json::object());
  return has(applied, "") ||
         std::ranges::any_of(metadata["managedFields"].array(), [&](JsonView entry) {
           return entry["manager"].text() != "provider-frugal" && has(entry["fieldsV1"], "f:");
         });
}

}  // namespace frugal::controller
