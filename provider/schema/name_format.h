// External names that are made of parts. Pure.
#pragma once

#include <string>
#include <string_view>

#include "provider/base/json.h"

namespace frugal::schema {

// Fills the placeholders of a kind's `name_format` from `values`.
std::string FormatName(std::string_view format, JsonView values);

// The values of its placeholders. Empty if `name` has another form.
json::object ParseName(std::string_view format, std::string_view name);

}  // namespace frugal::schema
