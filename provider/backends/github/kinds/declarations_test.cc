#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/algorithm/container.h"
#include "gtest/gtest.h"
#include "provider/backends/github/kinds/kinds.h"
#include "re2/re2.h"

namespace frugal::github {
namespace {

class EveryKind : public ::testing::TestWithParam<size_t> {
 protected:
  const Declaration& declaration_ = Declarations()[GetParam()];
  const options::v1::Endpoint& endpoint_ = declaration_.endpoint();
  const schema::Schema& schema_ = declaration_.kind.schema;
};

TEST_P(EveryKind, IsDiscoveredOrSaysWhyNot) {
  const bool discovered =
      endpoint_.key().empty() || !declaration_.listings.empty() || declaration_.search != nullptr;
  EXPECT_NE(discovered, !declaration_.kind.not_discovered.empty());
}

TEST_P(EveryKind, IsPromptedByWebhooksOrSaysWhyNot) {
  EXPECT_NE(endpoint_.events().empty(), endpoint_.no_events().empty());
  for (const std::string& event : endpoint_.events()) {
    EXPECT_TRUE(std::ranges::any_of(Declarations(), [&](const Declaration& each) {
      return absl::c_linear_search(each.endpoint().events(), event) &&
             (each.touch != nullptr || !each.listings.empty());
    })) << event;
  }
}

TEST_P(EveryKind, NamesOnlyFieldsThatItHas) {
  std::vector<std::string> named;
  if (!endpoint_.key().empty()) named.push_back(endpoint_.key());
  std::string_view format = schema_.options->name_format();
  EXPECT_FALSE(format.empty());
  for (std::string field; RE2::FindAndConsume(&format, R"(\{(\w+)\})", &field);) {
    if (field != "id" && field != "nodeId" && field != "owner" && field != "repository")
      named.push_back(field);
  }
  for (const schema::Field& field : schema_.parameters) {
    if (field.options->has_part()) named.push_back(field.options->part().selected_by());
  }
  for (const std::string& field : named)
    EXPECT_NE(schema::FindField(schema_.parameters, field), nullptr) << field;
  EXPECT_FALSE(endpoint_.cost().empty() || endpoint_.permission().empty());
}

INSTANTIATE_TEST_SUITE_P(, EveryKind, ::testing::Range(size_t{0}, Declarations().size()),
                         [](const auto& info) {
                           return Declarations()[info.param].kind.schema.resource.kind;
                         });

}  // namespace

}  // namespace frugal::github
