#include "provider/cli/manifests/object_names.h"

#include "absl/container/flat_hash_map.h"
#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace frugal::cli {
namespace {

constexpr size_t kLongest = 63;
constexpr size_t kSuffixSize = 9;

}  // namespace

std::string Slug(std::string_view text) {
  std::string slug;
  for (const char letter : text) {
    if (absl::ascii_isalnum(letter)) {
      slug += absl::ascii_tolower(letter);
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

std::vector<std::string> ObjectNames(const std::vector<Naming>& namings,
                                     const std::vector<std::string>& taken) {
  struct Demand {
    int all = 0;
    int exact = 0;
  };
  std::vector<std::string> names;
  absl::flat_hash_map<std::string, Demand> demands;
  for (const std::string& name : taken) demands[name] = {.all = 2, .exact = 2};
  for (const Naming& naming : namings) {
    Demand& demand = demands[names.emplace_back(Slug(naming.wanted))];
    ++demand.all;
    demand.exact += names.back() == naming.wanted ? 1 : 0;
  }
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string slug = names[i];
    const Demand demand = demands[slug];
    const bool its_own = demand.all == 1 || (demand.exact == 1 && slug == namings[i].wanted);
    if (its_own && !slug.empty() && slug.size() <= kLongest) continue;
    auto hash = static_cast<uint32_t>(absl::ComputeCrc32c(namings[i].identity));
    do {
      names[i] = Slug(absl::StrFormat("%s-%08x", slug.substr(0, kLongest - kSuffixSize), hash++));
    } while (!demands.try_emplace(names[i]).second);
  }
  return names;
}

}  // namespace frugal::cli
