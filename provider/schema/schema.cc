#include "provider/schema/schema.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "apis/options/v1/field_options.h"

namespace frugal::schema {
namespace {

using google::protobuf::FieldDescriptor;

Field::Type TypeOf(const FieldDescriptor& field) {
  if (field.is_map()) return Field::Type::kMap;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      return Field::Type::kString;
    case FieldDescriptor::CPPTYPE_BOOL:
      return Field::Type::kBool;
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return field.message_type()->file()->package() == "google.protobuf" ? Field::Type::kFreeForm
                                                                          : Field::Type::kMessage;
    default:
      return Field::Type::kNumber;
  }
}

std::string WirePointer(const FieldDescriptor& field, std::string_view wire) {
  if (wire == "-") return "";
  if (wire.starts_with('/')) return std::string(wire);
  return absl::StrCat("/", wire.empty() ? field.name() : wire);
}

}  // namespace

Fields FieldsOf(const google::protobuf::Descriptor& message) {
  Fields fields;
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor& descriptor = *message.field(i);
    const auto options =
        std::make_shared<const options::v1::Field>(options::v1::OptionsOf(descriptor));
    Field field{.name = std::string(descriptor.json_name()),
                .wire = WirePointer(descriptor, options->wire()),
                .type = TypeOf(descriptor),
                .repeated = descriptor.is_repeated() && !descriptor.is_map(),
                .observable = !options->write_only(),
                .options = options};
    if (field.type == Field::Type::kMessage) {
      field.children = FieldsOf(*descriptor.message_type());
      std::erase_if(field.children, [&](const Field& child) {
        return absl::c_linear_search(options->without(), child.name);
      });
      if (descriptor.message_type()->full_name() == "frugal.common.v1.SecretKeySelector") {
        field.observable = false;
        field.wire.clear();
      }
    }
    fields.push_back(std::move(field));
  }
  return fields;
}

Schema Schema::Of(const google::protobuf::Descriptor& message) {
  const options::v1::Resource& options = message.options().GetExtension(options::v1::resource);
  // frugal.GROUP.VERSION
  const std::vector<std::string> package = absl::StrSplit(message.file()->package(), '.');
  return {.name = std::string(message.name()),
          .resource = {.group = absl::StrCat(package.at(1), ".frugal.crossplane.io"),
                       .version = package.at(2),
                       .kind = std::string(message.name()),
                       .plural = options.plural()},
          .link = options.link(),
          .options = &options,
          .parameters = FieldsOf(*message.FindFieldByName("for_provider")->message_type()),
          .observed = FieldsOf(*message.FindFieldByName("at_provider")->message_type())};
}

const Field* FindField(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

}  // namespace frugal::schema
