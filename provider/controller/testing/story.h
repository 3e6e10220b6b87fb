// What people do to a managed resource over its life, for the model check and the simulation.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "provider/controller/testing/oracle.h"
#include "provider/controller/testing/world.h"

namespace frugal::controller {

enum class Move : uint8_t {
  kApplyAgain,
  kRenameInGit,
  kRenameOutside,
  kStrangerTakesName,
  kDeleteOutside,
  kCopy,     // Exports the object, changes both of its names, and applies that.
  kMove,     // Applies the manifest under another name, and deletes the old object.
  kRestore,  // Replaces all objects by a backup from the start, with new UIDs and no status.
  kRepoint,  // To a server that has a namesake with the same ID, or back.
  kPrune,
  kCrash,            // The provider stays down until this comes again.
  kCrashAfterWrite,  // It dies as its next external write lands, and stays down for one more move.
  kLag,              // Reads lag, and the moves come fast, until this comes again.
  kStraySticker,     // Someone sticks one on by hand.
};
inline constexpr int kMoves = 14;

std::string_view NameOf(Move move);

// One Box in git, with a Sticker that refers to it, and an Inventory that removes other stickers.
class Story {
 public:
  // The box is `imported` by its name, or else created.
  explicit Story(bool imported, uint32_t seed = 0);

  // Returns false, and does nothing, if the move is not possible now.
  bool Make(Move move);
  // Lets the provider run for as long as is usual between two moves.
  void Wait(std::optional<absl::Duration> duration = std::nullopt);
  // Lets everything settle, and returns what is wrong.
  std::vector<std::string> Verdict();

  World& world() { return world_; }

 private:
  ToyApi& api() { return repointed_ ? world_.other_api : world_.api; }
  std::string BoxNamed(const std::string& name);
  std::string Fresh(std::string_view prefix) { return absl::StrCat(prefix, ++count_); }
  bool IsLive(const std::string& object);
  bool CreateInDoubt();
  void ApplyGit();
  bool TakeName();
  bool Copy();
  void Restore();
  void Restart();

  World world_;
  Oracle oracle_;

  // What git says.
  std::string object_ = "a0";
  std::string name_ = "shop";
  std::string external_name_;

  std::vector<std::string> former_names_;
  std::vector<std::pair<const kube::Resource*, json::object>> backup_;
  int count_ = 0;
  char next_family_ = 'b';
  bool adopting_ = false;  // The object in git may not have met its resource yet.
  bool repointed_ = false;
  bool lagging_ = false;
  bool restored_ = false;
  bool stopped_ = false;
  bool armed_ = false;
};

}  // namespace frugal::controller
