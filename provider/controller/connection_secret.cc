#include "provider/controller/connection_secret.h"

#include <ranges>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "provider/base/status.h"
#include "provider/kube/draft.h"

namespace frugal::controller {
namespace {

constexpr std::string_view kType = "connection.crossplane.io/v1alpha1";
// On the Secret, since others may add keys of their own.
constexpr std::string_view kPublishedKeys = "frugal.crossplane.io/published-keys";

}  // namespace

absl::StatusOr<std::vector<std::string>> PublishConnectionDetails(
    Services& services, Topics::Interests& interests, JsonView owner,
    const sdk::ConnectionDetails& details, bool may_write) {
  std::vector<std::string> differing;
  const std::string_view name = owner["spec"]["writeConnectionSecretToRef"]["name"].text();
  if (name.empty()) return differing;
  const std::string_view ns = owner["metadata"]["namespace"].text();
  const kube::Key key = kube::MakeKey(ns, name);
  interests.Listen(key);
  const auto read = services.secrets.Read(key);
  if (!read.ok() && !absl::IsNotFound(read.status())) return read.status();
  const kube::Secret* const existing = read.ok() ? read->get() : nullptr;

  const kube::Secret none;
  const kube::Secret& before = existing != nullptr ? *existing : none;
  json::object data;
  for (const auto& [detail, value] : details) {
    const auto held = before.data.find(detail);
    if (value && (held == before.data.end() || held->second != *value)) {
      data[detail] = absl::Base64Escape(*value);
    }
  }
  const std::string keys = absl::StrJoin(details | std::views::keys, ",");
  const std::string_view published =
      JsonView(before.metadata)["annotations"][kPublishedKeys].text();
  for (const std::string_view old : absl::StrSplit(published, ',')) {
    if (before.data.contains(old) && !details.contains(std::string(old))) data[old] = nullptr;
  }
  for (const auto& each : data) differing.emplace_back(each.key());

  json::object metadata = {{"namespace", ns}, {"name", name}};
  Child(metadata, "annotations")[kPublishedKeys] = keys;
  json::array owners;
  std::string_view controller;
  if (existing != nullptr) {
    controller = kube::ControllerUid(existing->metadata);
    if (controller.empty() ? existing->type != kType
                           : controller != owner["metadata"]["uid"].text()) {
      return absl::FailedPreconditionError(
          absl::StrFormat("Secret %s exists and is not this resource's; delete it, or change "
                          "spec.writeConnectionSecretToRef",
                          key));
    }
    if ((data.empty() && !controller.empty() && keys == published) || !may_write) return differing;
    owners = JsonView(existing->metadata)["ownerReferences"].array();
    metadata["resourceVersion"] = JsonView(existing->metadata)["resourceVersion"].Copy();
  }
  if (controller.empty()) owners.push_back(kube::ControllerReference(owner));
  metadata["ownerReferences"] = std::move(owners);
  const json::object secret = {{"apiVersion", "v1"},
                               {"kind", "Secret"},
                               {"type", kType},
                               {"metadata", std::move(metadata)},
                               {"data", std::move(data)}};
  const absl::Status status =
      (existing != nullptr ? services.client.Patch(kube::SecretResource(), key, secret)
                           : services.client.Create(kube::SecretResource(), secret))
          .status();
  services.secrets.Forget(key);
  RETURN_IF_ERROR(status);
  return differing;
}

}  // namespace frugal::controller
