// A Forecast, for people and for programs. Pure.
#pragma once

#include <string>

#include "provider/base/json.h"
#include "provider/cli/plan/forecast.h"

namespace frugal::cli {

// A value as a plan shows it, with secrets masked.
std::string InText(std::string_view path, const json::value& value);

// One line of counts, and a paragraph for each resource.
std::string Summary(const Forecast& forecast);
std::string Details(const Forecast& forecast, bool colour);

// The errors are only counted.
std::string ToText(const Forecast& forecast, bool colour);
json::object ToJson(const Forecast& forecast);

}  // namespace frugal::cli
