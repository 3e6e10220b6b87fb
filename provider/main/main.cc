

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <variant>

#include "provider/base/log.h"
#include "provider/cli/cli.h"
#include "provider/http/curl_transport.h"
#include "provider/main/backends.h"
#include "provider/main/flags.h"
#include "provider/main/heap.h"
#include "provider/main/run.h"

namespace frugal {
namespace {

int Execute(const Exit& exit) { return exit.code; }

int Execute(const RunFlags& flags) {
  const absl::Status status = RunControllers(flags);
  if (status.ok()) return EXIT_SUCCESS;
  LogError("Cannot start", {{"error", status.message()}});
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace frugal

int main(int argc, char** argv) {
  frugal::KeepHeapLean();
  (void)std::signal(SIGPIPE, SIG_IGN);
  std::vector<std::string> args(argv + 1, argv + argc);
  if (frugal::cli::IsSubcommand(args)) {
    frugal::http::CurlTransport transport;
    return frugal::cli::RunSubcommand(std::move(args), frugal::MakeBackends(), transport);
  }
  return std::visit([](const auto& command) { return frugal::Execute(command); },
                    frugal::ParseCommandLine(std::move(args), std::cout, std::cerr));
}
