#include "provider/backends/aws/rules/document.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace frugal::iam {
namespace {

using ::testing::HasSubstr;

std::string Allow(std::string_view members) {
  return absl::StrCat(R"({"Statement":{"Effect":"Allow",)", members, "}}");
}

TEST(DocumentTest, ComparesByMeaning) {
  const struct {
    const char* a;
    const char* b;
    bool same;
  } kCases[] = {
      {R"("Action":"s3:GetObject")", R"("Action":["S3:getobject","s3:GetObject"])", true},
      {R"("Principal":"*")", R"("Principal":{"AWS":["*"]})", true},
      {R"("Principal":{"AWS":"111111111111"})",
       R"("Principal":{"AWS":"arn:aws-cn:iam::111111111111:root"})", true},
      {R"("Principal":{"AWS":"111111111111"})",
       R"("Principal":{"AWS":"arn:aws:iam::111111111111:root"})", false},
      {R"("Principal":{"AWS":"arn:aws-cn:iam::111111111111:role/a"})",
       R"("Principal":{"AWS":"AROAEXAMPLE"})", false},
      {R"("Condition":{"A":{"k":1.20}})", R"("Condition":{"A":{"k":["1.20"]}})", true},
      {R"("Condition":{"A":{"k":1.20}})", R"("Condition":{"A":{"k":"1.2"}})", false},
      {R"("Condition":{"A":{"k":"v"}})", R"("Condition":{"A":{"k":"V"}})", false},
      {R"("Sid":"","Condition":{},"Action":"a")", R"("Action":"a")", true},
      {R"("Resource":"arn:aws:s3:::a")", R"("Resource":"arn:aws:s3:::A")", false},
      {R"("Action":"a")", R"("NotAction":"a")", false},
      {R"("Action":"a","NotResource":[])", R"("Action":"a")", false},
  };
  for (const auto& c : kCases) {
    EXPECT_EQ(SameDocument(Allow(c.a), Allow(c.b), "aws-cn"), c.same) << c.a << " and " << c.b;
  }
  EXPECT_FALSE(SameDocument("{", "{", "aws"));
}

TEST(DocumentTest, VersionMattersOnlyWithVariables) {
  const auto versioned = [](std::string_view version, const std::string& text) {
    return absl::StrCat(R"({"Version":")", version, "\",", text.substr(1));
  };
  const std::string plain = Allow(R"("Resource":"a")");
  const std::string variable = Allow(R"("Resource":"${aws:username}")");
  EXPECT_TRUE(SameDocument(plain, versioned("2012-10-17", plain), "aws"));
  EXPECT_TRUE(SameDocument(variable, versioned("2008-10-17", variable), "aws"));
  EXPECT_FALSE(SameDocument(variable, versioned("2012-10-17", variable), "aws"));
}

TEST(DocumentTest, NamesWhatIsWrong) {
  const std::pair<std::string, const char*> kCases[] = {
      {"", "must be a JSON object"},
      {"Statement: []", "must be a JSON object"},
      {"{}", "no Statement"},
      {R"({"Version":"2024","Statement":[]})", "2012-10-17"},
      {R"({"Statement":[{"Effect":"allow"}]})", "statement 1: Effect"},
      {R"({"Statement":["x"]})", "statement 1: Effect"},
      {Allow(R"("action":"*")"), "no key \"action\""},
      {Allow(R"("Action":"a","\u0041ction":"*")"), "same key twice"},
      {Allow(R"("Condition":{"A":{"k":"v"},"A":{"l":"v"}})"), "same key twice"},
      {Allow(R"("Action":[["*"]])"), "Action must be a string"},
      {Allow(R"("Action":null)"), "Action must be a string"},
      {Allow(R"("Principal":"me")"), "Principal must be an object"},
      {std::string(kLongestDocument + 1, '['), "longer than"},
  };
  for (const auto& [text, message] : kCases) {
    EXPECT_THAT(ParseDocument(text).status().message(), HasSubstr(message)) << text.substr(0, 80);
  }
}

TEST(DocumentTest, TakesAFileAsEditorsSaveIt) {
  const std::string text = Allow(R"("Resource":"a\\\":b")");
  EXPECT_TRUE(SameDocument(text, "\xEF\xBB\xBF\r\n" + text + "\r\n", "aws"));
}

TEST(DocumentTest, DecodesOnceAndKeepsPlus) {
  EXPECT_EQ(NormalizeDocument("%7B%22Id%22:%22a+b%2541%22,%22Statement%22:[]%7D"),
            R"({"Id":"a+b%41","Statement":[]})");
}

// Makes documents, and does to them what IAM does or what an editor might.
class Writer {
 public:
  explicit Writer(int seed) : random_(seed) {}

  json::value Document() {
    json::array statements;
    for (int i = Below(3); i >= 0; --i) {
      json::object statement = {{"Effect", Below(2) == 0 ? "Allow" : "Deny"}};
      statement[Below(4) == 0 ? "NotAction" : "Action"] = Strings("s3:Action");
      statement[Below(4) == 0 ? "NotResource" : "Resource"] = Strings("arn:aws:s3:::a+%20");
      if (Below(2) == 0) Child(statement, "Principal")["AWS"] = Strings("111111111");
      if (Below(2) == 0) Child(Child(statement, "Condition"), "Less")["k"] = Strings("1");
      statements.push_back(std::move(statement));
    }
    return json::object{{"Statement", std::move(statements)}};
  }

  // Reorders everything, and unwraps lists of one. If `fully`, also respells values.
  json::value Rewrite(const json::value& value, bool fully) {
    if (value.is_object()) {
      std::vector<std::pair<std::string, json::value>> members;
      for (const auto& each : value.get_object()) {
        members.emplace_back(each.key(), Rewrite(each.value(), fully));
      }
      if (fully && value.get_object().contains("Statement")) {
        members.emplace_back("Version", "2008-10-17");
      }
      std::ranges::shuffle(members, random_);
      return json::object(members.begin(), members.end());
    }
    if (value.is_array()) {
      json::array list;
      for (const json::value& each : value.get_array()) list.push_back(Rewrite(each, fully));
      std::ranges::shuffle(list, random_);
      return list.size() == 1 ? list.front() : json::value(list);
    }
    const std::string text(value.get_string());
    if (!fully || !text.starts_with('1')) return value;
    if (text.size() == 12) return json::value(absl::StrCat("arn:aws:iam::", text, ":root"));
    return json::value(std::stoi(text));
  }

  // Every string is unique, so each of these changes what is granted.
  json::value Change(json::value document) {
    json::array& statements = document.at("Statement").get_array();
    auto* const chosen = statements.begin() + Below(statements.size());
    json::object& statement = chosen->get_object();
    const std::string key = statement.contains("Resource") ? "Resource" : "NotResource";
    json::array& resources = statement[key].get_array();
    switch (Below(8)) {
      case 0:
        statement["Effect"] = statement["Effect"] == "Allow" ? "Deny" : "Allow";
        break;
      case 1:
        resources.emplace_back("*");
        break;
      case 2:
        resources.pop_back();
        break;
      case 3:
        resources.front() = absl::AsciiStrToUpper(resources.front().get_string());
        break;
      case 4: {
        const json::array moved = resources;
        statement.erase(key);
        statement[key == "Resource" ? "NotResource" : "Resource"] = moved;
        break;
      }
      case 5:
        Child(Child(statement, "Condition"), "Less")["k"] = "0";
        break;
      case 6:
        Child(statement, "Principal")["AWS"] = "*";
        break;
      default:
        statements.erase(chosen);
    }
    return document;
  }

 private:
  int Below(size_t limit) { return static_cast<int>(random_() % limit); }
  json::array Strings(std::string_view prefix) {
    json::array list;
    for (int i = Below(3); i >= 0; --i) list.emplace_back(absl::StrCat(prefix, next_++));
    return list;
  }

  std::mt19937 random_;
  int next_ = 100;
};

std::string Encode(const json::value& document) {
  std::string wire;
  for (const char c : json::serialize(document)) absl::StrAppendFormat(&wire, "%%%02X", c);
  return wire;
}

TEST(DocumentPropertyTest, RewritingAsIamDoesMakesNoDifference) {
  for (int seed = 0; seed < 500; ++seed) {
    Writer writer(seed);
    const json::value document = writer.Document();
    const std::string read = NormalizeDocument(Encode(writer.Rewrite(document, true)));
    ASSERT_TRUE(SameDocument(json::serialize(document), read, "aws")) << seed << ": " << read;
    ASSERT_EQ(NormalizeDocument(Encode(writer.Rewrite(document, false))),
              NormalizeDocument(Encode(document)))
        << seed;
  }
}

TEST(DocumentPropertyTest, ChangingWhatIsGrantedAlwaysDoes) {
  for (int seed = 0; seed < 500; ++seed) {
    Writer writer(seed);
    const json::value document = writer.Document();
    const std::string read =
        NormalizeDocument(Encode(writer.Rewrite(writer.Change(document), true)));
    ASSERT_TRUE(ParseDocument(read).ok()) << seed << ": " << read;
    ASSERT_FALSE(SameDocument(json::serialize(document), read, "aws")) << seed << ": " << read;
  }
}

}  // namespace
}  // namespace frugal::iam
