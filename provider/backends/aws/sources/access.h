// The ways by which instances, issuers and services come to use roles.
#pragma once

#include <string_view>

#include "provider/backends/aws/sources/account_source.h"

namespace frugal::iam {

// From ListInstanceProfiles, by name: `arn`, `path`, `createDate` and `role`.
const AccountSource& InstanceProfiles();
// From GetInstanceProfile alone: `tagsAll`.
const AccountSource& InstanceProfileTags();

// By ARN, one call each: `url`, `clientIdList`, `thumbprintList` and `tagsAll`.
const AccountSource& OidcProviders();

// By "SERVICE/SUFFIX": `name`, of the service-linked role that seems to be that one.
const AccountSource& LinkedRoleNames();
// What follows the name that AWS gives a role of `service`. IAM does not record it.
std::string_view CustomSuffixOf(std::string_view service, std::string_view role_name);

}  // namespace frugal::iam
