#include "provider/backends/aws/client/credentials_file.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "provider/base/status.h"
#include "provider/base/text.h"
#include "re2/re2.h"

namespace frugal::iam {
namespace {

using Settings = std::map<std::string, std::string>;
using Profiles = std::map<std::string, Settings>;

constexpr int kLongestChain = 10;

absl::StatusOr<Profiles> ParseProfiles(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError("the credentials file is not UTF-8; save it as UTF-8");
  }
  text = WithoutBom(text);
  static const LazyRE2 kComment = {R"((^|\s)[#;].*)", RE2::Latin1};
  static const LazyRE2 kHeading = {R"(\[\s*(?:profile\s+)?(.*?)\s*\])"};
  static const LazyRE2 kSetting = {R"(([\w.-]+)\s*[=:]\s*["']?(.*?)["']?)"};
  Profiles profiles;
  std::string profile = "default";
  int number = 0;
  for (const std::string_view written : absl::StrSplit(text, '\n')) {
    ++number;
    std::string line(written);
    RE2::Replace(&line, *kComment, "");
    absl::StripAsciiWhitespace(&line);
    if (line.empty() || RE2::FullMatch(line, *kHeading, &profile)) continue;
    std::string name;
    std::string value;
    if (!RE2::FullMatch(line, *kSetting, &name, &value)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "line %d of the credentials is neither [profile] nor name = value; give an AWS "
          "credentials file, with aws_access_key_id and aws_secret_access_key",
          number));
    }
    const auto [setting, added] = profiles[profile].emplace(absl::AsciiStrToLower(name), value);
    if (!added && setting->second != value) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "line %d of the credentials repeats a setting with another value; keep one", number));
    }
  }
  return profiles;
}

}  // namespace

absl::StatusOr<Login> ParseCredentialsFile(std::string_view text, std::string_view profile) {
  ASSIGN_OR_RETURN(Profiles profiles, ParseProfiles(text));
  if (profiles.empty()) {
    return absl::InvalidArgumentError(
        "the credentials are empty; give an AWS credentials file, or use source InjectedIdentity");
  }
  std::string name(profile);
  if (name.empty()) name = profiles.size() == 1 ? profiles.begin()->first : "default";

  Login login;
  for (int hops = 0; hops < kLongestChain; ++hops) {
    if (!profiles.contains(name)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the credentials file has no profile \"%s\"; add it, or set spec.profile", name));
    }
    Settings& settings = profiles[name];
    if (hops == 0) {
      login.region = settings["region"];
      login.variant = {absl::EqualsIgnoreCase(settings["use_fips_endpoint"], "true"),
                       absl::EqualsIgnoreCase(settings["use_dualstack_endpoint"], "true")};
      login.names_endpoint = !settings["endpoint_url"].empty();
    }
    const bool has_role = !settings["role_arn"].empty();
    // As in the AWS CLI, a source profile's own keys come before its role.
    const bool has_keys =
        !settings["aws_access_key_id"].empty() && !settings["aws_secret_access_key"].empty();
    if (has_role && (hops == 0 || !has_keys)) {
      login.chain.insert(login.chain.begin(), {settings["role_arn"], settings["external_id"],
                                               settings["role_session_name"]});
      login.web_token_file = settings["web_identity_token_file"];
      login.credential_source = settings["credential_source"];
      if (!login.web_token_file.empty() || !login.credential_source.empty()) return login;
      if (!settings["source_profile"].empty()) {
        name = settings["source_profile"];
        continue;
      }
    }
    if (!has_keys) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "profile \"%s\" needs aws_access_key_id and aws_secret_access_key, or role_arn with "
          "source_profile or credential_source; credential_process and SSO are not supported",
          name));
    }
    login.keys = {settings["aws_access_key_id"], settings["aws_secret_access_key"],
                  settings["aws_session_token"]};
    return login;
  }
  return absl::InvalidArgumentError(
      "source_profile goes round in a circle, or through more than 10 profiles; shorten the chain");
}

}  // namespace frugal::iam
