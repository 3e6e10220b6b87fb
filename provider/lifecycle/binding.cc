#include "provider/lifecycle/binding.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "provider/base/clock.h"
#include "provider/kube/client.h"

namespace frugal::lifecycle {
namespace {

Binding Annotated(JsonView object) {
  const JsonView annotations = object["metadata"]["annotations"];
  return Binding::Parse(annotations[kId].text(), annotations[kBoundTo].text());
}

bool IsAnothers(const Binding& binding, JsonView object) {
  return !binding.object.empty() && binding.object != kube::KeyOf(object);
}

// Only the provider writes the status, so it outlasts `kubectl replace` and an old export.
std::optional<Binding> NewerInStatus(const Binding& annotated, JsonView object) {
  const JsonView annotations = object["metadata"]["annotations"];
  const JsonView copy = object["status"]["boundTo"];
  if (!copy || (copy["record"].text() == annotations[kBoundTo].text() &&
                copy["id"].text() == annotations[kId].text())) {
    return std::nullopt;
  }
  Binding kept = Binding::Parse(copy["id"].text(), copy["record"].text());
  const bool lost = !annotations[kBoundTo] || IsAnothers(annotated, object);
  // Version 1 had no serials, and wrote the annotations first.
  const bool behind = kept.serial < annotated.serial || kept.serial == 0;
  if (IsAnothers(kept, object) || (behind && !lost)) return std::nullopt;
  return kept;
}

void DropOwnExternalName(const Binding& binding, kube::Draft& object) {
  if (binding.given_name.empty() && object.annotation(kExternalName) == binding.external_name) {
    object.SetAnnotation(kExternalName, "");
  }
}

}  // namespace

Binding Binding::Parse(std::string_view locator, std::string_view record) {
  const json::object parsed =
      record.empty() ? json::object() : ParseJsonObject(record).value_or(json::object());
  const JsonView view(parsed);
  Binding binding{
      .object = view["object"].id(),
      .serial = view["serial"].integer().value_or(0),
      .fresh_starts = view["afresh"].integer().value_or(0),
      .account = {view["server"].id(), view["owner"].id(), view["ownerId"].id()},
      .external_name = view["name"].id(),
      .given_name = view["given"].id(),
      .identity = view["fields"].object(),
      .late_initialized = view["initialized"].flag(),
      .notes = {.memo = view["memo"].object(), .pins = sdk::Pins(view["pins"].object())},
      .creating = view["creating"].object()};
  binding.id =
      binding.lacks_account() ? locator : absl::StripPrefix(locator, binding.account.server + "/");
  // Version 1 did not record who wrote the external name, and a user's must not be rewritten.
  if (binding.object.empty()) binding.given_name = binding.external_name;
  if (const JsonView refused = view["refused"]) {
    binding.refused = {ParseTimestamp(refused["from"].text()),
                       ParseTimestamp(refused["until"].text())};
  }
  return binding;
}

Binding Binding::Of(JsonView object) {
  Binding annotated = Annotated(object);
  if (std::optional<Binding> kept = NewerInStatus(annotated, object)) return *std::move(kept);
  return IsAnothers(annotated, object) ? Binding() : std::move(annotated);
}

Binding Binding::Recover(kube::Draft& object) {
  const JsonView stored(object.stored());
  Binding annotated = Annotated(stored);
  const bool copied = IsAnothers(annotated, stored);
  if (copied) {
    DropOwnExternalName(annotated, object);
    ForgetCreates(object);
  }
  if (std::optional<Binding> kept = NewerInStatus(annotated, stored)) {
    object.SetAnnotation(kId, stored["status"]["boundTo"]["id"].text());
    object.SetAnnotation(kBoundTo, stored["status"]["boundTo"]["record"].text());
    if (kept->bound() && !object.deleting()) object.SetFinalizer(kFinalizer, true);
    return *std::move(kept);
  }
  if (!copied) return annotated;
  object.SetAnnotation(kId, "");
  object.SetAnnotation(kBoundTo, "");
  object.SetFinalizer(kFinalizer, false);
  object.mutable_status().erase("boundTo");
  object.mutable_status().erase("atProvider");
  return {};
}

std::string Binding::Locator() const {
  return id.empty() || lacks_account() ? id : absl::StrCat(account.server, "/", id);
}

std::string Binding::Record() const {
  json::object record;
  const auto put = [&](std::string_view name, const auto& value) {
    if (!value.empty()) record[name] = value;
  };
  put("object", object);
  record["serial"] = serial;
  if (fresh_starts > 0) record["afresh"] = fresh_starts;
  put("server", account.server);
  put("owner", account.owner);
  put("ownerId", account.owner_id);
  put("name", external_name);
  put("given", given_name);
  put("fields", identity);
  if (late_initialized) record["initialized"] = true;
  put("memo", notes.memo);
  put("pins", notes.pins.ids());
  put("creating", creating);
  if (refused) {
    record["refused"] = json::object{{"from", FormatTimestamp(refused->from)},
                                     {"until", FormatTimestamp(refused->until)}};
  }
  return json::serialize(record);
}

std::string Binding::AfreshToken() const {
  const std::string place = !id.empty() ? Locator() : lacks_account() ? "unknown" : account.Name();
  return fresh_starts == 0 ? place : absl::StrCat(place, "@", fresh_starts);
}

void Binding::Store(kube::Draft& draft) {
  object = kube::KeyOf(draft.view());
  const std::string locator = Locator();
  std::string record = Record();
  if (draft.annotation(kId) != locator || draft.annotation(kBoundTo) != record) {
    ++serial;
    record = Record();
    draft.SetAnnotation(kId, locator);
    draft.SetAnnotation(kBoundTo, record);
  }
  draft.mutable_status()["boundTo"] = json::object{{"id", locator}, {"record", record}};
}

void Binding::Dissolve(kube::Draft& draft) {
  DropOwnExternalName(*this, draft);
  ForgetCreates(draft);
  *this = {.serial = serial, .fresh_starts = fresh_starts, .late_initialized = late_initialized};
  Store(draft);
  draft.mutable_status().erase("atProvider");
}

std::optional<absl::Time> UnfinishedCreate(const kube::Draft& object) {
  const auto time = [&](std::string_view name) { return ParseTimestamp(object.annotation(name)); };
  const absl::Time pending = time(kCreatePending);
  if (pending <= std::max(time(kCreateSucceeded), time(kCreateFailed))) return std::nullopt;
  return pending;
}

void ForgetCreates(kube::Draft& object) {
  for (const std::string_view name : {kCreatePending, kCreateSucceeded, kCreateFailed}) {
    object.SetAnnotation(name, "");
  }
}

}  // namespace frugal::lifecycle
