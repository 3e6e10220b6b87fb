// Writes YAML that any reader, of version 1.1 or 1.2, reads back as the same values. Pure.
#pragma once

#include <string>

#include "provider/base/json.h"

namespace frugal::cli {

// One document, beginning with "---".
std::string WriteDocument(const json::object& object);

}  // namespace frugal::cli
