#include "provider/schema/name_format.h"

#include <utility>

#include "gtest/gtest.h"

namespace frugal::schema {
namespace {

TEST(NameFormat, ParsesWhatItFormats) {
  const std::pair<const char*, json::object> cases[] = {
      {"{id}", {{"id", "a:b"}}},
      {"{repository}/{file}", {{"repository", "api"}, {"file", "docs/a.md"}}},
      {"{repository}:{environment}:{id}",
       {{"repository", "api"}, {"environment", "eu:1"}, {"id", "7"}}},
      {"teams/{teamSlug}/groups", {{"teamSlug", "core"}}}};
  for (const auto& [format, values] : cases)
    EXPECT_EQ(ParseName(format, FormatName(format, values)), values);
}

TEST(NameFormat, FindsNothingInAnotherForm) {
  for (const char* name : {"", "api", "api:", ":x"})
    EXPECT_TRUE(ParseName("{a}:{b}", name).empty()) << name;
  EXPECT_TRUE(ParseName("teams/{slug}/groups", "teams/a/groups/b").empty());
}

}  // namespace

}  // namespace frugal::schema
