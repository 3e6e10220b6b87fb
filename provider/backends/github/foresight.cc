#include "provider/backends/github/foresight.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/backends/github/kinds/actors.h"
#include "provider/backends/github/kinds/branches.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/organization_members.h"

namespace frugal::github {
namespace {

class Seer {
 public:
  Seer(const sdk::PlannedWrite& write, Api& api, observe::Reader& reader)
      : write_(write), kind_(write.kind.schema.resource.kind), api_(api), reader_(reader) {}

  absl::StatusOr<sdk::Foresight> Run() && {
    ASSIGN_OR_RETURN(const Owner owner, api_.GetOwner());
    organization_ = owner.organization;
    RETURN_IF_ERROR(CheckAll(write_.kind.schema.parameters, write_.written, write_.observed));
    return std::move(foresight_);
  }

 private:
  absl::Status CheckAll(const schema::Fields& fields, JsonView written, JsonView observed) {
    for (const schema::Field& field : fields) {
      const JsonView value = written[field.name];
      if (!value.text().empty()) RETURN_IF_ERROR(Check(field, value.text()));
      for (const JsonView element : value.array()) {
        const json::array& present = observed[field.name].array();
        if (element.is_object()) {
          // Someone who is listed already is not invited when their role changes.
          const auto same = std::ranges::find_if(present, [&](JsonView each) {
            return absl::EqualsIgnoreCase(each["username"].text(), element["username"].text());
          });
          json::object rest = element.object();
          if (same != present.end()) rest.erase("username");
          RETURN_IF_ERROR(
              CheckAll(field.children, rest, same != present.end() ? JsonView(*same) : JsonView()));
        } else if (field.options->access() && !absl::c_linear_search(present, element.Copy())) {
          RETURN_IF_ERROR(CheckActor(element.text()));
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status Check(const schema::Field& field, std::string_view value) {
    const std::string& target = field.options->reference().kind();
    if (target == "Team") return CheckTeam(value);
    if (field.name == "repository" || field.name == "repositoryId") return CheckRepository(value);
    if (field.name == "username" || field.name == "login")
      return CheckUser(value, /*invites=*/field.name == "username");
    if (field.name == "permission") return CheckRole(value);
    const bool makes_branch = kind_ == "Branch" || write_.parameters["rename"].flag() ||
                              write_.parameters["autocreateBranch"].flag();
    const bool needs_branch =
        field.name == "branch"
            ? !makes_branch
            : absl::c_linear_search(std::array<std::string_view, 4>{"defaultBranch", "sourceBranch",
                                                                    "baseRef", "headRef"},
                                    field.name);
    return needs_branch && !absl::StrContains(value, ':') ? CheckBranch(value) : absl::OkStatus();
  }

  absl::Status Miss(std::string_view kind, std::string_view name, std::string message,
                    const observe::Source& known) {
    ASSIGN_OR_RETURN(const std::vector<observe::ItemPtr> items,
                     reader_.AllAsText(known, {}, /*own=*/false));
    sdk::Foresight::Unknown& unknown =
        foresight_.unknown.emplace_back(kind, std::string(name), std::move(message));
    for (const observe::ItemPtr& item : items) unknown.known.push_back(item->name);
    return absl::OkStatus();
  }

  absl::Status CheckTeam(std::string_view name) {
    ASSIGN_OR_RETURN(const std::optional<TeamInfo> team, FindTeam(reader_, "", name));
    return team ? absl::OkStatus() : Miss("Team", name, NoSuchTeam(api_, name), Teams());
  }

  absl::Status CheckRepository(std::string_view name) {
    // Whether it is there is the kind's to say. This only finds what may have been meant.
    if (write_.observed || absl::StrContains(name, '/')) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto repository, FindRepository(api_, reader_, "", name));
    return repository ? absl::OkStatus() : Miss("Repository", name, "", Repositories());
  }

  absl::Status CheckActor(std::string_view actor) {
    if (IsNodeId(actor)) return absl::OkStatus();
    const size_t slash = actor.find('/');
    return slash == 0 ? CheckUser(actor.substr(1), /*invites=*/false)
                      : CheckTeam(actor.substr(slash + 1));
  }

  absl::Status CheckUser(std::string_view login, bool invites) {
    if (organization_) {
      ASSIGN_OR_RETURN(const auto member, reader_.Peek(OrganizationMembers(), {},
                                                       {.name = absl::AsciiStrToLower(login)}));
      if (member) return absl::OkStatus();
    }
    absl::Status status = ReadUser(api_, "", login).status();
    if (status.ok() && invites) {
      foresight_.notes.push_back(
          absl::StrCat(login, " will be invited to the ",
                       kind_.starts_with("Repository") ? "repository" : "organisation"));
    }
    if (!absl::IsNotFound(status)) return status;
    std::string message = absl::StrCat("GitHub has no user ", login, "; correct the login");
    if (organization_) return Miss("", login, std::move(message), OrganizationMembers());
    foresight_.unknown.emplace_back("", std::string(login), std::move(message));
    return absl::OkStatus();
  }

  absl::Status CheckRole(std::string_view role) {
    if (RankOf(role)) return absl::OkStatus();
    constexpr std::string_view kKind = "OrganizationRepositoryRole";
    const Declaration& custom = *std::ranges::find(
        Declarations(), kKind,
        [](const Declaration& each) { return std::string_view(each.kind.schema.resource.kind); });
    const auto roles =
        reader_.AllAsText(*custom.listings.front().source,
                          {api_.organization_path() + custom.endpoint().path()}, /*own=*/false);
    // A plan without custom roles has no such listing.
    if (!absl::IsNotFound(roles.status())) RETURN_IF_ERROR(roles.status());
    std::vector<std::string> known = {"pull", "triage", "push", "maintain", "admin"};
    for (const observe::ItemPtr& item : roles.value_or(std::vector<observe::ItemPtr>())) {
      if (absl::EqualsIgnoreCase(item->name, role)) return absl::OkStatus();
      known.push_back(item->name);
    }
    foresight_.unknown.emplace_back(
        kKind, std::string(role),
        absl::StrFormat("there is no role \"%s\"; use one of %s", role, absl::StrJoin(known, ", ")),
        known);
    return absl::OkStatus();
  }

  absl::Status CheckBranch(std::string_view branch) {
    const JsonView field =
        write_.parameters[kind_ == "PullRequest" ? "baseRepository" : "repository"];
    ASSIGN_OR_RETURN(
        const auto repository,
        FindRepository(api_, reader_, "", field ? field.text() : write_.external_name));
    if (!repository) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto tip, TipOf(api_, *repository, branch));
    if (tip) return absl::OkStatus();
    ASSIGN_OR_RETURN(const json::value branches,
                     api_.Get(repository->path() + "/branches?per_page=100"));
    // The first file of an empty repository makes its branch.
    if (!JsonView(branches).first() && kind_ == "RepositoryFile") return absl::OkStatus();
    sdk::Foresight::Unknown& unknown = foresight_.unknown.emplace_back(
        "Branch", std::string(branch),
        absl::StrFormat("repository %s has no branch \"%s\"; create it, or correct the name",
                        repository->name, branch));
    for (const JsonView each : JsonView(branches).array())
      unknown.known.push_back(each["name"].id());
    return absl::OkStatus();
  }

  const sdk::PlannedWrite& write_;
  const std::string_view kind_;
  Api& api_;
  observe::Reader& reader_;
  bool organization_ = true;
  sdk::Foresight foresight_;
};

}  // namespace

absl::StatusOr<sdk::Foresight> Foresee(const sdk::PlannedWrite& write, sdk::Session& session,
                                       observe::Reader& reader) {
  return Seer(write, static_cast<Api&>(session), reader).Run();
}

}  // namespace frugal::github
