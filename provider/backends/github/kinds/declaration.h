// All that the back end knows of a kind, beside the `endpoint` and `name_format` of its message.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "provider/backends/github/kinds/event.h"
#include "provider/backends/github/kinds/place.h"
#include "provider/sdk/discovery.h"

namespace frugal::github {

// A collection whose items are resources of a kind.
struct Listing {
  const observe::Source* source = nullptr;
  // The item's field that people know it by. Empty stands for its name, and "#" for its ID.
  std::string_view label;
  // The scope is the listing's path, and not the parent's own.
  bool by_path = false;
  // A collection that is read for many parents at once, and is empty whenever this one is.
  const observe::Source* herald = nullptr;
};

struct Declaration {
  enum class Discovered : uint8_t {
    kAlways,
    kIfReadable,  // Many credentials, plans or servers lack it.
    kOnRequest,   // Each parent has one, or another kind says the same.
  };

  const options::v1::Endpoint& endpoint() const { return kind.schema.options->endpoint(); }

  sdk::Kind kind;
  // Under the kind's parent. Empty for a kind of which each parent has exactly one.
  std::vector<Listing> listings;
  Discovered discovered = Discovered::kAlways;
  // Adjusts what discovery makes of an item. False leaves it out.
  bool (*refine)(const observe::Record& item, const sdk::Wanted& wanted,
                 sdk::Candidate& candidate) = nullptr;
  // In place of `listings`, for a kind whose resources are not the items of one collection.
  absl::Status (*search)(Api& api, observe::Reader& reader,
                         std::vector<json::object>& parameters) = nullptr;
  // What one of the kind's events may have changed. By default, its listings in that parent.
  void (*touch)(Event& event) = nullptr;
};

// The kind `Message`, for a class that serves several kinds and so reads its parameters as JSON.
template <typename Shared, typename Message, typename... Extra>
sdk::Kind SharedKind(Extra... extra) {
  return {.schema = sdk::SchemaOf<Message>(), .open = [=](const sdk::ResourceContext& resource) {
            return std::make_unique<Shared>(resource, extra...);
          }};
}

inline sdk::Kind Undiscovered(sdk::Kind kind, std::string_view why) {
  kind.not_discovered = why;
  return kind;
}

}  // namespace frugal::github
