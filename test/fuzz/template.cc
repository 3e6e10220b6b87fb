// A Mirror's template, and the item that fills it in.
#include "provider/mirror/template.h"

#include <algorithm>
#include <string>

#include "absl/log/check.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "re2/re2.h"
#include "test/fuzz/fuzzer.h"

namespace frugal::fuzz {

namespace {

size_t CountFields(JsonView value) {
  size_t count = value.object().size();
  for (const auto& member : value.object()) count += CountFields(member.value());
  for (const JsonView element : value.array()) count += CountFields(element);
  return count;
}

}  // namespace

std::vector<std::string_view> Seeds() {
  return {
      R"({"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"w-${/id}",
              "labels":{"size":"${/size}"}},"data":{"a":"$${/id} ${/a~1b/0}${/note}"}}
             |{"id":7,"size":3,"a/b":[true],"note":"${/id}"})",
      R"({"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"${/name}"},
              "spec":{"parallelism":"${/n}","template":["${/all}"]}}
             |{"name":"Blue Sky","n":2.0,"all":{"x":null}})",
      R"({"apiVersion":"v1","kind":"Service","metadata":{"name":"${/b ! slug 20}"},"spec":{"a":"${/c ! default 1}",
"b":"${/l/*/n ! join ', ' ! replace a bb ! lower ! truncate 9}${/l ! json ! hash 8 ! text}"}}
|{"b":"Fix/É_1","l":[{"n":"a"},{"n":2}]})"};
}

void Try(std::string_view input) {
  static constexpr LazyRE2 kLabel = {"[a-z]([-a-z0-9]{0,61}[a-z0-9])?"};
  const auto [manifest_text, item_text] = Halves(input);
  CHECK(RE2::FullMatch(mirror::Slug(input, 16 + (input.size() % 48)), *kLabel));
  // Here "!" stands for the bar before a filter, since a bar ends the manifest.
  const absl::StatusOr<json::object> manifest =
      ParseJsonObject(absl::StrReplaceAll(manifest_text, {{"!", "|"}}));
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
  // Where the item has only text, the child has the template's fields and no others.
  const auto is_text = [](const auto& field) { return field.value().is_string(); };
  if (item->is_object() && std::ranges::all_of(item->get_object(), is_text) &&
      !absl::StrContains(manifest_text, "default"))
    CHECK_LE(CountFields(rendered->manifest), CountFields(*manifest) + 1);  // With the namespace.
  CHECK_OK(ParseJson(json::serialize(rendered->manifest)));
}

}  // namespace frugal::fuzz
