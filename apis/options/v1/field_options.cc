#include "apis/options/v1/field_options.h"

#include "absl/strings/str_cat.h"
#include "google/protobuf/unknown_field_set.h"

namespace frugal::options::v1 {

Field OptionsOf(const google::protobuf::FieldDescriptor& descriptor) {
  const google::protobuf::FileDescriptor& file = *descriptor.file();
  const auto* const like = file.pool()->FindExtensionByName(absl::StrCat(file.package(), ".like"));
  // The generator does not link the packages that it reads, so the extension is read by number.
  google::protobuf::UnknownFieldSet given;
  Field options;
  if (like != nullptr && given.ParseFromString(descriptor.options().SerializeAsString())) {
    for (int i = 0; i < given.field_count(); ++i) {
      if (given.field(i).number() != like->number()) continue;
      const int number = static_cast<int>(given.field(i).varint());
      options = like->enum_type()->FindValueByNumber(number)->options().GetExtension(block);
    }
  }
  options.MergeFrom(descriptor.options().GetExtension(field));
  return options;
}

}  // namespace frugal::options::v1
