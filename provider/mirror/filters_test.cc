#include "provider/mirror/filters.h"

#include <map>
#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/base/status.h"
#include "provider/mirror/match.h"
#include "provider/mirror/template.h"

namespace frugal::mirror {
namespace {

const json::value kItem = json::parse(R"({"s": "Añb/C", "n": 7, "digits": "3", "empty": "",
    "none": null, "labels": [{"name": "a"}, {}, {"name": "b"}]})");

absl::StatusOr<json::value> Fill(std::string_view key, std::string_view text) {
  json::object manifest = *ParseJsonObject(R"({"metadata": {"name": "a"}})");
  manifest["spec"] = json::object{{key, text}};
  ASSIGN_OR_RETURN(const Template parsed, Template::Parse(manifest, "ns"));
  ASSIGN_OR_RETURN(const Rendered rendered, parsed.Render(kItem));
  return JsonView(rendered.manifest)["spec"][key].Copy();
}

TEST(FiltersTest, EachDoesWhatItsNameSays) {
  const std::pair<const char*, json::value> cases[] = {
      {"${/missing | default 1}", 1},
      {"${/none|default '1'}", "1"},
      {R"(${/empty | default "a | b}"})", "a | b}"},
      {"${/missing | lower | default X}", "X"},
      {"${/n | default 1}", 7},
      {"${/n | text}", "7"},
      {"${/s | json}", R"("Añb/C")"},
      {"${/s | lower | replace / ' '}", "añb c"},
      {"${/labels/*/name | join ,}", "a,b"},
      {"${/s | truncate 2}", "A"},
      {"${/empty | hash 8}", "e3b0c442"},
      {"x-${/labels/0/name | slug}", "x-a"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_EQ(Fill("x", text).value_or(nullptr), expected) << text;
  EXPECT_EQ(*Fill("replicas", "${/digits}"), 3);
  EXPECT_EQ(*Fill("targetPort", "${/digits | text}"), "3");
}

TEST(FiltersTest, AMistakeIsNamed) {
  for (const auto& [text, words] :
       {std::pair("${/s | upper}", "use one of default"), std::pair("${/s | }", "no filter"),
        std::pair("${/s | slug 64}", "from 16 to 63"), std::pair("${/s | truncate x}", "LENGTH"),
        std::pair("${/s | replace '' a}", "OLD NEW"), std::pair("${/s | join 'a}", "without its }"),
        std::pair("${/missing | slug}", "give it a default")}) {
    EXPECT_THAT(Fill("x", text).status().message(), testing::HasSubstr(words));
  }
}

TEST(SlugProperty, IsValidAndDiffersForDifferentTexts) {
  std::mt19937 random(1);
  const std::array pieces = {"a", "A", "-", "_", "/", ".", "1", "é", "a-long-run-of-letters"};
  std::map<std::string, std::string> sources;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (int n = random() % 6; n > 0; --n) text += pieces[random() % pieces.size()];
    for (const std::string& each : {text, Slug(text, 40)}) {
      const std::string slug = Slug(each, 40);
      ASSERT_TRUE(RE2::FullMatch(slug, "[a-z]([-a-z0-9]{0,38}[a-z0-9])?")) << slug;
      ASSERT_EQ(sources.emplace(slug, each).first->second, each);
    }
  }
  EXPECT_EQ(Slug("", 40), "x-e3b0c44298fc");
}

TEST(TestsTest, AStarMeansAnyMemberAndNegatedNone) {
  const auto pass = [](const char* field, const char* regex, bool negate) {
    const json::array list(1, json::object{{"field", field}, {"regex", regex}, {"negate", negate}});
    return Tests::Parse(json::value(list))->Pass(kItem);
  };
  EXPECT_TRUE(*pass("/labels/*/name", "b", false));
  EXPECT_FALSE(*pass("/labels/*/name", "b", true));
  EXPECT_TRUE(*pass("/labels/*/name", "c", true));
  EXPECT_FALSE(*pass("/none/*", ".*", false));
  EXPECT_FALSE(pass("/missing/*", ".*", true).ok());
  EXPECT_FALSE(Tests::Parse(json::parse(R"([{"field": "/a", "regex": "b", "not": true}])")).ok());
}

}  // namespace
}  // namespace frugal::mirror
