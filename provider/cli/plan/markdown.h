// A Forecast as a comment for a pull request, with the changes of access first. Pure.
#pragma once

#include <string>

#include "provider/cli/plan/forecast.h"

namespace frugal::cli {

std::string ToMarkdown(const Forecast& forecast);

}  // namespace frugal::cli
