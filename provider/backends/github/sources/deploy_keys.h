// A repository's deploy keys. The scope is the repository, and items are named by BareKey.
#pragma once

#include <string>
#include <string_view>

#include "provider/observe/source.h"

namespace frugal::github {

// Items have their node ID, `title` and `readOnly`.
const observe::Source& DeployKeys();
// Items have their numeric ID, which only REST tells, and `createdAt`.
const observe::Source& DeployKeyNumbers();

// The type and the Base64 of an OpenSSH public key: GitHub drops the comment. Empty if `text` is
// something else, such as a private key.
std::string BareKey(std::string_view text);

}  // namespace frugal::github
