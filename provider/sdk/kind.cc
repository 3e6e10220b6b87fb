#include "provider/sdk/kind.h"

#include "absl/functional/bind_front.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/json/json.h"

namespace frugal::sdk {

absl::StatusOr<schema::Comparison> External::Compare(const schema::Schema& schema,
                                                     const json::object& declared,
                                                     Observation& seen) {
  return schema::Compare(schema.parameters, declared, seen.fields,
                         absl::bind_front(&External::Equivalent, this));
}

absl::Status ParseMessage(const json::object& object, google::protobuf::Message& message) {
  absl::Status status = google::protobuf::json::JsonStringToMessage(
      json::serialize(object), &message, {.ignore_unknown_fields = true});
  if (status.ok()) return status;
  return absl::InvalidArgumentError(
      absl::StrCat("the spec does not fit its schema (", status.message(), "); correct the field"));
}

}  // namespace frugal::sdk
