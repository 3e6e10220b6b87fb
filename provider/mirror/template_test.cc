#include "provider/mirror/template.h"

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/base/status.h"
#include "provider/mirror/child_kinds.h"

namespace frugal::mirror {
namespace {

using testing::HasSubstr;

absl::StatusOr<json::value> Render(const json::value& spec, const json::value& item) {
  json::object manifest = *ParseJsonObject(R"({"metadata": {"name": "a"}})");
  manifest["spec"] = spec;
  ASSIGN_OR_RETURN(const Template parsed, Template::Parse(manifest, "ns"));
  ASSIGN_OR_RETURN(Rendered rendered, parsed.Render(item));
  return rendered.manifest["spec"];
}

std::string Hostile(std::mt19937& random) {
  const std::array pieces = {"${/a}", "${/", "}",  "$", "\"", "\\",
                             "\n",    "{{",  ": ", "é", "x",  "$${/b}"};
  std::string text;
  for (int n = random() % 6; n > 0; --n) text += pieces[random() % pieces.size()];
  return text;
}

TEST(TemplateProperty, AnItemsTextStaysTextAndIsNeverExpanded) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const json::object item = {{"a", Hostile(random)}, {"b", Hostile(random)}};
    std::string source;
    std::string expected;
    for (int n = 1 + (random() % 4); n > 0; --n) {
      const std::string literal = Hostile(random) + ".";
      const std::string key = random() % 2 ? "a" : "b";
      absl::StrAppend(&source, absl::StrReplaceAll(literal, {{"${/", "$${/"}}), "${/", key, "}");
      absl::StrAppend(&expected, literal, JsonView(item)[key].text());
    }
    const auto rendered = Render(json::object{{"${/a}", source}, {"alone", "${/b}"}}, item);
    ASSERT_TRUE(rendered.ok()) << source << rendered.status();
    ASSERT_EQ(*rendered, (json::object{{"${/a}", expected}, {"alone", item.at("b")}})) << source;
  }
}

TEST(TemplateProperty, AnyTextRendersOrIsRefused) {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    const auto rendered = Render(json::string(Hostile(random)), json::object{{"a", "x"}});
    ASSERT_TRUE(rendered.ok() ? rendered->is_string() : absl::IsInvalidArgument(rendered.status()));
  }
}

TEST(TemplateTest, APlaceholderAloneKeepsItsTypeUnlessOnlyTextFits) {
  EXPECT_EQ(
      *Render(json::parse(R"({"n": "${/n}", "o": "${/o}", "t": "${/f} ${/o} ${HOME}",
      "name": "${/n}", "labels": {"l": "${/n}"}, "annotations": "${/o}", "args": ["${/f}"],
      "env": [{"value": "${/o/k}"}], "value": "${/o/k}"})"),
              json::parse(R"({"n": 9007199254740993, "f": 0.5, "o": {"k": true}})")),
      json::parse(R"({"n": 9007199254740993, "o": {"k": true}, "t": "0.5 {\"k\":true} ${HOME}",
      "name": "9007199254740993", "labels": {"l": "9007199254740993"}, "annotations": {"k": "true"},
      "args": ["0.5"], "env": [{"value": "true"}], "value": true})"));
}

TEST(TemplateTest, NamesTheCauseOfARefusal) {
  EXPECT_THAT(Render("${/a}", json::parse(R"({"a": null})")).status().message(),
              HasSubstr("no value at /a"));
  EXPECT_THAT(Render("${/a", json::object()).status().message(), HasSubstr("without its }"));
  EXPECT_THAT(Render("${/a}${/a}", json::object{{"a", std::string(kMaxChildBytes, 'x')}})
                  .status()
                  .message(),
              HasSubstr("MiB"));
  json::parse_options deep;
  deep.max_depth = 100;
  EXPECT_THAT(Render("${/0}", json::parse(std::string(80, '[') + std::string(80, ']'), {}, deep))
                  .status()
                  .message(),
              HasSubstr("nested"));
  for (const char* metadata : {"{}", R"({"name": "a", "namespace": "${/ns}"})",
                               R"({"name": "a", "ownerReferences": []})", R"("${/metadata}")"}) {
    EXPECT_FALSE(Template::Parse({{"metadata", json::parse(metadata)}}, "ns").ok()) << metadata;
  }
}

TEST(ChildKindsTest, ReadsDefaultsByNameAndOthersInFull) {
  EXPECT_EQ(ParseChildKinds(kDefaultChildKinds)->size(), 6);
  EXPECT_EQ(ParseChildKinds("")->size(), 0);
  const auto kinds = ParseChildKinds(" job, v1/Service=services,example.com/v1beta1/Bus=buses,");
  ASSERT_TRUE(kinds.ok());
  EXPECT_EQ(kinds->at(1).ApiVersion(), "v1");
  EXPECT_EQ(kinds->at(2).Name(), "buses.example.com");
  EXPECT_THAT(ParseChildKinds("Secret").status().message(), HasSubstr("KIND=PLURAL"));
  EXPECT_THAT(ParseChildKinds("Job,job").status().message(), HasSubstr("twice"));
}

}  // namespace
}  // namespace frugal::mirror
