#include "provider/cli/migrate/migrate.h"

#include <map>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "provider/cli/manifests/yaml_writer.h"

namespace frugal::cli {

int RunMigrate(Console& console, const MigrateOptions& options) {
  const Manifests manifests = LoadManifests(options.paths);
  for (const std::string& error : manifests.errors) console.Fail(error);

  Validator validator;
  std::map<std::string_view, int> unrelated;
  absl::flat_hash_map<std::string, const Manifest*> sources;  // By the new object's title.
  bool warned = false;
  for (const Manifest& manifest : manifests.objects) {
    if (!IsConvertible(manifest)) {
      ++unrelated[manifest.kind()];
      continue;
    }
    const std::string_view kind = KindFor(manifest.kind());
    if (!options.kinds.empty() && !absl::c_linear_search(options.kinds, kind)) continue;
    Conversion conversion = Convert(manifest, options.convert, validator);
    if (conversion.object) {
      const std::string title = absl::StrCat(JsonView(*conversion.object)["kind"].text(), " ",
                                             kube::KeyOf(*conversion.object));
      if (const auto [first, is_new] =
              sources.emplace(title + JsonView(*conversion.object)["apiVersion"].id(), &manifest);
          is_new) {
        console.out() << WriteDocument(*conversion.object);
      } else {
        conversion.warnings.push_back(absl::StrCat(manifest.Where(), ": not converted, since ",
                                                   first->second->Where(), " also becomes ",
                                                   title));
      }
    }
    for (const std::string& warning : conversion.warnings) console.Say("warning: " + warning);
    warned = warned || !conversion.warnings.empty();
  }

  if (!unrelated.empty()) {
    console.Say("note: left out objects of other APIs: " +
                absl::StrJoin(unrelated, ", ", [](std::string* out, const auto& kind) {
                  absl::StrAppend(out, kind.second, " ", kind.first);
                }));
  }
  if (!manifests.errors.empty()) return kExitError;
  if (sources.empty() && !warned) {
    return console.Fail(
        "there is no object of provider-upjet-github, provider-upjet-aws's IAM or iam-manager in "
        "what -f names");
  }
  console.Say(absl::StrCat("Converted ", Count(sources.size(), "object"), "."));
  return warned ? kExitAttention : 0;
}

}  // namespace frugal::cli
