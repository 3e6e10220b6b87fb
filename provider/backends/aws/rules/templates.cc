#include "provider/backends/aws/rules/templates.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace frugal::iam {
namespace {

constexpr std::string_view kSeparator =
    "put a character that no namespace has, such as a dot, beside ${namespace}";

}  // namespace

absl::Status Vanished(std::string_view what) {
  return absl::InvalidArgumentError(
      absl::StrCat(what,
                   "; fill that in. If Flux emptied a placeholder, give the config the annotation "
                   "kustomize.toolkit.fluxcd.io/substitute: disabled"));
}

absl::Status CheckNothingVanished(std::string_view text) {
  static const LazyRE2 kArn = {R"((?i)(?:regex:\^?)?arn:([^:]*):([^:]*):([^:]*):([^:]*):.*)"};
  static const LazyRE2 kGlobal = {
      "(?i)account|budgets|ce|cloudfront|ecr-public|globalaccelerator|iam|networkmanager|"
      "organizations|route53.*|s3|shield|sts|trustedadvisor|waf|.*[*?].*"};
  static const LazyRE2 kShared = {"(?i)apigateway|bedrock|ec2|route53|s3|ssm"};
  std::string partition;
  std::string service;
  std::string region;
  std::string account;
  if (!RE2::FullMatch(text, *kArn, &partition, &service, &region, &account))
    return absl::OkStatus();
  const auto lacks = [&](std::string_view part) {
    return Vanished(absl::StrCat("\"", text, "\" has no ", part));
  };
  if (partition.empty()) return lacks("partition");
  if (region.empty() && !RE2::FullMatch(service, *kGlobal)) return lacks("region");
  if (account.empty() && !RE2::FullMatch(service, *kShared)) return lacks("account");
  return absl::OkStatus();
}

absl::Status CheckNameTemplate(std::string_view text) {
  // An account's number, a cluster's name and so on are the same for all, so they part nothing.
  static const LazyRE2 kJoined = {
      R"(\$\{name(space)?\}([A-Za-z0-9-]|\$\{(cluster|account|partition|region)\})*\$\{name(space)?\})"};
  if (!RE2::PartialMatch(text, *kJoined)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("\"", text, "\" can give two namespaces the same name, so nothing new is made; ",
                   kSeparator));
}

absl::Status CheckNamespacePattern(std::string_view text) {
  static const LazyRE2 kOpen = {
      R"(\$\{namespace\}[A-Za-z0-9-]*([*?]|\$\{name\})|([*?]|\$\{name\})[A-Za-z0-9-]*\$\{namespace\})"};
  if (!RE2::PartialMatch(text, *kOpen)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("\"", text, "\" also matches the names of other namespaces; ", kSeparator));
}

}  // namespace frugal::iam
