#include <random>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/cli/manifests/manifests.h"
#include "provider/cli/manifests/yaml_reader.h"
#include "provider/cli/manifests/yaml_writer.h"

namespace frugal::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The documents as a JSON list, or the error.
std::string Read(std::string_view text) {
  const auto documents = ReadDocuments(text);
  if (!documents.ok()) return std::string(documents.status().message());
  json::array values;
  for (const Document& document : *documents) values.push_back(document.value);
  return json::serialize(values);
}

TEST(YamlReaderTest, ReadsAsKubectlDoes) {
  const std::pair<std::string_view, std::string_view> kCases[] = {
      {"[no, Off, y, 'no', !!str yes, nO]", R"([[false,false,true,"no","yes","nO"]])"},
      {"[007, 0x1F, 0o17, 0b11, 1_000, -5, 1e3, 08]", "[[7,31,15,3,1000,-5,1000,8]]"},
      {"[1.2.3, 2024-01-02, '1:30', -, 1e999]", R"([["1.2.3","2024-01-02","1:30","-","1e999"]])"},
      {"a: ~\nb:\nc: ''\non: 1", R"([{"a":null,"b":null,"c":"","true":1}])"},
      {"---\n# nothing\n---\na: 1\n...\n---\n---\nb: 2\n---\n", R"([{"a":1},{"b":2}])"},
      {"\xEF\xBB\xBF"
       "a: |\r\n  x\r\n  y\r\n---\r\n\xEF\xBB\xBF"
       "b: 2\r\n",
       R"([{"a":"x\ny\n"},{"b":2}])"},
      {"- &a {x: 1, z: 1}\n- {<<: *a, x: 2}", R"([[{"x":1,"z":1},{"x":2,"z":1}]])"},
      {"{<<: [{x: 1}, {x: 2}], '<<': 3}", R"([{"x":1,"<<":3}])"},
      {"{\"a\":\t\"\\ud83d\\ude00\"}\n{\"b\": []}", R"([{"a":"😀"},{"b":[]}])"},
      {"{\"a\": 1}\n---\n{b: 2}", R"([{"a":1},{"b":2}])"},
      {"a: 1\rb: |\r  x", R"([{"a":1,"b":"x\n"}])"},
      {"", "[]"},
  };
  for (const auto& [text, expected] : kCases) EXPECT_EQ(Read(text), expected) << text;
}

TEST(YamlReaderTest, RefusesWithTheLineAndNoValue) {
  EXPECT_THAT(Read("a: 1\nb: [hunter2\n"),
              testing::AllOf(HasSubstr("YAML"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(Read("a: 1\nb: *hunter2"),
              testing::AllOf(HasSubstr("2: "), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(Read("a: 1\nb: caf\xE9"), HasSubstr("2: not valid YAML: the text is not UTF-8"));
  EXPECT_THAT(Read("a: {{ .Values.a }}"), HasSubstr("render it first"));
  EXPECT_THAT(Read("a: &a [*a]"), HasSubstr("inside its own anchor"));
  EXPECT_THAT(Read("a: \"x\nb: 1\n"), HasSubstr("not closed"));
  EXPECT_THAT(Read("a:\n\tb: 1\n"), HasSubstr("a tab is used"));
  EXPECT_THAT(Read("a:\u00a0x\nb: 1\n"), HasSubstr("no-break space"));
  EXPECT_THAT(Read(","), HasSubstr("not valid YAML"));
}

TEST(YamlReaderTest, LimitsNestingAndAliases) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_TRUE(ReadDocuments(nested(kMaxNesting)).ok());
  EXPECT_THAT(Read(nested(kMaxNesting + 1)), HasSubstr("nested more than"));
  EXPECT_THAT(Read(absl::StrCat("- &a ", nested(kMaxNesting - 1), "\n- [*a]")),
              HasSubstr("nested"));
  std::string doubling = "a0: &a0 x\n";
  for (int i = 1; i < 40; ++i) {
    absl::StrAppend(&doubling, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  }
  EXPECT_THAT(Read(doubling), HasSubstr("aliases expand to too much"));
}

TEST(YamlReaderTest, KnowsLinesInBothSyntaxes) {
  for (const char* text :
       {"a: 1\nb:\n- x\n- c: 2", "{\"a\": \"\\\"}\",\n\"b\": [\n1,\n{\"c\": 2}]}"}) {
    const LineTree place = ReadDocuments(text)->front().place;
    EXPECT_EQ(place["b"].line, 2) << text;
    EXPECT_EQ(place["b"][1]["c"].line, 4) << text;
    EXPECT_EQ(place["b"][1]["missing"].line, 4) << text;
  }
}

TEST(YamlWriterTest, AnyTextSurvives) {
  const std::vector<std::string> kPieces = {
      "no", "1e3",  "007",    "~",      "null", "a", "Y",  " ",    "\n",     "\n", "\r\n",
      "\t", ": ",   " #",     "-",      "---",  "'", "\"", "\\",   "é",      "😀", "<<",
      "{",  "\x01", "\u00a0", "\u2028", "/",    ":", "|",  "\x7f", "\u0085", "x\n"};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int i = 0; i < 3000; ++i) {
    std::string text;
    for (size_t pieces = random() % 6; pieces > 0; --pieces)
      text += kPieces[random() % kPieces.size()];
    const json::object object = {{"list", json::array({text, 1})}, {text + "k", 2}, {"last", text}};
    const std::string written = WriteDocument(object);
    ASSERT_EQ(Read(written + written), json::serialize(json::array({object, object}))) << written;
  }
}

TEST(YamlWriterTest, IsTidy) {
  EXPECT_EQ(WriteDocument({{"a", "plain text"},
                           {"b", json::array({"no", "1e3", "007", 7, true})},
                           {"c", "one\ntwo\n"},
                           {"d", json::object()}}),
            "---\na: plain text\nb: [\"no\", \"1e3\", \"007\", 7, true]\n"
            "c: |\n  one\n  two\nd: {}\n");
}

TEST(ManifestsTest, UnpacksListsAndNamesWhatIsNoObject) {
  Manifests manifests;
  ParseManifests(
      "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: A, metadata: {name: a}}\n"
      "---\napiVersion: g/v1\nkind: BList\nitems:\n- metadata: {name: b, namespace: ns}\n"
      "---\nkind: C\n",
      "f.yaml", manifests);
  ASSERT_EQ(manifests.objects.size(), 2);
  EXPECT_EQ(manifests.objects[0].Where(), "f.yaml:4: A a");
  EXPECT_EQ(manifests.objects[1].Where(), "f.yaml:9: B ns/b");
  EXPECT_THAT(manifests.errors,
              ElementsAre("f.yaml:11: not a Kubernetes object, since it has no apiVersion"));
}

}  // namespace
}  // namespace frugal::cli
