// The limits that a config puts on the objects that use it, and the approvals that it gives. Pure.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/base/json.h"
#include "provider/sdk/backend.h"

namespace frugal::lifecycle {

// On an object, whose UID is the value, so that it cannot be committed ahead of time.
inline constexpr std::string_view kApproveDeletion = "frugal.crossplane.io/approve-deletion";
// On a config. The value is a time, and covers what was requested or noticed up to then.
inline constexpr std::string_view kApproveDeletionsUntil =
    "frugal.crossplane.io/approve-deletions-until";
inline constexpr std::string_view kOrphanDeletionsUntil =
    "frugal.crossplane.io/orphan-deletions-until";
inline constexpr std::string_view kApproveRecreationsUntil =
    "frugal.crossplane.io/approve-recreations-until";
// On a config: the accounts, or their servers, that are now where the config leads.
inline constexpr std::string_view kMovedFrom = "frugal.crossplane.io/moved-from";

class Safeguards {
 public:
  // What an object is allowed.
  struct Access {
    bool may_adopt = true;
    // Its annotations must not be taken on trust, since they could point past the rules.
    bool restricted = false;
  };

  // `spec.deletionLimit`.
  struct DeletionLimit {
    int64_t count = 10;
    absl::Duration period = absl::Hours(1);
    json::array kinds;
  };

  // What the deletions of a kind count towards.
  enum class Counted : uint8_t { kByDefault, kByOwnLimit, kNot };

  // The fields of a config's spec that are read here, and that no session depends on.
  static constexpr std::array kFields = {"readOnly", "adoption", "access", "deletionLimit"};

  // `config` is the whole object. A safeguard that names none of the back end's kinds is an error,
  // since it would protect nothing.
  static absl::StatusOr<Safeguards> Parse(JsonView config, const sdk::Backend& backend);

  bool operator==(const Safeguards& other) const { return source_ == other.source_; }

  bool has_access_rules() const { return static_cast<bool>(spec()["access"]); }
  // The kinds of users' CRDs that the config describes.
  JsonView defined_kinds() const { return JsonView(source_)["definedKinds"]; }
  bool read_only() const { return spec()["readOnly"].flag(); }
  bool adopts_by_natural_key() const { return spec()["adoption"].text() == "NaturalKey"; }

  // PermissionDenied, naming what no rule allows. With no `name`, any will do.
  absl::StatusOr<Access> Admit(std::string_view ns, std::string_view kind,
                               std::optional<std::string_view> name) const;

  // For a kind that works on whole listings, which no pattern admits: a rule must name it.
  absl::Status AdmitByName(std::string_view ns, std::string_view kind) const;

  Counted DeletionsOf(std::string_view kind) const;
  const DeletionLimit& deletion_limit() const { return deletion_limit_; }

  std::string_view annotation(std::string_view name) const {
    return JsonView(source_)["annotations"][name].text();
  }
  // Whether one of the annotations that hold a time covers `time`.
  bool Covers(std::string_view name, absl::Time time) const;
  std::vector<std::string_view> MovedFrom() const;
  // Whether the config says that `from` is now `to`.
  bool SaysMoved(const sdk::Account& from, const sdk::Account& to) const;

 private:
  JsonView spec() const { return JsonView(source_)["spec"]; }

  json::object source_;  // Just the `spec` fields and `annotations` that count.
  DeletionLimit deletion_limit_;
};

}  // namespace frugal::lifecycle
