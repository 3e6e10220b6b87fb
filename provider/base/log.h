// Structured logs: one JSON object a line on stderr. Thread-safe. Never log a body or a whole
// object, which may hold a secret.
#pragma once

#include <string_view>

#include "provider/base/json.h"

namespace frugal {

void EnableDebugLogs();
bool DebugLogsEnabled();
// For a simulation, which would write gigabytes.
void SilenceLogs();

void LogDebug(std::string_view message, const json::object& fields = {});
void LogInfo(std::string_view message, const json::object& fields = {});
void LogError(std::string_view message, const json::object& fields = {});

}  // namespace frugal
