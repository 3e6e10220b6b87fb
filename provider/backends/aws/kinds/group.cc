#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/time/time.h"
#include "apis/iam/v1alpha1/group.pb.h"
#include "provider/backends/aws/kinds/context.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/people.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestName = 128;

class Group : public IamExternal<v1alpha1::Group> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    ASSIGN_OR_RETURN(const json::object made,
                     api_.Create("CreateGroup", {target(), {"Path", context_.Path(spec_.path())}}));
    return sdk::Identity{JsonView(made)["Group"]["GroupId"].id(), name_};
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    RETURN_IF_ERROR(ConfirmOwner(context_, GroupDetails(), group_).status());
    return api_.Write("UpdateGroup", {target(), {"NewPath", spec_.path()}});
  }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, GroupDetails(), group_).status());
    return api_.Remove("DeleteGroup", {target()});
  }

  // A group has no tags to mark it with.
  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    return ParseTimestamp(JsonView(group_.fields)["createDate"].text());
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    name_ = context_.Name();
    sdk::Observation seen{.natural_key = absl::AsciiStrToLower(name_)};
    ASSIGN_OR_RETURN(auto group, context_.FindOwn(GroupDetails(), name_));
    if (!group) {
      if (context_.asks()) RETURN_IF_ERROR(context_.CheckNewName(name_, kLongestName));
      return seen;
    }
    group_ = *std::move(group);
    name_ = group_.name;
    seen.identity = {group_.id, name_};
    seen.fields = group_.fields;
    seen.fields["uniqueId"] = group_.id;
    return seen;
  }

  Form::value_type target() const { return {"GroupName", name_}; }

  std::string name_;
  observe::Record group_;
};

}  // namespace

sdk::Kind GroupKind() { return sdk::KindOf<Group>(); }

}  // namespace frugal::iam
