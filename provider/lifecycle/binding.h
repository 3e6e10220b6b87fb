// Which one resource an object stands for. These names and formats are stored in users' clusters,
// so every later release must read them. Pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "provider/kube/draft.h"
#include "provider/sdk/kind.h"

namespace frugal::lifecycle {

inline constexpr std::string_view kFinalizer = "finalizer.managedresource.crossplane.io";

inline constexpr std::string_view kExternalName = "crossplane.io/external-name";
inline constexpr std::string_view kCreatePending = "crossplane.io/external-create-pending";
inline constexpr std::string_view kCreateSucceeded = "crossplane.io/external-create-succeeded";
inline constexpr std::string_view kCreateFailed = "crossplane.io/external-create-failed";
inline constexpr std::string_view kPaused = "crossplane.io/paused";
inline constexpr std::string_view kPollInterval = "crossplane.io/poll-interval";
inline constexpr std::string_view kReconcileRequestedAt = "crossplane.io/reconcile-requested-at";

// A Binding's Locator, and its other fields as JSON. `status.boundTo` has a copy of both.
inline constexpr std::string_view kId = "frugal.crossplane.io/id";
inline constexpr std::string_view kBoundTo = "frugal.crossplane.io/bound-to";
// A user's request to drop the binding whose AfreshToken is the value.
inline constexpr std::string_view kStartAfresh = "frugal.crossplane.io/start-afresh";

// The time in which a create of ours may have made a resource that we never heard of.
struct Window {
  absl::Time from;
  absl::Time until;
};

struct Binding {
  static Binding Parse(std::string_view locator, std::string_view record);
  // The binding that counts. Git may put an older one back over the annotations, and in a copy
  // under another name there is none.
  static Binding Of(JsonView object);
  // Likewise, and makes the object's annotations say so.
  static Binding Recover(kube::Draft& object);

  // Puts it in the annotations and the status, under a new serial if it has changed.
  void Store(kube::Draft& draft);
  // Forgets the resource, which is left as it is, and everything that was recorded about it.
  void Dissolve(kube::Draft& draft);

  bool bound() const { return !id.empty() || !external_name.empty(); }
  // Format version 1 recorded no account, and its `id` is the whole locator.
  bool lacks_account() const { return account.server.empty(); }
  // "SERVER/ID", or empty.
  std::string Locator() const;
  std::string Record() const;
  // Names this binding and no later one.
  std::string AfreshToken() const;

  std::string object;  // Its namespace and name.
  int64_t serial = 0;
  int64_t fresh_starts = 0;

  sdk::Account account;
  std::string id;
  std::string external_name;  // As last seen.
  std::string given_name;     // The external name that the user wrote, if any.
  json::object identity;      // The identity fields that led to it.
  bool late_initialized = false;
  sdk::Notes notes;

  // The `name` fields of a create whose outcome is open.
  json::object creating;
  // Of a create that the API refused, and may have carried out in part.
  std::optional<Window> refused;
};

// When a create was begun whose outcome was never recorded.
std::optional<absl::Time> UnfinishedCreate(const kube::Draft& object);
void ForgetCreates(kube::Draft& object);

}  // namespace frugal::lifecycle
