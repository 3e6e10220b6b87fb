// A Mirror's template, and the item that fills it in.
#include "provider/mirror/template.h"

#include <string>

#include "absl/log/check.h"
#include "absl/strings/match.h"
#include "test/fuzz/fuzzer.h"

namespace frugal::fuzz {

std::vector<std::string_view> Seeds() {
  return {R"({"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"w-${/id}",
              "labels":{"size":"${/size}"}},"data":{"a":"$${/id} ${/a~1b/0}${/note}"}}
             |{"id":7,"size":3,"a/b":[true],"note":"${/id}"})",
          R"({"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"${/name}"},
              "spec":{"parallelism":"${/n}","template":["${/all}"]}}
             |{"name":"Blue Sky","n":2.0,"all":{"x":null}})"};
}

void Try(std::string_view input) {
  const auto [manifest_text, item_text] = Halves(input);
  const absl::StatusOr<json::object> manifest = ParseJsonObject(manifest_text);
  const absl::StatusOr<json::value> item = ParseJson(item_text);
  if (!manifest.ok() || !item.ok()) return;
  const absl::StatusOr<mirror::Template> parsed = mirror::Template::Parse(*manifest, "own");
  // The caller refuses a type that is not literally on its list.
  if (!parsed.ok() || absl::StrContains(parsed->api_version(), '$') ||
      absl::StrContains(parsed->kind(), '$')) {
    return;
  }
  const absl::StatusOr<std::string> name = parsed->NameFor(*item);
  const absl::StatusOr<mirror::Rendered> rendered = parsed->Render(*item);
  if (!rendered.ok()) return;

  // An item chooses values, and never what is made or where.
  const JsonView child(rendered->manifest);
  CHECK_EQ(child["kind"].text(), parsed->kind());
  CHECK_EQ(child["apiVersion"].text(), parsed->api_version());
  CHECK(!child["metadata"]["namespace"] || child["metadata"]["namespace"].text() == "own");
  if (name.ok()) CHECK_EQ(child["metadata"]["name"].text(), *name);
  CHECK_OK(ParseJson(json::serialize(rendered->manifest)));
}

}  // namespace frugal::fuzz
