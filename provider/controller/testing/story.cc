#include "provider/controller/testing/story.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_format.h"

namespace frugal::controller {
namespace {

// As `kubectl get -o yaml` gives it, less what the API server would refuse or replace.
json::object Exported(json::object object) {
  object.erase("status");
  for (const char* field : {"uid", "resourceVersion", "generation", "creationTimestamp"}) {
    Child(object, "metadata").erase(field);
  }
  return object;
}

}  // namespace

std::string_view NameOf(Move move) {
  static constexpr std::array<std::string_view, kMoves> kNames = {"apply again",
                                                                  "rename in git",
                                                                  "rename outside",
                                                                  "a stranger takes the name",
                                                                  "delete outside",
                                                                  "copy",
                                                                  "move",
                                                                  "restore",
                                                                  "repoint",
                                                                  "prune",
                                                                  "crash",
                                                                  "crash after a write",
                                                                  "lag",
                                                                  "a stray sticker"};
  return kNames.at(static_cast<size_t>(move));
}

Story::Story(bool imported, uint32_t seed) : world_({}, seed) {
  for (ToyApi* each : {&world_.api, &world_.other_api}) {
    each->names_boxes = true;
    each->lag = [this] { return absl::Seconds(lagging_ ? 9 : 0); };
  }
  world_.other_api.AddSticker(world_.other_api.AddBox({{"name", name_}, {"color", "theirs"}}),
                              "theirs");
  world_.after_write = [this](bool external) {
    if (external && std::exchange(armed_, false)) world_.Kill();
    return absl::OkStatus();
  };
  if (imported) world_.api.AddBox({{"name", external_name_ = name_}, {"color", "old"}});
  world_.Apply(Inventories(), std::string(Oracle::kInventory),
               R"({"spec": {"forProvider": {"action": "Remove", "removeAfter": "30s"}}})");
  ApplyGit();
  Wait();
  for (const kube::Resource* kind : {&Boxes(), &Stickers(), &Inventories()}) {
    for (json::object& object : world_.cluster.List(*kind))
      backup_.emplace_back(kind, Exported(std::move(object)));
  }
}

std::string Story::BoxNamed(const std::string& name) {
  for (const auto& [id, box] : api().at("")) {
    if (JsonView(box.fields)["name"].text() == name) return id;
  }
  return "";
}

bool Story::IsLive(const std::string& object) {
  return world_.Get(Boxes(), object) &&
         world_.Read(Boxes(), object, "/metadata/deletionTimestamp").empty();
}

// Each apply has another colour, so that it shows where the object's writes go.
void Story::ApplyGit() {
  if (!world_.Get(Boxes(), object_)) adopting_ = true;
  const std::string color = Fresh("c");
  world_.Apply(
      Boxes(), object_,
      absl::StrFormat(R"({"spec": {"forProvider": {"name": "%s", "color": "%s"}}})", name_, color));
  if (!external_name_.empty())
    world_.Annotate(Boxes(), object_, "crossplane.io/external-name", external_name_);
  world_.Apply(
      Stickers(), "a-sticker",
      absl::StrFormat(
          R"({"spec": {"forProvider": {"name": "s", "color": "%s", "boxIdRef": {"name": "%s"}}}})",
          color, object_));
}

bool Story::CreateInDoubt() {
  return std::ranges::any_of(world_.cluster.List(Boxes()), [](const json::object& object) {
    const JsonView annotations = JsonView(object)["metadata"]["annotations"];
    return annotations["crossplane.io/external-create-pending"] &&
           !annotations["crossplane.io/external-create-succeeded"];
  });
}

bool Story::TakeName() {
  // What appears while a create of ours is in doubt counts as ours, by design.
  if (CreateInDoubt()) return false;
  std::vector<std::string> names = former_names_;
  names.push_back(name_);
  const auto free = std::ranges::find_if(names.rbegin(), names.rend(),
                                         [&](auto& name) { return BoxNamed(name).empty(); });
  if (free == names.rend()) return false;
  const std::string id = api().AddBox({{"name", *free}, {"color", "theirs"}});
  // Times are in whole seconds, and one from the very second of a lost create counts as ours too.
  api().Change([&](ToyApi::State& state) { state[""][id].created -= absl::Seconds(1); });
  return true;
}

bool Story::Copy() {
  if (!IsLive(object_) || next_family_ > 'd') return false;
  json::object copy = Exported(*world_.Get(Boxes(), object_));
  Child(copy, "spec")["forProvider"] = json::object{{"name", Fresh("copy")}, {"color", "copied"}};
  world_.Apply(Boxes(), std::string(1, next_family_++), json::serialize(copy));
  return true;
}

void Story::Restore() {
  world_.Kill();
  for (const kube::Resource* kind : {&Boxes(), &Stickers(), &Inventories()}) {
    for (const json::object& object : world_.cluster.List(*kind))
      world_.Lose(*kind, kube::KeyOf(object));
  }
  for (const auto& [kind, object] : backup_)
    world_.Apply(*kind, kube::KeyOf(object), json::serialize(object));
  former_names_.push_back(std::exchange(name_, "shop"));
  object_ = "a0";
  restored_ = true;
  adopting_ = false;
  if (!stopped_) Restart();
}

void Story::Restart() {
  stopped_ = false;
  world_.Restart();
}

bool Story::Make(Move move) {
  const bool crashed = world_.killed() && !stopped_;
  const bool leaving = world_.Get(Boxes(), object_) && !IsLive(object_);
  const std::string box = BoxNamed(name_);
  switch (move) {
    case Move::kApplyAgain:
    case Move::kRenameInGit:
      if (leaving) return false;
      if (move == Move::kRenameInGit) former_names_.push_back(std::exchange(name_, Fresh("shop")));
      ApplyGit();
      break;
    case Move::kRenameOutside:
      // Its name is all that a lost create can be found by.
      if (box.empty() || CreateInDoubt()) return false;
      api().Change([&](ToyApi::State& state) { state[""][box].fields["name"] = Fresh("aside"); });
      break;
    case Move::kStrangerTakesName:
      if (!TakeName()) return false;
      break;
    case Move::kDeleteOutside:
      if (box.empty()) return false;
      api().Change([&](ToyApi::State& state) { state[""].erase(box), state.erase(box); });
      break;
    case Move::kCopy:
      if (!Copy()) return false;
      break;
    case Move::kMove: {
      if (!IsLive(object_)) return false;
      const std::string old = std::exchange(object_, Fresh("a"));
      ApplyGit();
      world_.Delete(Boxes(), old);
      break;
    }
    case Move::kRestore:
      Restore();
      break;
    case Move::kRepoint:
      repointed_ = !repointed_;
      world_.Apply(
          ClusterConfigs(), "default",
          repointed_ ? R"({"spec": {"server": "other"}})" : R"({"spec": {"server": null}})");
      break;
    case Move::kPrune:
      if (!IsLive(object_)) return false;
      world_.Delete(Boxes(), object_);
      if (world_.Get(Stickers(), "a-sticker")) world_.Delete(Stickers(), "a-sticker");
      break;
    case Move::kCrash:
      stopped_ = !stopped_;
      stopped_ ? world_.Kill() : Restart();
      break;
    case Move::kCrashAfterWrite:
      if (std::exchange(armed_, true)) return false;
      break;
    case Move::kLag:
      lagging_ = !lagging_;
      break;
    case Move::kStraySticker:
      if (box.empty() || repointed_) return false;
      api().AddSticker(box, Fresh(Oracle::kStray));
      break;
  }
  if (crashed && world_.killed() && !stopped_) Restart();
  return true;
}

void Story::Wait(std::optional<absl::Duration> duration) {
  // A name can mean only what reads show under it, and a snapshot is up to a poll old.
  for (const ToyApi::State* state : api().StatesWithin(absl::Seconds(70))) {
    for (const auto& [id, box] : state->at("")) {
      if (adopting_ && external_name_ == name_ && JsonView(box.fields)["name"].text() == name_)
        oracle_.Give('a', api(), id);
    }
  }
  world_.RunFor(duration.value_or(lagging_ ? absl::Seconds(3) : absl::Minutes(2)));
  if (!duration && !lagging_ && !world_.killed() && !BoxNamed(name_).empty() &&
      oracle_.HasAnyIn('a', api()) && (external_name_ == name_ || external_name_.empty())) {
    adopting_ = false;
  }
}

std::vector<std::string> Story::Verdict() {
  armed_ = lagging_ = false;
  if (world_.killed()) Restart();
  Wait(absl::Minutes(20));

  const bool stuck =
      std::ranges::any_of(world_.cluster.List(Boxes()), [&](const json::object& object) {
        return !IsLive(JsonView(object)["metadata"]["name"].id());
      });
  std::vector<std::string> wrong;
  for (const ToyApi* each : {&world_.api, &world_.other_api}) {
    std::ranges::move(oracle_.WrongWrites(*each), std::back_inserter(wrong));
    std::ranges::move(Oracle::Duplicates(*each, restored_ || stuck), std::back_inserter(wrong));
  }
  // A stray is gone, or the Inventory says why not.
  const std::string inventory(Oracle::kInventory);
  const bool explained =
      repointed_ || !world_.Condition(Inventories(), inventory, "DeletionHeld").empty() ||
      !world_.Read(Inventories(), inventory, "/status/atProvider/found/0/note").empty();
  if (Oracle::HasStrays(world_.api) && !explained) wrong.emplace_back("a stray has stayed");
  world_.ClearLogs();
  world_.RunFor(absl::Minutes(5));
  if (!world_.cluster.writes.empty() || !world_.passes.empty())
    wrong.emplace_back("it never settles");
  // An object is as git says, or else says why not.
  for (const json::object& object : world_.cluster.List(Boxes())) {
    const std::string name = JsonView(object)["metadata"]["name"].id();
    const JsonView declared = JsonView(object)["spec"]["forProvider"];
    const std::string synced = world_.Condition(Boxes(), name, "Synced");
    const std::string box = BoxNamed(declared["name"].id());
    const bool in_force = IsLive(name) && !box.empty() &&
                          api().at("").at(box).fields.at("color") == declared["color"].Copy();
    if (synced == "True" ? !in_force : !synced.starts_with("False: ")) {
      wrong.push_back(absl::StrCat(name, " is not in force, and is Synced=", synced));
    }
  }
  return wrong;
}

}  // namespace frugal::controller
