#include "provider/lifecycle/footprint.h"

#include <string>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/lifecycle/brake.h"
#include "provider/lifecycle/claims.h"

namespace frugal::lifecycle {

Footprint Footprint::Of(JsonView object, const Binding& binding) {
  if (!binding.bound()) return {};
  const std::string locator = binding.Locator();
  const JsonView status = object["status"];
  const bool vouched = status["boundTo"]["id"].text() == locator;
  return {.id = IdClaim(locator),
          .name = OfName(binding.account, binding.external_name),
          .vouched = vouched,
          .settled = vouched && !binding.lacks_account() &&
                     status["observedGeneration"].integer() ==
                         object["metadata"]["generation"].integer() &&
                     kube::FindCondition(object, "Synced")["status"].text() == "True"};
}

size_t Footprint::OfId(const sdk::Account& account, std::string_view id) {
  return IdClaim(absl::StrCat(account.server, "/", id));
}

size_t Footprint::OfName(const sdk::Account& account, std::string_view external_name) {
  return absl::HashOf(Brake::KeyOf(account), absl::AsciiStrToLower(external_name)) | 1;
}

}  // namespace frugal::lifecycle
