// The subcommands `access`, `generate`, `import`, `plan` and `migrate`, none of which needs a
// cluster.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "provider/http/transport.h"
#include "provider/sdk/backend.h"

namespace frugal::cli {

// For the program's own --help.
inline constexpr std::string_view kSubcommandHelp =
    "Subcommands, each with its own --help:\n"
    "  access github|iam   Show who can reach what\n"
    "  generate            Print typed kinds for an OpenAPI document\n"
    "  import API          Write manifests for what exists\n"
    "  plan -f PATH        Show what applying manifests would change\n"
    "  migrate -f PATH     Convert provider-upjet-github and iam-manager manifests";

// The controllers take only flags, so any first word is meant as a subcommand.
inline bool IsSubcommand(const std::vector<std::string>& args) {
  return !args.empty() && !args.front().starts_with('-');
}

// `args` leaves out the program's name. Returns the exit status.
int RunSubcommand(std::vector<std::string> args, const std::vector<sdk::Backend>& backends,
                  http::Transport& transport);

}  // namespace frugal::cli
