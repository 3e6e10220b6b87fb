// The API as its .proto files define it, in the terms that the CRDs and the reference share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "apis/options/v1/options.pb.h"
#include "google/protobuf/descriptor.pb.h"

namespace frugal::generator {

enum class Type {
  kString,
  kBoolean,
  kInteger,
  kNumber,
  kObject,
  kSecretKey,   // A SecretKeySelector: an object that is never observed.
  kFreeObject,  // A google.protobuf.Struct.
  kAny,         // A google.protobuf.Value.
};

enum class Shape { kSingle, kList, kMap };

struct Field {
  std::string name;  // As in JSON.
  std::string description;
  // Of the value, or of each element of a list or a map.
  Type type = Type::kObject;
  std::string format;  // OpenAPI's name for an integer's width.
  Shape shape = Shape::kSingle;
  options::v1::Field options;
  // Of an object.
  std::vector<Field> fields;
  std::vector<options::v1::Rule> rules;

  const Field* Find(std::string_view child) const;
  // Whether `status.atProvider` shows it.
  bool observed() const { return !options.write_only() && type != Type::kSecretKey; }
  // The siblings that a reference adds.
  std::string ref_name() const { return stem() + (shape == Shape::kList ? "Refs" : "Ref"); }
  std::string selector_name() const { return stem() + "Selector"; }
  const std::string& stem() const {
    return options.reference().stem().empty() ? name : options.reference().stem();
  }
};

struct Kind {
  std::string name;
  std::string description;
  options::v1::Resource options;
  Field parameters;
  Field observation;  // What can only be observed, `id` included.
};

struct Group {
  std::string short_name;  // Such as "github".
  std::string version;
  std::optional<Field> config;  // The ProviderConfig's spec.
  std::vector<Kind> kinds;      // By name.

  std::string name() const { return short_name + ".frugal.crossplane.io"; }
};

// Every group that has a kind or a ProviderConfig, by name. `files` must have their comments, and
// follow their imports. A definition that no CRD can express is an error that names the field.
absl::StatusOr<std::vector<Group>> ReadGroups(const google::protobuf::FileDescriptorSet& files);

}  // namespace frugal::generator
