// The subcommand `plan`.
#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "provider/cli/common/connection.h"

namespace frugal::cli {

struct PlanOptions {
  std::vector<std::string> paths;
  std::vector<std::string> previous;
  std::vector<std::string> credentials;
  std::vector<std::string> kinds;  // Those to show; empty for all.
  std::string ns = "default";
  absl::Duration poll = absl::Minutes(1);
  bool measure_poll = true;
  bool undeclared = false;
  std::vector<std::string> fail_on = {"changes"};
  std::string format = "text";
  bool colour = false;
};

// Returns the exit status.
int RunPlan(Context& context, const PlanOptions& options);

}  // namespace frugal::cli
