// The kubectl commands with which messages tell users how to go on. Pure.
#pragma once

#include <string>
#include <string_view>

#include "provider/kube/client.h"

namespace frugal::lifecycle {

// An object as kubectl takes it, such as "team.github.frugal.crossplane.io/web -n shop".
std::string AddressOf(const kube::Resource& resource, std::string_view key);

// Each gives a whole command in backquotes, safe to paste whatever `value` holds.
std::string AnnotateCommand(std::string_view address, std::string_view name,
                            std::string_view value);
std::string AnnotateWithNowCommand(std::string_view address, std::string_view name);
std::string ObserveOnlyCommand(std::string_view address);

}  // namespace frugal::lifecycle
