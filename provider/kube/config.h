// Where the cluster is, and who we are in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/http/transport.h"

namespace frugal::kube {

// A program that prints an ExecCredential.
struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> args;
  std::vector<std::string> env;  // "NAME=value"
  std::string install_hint;
  bool provide_cluster_info = false;
};

struct Config {
  std::string server;  // Without a trailing slash.
  http::Route route;
  std::string token;
  std::string ca_file;     // A pod's, which is read again whenever its token is.
  std::string token_file;  // Outranks `token`.
  std::optional<ExecPlugin> exec;
  std::string ns = "default";
};

// Whether this process runs in a pod.
bool InPod();

// From KUBECONFIG, else the pod's service account, else ~/.kube/config.
absl::StatusOr<Config> LoadConfig();

// The current context of these kubeconfig files, merged as kubectl does: the first to set a name
// wins, and a missing file is skipped.
absl::StatusOr<Config> LoadKubeconfig(const std::vector<std::string>& paths);

}  // namespace frugal::kube
