// A kind's Protobuf definition, digested for the code that works on every kind's JSON.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "apis/options/v1/options.pb.h"
#include "google/protobuf/descriptor.h"
#include "provider/kube/client.h"

namespace frugal::schema {

struct Field;
using Fields = std::vector<Field>;

struct Field {
  enum class Type : uint8_t { kString, kNumber, kBool, kMessage, kMap, kFreeForm };

  // A list that holds at most one message, which external APIs write as a plain object.
  bool is_block() const { return repeated && type == Type::kMessage && options->max_items() == 1; }

  // The siblings that a reference adds.
  std::string ref_name() const { return stem() + (repeated ? "Refs" : "Ref"); }
  std::string selector_name() const { return stem() + "Selector"; }
  const std::string& stem() const {
    return options->reference().stem().empty() ? name : options->reference().stem();
  }

  std::string name;  // As in manifests.
  std::string wire;  // A JSON Pointer into the external API's object; empty if the kind maps it.
  Type type = Type::kString;
  bool repeated = false;
  // False for what is write-only or names a Secret.
  bool observable = true;
  std::shared_ptr<const options::v1::Field> options;
  Fields children;  // Of a message.
};

struct Schema {
  // `message` has the `resource` option.
  static Schema Of(const google::protobuf::Descriptor& message);

  // What references call it: its kind, with its group if a user's CRD defines it.
  std::string name;
  kube::Resource resource;
  bool link = false;
  const options::v1::Resource* options = nullptr;
  Fields parameters;
  Fields observed;  // What `status.atProvider` has besides the parameters.
};

Fields FieldsOf(const google::protobuf::Descriptor& message);
// Whether it takes part in saying which resource is meant.
inline bool IsNaming(const Field& field) {
  return field.options->identity() || field.options->name();
}

// Null if there is none.
const Field* FindField(const Fields& fields, std::string_view name);

}  // namespace frugal::schema
