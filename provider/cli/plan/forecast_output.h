// A Forecast, for people and for programs. Pure.
#pragma once

#include <string>

#include "provider/base/json.h"
#include "provider/cli/plan/forecast.h"

namespace frugal::cli {

// The errors are only counted.
std::string ToText(const Forecast& forecast, bool colour);
json::object ToJson(const Forecast& forecast);

}  // namespace frugal::cli
