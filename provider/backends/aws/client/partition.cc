#include "provider/backends/aws/client/partition.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace frugal::iam {
namespace {

struct Partition {
  std::string_view name;
  std::string_view region_prefix;
  std::string_view home_region;  // IAM is global, and signed for this one.
  std::string_view iam_host;
  std::string_view domain;
  // Where there are none, a config names its variant in `endpoints`.
  std::string_view iam_fips_host;
  std::string_view iam_dual_stack_host;
  std::string_view iam_fips_dual_stack_host;
  std::string_view dual_stack_domain;
};

// The last takes every other region.
constexpr auto kPartitions = std::to_array<Partition>({
    {"aws-cn", "cn-", "cn-north-1", "iam.cn-north-1", "amazonaws.com.cn", "", "iam.global", "",
     "api.amazonwebservices.com.cn"},
    {"aws-us-gov", "us-gov-", "us-gov-west-1", "iam.us-gov", "amazonaws.com", "iam.us-gov",
     "iam.us-gov", "iam.us-gov", "api.aws"},
    {"aws-iso", "us-iso-", "us-iso-east-1", "iam.us-iso-east-1", "c2s.ic.gov",
     "iam-fips.us-iso-east-1"},
    {"aws-iso-b", "us-isob-", "us-isob-east-1", "iam.us-isob-east-1", "sc2s.sgov.gov",
     "iam-fips.us-isob-east-1"},
    {"aws-iso-e", "eu-isoe-", "eu-isoe-west-1", "iam.eu-isoe-west-1", "cloud.adc-e.uk"},
    {"aws-iso-f", "us-isof-", "us-isof-south-1", "iam.us-isof-south-1", "csp.hci.ic.gov"},
    {"aws-eusc", "eusc-", "eusc-de-east-1", "iam.eusc-de-east-1", "amazonaws.eu"},
    {"aws", "", "us-east-1", "iam", "amazonaws.com", "iam-fips", "iam.global", "iam-fips.global",
     "api.aws"},
});

// Empty if `arn` is not an ARN.
std::string_view PartitionOf(std::string_view arn) {
  return absl::ConsumePrefix(&arn, "arn:") ? arn.substr(0, arn.find(':')) : "";
}

}  // namespace

absl::StatusOr<Location> Locate(std::string_view region, std::string_view role_arn,
                                Variant variant) {
  if (region.empty()) {
    const auto* const named =
        std::ranges::find(kPartitions, PartitionOf(role_arn), &Partition::name);
    region = named != kPartitions.end() ? named->home_region : kPartitions.back().home_region;
  }
  // It becomes part of a host name.
  static const LazyRE2 kRegion = {"[a-z]+(-[a-z]+)+-[0-9]+"};
  if (!RE2::FullMatch(region, *kRegion)) {
    return absl::InvalidArgumentError(
        "the region is not an AWS region; set spec.region to one, such as eu-west-1");
  }
  const Partition& partition = *std::ranges::find_if(
      kPartitions, [&](const Partition& each) { return region.starts_with(each.region_prefix); });
  const std::string_view iam_host = std::array{
      partition.iam_host, partition.iam_fips_host, partition.iam_dual_stack_host,
      partition.iam_fips_dual_stack_host}[(variant.fips ? 1 : 0) + (variant.dual_stack ? 2 : 0)];
  if (iam_host.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("partition ", partition.name,
                     " has no known FIPS or dual-stack endpoint of that sort; turn that off, and "
                     "set spec.endpoints"));
  }
  const std::string_view domain =
      variant.dual_stack ? partition.dual_stack_domain : partition.domain;
  // GovCloud's ordinary STS is its FIPS one.
  const bool sts_fips = variant.fips && (partition.name != "aws-us-gov" || variant.dual_stack);
  return Location{.partition = std::string(partition.name),
                  .region = std::string(region),
                  .iam = {.url = absl::StrCat("https://", iam_host, ".", domain, "/"),
                          .scope = absl::StrCat(partition.home_region, ":iam"),
                          .version = "2010-05-08"},
                  .sts = {.url = absl::StrCat(sts_fips ? "https://sts-fips." : "https://sts.",
                                              region, ".", domain, "/"),
                          .scope = absl::StrCat(region, ":sts"),
                          .version = "2011-06-15"}};
}

}  // namespace frugal::iam
