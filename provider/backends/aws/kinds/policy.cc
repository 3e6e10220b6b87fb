#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "apis/iam/v1alpha1/policy.pb.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/policies.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestName = 128;
constexpr size_t kMostVersions = 5;
constexpr size_t kMostUsersNamed = 10;

class Policy : public IamExternal<v1alpha1::Policy> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    Form form = {{"PolicyName", name_},
                 {"Path", context_.Path(spec_.path())},
                 {"PolicyDocument", document()}};
    if (!spec_.description().empty()) form.emplace_back("Description", spec_.description());
    AddNewTags(context_, form);
    ASSIGN_OR_RETURN(const json::object made, api_.Create("CreatePolicy", form));
    return sdk::Identity{JsonView(made)["Policy"]["PolicyId"].id(), name_};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const auto now, ConfirmOwner(context_, PolicySummaries(), policy_));
    RETURN_IF_ERROR(
        UpdateTags(context_, "Policy", {target()}, JsonView(now.fields)["tagsAll"], changes));
    if (!changes.contains("policy")) return absl::OkStatus();
    RETURN_IF_ERROR(PruneVersions(kMostVersions - 1));
    return api_.Write("CreatePolicyVersion",
                      {target(), {"PolicyDocument", document()}, {"SetAsDefault", "true"}});
  }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, PolicySummaries(), policy_).status());
    RETURN_IF_ERROR(CheckUnused());
    RETURN_IF_ERROR(PruneVersions(1));
    return api_.Remove("DeletePolicy", {target()});
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    if (context_.asks()) {
      if (spec_.has_policy())
        RETURN_IF_ERROR(context_.CheckPermissions("policy", spec_.policy(), kLongestManagedPolicy));
      RETURN_IF_ERROR(CheckTags(context_));
    }
    const std::string_view name_template =
        context_.rails != nullptr ? context_.rails->policy_name_template : std::string_view();
    name_ = context_.Name(name_template);
    // Remembered, so that the policy is still found if the config's path changes.
    const std::string_view bound_path = JsonView(resource_.memo)["path"].text();
    const std::string path =
        context_.Path(resource_.id.empty() || spec_.has_path() ? spec_.path() : bound_path);
    const observe::Key key{.name = absl::StrCat("arn:", context_.placeholders.partition,
                                                ":iam::", context_.placeholders.account, ":policy",
                                                path, name_)};
    if (context_.asks() && context_.rails != nullptr) {
      RETURN_IF_ERROR(context_.rails->CheckPolicyArn(key.name, context_.placeholders));
    }
    auto summary = reader_.Find(PolicySummaries(), {}, key);
    ASSIGN_OR_RETURN(const auto content, reader_.Find(PolicyDocuments(), {}, key));
    RETURN_IF_ERROR(summary.status());

    sdk::Observation seen{.natural_key = absl::AsciiStrToLower(name_)};
    if (!*summary || !content || (!resource_.id.empty() && resource_.id != (*summary)->id)) {
      // A bound policy that is gone is looked for again by name, and judged then.
      if (!context_.asks() || !resource_.id.empty()) return seen;
      RETURN_IF_ERROR(
          context_.CheckNewName(name_, kLongestName, "policyNameTemplate", name_template));
      RETURN_IF_ERROR(context_.CheckNewPath(path));
      return seen;
    }
    policy_ = **std::move(summary);
    seen.identity = {policy_.id, JsonView(policy_.fields)["name"].id()};
    seen.fields = policy_.fields;
    seen.fields.insert(content->fields.begin(), content->fields.end());
    seen.fields["arn"] = policy_.name;
    seen.fields["policyId"] = policy_.id;
    seen.accepted["description"] = "IAM cannot change a policy's description";
    resource_.memo["path"] = path;
    RETURN_IF_ERROR(ObserveTags(context_, seen));
    return seen;
  }

  Form::value_type target() const { return {"PolicyArn", policy_.name}; }
  std::string document() const { return std::string(TrimDocument(spec_.policy())); }

  // Deletes the oldest versions, never the default, until `keep` are left.
  absl::Status PruneVersions(size_t keep) {
    ASSIGN_OR_RETURN(const json::array listed,
                     api_.ReadAll("ListPolicyVersions", {target()}, "Versions"));
    std::vector<std::string> ids;
    for (const JsonView version : listed) {
      if (version["IsDefaultVersion"].text() != "true") ids.push_back(version["VersionId"].id());
    }
    // Newest first: v10 comes before v9.
    std::ranges::sort(ids, std::greater(),
                      [](const std::string& id) { return std::pair(id.size(), id); });
    for (; ids.size() + 1 > keep; ids.pop_back()) {
      RETURN_IF_ERROR(api_.Remove("DeletePolicyVersion", {target(), {"VersionId", ids.back()}}));
    }
    return absl::OkStatus();
  }

  // Detaching would take permissions from things that this object does not manage.
  absl::Status CheckUnused() {
    ASSIGN_OR_RETURN(const json::object found, api_.Read("ListEntitiesForPolicy", {target()}));
    std::vector<std::string> users;
    for (const std::string_view type : {"Role", "User", "Group"}) {
      for (const JsonView user : JsonView(found)[absl::StrCat("Policy", type, "s")].array()) {
        users.push_back(absl::StrCat(absl::AsciiStrToLower(type), " ",
                                     user[absl::StrCat(type, "Name")].text()));
      }
    }
    if (users.empty()) return absl::OkStatus();
    std::ranges::sort(users);
    if (users.size() > kMostUsersNamed) {
      users.resize(kMostUsersNamed);
      users.emplace_back("others");
    }
    return absl::FailedPreconditionError(absl::StrCat(
        "the policy is still used by ", absl::StrJoin(users, ", "), "; detach it there first"));
  }

  std::string name_;
  observe::Record policy_;  // From PolicySummaries.
};

}  // namespace

sdk::Kind PolicyKind() { return sdk::KindOf<Policy>(); }

}  // namespace frugal::iam
