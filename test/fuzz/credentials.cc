// GitHub's credentials JSON, and AWS credentials files.
#include "provider/backends/github/client/credentials.h"

#include <algorithm>
#include <string>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "provider/backends/aws/client/credentials_file.h"
#include "test/fuzz/fuzzer.h"

namespace frugal::fuzz {
namespace {

std::string AsSavedOnWindows(std::string_view text) {
  return absl::StrCat(text.starts_with("\xEF\xBB\xBF") ? "" : "\xEF\xBB\xBF",
                      absl::StrReplaceAll(text, {{"\n", "\r\n"}}), "\r\n");
}

void TryGitHub(std::string_view text) {
  const absl::StatusOr<github::Credentials> parsed = github::Credentials::Parse(text);
  if (!parsed.ok()) return;
  CHECK_NE(parsed->token.empty(), !parsed->app.has_value());
  CHECK(std::ranges::all_of(parsed->token, absl::ascii_isgraph));
  CHECK(parsed->endpoints.rest.starts_with(parsed->endpoints.server.Origin()));
  const absl::StatusOr<github::Credentials> saved =
      github::Credentials::Parse(AsSavedOnWindows(text));
  CHECK_OK(saved);
  CHECK_EQ(saved->token, parsed->token);
}

void TryAws(std::string_view text) {
  const absl::StatusOr<iam::Login> parsed = iam::ParseCredentialsFile(text, "");
  if (!parsed.ok()) return;
  CHECK(!parsed->keys.id.empty() || !parsed->web_token_file.empty());
  const absl::StatusOr<iam::Login> saved = iam::ParseCredentialsFile(AsSavedOnWindows(text), "");
  CHECK_OK(saved);
  CHECK_EQ(saved->keys.id, parsed->keys.id);
  CHECK_EQ(saved->chain.size(), parsed->chain.size());
}

}  // namespace

std::vector<std::string_view> Seeds() {
  return {
      R"({"owner": "acme", "token": " t0ken\n", "base_url": "https://git.test/api/v3/",
          "write_delay_ms": 10, "read_delay_ms": "5"})",
      R"({"owner": "acme", "app_auth": [{"id": 1, "installation_id": "2", "pem_file": "a\\nb"}]})",
      "# keys\n[default]\naws_access_key_id = AKIATEST\naws_secret_access_key = secret\n",
      R"([default]
role_arn = arn:aws:iam::123456789012:role/a
source_profile = b
[profile b]
aws_access_key_id=A
aws_secret_access_key=B
aws_session_token=C)",
      "[only]\nrole_arn = arn:aws:iam::123456789012:role/a\nweb_identity_token_file = /token\n"};
}

void Try(std::string_view input) {
  TryGitHub(input);
  TryAws(input);
}

}  // namespace frugal::fuzz
