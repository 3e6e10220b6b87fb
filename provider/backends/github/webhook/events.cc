#include "provider/backends/github/webhook/events.h"

#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "provider/backends/github/kinds/feeds.h"
#include "provider/backends/github/kinds/kinds.h"

namespace frugal::github::webhook {

std::vector<Touch> TouchesOf(std::string_view name, JsonView payload) {
  Event event{name, payload};
  std::set<void (*)(Event&)> done;
  for (const Declaration& declaration : Declarations()) {
    if (!absl::c_linear_search(declaration.endpoint().events(), name)) continue;
    if (declaration.touch != nullptr) {
      if (done.insert(declaration.touch).second) declaration.touch(event);
      continue;
    }
    for (const Listing& listing : declaration.listings) {
      if (declaration.endpoint().parent() == "Repository" && !listing.by_path) {
        event.Within("repository", *listing.source);
      } else {
        event.Anywhere(*listing.source);
      }
    }
  }
  TouchFeeds(event);
  return std::move(event.touches);
}

bool Concerns(JsonView payload, std::string_view owner) {
  const auto is_owner = [&](JsonView account) {
    return absl::EqualsIgnoreCase(account["login"].text(), owner);
  };
  // A transfer is announced to the new owner.
  return is_owner(payload["organization"]) || is_owner(payload["repository"]["owner"]) ||
         is_owner(payload["installation"]["account"]) || payload["action"].text() == "transferred";
}

}  // namespace frugal::github::webhook
