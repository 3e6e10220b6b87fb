#include "provider/controller/testing/toy_api.h"

#include <algorithm>
#include <ranges>

#include "absl/functional/bind_front.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "provider/controller/testing/toys.pb.h"

namespace frugal::controller {
namespace {

struct ToySession : sdk::Session {
  ToySession(const sdk::SessionConfig& config, ToyApi& api)
      : Session(config.outside, {.api = "toys", .log_in = [] { return sdk::Grant(); }}),
        api(api),
        token(config.credentials) {}
  absl::StatusOr<sdk::Account> AccountOf(JsonView /*parameters*/,
                                         observe::Reader& /*reader*/) override {
    return sdk::Account{.server = api.name};
  }
  sdk::Rights ProbeRights() override {
    if (token == "admin") return sdk::Rights::kMayWrite;
    return token == "outsider" ? sdk::Rights::kMayNotWrite : sdk::Rights::kUnknown;
  }

  ToyApi& api;
  const std::string token;
};

absl::StatusOr<const ToyApi::Things*> ReadThings(observe::Api& session, const char* verb,
                                                 const observe::Scope& scope) {
  ASSIGN_OR_RETURN(const ToyApi::State* state, static_cast<ToySession&>(session).api.Read(verb));
  if (!state->contains(scope.id)) return absl::NotFoundError("no such box");
  return &state->at(scope.id);
}

observe::Item ToItem(const ToyApi::Things::value_type& thing) {
  return {thing.first, std::string(JsonView(thing.second.fields)["name"].text()),
          json::serialize(thing.second.fields)};
}

// Pages are offsets, so they shift.
class ToySource : public observe::Source {
 public:
  ToySource() : Source({.name = "toys"}) {}

  std::vector<absl::StatusOr<observe::Page>> ReadPages(
      observe::Api& session, absl::Span<const observe::PageRequest> requests,
      observe::Purpose /*purpose*/) const override {
    const auto things = ReadThings(session, "list", requests.front().scope);
    if (!things.ok()) return {things.status()};
    const size_t size = static_cast<ToySession&>(session).api.page_size;
    const size_t offset = requests.front().cursor.empty() ? 0 : std::stoul(requests.front().cursor);
    observe::Page page{.total_pages = ((*things)->size() + size - 1) / size};
    size_t index = 0;
    for (const auto& thing : **things) {
      if (index >= offset && index < offset + size) page.items.push_back(ToItem(thing));
      ++index;
    }
    if (offset + size < index) page.next = absl::StrCat(offset + size);
    if (page.items.size() == size) page.next_if_unchanged = absl::StrCat(offset + size);
    page.etag = "of";
    for (const observe::Item& item : page.items) absl::StrAppend(&page.etag, item.id, item.fields);
    return {page.etag == requests.front().etag ? observe::Page{.unchanged = true} : page};
  }

  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& session, const observe::Scope& scope,
                                             const observe::Key& key, std::string_view /*etag*/,
                                             observe::Purpose /*purpose*/) const override {
    ASSIGN_OR_RETURN(const ToyApi::Things* things, ReadThings(session, "get", scope));
    for (const auto& thing : *things) {
      const observe::Item item = ToItem(thing);
      if (key.id.empty() ? item.name == key.name : item.id == key.id) {
        return observe::PointRead{.item = item};
      }
    }
    return observe::PointRead{};
  }
};

const ToySource kSource;

template <typename Message>
class Toy : public sdk::TypedExternal<Message, ToySession> {
 public:
  using sdk::TypedExternal<Message, ToySession>::TypedExternal;

  // It refuses the colour "bad", and quietly ignores "odd".
  absl::Status Update(const sdk::Changes& changes) override {
    return Edit("update", [&](ToyApi::State& state) {
      if (JsonView(changes)["color"].text() == "bad")
        return absl::InvalidArgumentError("bad colour");
      RETURN_IF_ERROR(api().CheckUnseenName(JsonView(changes)["name"]));
      for (const auto& [name, value] : changes) {
        if (value != "odd") state[collection_][key_].fields[name] = value;
      }
      return absl::OkStatus();
    });
  }

  absl::Status Delete() override {
    return Edit("delete", [&](ToyApi::State& state) {
      state[collection_].erase(key_);
      if (collection_.empty()) state.erase(key_);
      return absl::OkStatus();
    });
  }

 protected:
  ToyApi& api() { return this->api_.api; }
  absl::Status Send(const char* verb, const std::function<absl::Status(ToyApi::State&)>& change) {
    const std::string& token = this->api_.token;
    return api().Write({.verb = verb,
                        .writer = this->resource_.metadata["name"].id(),
                        .box = collection_.empty() ? key_ : collection_,
                        .key = key_},
                       [&](ToyApi::State& state) {
                         return token == "outsider" || token == "reader"
                                    ? absl::PermissionDeniedError("forbidden")
                                    : change(state);
                       });
  }

  absl::Status Edit(const char* verb, const std::function<absl::Status(ToyApi::State&)>& change) {
    return Send(verb, [&](ToyApi::State& state) {
      const bool found = state.contains(collection_) && state[collection_].contains(key_);
      return found ? change(state) : absl::NotFoundError("no such thing");
    });
  }

  std::string collection_;
  std::string key_;
};

class Box : public Toy<toys::v1::Box> {
 public:
  using Toy::Toy;

  absl::StatusOr<sdk::Observation> Observe() override {
    // As with a repository, the external name is the name. Digits are taken for an ID.
    const std::string& named = resource_.external_name;
    const bool by_id = !named.empty() && absl::ascii_isdigit(named.front());
    const observe::Key key{resource_.id.empty() && by_id ? named : resource_.id,
                           named.empty() || by_id ? spec_.name() : named};
    ASSIGN_OR_RETURN(auto box, reader_.Find(kSource, {}, key));
    if (!box) return sdk::Observation{.natural_key = key.name};
    key_ = box->id;
    return sdk::Observation{.identity = identity(box->name),
                            .natural_key = box->name,
                            .fields = std::move(box->fields),
                            .connection_details = {{"id", key_}}};
  }

  absl::StatusOr<sdk::Identity> Create() override {
    if (spec_.color() == "bad")
      return Send("create", [](auto&) { return absl::InvalidArgumentError("bad colour"); });
    key_ = api().NewId();
    RETURN_IF_ERROR(Send("create", [&](ToyApi::State& state) {
      RETURN_IF_ERROR(api().CheckUnseenName(JsonView(resource_.parameters)["name"]));
      // As in real APIs, a create cannot set everything, and may be refused and yet made.
      state[""][key_] = {{{"name", spec_.name()}, {"color", "brown"}, {"size", spec_.size()}},
                         api().Now(),
                         resource_.metadata["name"].id()};
      state[key_];
      return spec_.color() == "half" ? absl::InvalidArgumentError("bad colour") : absl::OkStatus();
    }));
    return identity(spec_.name());
  }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    const ToyApi::Things boxes = api().at("");
    if (!boxes.contains(key_)) return absl::NotFoundError("no such box");
    return api().tells_creation_time ? std::optional(boxes.at(key_).created) : std::nullopt;
  }

 private:
  sdk::Identity identity(const std::string& name) {
    return {key_, api().names_boxes ? name : key_};
  }
};

class Sticker : public Toy<toys::v1::Sticker> {
 public:
  using Toy::Toy;

  absl::StatusOr<sdk::Observation> Observe() override {
    const std::string& named = spec_.box_id();
    const bool by_id = !named.empty() && absl::ascii_isdigit(named.front());
    key_ = spec_.name();
    ASSIGN_OR_RETURN(
        const auto box,
        reader_.FindOther(kSource, {}, {by_id ? named : resource_.pins.Find("Box", named), named}));
    if (!box) return sdk::Observation{.obstacle = "no such box"};
    collection_ = box->id;
    resource_.pins.Set("Box", named, box->id);
    ASSIGN_OR_RETURN(auto sticker, reader_.Find(kSource, {collection_}, {key_, key_}));
    if (!sticker) return sdk::Observation{.natural_key = identity().id};
    return sdk::Observation{
        .identity = identity(), .natural_key = identity().id, .fields = std::move(sticker->fields)};
  }

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Send("create", [&](ToyApi::State& state) {
      if (!state.contains(collection_)) return absl::NotFoundError("no such box");
      state[collection_][key_] = {{{"name", key_}, {"color", spec_.color()}}, api().Now()};
      return absl::OkStatus();
    }));
    return identity();
  }

 private:
  sdk::Identity identity() const {
    const std::string id = absl::StrCat(collection_, ":", key_);
    return {id, id};
  }
};

absl::Status FindStickers(const observe::Record& box, sdk::Session& /*session*/,
                          observe::Reader& reader, sdk::Findings& findings) {
  ASSIGN_OR_RETURN(const std::vector<observe::Record> stickers, reader.All(kSource, {box.id}));
  for (const observe::Record& sticker : stickers) {
    findings.candidates.push_back({.kind = "Sticker",
                                   .names = {box.name, sticker.name},
                                   .external_name = absl::StrCat(box.id, ":", sticker.name),
                                   .parameters = {{"boxId", box.id}, {"name", sticker.name}},
                                   .aliases = {{"boxId", box.name}}});
  }
  return absl::OkStatus();
}

absl::Status FindBoxes(sdk::Session& /*session*/, observe::Reader& reader,
                       sdk::Findings& findings) {
  ASSIGN_OR_RETURN(const std::vector<observe::Record> boxes, reader.All(kSource, {}));
  for (const observe::Record& box : boxes) {
    findings.candidates.push_back(
        {.kind = "Box", .names = {box.name}, .external_name = box.id, .id = box.id});
    findings.searches.push_back({"stickers", box.name, absl::bind_front(FindStickers, box)});
  }
  return absl::OkStatus();
}

}  // namespace

sdk::Backend ToyApi::MakeBackend() {
  return {.kinds = {sdk::KindOf<Box>(), sdk::KindOf<Sticker>()},
          .inventory = &sdk::SchemaOf<toys::v1::Inventory>(),
          .connect = [this](const sdk::SessionConfig& config)
              -> absl::StatusOr<std::shared_ptr<sdk::Session>> {
            if (config.credentials == "junk") return absl::InvalidArgumentError("junk credentials");
            const std::string_view server = JsonView(config.spec)["server"].text();
            return std::make_shared<ToySession>(config, server.empty() ? *this : *elsewhere);
          },
          .search =
              [](const sdk::Wanted&) {
                return std::vector<sdk::Search>{{"boxes", "the API", FindBoxes}};
              }};
}

std::string ToyApi::AddBox(json::object fields) {
  std::string id = NewId();
  Change([&](State& state) {
    state[""][id] = {std::move(fields), Now()};
    state[id];
  });
  return id;
}

void ToyApi::AddSticker(const std::string& box, const std::string& sticker) {
  Change([&](State& state) { state[box][sticker] = {{{"name", sticker}}, Now()}; });
}

void ToyApi::Change(const std::function<void(State&)>& change) {
  State next = state();
  change(next);
  history_.emplace_back(Now(), std::move(next));
}

std::vector<const ToyApi::State*> ToyApi::StatesWithin(absl::Duration most_lag) const {
  std::vector<const State*> states;
  for (auto version = history_.rbegin(); states.empty() || (version - 1)->first > Now() - most_lag;
       ++version) {
    states.push_back(&version->second);
  }
  return states;
}

ToyApi::Things ToyApi::at(const std::string& collection) const {
  return state().contains(collection) ? state().at(collection) : Things();
}

int ToyApi::Count(std::string_view verb) const {
  return static_cast<int>(std::ranges::count(requests, verb, &Request::verb));
}

absl::StatusOr<const ToyApi::State*> ToyApi::Read(std::string verb) {
  requests.push_back({std::move(verb), Now()});
  RETURN_IF_ERROR(before(requests.back()));
  return &Shown();
}

const ToyApi::State& ToyApi::Shown() const {
  const absl::Time as_of = Now() - lag();
  auto version = history_.rbegin();
  while (version->first > as_of) ++version;
  return version->second;
}

absl::Status ToyApi::CheckUnseenName(JsonView box_name) const {
  const Things& shown = Shown().at("");
  const auto named = [&](const Thing& box) {
    return JsonView(box.fields)["name"].text() == box_name.text();
  };
  const bool unseen = std::ranges::any_of(state().at(""), [&](const auto& box) {
    return named(box.second) && !(shown.contains(box.first) && named(shown.at(box.first)));
  });
  return names_boxes && unseen ? absl::AlreadyExistsError("the name is taken") : absl::OkStatus();
}

absl::Status ToyApi::Write(Request request, const std::function<absl::Status(State&)>& change) {
  request.time = Now();
  const size_t index = requests.size();
  requests.push_back(std::move(request));
  RETURN_IF_ERROR(before(requests.back()));
  const State before_write = state();
  absl::Status status;
  Change([&](State& state) { status = change(state); });
  requests[index].landed = status.ok() || state() != before_write;
  return status.ok() ? after_write(requests.back()) : status;
}

}  // namespace frugal::controller
