// The Kubernetes objects in files, folders or standard input.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "provider/cli/manifests/yaml_reader.h"

namespace frugal::cli {

struct Manifest {
  JsonView view() const { return object; }
  std::string_view kind() const { return view()["kind"].text(); }
  std::string_view api_version() const { return view()["apiVersion"].text(); }
  // Empty for the core group.
  std::string_view group() const;
  // "Kind namespace/name".
  std::string Title() const;
  // "FILE:LINE: Kind namespace/name", to begin a message.
  std::string Where(int line = 0) const;

  json::object object;
  std::string file;
  LineTree lines;
};

struct Manifests {
  std::vector<Manifest> objects;
  // What could not be read, each beginning with its file and line.
  std::vector<std::string> errors;
};

// Adds the objects in `text`, with Lists unpacked.
void ParseManifests(std::string_view text, const std::string& file, Manifests& into);

// Each path is a file, "-" for standard input, or a folder, which gives its .yaml, .yml and .json
// files at any depth in order of name, but for hidden ones.
Manifests LoadManifests(const std::vector<std::string>& paths);

// A file's text, or for "-" that of standard input.
absl::StatusOr<std::string> ReadInput(const std::string& path);

}  // namespace frugal::cli
