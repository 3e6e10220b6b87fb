#include "provider/base/log.h"

#include <atomic>
#include <cstdio>
#include <string>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace frugal {
namespace {

std::atomic<bool> debug_enabled = false;
std::atomic<bool> silenced = false;

void Write(std::string_view level, std::string_view message, const json::object& fields) {
  if (silenced) return;
  json::object entry;
  entry["time"] = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone());
  entry["level"] = level;
  entry["msg"] = message;
  entry.insert(fields.begin(), fields.end());
  const std::string line = json::serialize(entry) + '\n';
  // One call, so that lines from different threads never mix.
  (void)std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace

void EnableDebugLogs() { debug_enabled = true; }

void SilenceLogs() { silenced = true; }

bool DebugLogsEnabled() { return debug_enabled; }

void LogDebug(std::string_view message, const json::object& fields) {
  if (DebugLogsEnabled()) Write("debug", message, fields);
}

void LogInfo(std::string_view message, const json::object& fields) {
  Write("info", message, fields);
}

void LogError(std::string_view message, const json::object& fields) {
  Write("error", message, fields);
}

}  // namespace frugal
