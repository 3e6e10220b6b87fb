#include "provider/sdk/kind.h"

#include "absl/strings/str_cat.h"
#include "google/protobuf/json/json.h"

namespace frugal::sdk {

absl::Status ParseMessage(const json::object& object, google::protobuf::Message& message) {
  absl::Status status = google::protobuf::json::JsonStringToMessage(
      json::serialize(object), &message, {.ignore_unknown_fields = true});
  if (status.ok()) return status;
  return absl::InvalidArgumentError(
      absl::StrCat("the spec does not fit its schema (", status.message(), "); correct the field"));
}

}  // namespace frugal::sdk
