#include "provider/sdk/kind.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "google/protobuf/json/json.h"

namespace frugal::sdk {

std::vector<std::string> Backend::KindNames() const {
  std::vector<std::string> names = other_kinds;
  for (const Kind& kind : kinds) names.push_back(kind.schema.resource.kind);
  std::ranges::sort(names);
  return names;
}

absl::Status ParseMessage(const json::object& object, google::protobuf::Message& message) {
  absl::Status status = google::protobuf::json::JsonStringToMessage(
      json::serialize(object), &message, {.ignore_unknown_fields = true});
  if (status.ok()) return status;
  return absl::InvalidArgumentError(
      absl::StrCat("the spec does not fit its schema (", status.message(), "); correct the field"));
}

}  // namespace frugal::sdk
