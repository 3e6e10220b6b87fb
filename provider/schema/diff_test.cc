#include "provider/schema/diff.h"

#include <algorithm>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "provider/controller/testing/toys.pb.h"
#include "provider/schema/wire.h"

namespace frugal::schema {
namespace {

const Fields& BoxFields() {
  static const Fields& fields = *new Fields(Schema::Of(*toys::v1::Box::descriptor()).parameters);
  return fields;
}
json::object Parse(std::string_view text) { return ParseJsonObject(text).value(); }

TEST(Compare, LooksOnlyAtWhatIsDeclaredInCanonicalForm) {
  const struct {
    const char* declared;
    const char* observed;
    const char* differences;
  } kCases[] = {
      {R"({})", R"({"color": "red", "tags": ["a"]})", ""},
      {R"({"color": "GREY"})", R"({"color": "gray"})", ""},
      {R"({"name": "A"})", R"({"name": "a"})", "name"},
      {R"({"name": ""})", R"({"name": null})", ""},
      {R"({"size": 9007199254740993})", R"({"size": 9007199254740992})", "size"},
      {R"({"tags": ["B", "a", "a"]})", R"({"tags": ["a", "b"]})", ""},
      {R"({"tags": []})", R"({"tags": ["a"]})", "tags"},
      {R"({"steps": ["b", "a"]})", R"({"steps": ["a", "b"]})", "steps"},
      {R"({"notes": {"a": "1"}})", R"({"notes": {"a": "1", "b": "2"}})", "notes"},
      {R"({"seed": "x"})", R"({"seed": "y"})", ""},
      {R"({"lid": [{"color": "red"}]})", R"({"lid": [{"color": "RED", "keys": []}]})", ""},
      {R"({"lid": [{}]})", R"({"lid": [{"color": "red", "keys": ["k"]}]})", "lid[0].keys"},
      {R"({"lid": []})", R"({"lid": [{}]})", "lid"},
      {R"({"spareLids": [{"color": "a"}, {"color": "b"}]})",
       R"({"spareLids": [{"color": "b"}, {"color": "a"}]})", ""},
      {R"({"spareLids": [{"color": "a"}]})", R"({"spareLids": [{"color": "b"}, {"color": "a"}]})",
       "spareLids"},
  };
  for (const auto& c : kCases) {
    EXPECT_EQ(JoinPaths(Compare(BoxFields(), Parse(c.declared), Parse(c.observed)).differences),
              c.differences)
        << c.declared << " against " << c.observed;
  }
}

TEST(Compare, AFieldThatWasNotObservedIsUnknownNotDifferent) {
  const Comparison comparison = Compare(BoxFields(), Parse(R"({"color": "red"})"), {});
  EXPECT_TRUE(comparison.differences.empty());
  EXPECT_EQ(comparison.unknown, std::vector<std::string>{"color"});
}

TEST(Compare, WhatIsSentReadsBackEqualHoweverASetIsRewritten) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    json::array tags;
    for (size_t i = random() % 6; i > 0; --i) tags.emplace_back(absl::StrCat("t", random() % 5));
    const json::object declared = {{"size", random()},
                                   {"color", "Grey"},
                                   {"tags", tags},
                                   {"lid", json::array({json::value{{"color", "red"}}})}};
    json::object wire = ToWire(BoxFields(), declared);
    ASSERT_TRUE(JsonView(wire).At("/dimensions/size").integer());
    ASSERT_TRUE(wire["lid"].is_object());
    json::array& sent = wire["tags"].as_array();
    std::ranges::shuffle(sent, random);
    for (json::value& tag : sent) tag = absl::AsciiStrToUpper(tag.as_string());
    ASSERT_EQ(JoinPaths(Compare(BoxFields(), declared, FromWire(BoxFields(), wire)).differences),
              "");
    sent.emplace_back("another");
    ASSERT_EQ(JoinPaths(Compare(BoxFields(), declared, FromWire(BoxFields(), wire)).differences),
              "tags");
  }
}

TEST(LateInitialized, FillsOnlyMarkedScalarsThatHaveAValue) {
  const json::object observed = Parse(R"({"color": "red", "size": 1, "tags": ["a"]})");
  EXPECT_EQ(LateInitialized(BoxFields(), {}, observed), Parse(R"({"color": "red"})"));
  EXPECT_TRUE(LateInitialized(BoxFields(), Parse(R"({"color": ""})"), observed).empty());
  EXPECT_TRUE(LateInitialized(BoxFields(), {}, Parse(R"({"color": ""})")).empty());
}

}  // namespace
}  // namespace frugal::schema
