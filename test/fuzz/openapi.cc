// OpenAPI documents, and their overrides.
#include "absl/log/check.h"
#include "provider/backends/collection/kinds/typed.h"
#include "provider/backends/collection/openapi/generate.h"
#include "provider/backends/collection/openapi/testing.h"
#include "test/fuzz/fuzzer.h"

namespace frugal::fuzz {

std::vector<std::string_view> Seeds() {
  return {R"({"openapi":"3.1.0","paths":{"/as/{a}/bs":{"get":{"parameters":[{"name":"page",
"in":"query"}]},"post":{"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/B"}}}}}},
"/as/{a}/bs/{id}":{"get":{},"delete":{}}},"B":{"allOf":[{"$ref":"#/B"}],"required":["name"],
"properties":{"name":{"type":["string","null"],"pattern":"a+"},"b":{"items":{"$ref":"#/B"}},
"c":{"oneOf":[{"type":"integer","minimum":1},{"enum":["x"]}]},"token":{"type":"string"}}}})",
          R"({"swagger":"2.0","basePath":"/v1","paths":{"/as/{name}":{"get":{"responses":{"200":
{"schema":{"properties":{"data":{"$ref":"#/A"}}}}}},"put":{"parameters":[{"in":"body","schema":
{"$ref":"#/A"}}]}}},"A":{"properties":{"n":{"additionalProperties":{"$ref":"#/A"}}}}}|
{"parents":{"a":"A"},"resources":{"/as/{name}":{"kind":"K","named":"n","create":"PUT /as/{name}",
"fields":{"n":false},"collection":{"create":{"rename":{"/m":"/n"}}}}}})"};
}

void Try(std::string_view input) {
  const auto [text, corrections] = Halves(input);
  const absl::StatusOr<json::value> document = ParseJson(text);
  if (!document.ok()) return;
  const json::value overrides = ParseJson(corrections).value_or(json::value());
  const json::value model = collection::openapi::ItemCrdOutline();
  const absl::StatusOr<sdk::Generation> generation = collection::openapi::Generate(
      {*document, overrides, model, "x.example.org", "https://api.test", {}});
  if (!generation.ok()) return;
  // The provider must be able to serve whatever is printed.
  for (const JsonView object : generation->objects) {
    if (object["kind"].text() == "CustomResourceDefinition")
      CHECK_OK(collection::DefineKind(object));
  }
}

}  // namespace frugal::fuzz
