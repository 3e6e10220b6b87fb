#include "provider/cli/migrate/upjet_aws.h"

#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"

namespace frugal::cli {

absl::Status ConvertAwsConfig(json::object& spec) {
  // These steer only its Terraform provider, or S3.
  for (const std::string_view field :
       {"skip_credentials_validation", "skip_region_validation", "skip_metadata_api_check",
        "skip_requesting_account_id", "s3_use_path_style"}) {
    spec.stable_erase(field);
  }
  const json::object old = JsonView(spec)["endpoint"].object();
  spec.stable_erase("endpoint");
  if (old.empty()) return absl::OkStatus();
  const JsonView url = JsonView(old)["url"];
  const JsonView services = JsonView(old)["services"];
  if (url["type"].text() == "Auto") return absl::OkStatus();
  if (url["type"].text() != "Static") {
    return absl::FailedPreconditionError(
        "not converted, since its endpoint is not Static; write the URLs in spec.endpoints");
  }
  if (!services.first()) spec["endpoint"] = url["static"].text();
  for (const JsonView service : services.array()) {
    const std::string name = absl::AsciiStrToLower(service.text());
    if (name == "iam" || name == "sts") Child(spec, "endpoints")[name] = url["static"].text();
  }
  return absl::OkStatus();
}

void ConvertAwsParameters(json::object& parameters) {
  parameters.stable_erase("delayAfterPolicyCreationInMs");
  if (!JsonView(parameters)["inlinePolicy"]) return;
  // There, one empty entry stands for none.
  json::array policies;
  for (const json::value& policy : JsonView(parameters)["inlinePolicy"].array()) {
    if (!JsonView(policy)["name"].text().empty() || !JsonView(policy)["policy"].text().empty())
      policies.push_back(policy);
  }
  // And no entry leaves them alone.
  if (!JsonView(parameters)["inlinePolicy"].first()) {
    parameters.stable_erase("inlinePolicy");
  } else {
    parameters["inlinePolicy"] = std::move(policies);
  }
}

}  // namespace frugal::cli
