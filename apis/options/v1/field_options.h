#pragma once

#include "apis/options/v1/options.pb.h"
#include "google/protobuf/descriptor.h"

namespace frugal::options::v1 {

// The field's own options, over those of the block that it is `like`.
Field OptionsOf(const google::protobuf::FieldDescriptor& descriptor);

}  // namespace frugal::options::v1
