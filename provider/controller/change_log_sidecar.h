// Sends the change log to Crossplane's sidecar.
#pragma once

#include <memory>
#include <string>

#include "provider/controller/change_log.h"

namespace frugal::controller {

// Sends entries in order, from a thread of its own, over gRPC on the Unix socket. `provider` is
// "NAME:VERSION". An entry is dropped, logged and counted if the sidecar does not take it within 10
// seconds, or if 4 MiB are already waiting. Destruction allows 2 seconds for what is left.
std::unique_ptr<ChangeLog> ConnectToSidecar(const std::string& socket_path, std::string provider);

}  // namespace frugal::controller
