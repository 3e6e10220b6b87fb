// What the kinds share that list everyone who may have access to a team or a repository.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "provider/backends/github/kinds/place.h"

namespace frugal::github {

class AccessSet : public Resident {
 public:
  using Resident::Resident;

  absl::StatusOr<sdk::Identity> Create() final;
  absl::Status Update(const sdk::Changes& changes) final;
  absl::Status Delete() final;

 protected:
  // Someone who has access, or is to be given it.
  struct Holder {
    bool is_team = false;
    std::string id;    // Empty for a user who has never been seen.
    std::string name;  // Folded.
    std::string role;  // Empty if it is unknown, or left to the default.
    bool pending = false;
    std::string invitation_id;
    bool expired = false;
    bool must_be_member = false;  // Of the organisation, or adding them would invite them again.
  };
  // One of the kind's lists.
  struct List {
    std::string_view field;
    std::string_view name_field;
    std::string_view role_field;
    bool of_teams = false;
    std::string_view link_kind;
  };

  // Compares a list with those who are `present`, and notes the writes that it calls for.
  absl::Status CompareHolders(const List& list, std::vector<Holder> present,
                              sdk::Observation& seen);
  // Call after comparing every list.
  void Conclude(sdk::Observation& seen);

  // Whether an object of the link kind manages them.
  virtual bool IsLinked(const Holder& holder) const = 0;
  // Whether having `holder.role` counts as having `declared`.
  virtual absl::StatusOr<bool> HasRole(const Holder& holder, std::string_view declared) = 0;
  virtual absl::Status Put(const Holder& holder) = 0;
  virtual absl::Status Remove(const Holder& holder) = 0;

 private:
  absl::Status Add(const List& list, Holder wanted, std::string_view spelling);
  absl::Status RemoveAll();

  std::vector<Holder> puts_;
  std::vector<Holder> removals_;
  std::vector<std::string> problems_;
};

}  // namespace frugal::github
