#include "provider/backends/collection/kinds/declaration.h"

#include "gtest/gtest.h"

namespace frugal::collection {
namespace {

json::object Object(std::string_view text) { return *ParseJsonObject(text); }
const Definition kPlain = *Definition::Parse(Object(R"({"name": "w"})"));

TEST(DeclarationTest, ComparesAsARecursiveSubset) {
  const json::object parameters = Object(R"({"sets": ["/s", "/r/*/p"], "writeOnly": ["/w"]})");
  const struct {
    const char* declared;
    const char* observed;
    bool matches;
  } cases[] = {
      {R"({"a": {"b": 1}})", R"({"a": {"b": 1.0, "c": 2}, "d": 3})", true},
      {R"({"a": 9007199254740993})", R"({"a": 9007199254740992})", false},
      {R"({"a": 1})", R"({"a": "1"})", false},
      {R"({"a": false, "b": [], "c": "", "d": {"e": 0}, "f": null})", R"({"b": null, "f": 1})",
       true},
      {R"({"a": true})", "{}", false},
      {R"({"a": []})", R"({"a": [1]})", false},
      {R"({"a": [1, 2]})", R"({"a": [2, 1]})", false},
      {R"({"s": [1, 2, 2]})", R"({"s": [2, 1]})", true},
      {R"({"s": [1, 2]})", R"({"s": [2, 1, 3]})", false},
      {R"({"s": [{"n": 1}, {"n": 2}]})", R"({"s": [{"n": 2, "x": 0}, {"n": 1}]})", true},
      {R"({"r": [{"p": [1, 2]}]})", R"({"r": [{"p": [2, 1]}]})", true},
      {R"({"w": "secret"})", R"({"w": "***"})", true},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Declaration(parameters, kPlain).Matches(Object(c.declared), Object(c.observed)),
              c.matches)
        << c.declared << c.observed;
  }
}

TEST(DeclarationTest, ShowsOnlyWhatIsDeclaredOrAskedFor) {
  const json::object parameters = Object(R"({
      "fields": {"a": {"b": 1}, "s": ["x", "y"], "l": [{"n": 1}], "w": 1, "dsn": "d"},
      "sets": ["/s"], "writeOnly": ["/w"], "show": ["/net"],
      "connectionDetails": [{"name": "k", "field": "/net/key"}, {"name": "d", "field": "/dsn"}]})");
  const json::object item = Object(R"({"a": {"b": 2, "at": 5}, "s": ["y", "x"], "w": 1, "dsn": "d",
      "l": [{"n": 1, "at": 5}, {"n": 2, "at": 5}], "net": {"ip": "i", "key": 7}, "at": 5})");
  std::vector<std::string> too_large;
  EXPECT_EQ(
      Declaration(parameters, kPlain).Shown(item, too_large),
      Object(R"({"a": {"b": 2}, "s": ["x", "y"], "l": [{"n": 1}, {"n": 2}], "net": {"ip": "i"}})"));
  EXPECT_EQ(Declaration(parameters, kPlain).DetailsOf(item, false),
            (sdk::ConnectionDetails{{"k", "7"}, {"d", "d"}}));
}

TEST(DeclarationTest, AnUpdateSendsWhatItsModeSaysAndLosesNothingUndeclared) {
  const json::object parameters = Object(R"({"fields": {"same": 1, "a": {"b": 2}, "w": 3},
      "writeOnly": ["/w"], "secretFields": [{"field": "/key"}]})");
  Definition collection = kPlain;
  const Declaration declaration(parameters, collection);
  const json::object item =
      Object(R"({"same": 1, "a": {"b": 1, "c": 1}, "key": "***", "other": 1})");
  const auto body = [&](Definition::Send send, bool resend) {
    collection.send = send;
    return *declaration.UpdateBody(declaration.fields(), item, {{"/key", "k"}}, resend);
  };
  using enum Definition::Send;
  EXPECT_EQ(body(kChanged, false), Object(R"({"a": {"b": 2, "c": 1}})"));
  EXPECT_EQ(body(kChanged, true), Object(R"({"a": {"b": 2, "c": 1}, "w": 3, "key": "k"})"));
  EXPECT_EQ(body(kDeclared, false),
            Object(R"({"same": 1, "a": {"b": 2, "c": 1}, "w": 3, "key": "k"})"));
  EXPECT_EQ(body(kWhole, false),
            Object(R"({"same": 1, "a": {"b": 2, "c": 1}, "w": 3, "key": "k", "other": 1})"));
  EXPECT_EQ(Declaration::Conceding(declaration.fields(),
                                   declaration.Differences(declaration.fields(), item), item),
            Object(R"({"same": 1, "a": {"b": 1}, "w": 3})"));
}

TEST(DeclarationTest, TheDigestFollowsWhatCannotBeRead) {
  const auto digest = [](int hidden, const char* secret, const char* salt) {
    const json::object parameters = Object(
        absl::StrFormat(R"({"fields": {"l": [{"w": %d}]}, "writeOnly": ["/l/*/w"]})", hidden));
    return Declaration(parameters, kPlain).UnreadableDigest({{"/key", secret}}, salt);
  };
  EXPECT_EQ(digest(1, "a", "s"), digest(1, "a", "s"));
  EXPECT_NE(digest(1, "a", "s"), digest(2, "a", "s"));
  EXPECT_NE(digest(1, "a", "s"), digest(1, "b", "s"));
  EXPECT_NE(digest(1, "a", "s"), digest(1, "a", "t"));
}

}  // namespace
}  // namespace frugal::collection
