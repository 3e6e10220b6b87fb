// Secrets and variables, and the repositories that something of the organisation is open to.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/observe/reader.h"
#include "provider/observe/source.h"

namespace frugal::github {

// The ID of each scope here is the listing's path.

// Items are named, and have `name`, `createdAt`, `updatedAt` and, in the organisation,
// `visibility`.
const observe::Source& Secrets();
// Likewise, with `value`.
const observe::Source& Variables();
// Items have only an ID.
const observe::Source& SelectedRepositories();

// Their IDs, in order.
absl::StatusOr<json::array> SelectedIds(observe::Reader& reader, std::string path);

}  // namespace frugal::github
