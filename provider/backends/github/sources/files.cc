#include "provider/backends/github/sources/files.h"

#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/graph_source.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/client/rest_source.h"

namespace frugal::github {
namespace {

class FileSource : public GraphSource {
 public:
  FileSource() : GraphSource({.name = "files", .batch = 100, .point_cost = 0}) {}

 private:
  // The full ref, since a tag can have a branch's name.
  Selection Select(const observe::PageRequest& request) const override {
    const std::string file = "refs/heads/" + SplitPair(request.scope.id).second;
    return {
        "... on Repository { isEmpty templateRepository { id } head: object(expression: $head) { "
        "__typename } "
        "file: object(expression: $file) { __typename oid } }",
        {{"head", SplitPair(file).first}, {"file", file}}};
  }

  observe::Page ToPage(JsonView repository) const override {
    json::object fields;
    if (repository["file"]["__typename"].text() == "Blob") {
      fields["sha"] = repository["file"]["oid"].text();
    } else if (repository["file"]) {
      fields["directory"] = true;
    }
    if (!repository["head"] && !repository["isEmpty"].flag()) fields["missingBranch"] = true;
    if (repository["isEmpty"].flag() && repository["templateRepository"]) fields["copying"] = true;
    return {.items = {MakeItem("", "", fields)}};
  }
};

}  // namespace

const observe::Source& Files() { return The<FileSource>(); }

// A branch's name cannot hold a colon.
observe::Scope FileScope(const observe::Scope& repository, std::string_view branch,
                         std::string_view path) {
  return {absl::StrCat(repository.id, ":", branch, ":", path), repository.hint};
}

}  // namespace frugal::github
