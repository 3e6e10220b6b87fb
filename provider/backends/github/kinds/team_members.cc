#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/members.pb.h"
#include "provider/backends/github/kinds/access_set.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/organization_members.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class Members : public AccessSet {
 public:
  using AccessSet::AccessSet;

 private:
  using Spec = v1alpha1::Members::Parameters;
  using Member = v1alpha1::Members::Member;

  absl::Status ObserveInside(sdk::Observation& seen) override {
    ASSIGN_OR_RETURN(const std::vector<observe::Record> members,
                     reader_.All(TeamMembers(), place_.scope));
    std::vector<Holder> present;
    for (const observe::Record& member : members) {
      present.push_back({.id = member.id,
                         .name = member.name,
                         .role = JsonView(member.fields)["role"].id(),
                         .pending = member.fields.contains("pending")});
    }
    RETURN_IF_ERROR(CompareHolders({FIELD(members), FIELD_OF(Member, username),
                                    FIELD_OF(Member, role), false, "TeamMembership"},
                                   std::move(present), seen));
    Conclude(seen);
    return absl::OkStatus();
  }

  bool IsLinked(const Holder& holder) const override {
    return reader_.IsManaged(TeamMembers(), place_.scope, {holder.id, holder.name});
  }

  // GitHub makes an organisation's owner a maintainer of every team.
  absl::StatusOr<bool> HasRole(const Holder& holder, std::string_view declared) override {
    if (holder.role == declared || holder.role != "maintainer") return holder.role == declared;
    ASSIGN_OR_RETURN(const auto owner, reader_.Peek(OrganizationOwners(), {}, {.id = holder.id}));
    return owner.has_value();
  }

  absl::Status Put(const Holder& holder) override {
    return api_.Write("PUT", PathOf(holder), json::object{{"role", Either(holder.role, "member")}});
  }
  absl::Status Remove(const Holder& holder) override {
    return api_.Write("DELETE", PathOf(holder));
  }
  std::string PathOf(const Holder& holder) const {
    return absl::StrCat(place_.path, "/memberships/", http::Escape(holder.name));
  }
};

}  // namespace

// Its events are TeamMembership's, whose prompts reach the whole listing too.
Declaration MembersKind() {
  return {.kind = SharedKind<Members, v1alpha1::Members>(),
          .discovered = Declaration::Discovered::kOnRequest};
}

}  // namespace frugal::github
