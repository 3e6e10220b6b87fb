#include "provider/cli/manifests/manifests.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/base/file.h"
#include "provider/kube/client.h"

namespace frugal::cli {
namespace {

namespace fs = std::filesystem;

void AddObject(Document document, const std::string& file, Manifests& into) {
  const JsonView view(document.value);
  const std::string_view kind = view["kind"].text();
  if (kind.ends_with("List") && view["items"].present()) {
    if (!view["items"].is_array()) return;
    json::array& items = document.value.at("items").get_array();
    for (size_t i = 0; i < items.size(); ++i) {
      // The API server leaves the type out of a typed list's items.
      if (json::object* const item = items[i].if_object(); item != nullptr && kind != "List") {
        item->emplace("apiVersion", view["apiVersion"].text());
        item->emplace("kind", kind.substr(0, kind.size() - 4));
      }
      AddObject({std::move(items[i]), document.place["items"][i]}, file, into);
    }
  } else if (kind.empty() || view["apiVersion"].text().empty()) {
    into.errors.push_back(absl::StrCat(file, ":", document.place.line,
                                       ": not a Kubernetes object, since it has no ",
                                       kind.empty() ? "kind" : "apiVersion"));
  } else {
    into.objects.push_back(
        {std::move(document.value.get_object()), file, std::move(document.place)});
  }
}

// Not by the name /dev/stdin, which cannot be opened where it is a socket.
absl::StatusOr<std::string> ReadStandardInput() {
  constexpr size_t kMaxBytes = size_t{64} << 20;
  std::string text;
  std::array<char, 4096> chunk{};
  while (std::cin.read(chunk.data(), chunk.size()).gcount() > 0) {
    text.append(chunk.data(), std::cin.gcount());
    if (text.size() > kMaxBytes) return absl::OutOfRangeError("standard input is over 64 MiB");
  }
  return text;
}

void LoadFile(const std::string& path, Manifests& into) {
  const absl::StatusOr<std::string> text = ReadInput(path);
  if (text.ok()) {
    ParseManifests(*text, path == "-" ? "stdin" : path, into);
  } else {
    into.errors.emplace_back(text.status().message());
  }
}

void LoadFolder(const std::string& folder, Manifests& into) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = absl::AsciiStrToLower(entry->path().filename().string());
    const fs::path extension = fs::path(name).extension();
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == ".yaml" || extension == ".yml" || extension == ".json") &&
               !entry->is_directory(error) && entry->path().stem() != "kustomization") {
      files.push_back(entry->path());
    }
  }
  if (error) into.errors.push_back(absl::StrCat("cannot list ", folder, ": ", error.message()));
  std::ranges::sort(files);
  for (const std::string& file : files) LoadFile(file, into);
}

}  // namespace

absl::StatusOr<std::string> ReadInput(const std::string& path) {
  return path == "-" ? ReadStandardInput() : ReadFile(path);
}

std::string_view Manifest::group() const {
  const size_t slash = api_version().find('/');
  return slash == std::string_view::npos ? "" : api_version().substr(0, slash);
}

std::string Manifest::Title() const { return absl::StrCat(kind(), " ", kube::KeyOf(object)); }

std::string Manifest::Where(int line) const {
  return absl::StrCat(file, ":", line != 0 ? line : lines.line, ": ", Title());
}

void ParseManifests(std::string_view text, const std::string& file, Manifests& into) {
  absl::StatusOr<std::vector<Document>> documents = ReadDocuments(text);
  if (!documents.ok()) {
    into.errors.push_back(absl::StrCat(file, ":", documents.status().message()));
    return;
  }
  for (Document& document : *documents) AddObject(std::move(document), file, into);
}

Manifests LoadManifests(const std::vector<std::string>& paths) {
  Manifests manifests;
  for (const std::string& path : paths) {
    std::error_code unreadable;  // LoadFile says why.
    (fs::is_directory(path, unreadable) ? LoadFolder : LoadFile)(path, manifests);
  }
  return manifests;
}

}  // namespace frugal::cli
