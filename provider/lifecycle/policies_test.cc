#include "provider/lifecycle/policies.h"

#include <array>
#include <set>
#include <string>

#include "gtest/gtest.h"

namespace frugal::lifecycle {
namespace {

TEST(Policies, AcceptsExactlyCrossplanesSets) {
  constexpr std::array kNames = {"Observe", "Create", "Update", "Delete", "LateInitialize", "*"};
  std::set<std::string> accepted;
  for (unsigned bits = 0; bits < 1U << kNames.size(); ++bits) {
    json::value list = json::array();
    std::string initials;
    for (size_t i = 0; i < kNames.size(); ++i) {
      if ((bits >> i & 1U) == 0) continue;
      list.as_array().emplace_back(kNames[i]);
      initials += kNames[i][0];
    }
    if (Policies::Parse(list).ok()) accepted.insert(initials);
    EXPECT_EQ(Policies::Parse(list, false).ok(), initials.empty() || initials == "*");
  }
  EXPECT_EQ(accepted, (std::set<std::string>{"*", "", "O", "OC", "OCU", "OCD", "OCL", "OCUD",
                                             "OCUL", "OCDL", "OCUDL", "OD", "OU", "OL", "OUL"}));
}

}  // namespace

}  // namespace frugal::lifecycle
