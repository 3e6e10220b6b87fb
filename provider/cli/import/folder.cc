#include "provider/cli/import/folder.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "provider/cli/manifests/manifests.h"
#include "provider/cli/manifests/object_names.h"

namespace frugal::cli {

absl::Status CheckUnused(const std::string& folder) {
  std::error_code error;
  if (!std::filesystem::exists(folder, error)) return absl::OkStatus();
  if (std::filesystem::is_directory(folder, error) &&
      std::ranges::none_of(LoadManifests({folder}).objects, [](const Manifest& each) {
        return each.view()["spec"]["forProvider"].present();
      })) {
    return absl::OkStatus();
  }
  return absl::AlreadyExistsError(
      absl::StrCat(folder,
                   " holds manifests already, or is no folder; name another, or add what is "
                   "missing with --undeclared-in ",
                   folder));
}

absl::Status WriteFolder(const std::string& folder, const Files& files) {
  for (const auto& [home, text] : files) {
    // Slugs keep outside names from leading anywhere else, or differing only in case.
    std::filesystem::path path = folder;
    for (const std::string_view part : absl::StrSplit(home, absl::MaxSplits('/', 1))) {
      const std::string slug = Slug(part).substr(0, 100);
      path /= slug.empty() || slug == "kustomization" ? slug + "_" : slug;
    }
    path += ".yaml";
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    // A file that is there may lack its last line's end.
    const bool continues = std::filesystem::exists(path, error);
    std::ofstream file(path, std::ios::app);
    file << (continues ? "\n" : "") << text << std::flush;
    if (!file) return absl::ErrnoToStatus(errno, "cannot write " + path.string());
  }
  return absl::OkStatus();
}

}  // namespace frugal::cli
