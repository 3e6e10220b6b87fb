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
};

// The last takes every other region.
constexpr auto kPartitions = std::to_array<Partition>({
    {"aws-cn", "cn-", "cn-north-1", "iam.cn-north-1", "amazonaws.com.cn"},
    {"aws-us-gov", "us-gov-", "us-gov-west-1", "iam.us-gov", "amazonaws.com"},
    {"aws-iso", "us-iso-", "us-iso-east-1", "iam.us-iso-east-1", "c2s.ic.gov"},
    {"aws-iso-b", "us-isob-", "us-isob-east-1", "iam.us-isob-east-1", "sc2s.sgov.gov"},
    {"aws-iso-e", "eu-isoe-", "eu-isoe-west-1", "iam.eu-isoe-west-1", "cloud.adc-e.uk"},
    {"aws-iso-f", "us-isof-", "us-isof-south-1", "iam.us-isof-south-1", "csp.hci.ic.gov"},
    {"aws-eusc", "eusc-", "eusc-de-east-1", "iam.eusc-de-east-1", "amazonaws.eu"},
    {"aws", "", "us-east-1", "iam", "amazonaws.com"},
});

// Empty if `arn` is not an ARN.
std::string_view PartitionOf(std::string_view arn) {
  return absl::ConsumePrefix(&arn, "arn:") ? arn.substr(0, arn.find(':')) : "";
}

}  // namespace

absl::StatusOr<Location> Locate(std::string_view region, std::string_view role_arn) {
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
  return Location{
      .partition = std::string(partition.name),
      .region = std::string(region),
      .iam = {.url = absl::StrCat("https://", partition.iam_host, ".", partition.domain, "/"),
              .scope = absl::StrCat(partition.home_region, ":iam"),
              .version = "2010-05-08"},
      .sts = {.url = absl::StrCat("https://sts.", region, ".", partition.domain, "/"),
              .scope = absl::StrCat(region, ":sts"),
              .version = "2011-06-15"}};
}

}  // namespace frugal::iam
