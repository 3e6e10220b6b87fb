#include "provider/backends/github/sources/deploy_keys.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/connection_source.h"
#include "provider/backends/github/sources/items.h"
#include "provider/base/text.h"

namespace frugal::github {
namespace {

class KeySource : public ConnectionSource {
 public:
  KeySource()
      : ConnectionSource("deploy-keys", /*batch=*/100,
                         {.field = "deployKeys", .entry = "id key title readOnly"}) {}

 private:
  observe::Item ToItem(JsonView key) const override {
    return MakeExactItem(key["id"].id(), BareKey(key["key"].text()),
                         {{"title", key["title"].text()}, {"readOnly", key["readOnly"].flag()}});
  }
};

class NumberSource : public RestSource {
 public:
  NumberSource() : RestSource({.name = "deploy-key-numbers", .point_cost = 0}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return absl::StrCat("/repositories/", scope.id, "/keys");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return MakeExactItem(entry["id"].id(), BareKey(entry["key"].text()),
                         {{"createdAt", entry["created_at"].text()}});
  }
};

}  // namespace

const observe::Source& DeployKeys() { return The<KeySource>(); }
const observe::Source& DeployKeyNumbers() { return The<NumberSource>(); }

std::string BareKey(std::string_view text) {
  const std::vector<std::string_view> words =
      absl::StrSplit(WithoutBom(text), absl::ByAsciiWhitespace(), absl::SkipEmpty());
  // The blob starts with the length of the key's type, in four bytes.
  if (words.size() < 2 || !words[1].starts_with("AAAA")) return "";
  return absl::StrCat(words[0], " ", words[1]);
}

}  // namespace frugal::github
