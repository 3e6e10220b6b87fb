// The tags of anything in IAM that has them: the user's, the config's defaults, and who owns it.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/aws/kinds/context.h"
#include "provider/backends/aws/sources/account_source.h"

namespace frugal::iam {

// Refuses declared tags that would forge ownership or override a default.
absl::Status CheckTags(const Context& context);

// Adds the tags of a create.
void AddNewTags(const Context& context, Form& form);

// From `tagsAll` in the fields of something that exists: sets `tags`, says whose it is, and notes
// required tags that are missing. Fails if it is not this namespace's to manage.
absl::Status ObserveTags(const Context& context, sdk::Observation& seen);

// Writes through TagNOUN and UntagNOUN, with `target` naming the resource.
absl::Status UpdateTags(const Context& context, std::string_view noun, const Form& target,
                        JsonView present, const sdk::Changes& changes);

// Writes go by name, and a snapshot can be a poll old. Reads `source` now, and is NotFound unless
// the name still leads to the same resource with the same owner.
absl::StatusOr<observe::Record> ConfirmOwner(const Context& context, const AccountSource& source,
                                             const observe::Record& seen);

}  // namespace frugal::iam
