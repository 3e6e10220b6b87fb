// Crashes at every write, and a seeded mix of everything that goes wrong. FRUGAL_SEEDS sets how
// many seeds run, from FRUGAL_FIRST_SEED. A seed repeats exactly.
#include <iostream>
#include <map>
#include <random>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/base/file.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/controller/testing/story.h"
#include "provider/controller/testing/world.h"

namespace frugal::controller {
namespace {

using ::absl::Minutes;
using ::absl::Seconds;

std::string BoxManifest(const std::string& name, const std::string& color) {
  return absl::StrFormat(R"({"spec": {"forProvider": {"name": "%s", "color": "%s"}}})", name,
                         color);
}

std::string StickerManifest(const std::string& name, const std::string& box,
                            const std::string& color) {
  return absl::StrFormat(
      R"({"spec": {"forProvider": {"name": "%s", "boxIdRef": {"name": "%s"}, "color": "%s"}}})",
      name, box, color);
}

// Every thing in the API, as "box=colour" or "box/sticker=colour".
std::multiset<std::string> Contents(const ToyApi& api) {
  std::multiset<std::string> contents;
  for (const auto& [id, box] : api.at("")) {
    const JsonView fields(box.fields);
    contents.insert(absl::StrCat(fields["name"].text(), "=", fields["color"].text()));
    for (const auto& [name, sticker] : api.at(id)) {
      contents.insert(absl::StrCat(fields["name"].text(), "/", name, "=",
                                   JsonView(sticker.fields)["color"].text()));
    }
  }
  return contents;
}

// Returns false if there were too few writes to reach the crash.
bool CrashOnce(int crash_at) {
  World world;
  world.api.AddBox({{"name", "stranger"}, {"color", "blue"}});
  int moments = 0;
  const auto moment = [&] {
    if (moments++ == crash_at) world.Kill();
    return absl::OkStatus();
  };
  world.before = [&](bool, bool write) { return write ? moment() : absl::OkStatus(); };
  world.after_write = [&](bool) { return moment(); };
  const auto expect = [&](std::multiset<std::string> contents) {
    world.RunFor(Seconds(5));
    if (world.killed()) world.Restart();
    world.RunFor(Minutes(2));
    contents.insert("stranger=blue");
    EXPECT_EQ(Contents(world.api), contents);
  };

  world.Apply(Boxes(), "a", BoxManifest("a", "red"));
  world.Apply(Boxes(), "b", BoxManifest("b", "red"));
  world.Apply(Stickers(), "s", StickerManifest("s", "a", "red"));
  expect({"a=red", "b=red", "a/s=red"});
  EXPECT_EQ(world.Condition(Stickers(), "s", "Ready"), "True");
  world.Apply(Boxes(), "a", BoxManifest("renamed", "pink"));
  world.Apply(Stickers(), "s", StickerManifest("s", "b", "red"));
  expect({"renamed=pink", "b=red", "b/s=red"});
  world.Delete(Stickers(), "s");
  world.Delete(Boxes(), "a");
  expect({"b=red"});
  EXPECT_FALSE(world.Get(Boxes(), "a") || world.Get(Stickers(), "s"));
  EXPECT_EQ(world.ExternalName("b").empty(), false);
  return moments > crash_at;
}

TEST(Simulation, ConvergesAfterACrashBeforeOrAfterAnyWrite) {
  int crash_at = 0;
  for (bool more = true; more && !HasFailure(); ++crash_at) {
    SCOPED_TRACE(absl::StrCat("crash at moment ", crash_at));
    more = CrashOnce(crash_at);
  }
  EXPECT_GT(crash_at, 60);
}

class Storm {
 public:
  static constexpr double kRate = 3;
  static constexpr absl::Duration kRequestGap = absl::Milliseconds(50);

  explicit Storm(int seed) : random_(seed), world_({.max_reconcile_rate = kRate}, seed) {
    world_.api.page_size = 2;
    world_.api.AddBox({{"name", "stranger"}, {"color", "blue"}});
    world_.api.lag = [this] { return stormy_ && Chance(30) ? Seconds(Pick(9)) : Seconds(0); };
    world_.before = [this](bool external, bool) {
      if (external) RETURN_IF_ERROR(PassBudget());
      // Pages shift under a walk.
      if (external && stormy_ && Chance(3)) Drift();
      const absl::Status fault = Fault(external);
      if (external) {
        Note(world_.api.requests.back().verb, " ", fault.message());
      } else if (const auto& write = world_.cluster.writes.back(); write.kind != "Event") {
        Note(write.verb, " ", write.key, " ", json::serialize(write.body), " ", fault.message());
      }
      return fault;
    };
    world_.after_write = [this](bool) {
      const absl::Status fault = Fault(false);
      if (!fault.ok()) Note("reply lost");
      return fault.ok() ? fault : absl::DeadlineExceededError("the reply was lost");
    };
  }

  // Returns everything that happened.
  std::string Run() {
    for (int step = 0; step < 40; ++step) {
      Chance(70) ? Edit() : Drift();
      world_.RunFor(Seconds(Chance(50) ? Pick(2) : Pick(40)));
      if (!world_.killed() && !Chance(3)) continue;
      Note("restart");
      CheckReconcileRate();
      world_.Restart();
    }
    stormy_ = false;
    world_.RunFor(Minutes(45));
    Check();
    CheckReconcileRate();
    world_.ClearLogs();
    world_.RunFor(Minutes(10));
    EXPECT_EQ(world_.cluster.writes.size(), 0);
    EXPECT_EQ(world_.ExternalWrites(), 0);
    EXPECT_EQ(world_.passes.size(), 0);
    // Twelve polls at most, of four boxes and four stickers, each by its ID and by its name.
    EXPECT_LE(world_.api.requests.size(), 12 * 8 * 2);
    if (::testing::Test::HasFailure()) std::cout << journal_;
    return journal_;
  }

 private:
  void Note(const auto&... parts) {
    const std::string time =
        absl::FormatTime("%H:%M:%E1S ", world_.clock.Now(), absl::UTCTimeZone());
    absl::StrAppend(&journal_, time, parts..., "\n");
  }
  int Pick(int count) { return static_cast<int>(random_() % count); }
  bool Chance(int percent) { return Pick(100) < percent; }
  std::string Color() { return absl::StrCat("c", Pick(3)); }

  absl::Status Fault(bool may_throttle) {
    if (!stormy_ || !Chance(8)) return absl::OkStatus();
    if (Chance(10)) world_.Kill();
    if (!may_throttle || !Chance(30)) return absl::UnavailableError("a fault");
    return budget_.Pause(next_request_ = world_.clock.Now() + Seconds(Pick(60)));
  }

  // As a back end's client does. The API checks that it is not asked too soon.
  absl::Status PassBudget() {
    RETURN_IF_ERROR(budget_.Acquire("", {{.limit = "pace", .price = kRequestGap}}, {}));
    EXPECT_GE(world_.clock.Now(), next_request_);
    next_request_ = world_.clock.Now() + kRequestGap;
    return absl::OkStatus();
  }

  // At most N x (T + 1) in any T seconds.
  void CheckReconcileRate() const {
    double excess = 0;
    absl::Time last = absl::UnixEpoch();
    for (const absl::Time pass : world_.passes) {
      const double drained = kRate * absl::ToDoubleSeconds(pass - std::exchange(last, pass));
      excess = std::max(0.0, excess - drained) + 1;
      ASSERT_LE(excess, kRate + 1e-3) << pass;
    }
  }

  void Edit() {
    const bool box = Chance(50);
    const kube::Resource& kind = box ? Boxes() : Stickers();
    const std::string name = absl::StrCat(box ? "b" : "s", Pick(4));
    if (!world_.Read(kind, name, "/metadata/deletionTimestamp").empty()) return;
    const bool remove = world_.Get(kind, name) && Chance(30);
    Note("user ", remove ? "deletes " : "applies ", name);
    if (remove) return world_.Delete(kind, name);
    world_.Apply(kind, name,
                 box ? BoxManifest(name, Color())
                     : StickerManifest(name, absl::StrCat("b", Pick(4)), Color()));
  }

  void Drift() {
    world_.api.Change([&](ToyApi::State& state) {
      const auto collection = std::next(state.begin(), Pick(static_cast<int>(state.size())));
      ToyApi::Things& things = collection->second;
      if (things.empty()) return;
      const auto thing = std::next(things.begin(), Pick(static_cast<int>(things.size())));
      if (thing->second.fields["name"] == "stranger") return;
      if (Chance(60)) {
        thing->second.fields["color"] = "drifted";
        return;
      }
      Note("someone deletes ", thing->first, " ", collection->first);
      if (collection->first.empty()) state.erase(thing->first);
      things.erase(thing);
    });
  }

  // Exactly what the objects declare exists: nothing duplicated, leaked or wrongly deleted.
  void Check() {
    std::multiset<std::string> wanted = {"stranger=blue"};
    std::map<std::string, std::string> boxes;
    for (const json::object& object : world_.cluster.List(Boxes())) {
      const std::string name = JsonView(object)["metadata"]["name"].id();
      EXPECT_EQ(world_.Condition(Boxes(), name, "Synced"), "True") << object;
      EXPECT_FALSE(JsonView(object)["metadata"]["deletionTimestamp"]) << object;
      wanted.insert(absl::StrCat(name, "=", world_.Read(Boxes(), name, "/spec/forProvider/color")));
      boxes[world_.ExternalName(name)] = name;
    }
    for (const json::object& object : world_.cluster.List(Stickers())) {
      const JsonView view(object);
      const JsonView spec = view["spec"]["forProvider"];
      EXPECT_FALSE(view["metadata"]["deletionTimestamp"]) << object;
      if (world_.Get(Boxes(), spec["boxIdRef"]["name"].id())) {
        EXPECT_EQ(world_.Condition(Stickers(), spec["name"].id(), "Synced"), "True") << object;
        wanted.insert(absl::StrCat(spec["boxIdRef"]["name"].text(), "/", spec["name"].text(), "=",
                                   spec["color"].text()));
      } else {
        // It was pointed at a box that is missing, and stays where it was until that appears.
        stranded_.insert(spec["name"].id());
      }
    }
    std::multiset<std::string> found = Contents(world_.api);
    std::erase_if(found, [&](const std::string& thing) {
      return thing.size() > 5 && thing[2] == '/' && stranded_.contains(thing.substr(3, 2));
    });
    EXPECT_EQ(found, wanted);
  }

  std::mt19937 random_;
  World world_;
  observe::Budget budget_{world_.clock, "storm"};
  absl::Time next_request_;
  bool stormy_ = true;
  std::string journal_;  // Printed on a failure.
  std::set<std::string> stranded_;
};

// What people do, at random, while requests fail, replies are lost and the provider is killed.
std::string PlayStory(int seed) {
  std::mt19937 random(seed);
  Story story(/*imported=*/seed % 2 == 1, seed);
  World& world = story.world();
  std::string journal;
  bool stormy = true;
  const auto fault = [&](const absl::Status& error) {
    return stormy && random() % 100 < 5 ? error : absl::OkStatus();
  };
  world.before = [&](bool external, bool write) {
    absl::StrAppend(&journal, absl::ToUnixMillis(world.clock.Now()) % 100'000'000,
                    external ? " api " : " kube ");
    if (!external)
      absl::StrAppend(&journal, world.cluster.writes.back().key, " ",
                      json::serialize(world.cluster.writes.back().body));
    if (external && write) journal += "write";
    const absl::Status status = fault(absl::UnavailableError("a fault"));
    absl::StrAppend(&journal, status.message(), "\n");
    return status;
  };
  world.after_write = [&, crash = world.after_write](bool external) {
    RETURN_IF_ERROR(crash(external));
    return fault(absl::DeadlineExceededError("the reply was lost"));
  };
  for (int step = 0; step < 12; ++step) {
    const auto move = static_cast<Move>(random() % kMoves);
    if (story.Make(move)) absl::StrAppend(&journal, "== ", NameOf(move), "\n");
    story.Wait(absl::Seconds(random() % 2 == 0 ? random() % 3 : random() % 120));
  }
  stormy = false;
  EXPECT_THAT(story.Verdict(), ::testing::IsEmpty()) << journal;
  return journal;
}

void ForEachSeed(const std::function<void(int)>& run) {
  const int first = NumberFrom("FRUGAL_FIRST_SEED", 0);
  const int end = first + NumberFrom("FRUGAL_SEEDS", 300);
  for (int seed = first; seed < end && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    run(seed);
  }
}

TEST(Simulation, ConvergesAndGoesQuietAfterAStorm) {
  ForEachSeed([](int seed) { Storm(seed).Run(); });
}

TEST(Simulation, NeverWritesToTheWrongResourceWhateverPeopleDo) { ForEachSeed(PlayStory); }

TEST(Simulation, ASeedRepeatsExactly) {
  std::string all;
  for (int seed = 0; seed < 30; ++seed) {
    const std::string journal = Storm(seed).Run() + PlayStory(seed);
    ASSERT_TRUE(journal == Storm(seed).Run() + PlayStory(seed)) << "seed " << seed;
    all += journal;
  }
  // Another process, with other addresses and hashes, must print the same.
  std::cout << "digest " << Digest(all, 16) << "\n";
}

}  // namespace
}  // namespace frugal::controller
