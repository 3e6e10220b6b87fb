#include "provider/backends/github/kinds/access_set.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/backends/github/kinds/parents.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/organization_members.h"
#include "provider/base/text.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// In the memo: the `reconcile-requested-at` when nobody was last waiting to be added.
constexpr std::string_view kSettledAt = "settledAt";
constexpr size_t kMostProblemsNamed = 5;

}  // namespace

absl::Status AccessSet::CompareHolders(const List& list, std::vector<Holder> present,
                                       sdk::Observation& seen) {
  absl::flat_hash_map<std::string, Holder*> unlisted;
  absl::flat_hash_map<std::string, std::string> ids;
  for (Holder& holder : present) {
    unlisted[holder.id] = &holder;
    ids[holder.name] = holder.id;
  }
  const size_t writes_before = puts_.size() + removals_.size();
  const auto conflict = [&](const Holder& holder) {
    problems_.push_back(absl::StrFormat("%s manages %s otherwise; make the two agree, or delete it",
                                        WithArticle(list.link_kind), holder.name));
  };
  json::array shown;
  const auto show = [&](std::string_view name, const Holder& holder) {
    if (holder.expired) return;
    json::object& entry = shown.emplace_back(json::object{{list.name_field, name}}).get_object();
    if (!holder.role.empty()) entry[list.role_field] = holder.role;
    if (holder.pending) seen.unready = PendingInvitation(holder.name);
  };
  absl::flat_hash_set<std::string> listed;
  for (const JsonView entry : JsonView(resource_.parameters)[list.field].array()) {
    const std::string_view spelling = entry[list.name_field].text();
    Holder wanted{.is_team = list.of_teams,
                  .name = absl::AsciiStrToLower(spelling),
                  .role = entry[list.role_field].id()};
    if (list.of_teams) {
      ASSIGN_OR_RETURN(const std::optional<TeamInfo> team, FindNamedTeam(resource_, "", spelling));
      if (!team) {
        problems_.push_back(NoSuchTeam(api_, spelling));
        continue;
      }
      std::tie(wanted.id, wanted.name) = std::tie(team->id, team->slug);
    } else {
      wanted.id = Either(resource_.pins.Find("User", spelling), ids[wanted.name]);
    }
    if (!listed.emplace(Either(wanted.id, wanted.name)).second) {
      if (resource_.deleting) continue;
      return absl::InvalidArgumentError(
          absl::StrFormat("%s is in spec.forProvider.%s twice; remove one", spelling, list.field));
    }
    const auto node = unlisted.extract(wanted.id);
    if (node.empty() || (node.mapped()->expired && !resource_.deleting)) {
      if (!node.empty()) wanted.invitation_id = node.mapped()->invitation_id;
      wanted.expired = !node.empty();
      if (!resource_.deleting) RETURN_IF_ERROR(Add(list, std::move(wanted), spelling));
      continue;
    }
    Holder holder = *node.mapped();
    if (!list.of_teams) resource_.pins.Set("User", spelling, holder.id);
    ASSIGN_OR_RETURN(const bool has_role, wanted.role.empty() || holder.role.empty()
                                              ? true
                                              : HasRole(holder, wanted.role));
    if (has_role && !wanted.role.empty()) holder.role = wanted.role;
    show(spelling, holder);
    if (IsLinked(holder)) {
      if (!has_role) conflict(holder);
    } else if (resource_.deleting) {
      removals_.push_back(holder);
    } else if (!has_role) {
      holder.role = wanted.role;
      puts_.push_back(holder);
    }
  }
  for (const Holder& holder : present) {
    if (!unlisted.contains(holder.id) || resource_.deleting || holder.expired) continue;
    show(holder.name, holder);
    IsLinked(holder) ? conflict(holder) : removals_.push_back(holder);
  }
  seen.fields[list.field] = std::move(shown);
  if (resource_.manages && puts_.size() + removals_.size() == writes_before) {
    seen.accepted.emplace(list.field, "see the condition Synced");
  }
  return absl::OkStatus();
}

// Someone who was seen, and has gone, has left or was removed or declined.
absl::Status AccessSet::Add(const List& list, Holder wanted, std::string_view spelling) {
  if (IsLinked(wanted)) return absl::OkStatus();
  const bool departed =
      !list.of_teams && !wanted.expired &&
      (!wanted.id.empty() || api_.roster().Has(Roster::Fact::kDeparted, wanted.name));
  const bool asked = !resource_.request.empty() &&
                     resource_.request != JsonView(resource_.memo)[kSettledAt].text();
  if (departed && !asked) {
    // Adding a member of the organisation invites nobody.
    ASSIGN_OR_RETURN(const Owner owner, api_.GetOwner());
    std::optional<observe::Record> member;
    if (owner.organization) {
      ASSIGN_OR_RETURN(member,
                       reader_.FindOther(OrganizationMembers(), {}, {wanted.id, wanted.name}));
    }
    if (!member) {
      problems_.push_back(absl::StrCat(
          spelling,
          " has left, was removed or declined, and is not invited again; take them out of "
          "the list, or give this object a new value of the annotation "
          "crossplane.io/reconcile-requested-at"));
      return absl::OkStatus();
    }
    wanted.must_be_member = true;
  }
  puts_.push_back(std::move(wanted));
  return absl::OkStatus();
}

void AccessSet::Conclude(sdk::Observation& seen) {
  if (resource_.deleting && removals_.empty()) return;
  SawSingleton(seen);
  if (!resource_.manages) return;
  if (puts_.empty() && !resource_.request.empty()) resource_.memo[kSettledAt] = resource_.request;
  for (const Holder& holder : removals_) seen.removals.push_back(holder.id);
  std::ranges::sort(seen.removals);
  if (problems_.empty()) return;
  problems_.resize(std::min(problems_.size(), kMostProblemsNamed));
  seen.problem = absl::StrJoin(problems_, ". ");
  // Nothing wakes this object when a link object goes.
  seen.recheck_at = api_.Now() + absl::Minutes(1);
}

absl::StatusOr<sdk::Identity> AccessSet::Create() {
  return absl::NotFoundError("its team or repository is missing");
}

// One user who cannot be added keeps no other from being removed.
absl::Status AccessSet::Update(const sdk::Changes& /*changes*/) {
  absl::Status status = RemoveAll();
  for (Holder& holder : puts_) {
    if (ThrottleEnd(status)) break;
    status.Update([&]() -> absl::Status {
      if (!holder.is_team && !holder.id.empty()) {
        ASSIGN_OR_RETURN(const User user, ReadUser(api_, holder.id));
        holder.name = user.login;
      }
      // A snapshot may still show a member who has just left.
      if (holder.must_be_member)
        RETURN_IF_ERROR(api_.Get(absl::StrCat(api_.organization_path(), "/memberships/",
                                              http::Escape(holder.name)))
                            .status());
      return Put(holder);
    }());
  }
  return status;
}

absl::Status AccessSet::Delete() { return RemoveAll(); }

absl::Status AccessSet::RemoveAll() {
  absl::Status status;
  for (const Holder& holder : removals_) {
    if (!ThrottleEnd(status)) status.Update(Remove(holder));
  }
  return status;
}

}  // namespace frugal::github
