// An external API in memory, with the faults of real ones, and its back end.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "provider/base/clock.h"
#include "provider/sdk/backend.h"

namespace frugal::controller {

// Not thread-safe. Boxes are in the collection "", and a box's stickers in the one of its ID.
class ToyApi {
 public:
  struct Thing {
    json::object fields;
    absl::Time created;
    std::string creator;  // The object that made it, if one did.

    bool operator==(const Thing&) const = default;
  };
  using Things = std::map<std::string, Thing>;  // Boxes by ID, stickers by name.
  using State = std::map<std::string, Things>;
  struct Request {
    std::string verb;  // "list", "get", "create", "update" or "delete".
    absl::Time time;
    // Of a write: the object that sent it, the box that it was to or in, and whether it had effect.
    std::string writer;
    std::string box;
    std::string key;
    bool landed = false;
    bool is_write() const { return verb != "list" && verb != "get"; }
  };

  ToyApi(Clock& clock, std::string name) : name(std::move(name)), clock_(clock) {}
  // The tokens "reader" and "outsider" may not write. It can say so of "outsider", and that "admin"
  // may.
  sdk::Backend MakeBackend();

  // Changes behind the provider's back.
  std::string AddBox(json::object fields);
  void AddSticker(const std::string& box, const std::string& sticker);
  void Change(const std::function<void(State&)>& change);
  const State& state() const { return history_.back().second; }
  // Every state that a read could show that lags by at most `most_lag`.
  std::vector<const State*> StatesWithin(absl::Duration most_lag) const;
  Things at(const std::string& collection) const;
  int Count(std::string_view verb) const;

  // For the back end.
  absl::StatusOr<const State*> Read(std::string verb);
  absl::Status Write(Request request, const std::function<absl::Status(State&)>& change);
  // Nothing can keep a write from meeting a namesake that no read shows yet, so only such a one is
  // refused. A client that does not look first makes a duplicate.
  absl::Status CheckUnseenName(JsonView box_name) const;
  std::string NewId() { return std::to_string(++last_id_); }
  absl::Time Now() const { return clock_.Now(); }

  const std::string name;
  ToyApi* elsewhere = nullptr;  // Where a config with `spec.server` leads.
  bool names_boxes = false;     // A box's external name is its name, and not its ID.
  std::vector<Request> requests;
  size_t page_size = 100;
  bool tells_creation_time = true;
  // How far behind a read is.
  std::function<absl::Duration()> lag = [] { return absl::ZeroDuration(); };
  // An error from `before` stops the request; one from `after_write` only loses its reply.
  std::function<absl::Status(const Request&)> before = [](auto&) { return absl::OkStatus(); };
  std::function<absl::Status(const Request&)> after_write = [](auto&) { return absl::OkStatus(); };

 private:
  const State& Shown() const;

  Clock& clock_;
  std::vector<std::pair<absl::Time, State>> history_ = {{absl::InfinitePast(), {{"", {}}}}};
  int last_id_ = 1000;
};

}  // namespace frugal::controller
