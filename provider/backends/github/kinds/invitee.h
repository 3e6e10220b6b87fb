// The person whom a membership or a grant is for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "provider/backends/github/client/api.h"
#include "provider/sdk/kind.h"

namespace frugal::github {

// Someone who was seen, and has gone, has left or was removed or declined. Their manifests may
// outlast that by days, so they are not invited again unless a user asks or the invitation expired.
class Invitee {
 public:
  // What an invitation would be to.
  enum class To : uint8_t { kOrganization, kRepository };

  Invitee(const sdk::ResourceContext& resource, To to)
      : resource_(resource), api_(static_cast<Api&>(resource.session)), to_(to) {}

  // The user's ID, if `login` has led to one before. An old login may be a stranger's by now.
  std::string IdOf(std::string_view login) const { return resource_.pins.Find("User", login); }
  // They are there, or have been invited.
  void Saw(std::string_view login, std::string_view id, bool pending);
  // They are not there. Sets the obstacle if a create would invite them again.
  absl::Status Missed(const observe::Key& user, sdk::Observation& seen);
  // Call just before a create. A snapshot may still show a member who has just left.
  absl::Status ConfirmWelcome(std::string_view login);

 private:
  absl::StatusOr<bool> InvitationExpired(std::string_view login) const;

  const sdk::ResourceContext& resource_;
  Api& api_;
  const To to_;
  bool only_if_member_ = false;
};

}  // namespace frugal::github
