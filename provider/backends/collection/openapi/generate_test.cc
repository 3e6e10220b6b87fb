#include "provider/backends/collection/openapi/generate.h"

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/backends/collection/openapi/testing.h"

namespace frugal::collection::openapi {
namespace {

using testing::HasSubstr;

constexpr std::string_view kDocument = R"({"openapi": "3.1.0", "servers": [{"url": "/v2"}],
  "components": {"securitySchemes": {"k": {"type": "apiKey", "in": "header", "name": "X-Key"}},
                 "schemas": {"Node": {"properties": {"id": {"type": "integer", "readOnly": true},
                                                     "field": FIELD}}}},
  "paths": {
    "/reboot/{host}": {"post": {}},
    "/pools/{pool}/nodes": {
      "get": {"parameters": [{"name": "page_token", "in": "query"}],
              "responses": {"200": {"content": {"application/json": {"schema": {"properties": {
                "nodes": {"type": "array", "items": NODE}, "nextPageToken": {}}}}}}}},
      "post": {"requestBody": {"content": {"application/json": {"schema": NODE}}}}},
    "/pools/{pool}/nodes/{id}": {"delete": {},
      "get": {"responses": {"200": {"content": {"application/json": {"schema": NODE}}}}}}}})";

absl::StatusOr<sdk::Generation> With(std::string_view field, std::string_view overrides = "null") {
  const std::string text =
      absl::StrReplaceAll(absl::StrReplaceAll(kDocument, {{"FIELD", field}}),
                          {{"NODE", R"({"$ref": "#/components/schemas/Node"})"}});
  const json::value document = json::parse(text);
  const json::value corrections = json::parse(overrides);
  const json::value model = ItemCrdOutline();
  return Generate({document, corrections, model, "x.example.org", "https://api.test", {}});
}

json::object Parameters(std::string_view field) {
  return JsonView(With(field)->objects.front())
      .At("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/forProvider")
          ["properties"]
      .object();
}

TEST(GenerateTest, WorksOutTheAddressTheLoginAndThePaging) {
  const sdk::Generation generation = *With("{}");
  const JsonView spec = JsonView(generation.objects.back())["spec"];
  EXPECT_EQ(spec["http"]["baseURL"].text(), "https://api.test/v2");
  EXPECT_EQ(spec["auth"]["header"].text(), "X-Key");
  EXPECT_EQ(spec.At("/collections/0/list").Copy(), json::parse(R"({"path": "/pools/{pool}/nodes",
      "items": "/nodes",
      "paging": {"type": "Cursor", "parameter": "page_token", "next": "/nextPageToken"}})"));
  EXPECT_THAT(generation.left_out,
              testing::ElementsAre(testing::Pair(testing::_, "/reboot/{host}")));
}

TEST(GenerateTest, KeepsWhatKubernetesCanCheckOfASchema) {
  const struct {
    const char* schema;
    const char* pointer;
    json::value expected;
  } cases[] = {
      {R"({"type": ["string", "null"], "maxLength": 5})", "/type", "string"},
      {R"({"type": "string", "maxLength": 5})", "/maxLength", 5},
      {R"({"type": "string", "description": "Its name."})", "/description", "Its name."},
      {R"j({"type": "string", "pattern": "^(?!x)"})j", "/pattern", nullptr},
      {R"({"allOf": [{"properties": {"a": {"type": "integer"}}}, {"properties": {"b": {}}}]})",
       "/properties/a/type", "integer"},
      {R"({"oneOf": [{"type": "boolean"}, {"type": "array"}]})",
       "/x-kubernetes-preserve-unknown-fields", true},
      {"NODE", "/x-kubernetes-preserve-unknown-fields", nullptr},
      {R"({"$ref": "https://other.test/x.json"})", "/x-kubernetes-preserve-unknown-fields", true},
  };
  for (const auto& c : cases)
    EXPECT_EQ(JsonView(Parameters(c.schema))["field"].At(c.pointer).Copy(), c.expected) << c.schema;
}

TEST(GenerateTest, APasswordComesFromASecretAndWhatIsReadOnlyIsNoParameter) {
  const json::object parameters = Parameters(R"({"type": "string", "format": "password"})");
  EXPECT_TRUE(parameters.contains("fieldSecretRef"));
  EXPECT_FALSE(parameters.contains("field") || parameters.contains("id"));
}

TEST(GenerateTest, NamesAMistakeInTheOverrides) {
  for (const auto& [overrides, words] :
       {std::pair(R"({"resource": {}})", "use one of config"),
        std::pair(R"({"resources": {"/node": {}}})", "the document does not have"),
        std::pair(R"({"resources": {"/pools/{p}/nodes/{n}": {"kind": "a b"}}})", "not a word")}) {
    EXPECT_THAT(With("{}", overrides).status().message(), HasSubstr(words));
  }
}

}  // namespace
}  // namespace frugal::collection::openapi
