// Which objects declare a resource that discovery found. It does no I/O of its own.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "provider/estate/objects.h"
#include "provider/lifecycle/safeguards.h"
#include "provider/sdk/backend.h"

namespace frugal::estate {

struct Declarer {
  // From the strongest.
  enum class How : uint8_t {
    kFully,
    kElsewhere,  // Through another config.
    kPerhaps,    // It is unresolved or paused, and could mean this resource.
    kInPart,     // The resource has more than `at_most`.
  };

  std::string Title() const { return absl::StrCat(kind, " ", key); }

  How how = How::kFully;
  std::string_view kind;
  kube::Key key;
  const json::object* at_most = nullptr;
};

// What the config's access rules give a namespace over one resource. Empty if they refuse it.
std::optional<lifecycle::Safeguards::Access> AccessTo(const sdk::Found& resource,
                                                      std::string_view ns,
                                                      const lifecycle::Safeguards& safeguards);
// Whether they would let it adopt that.
bool MayAdopt(const sdk::Found& resource, std::string_view ns,
              const lifecycle::Safeguards& safeguards);

// It keeps what it has read of the objects, so make one for each look at them.
class Declarations {
 public:
  Declarations(Objects& objects, const sdk::Backend& backend,
               const lifecycle::Safeguards& safeguards)
      : objects_(objects), backend_(backend), safeguards_(safeguards) {}

  // Whether an admitted object is bound to it. It need not have been observed, and no object is
  // parsed.
  bool IsBound(const sdk::Found& resource);
  // For each, the objects that stand for it, name it or list it, the strongest first.
  std::vector<std::vector<Declarer>> Of(const std::vector<sdk::Found>& resources);

 private:
  struct Bound {
    kube::Key key;
    bool ours = false;
  };
  struct Index {
    std::vector<Bound> bound;
    absl::flat_hash_map<size_t, absl::InlinedVector<uint32_t, 2>> by_footprint;
    std::vector<kube::Key> unsettled;  // Of ours.
  };

  const Index& IndexOf(std::string_view kind);
  std::vector<Declarer> BoundTo(const sdk::Found& resource);

  Objects& objects_;
  const sdk::Backend& backend_;
  const lifecycle::Safeguards& safeguards_;
  std::map<std::string_view, Index> indexes_;
};

}  // namespace frugal::estate
