#include "provider/backends/aws/sources/access.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

absl::StatusOr<std::optional<json::object>> GetProfile(Api& api, const std::string& name) {
  return FetchOne(api, "GetInstanceProfile", {{"InstanceProfileName", name}}, "InstanceProfile");
}

class Profiles : public AccountSource {
 public:
  Profiles()
      : AccountSource("iam_instance_profiles", 1,
                      {.action = "ListInstanceProfiles", .list = "InstanceProfiles"}) {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& name) const override {
    return GetProfile(api, name);
  }

  observe::Record Digest(JsonView profile) const override {
    return {
        .id = profile["InstanceProfileId"].id(),
        .name = profile["InstanceProfileName"].id(),
        .fields = {{"arn", profile["Arn"].text()},
                   {"path", profile["Path"].text()},
                   {"createDate", FormatTimestamp(ParseTimestamp(profile["CreateDate"].text()))},
                   {"role", profile["Roles"].first()["RoleName"].text()}}};
  }
};

class ProfileTags : public RotatingSource {
 public:
  ProfileTags() : RotatingSource("iam_instance_profile_tags") {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& name) const override {
    return GetProfile(api, name);
  }

  observe::Record Digest(JsonView profile) const override {
    observe::Record record{.id = profile["InstanceProfileId"].id(),
                           .name = profile["InstanceProfileName"].id()};
    record.fields["tagsAll"] = TagsOf(profile["Tags"]);
    return record;
  }
};

class Issuers : public AccountSource {
 public:
  Issuers() : AccountSource("iam_oidc_providers", 1, {}) {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& arn) const override {
    ASSIGN_OR_RETURN(auto provider,
                     api.Find("GetOpenIDConnectProvider", {{"OpenIDConnectProviderArn", arn}}));
    if (provider) (*provider)["Arn"] = arn;
    return provider;
  }

  observe::Record Digest(JsonView provider) const override {
    return {.id = provider["Arn"].id(),
            .name = provider["Arn"].id(),
            .fields = {{"url", absl::StrCat("https://",
                                            absl::StripPrefix(provider["Url"].text(), "https://"))},
                       {"clientIdList", SortedTexts(provider["ClientIDList"])},
                       {"thumbprintList", SortedTexts(provider["ThumbprintList"])},
                       {"tagsAll", TagsOf(provider["Tags"])}}};
  }
};

class LinkedNames : public AccountSource {
 public:
  LinkedNames() : AccountSource("iam_linked_role_names", 1, {}) {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& key) const override {
    const std::pair<std::string, std::string> parts = absl::StrSplit(key, '/');
    const Form form = {{"PathPrefix", absl::StrCat("/aws-service-role/", parts.first, "/")}};
    ASSIGN_OR_RETURN(const json::array roles, api.ReadAll("ListRoles", form, "Roles"));
    for (const JsonView role : roles) {
      if (CustomSuffixOf(parts.first, role["RoleName"].text()) == parts.second)
        return json::object{{"key", key}, {"name", role["RoleName"].text()}};
    }
    return std::nullopt;
  }

  observe::Record Digest(JsonView found) const override {
    return {.name = found["key"].id(), .fields = found.object()};
  }
};

}  // namespace

const AccountSource& InstanceProfiles() { return The<Profiles>(); }
const AccountSource& InstanceProfileTags() { return The<ProfileTags>(); }
const AccountSource& OidcProviders() { return The<Issuers>(); }
const AccountSource& LinkedRoleNames() { return The<LinkedNames>(); }

std::string_view CustomSuffixOf(std::string_view service, std::string_view role_name) {
  // A part of a service, such as dynamodb.application-autoscaling, has an underscore of its own.
  const int own = std::ranges::count(service, '.') > 2 ? 1 : 0;
  const std::vector<std::string_view> parts =
      absl::StrSplit(role_name, absl::MaxSplits('_', own + 1));
  return std::ssize(parts) > own + 1 ? parts.back() : "";
}

}  // namespace frugal::iam
