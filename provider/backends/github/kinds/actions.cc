// The Actions and Dependabot secrets, and the variables, of a repository, an environment or the
// organisation.
#include "provider/backends/github/sources/actions.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/actions_secret.pb.h"
#include "apis/github/v1alpha1/actions_variable.pb.h"
#include "apis/github/v1alpha1/dependabot_organization_secret.pb.h"
#include "apis/github/v1alpha1/dependabot_secret.pb.h"
#include "apis/github/v1alpha1/environment_secret.pb.h"
#include "apis/github/v1alpha1/environment_variable.pb.h"
#include "apis/github/v1alpha1/organization_actions_secret.pb.h"
#include "apis/github/v1alpha1/organization_actions_variable.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/secret_value.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

constexpr size_t kMostSecretBytes = size_t{48} * 1024;

class ActionsValue : public Resident {
 public:
  absl::Status Delete() final { return api_.Write("DELETE", ItemPath()); }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() final {
    return api_.LocalTime(JsonView(observed_)["createdAt"].text());
  }

 protected:
  using Spec = v1alpha1::OrganizationActionsSecret::Parameters;

  ActionsValue(const sdk::ResourceContext& resource, const observe::Source& source)
      : Resident(resource), spec_(resource.parameters), source_(source) {}

  // Adds what is particular to the type, whether or not the value exists.
  virtual absl::Status ObserveMore(sdk::Observation& seen) = 0;

  std::string Path() const { return place_.path + endpoint_.path(); }
  std::string ItemPath() const { return absl::StrCat(Path(), "/", http::Escape(name_)); }

  // Adds who may use an organisation's value: as in `wanted`, and else as observed.
  json::object WithSharing(json::object body, JsonView wanted) const {
    if (!endpoint_.parent().empty()) return body;
    const auto field = [&](std::string_view name) {
      return wanted[name] ? wanted[name] : JsonView(observed_)[name];
    };
    body["visibility"] = field("visibility").text();
    if (field("visibility").text() == "selected") {
      body["selected_repository_ids"] = field("selectedRepositoryIds").array();
    }
    return body;
  }

  // Repositories are selected in the same write that allows a selection.
  sdk::Changes WithSelection(sdk::Changes changes) const {
    if (changes.contains(FIELD(visibility))) {
      changes[FIELD(selected_repository_ids)] = spec_[FIELD(selected_repository_ids)].array();
    }
    return changes;
  }

  const JsonView spec_;
  std::string name_;
  sdk::Identity identity_;
  json::object observed_;

 private:
  absl::Status ObserveInside(sdk::Observation& seen) final {
    // An external name may be the value's name alone.
    name_ = absl::AsciiStrToUpper(misnamed() ? resource_.external_name : Named(endpoint_.key()));
    if (name_.empty()) {
      seen.obstacle = absl::StrCat("spec.forProvider.", endpoint_.key(), " is not set");
      return absl::OkStatus();
    }
    identity_ = IdentityOf(name_, {{endpoint_.key(), name_}});
    seen.natural_key = identity_.id;
    ASSIGN_OR_RETURN(std::optional<observe::Record> record,
                     reader_.Find(source_, {Path()}, {.name = absl::AsciiStrToLower(name_)}));
    if (record) {
      seen.identity = identity_;
      observed_ = std::move(record->fields);
      observed_[endpoint_.key()] = name_;
    }
    if (resource_.deleting) return absl::OkStatus();
    if (observed_.contains(FIELD(visibility))) RETURN_IF_ERROR(ObserveSelection());
    seen.fields.insert(observed_.begin(), observed_.end());
    return ObserveMore(seen);
  }

  absl::Status ObserveSelection() {
    json::array ids;
    if (observed_.at(FIELD(visibility)) == "selected") {
      ASSIGN_OR_RETURN(ids, SelectedIds(reader_, ItemPath() + "/repositories"));
    }
    observed_[FIELD(selected_repository_ids)] = std::move(ids);
    return absl::OkStatus();
  }

  const observe::Source& source_;
};

class Variable : public ActionsValue {
 public:
  explicit Variable(const sdk::ResourceContext& resource) : ActionsValue(resource, Variables()) {}

  absl::StatusOr<sdk::Identity> Create() override {
    const json::object body = {{"name", name_}, {"value", spec_["value"].text()}};
    RETURN_IF_ERROR(api_.Create("POST", Path(), WithSharing(body, spec_)).status());
    return identity_;
  }

  absl::Status Update(const sdk::Changes& changes) override {
    json::object body = {{"name", name_}};
    if (changes.contains("value")) body["value"] = changes.at("value");
    return api_.Write("PATCH", ItemPath(), WithSharing(std::move(body), WithSelection(changes)));
  }

 private:
  absl::Status ObserveMore(sdk::Observation& /*seen*/) override { return absl::OkStatus(); }
};

class Secret : public ActionsValue {
 public:
  explicit Secret(const sdk::ResourceContext& resource)
      : ActionsValue(resource, Secrets()), value_field_(spec_[kSealed] ? kSealed : kPlain) {}

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Put(spec_));
    return identity_;
  }

  absl::Status Update(const sdk::Changes& changes) override {
    // All else can be changed only together with the value.
    if (!value_ && changes.size() == 1 && changes.contains(FIELD(selected_repository_ids))) {
      return api_.Write(
          "PUT", ItemPath() + "/repositories",
          json::object{{"selected_repository_ids", changes.at(FIELD(selected_repository_ids))}});
    }
    return Put(WithSelection(changes));
  }

 private:
  static constexpr std::string_view kPlain = "plaintextValueSecretRef";
  static constexpr std::string_view kSealed = "encryptedValueSecretRef";

  std::string_view updated_at() const { return JsonView(observed_)["updatedAt"].text(); }

  absl::Status ObserveMore(sdk::Observation& seen) override {
    if (!spec_[value_field_]) return absl::OkStatus();
    ASSIGN_OR_RETURN(value_, SecretValue::Read(resource_, spec_[value_field_]));
    if (seen.identity) value_->Compare(std::string(value_field_), updated_at(), seen);
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Box(std::string_view public_key) const {
    if (value_field_ == kPlain) {
      if (value_->text().size() <= kMostSecretBytes) return Seal(public_key, value_->text());
      return absl::InvalidArgumentError("the value is larger than GitHub's 48 KiB; shorten it");
    }
    std::string box;
    if (absl::Base64Unescape(value_->text(), &box)) return absl::Base64Escape(box);
    return absl::InvalidArgumentError(
        "the value of encryptedValueSecretRef is not Base64; for a value that is not sealed yet, "
        "use plaintextValueSecretRef");
  }

  absl::Status Put(JsonView sharing) {
    if (!value_) {
      return absl::FailedPreconditionError(
          "GitHub needs the secret's value; set spec.forProvider.plaintextValueSecretRef");
    }
    ASSIGN_OR_RETURN(const json::value key, api_.Get(Path() + "/public-key"));
    ASSIGN_OR_RETURN(const std::string box, Box(JsonView(key)["key"].text()));
    const json::object body = {{"encrypted_value", box}, {"key_id", JsonView(key)["key_id"].id()}};
    RETURN_IF_ERROR(api_.Rest({.method = "PUT",
                               .path = ItemPath(),
                               .body = WithSharing(body, sharing),
                               .creates = observed_.empty()})
                        .status());
    value_->RecordWrite(updated_at());
    return absl::OkStatus();
  }

  const std::string_view value_field_;
  std::optional<SecretValue> value_;
};

template <typename Message>
Declaration DeclareSecret(Declaration::Discovered discovered = Declaration::Discovered::kAlways) {
  return {.kind = SharedKind<Secret, Message>(),
          .listings = {{&Secrets(), "name", /*by_path=*/true}},
          .discovered = discovered};
}

template <typename Message>
Declaration DeclareVariable() {
  return {.kind = SharedKind<Variable, Message>(),
          .listings = {{&Variables(), "name", /*by_path=*/true}}};
}

}  // namespace

std::vector<Declaration> SecretAndVariableKinds() {
  return {
      DeclareSecret<v1alpha1::ActionsSecret>(),
      DeclareVariable<v1alpha1::ActionsVariable>(),
      DeclareSecret<v1alpha1::EnvironmentSecret>(),
      DeclareVariable<v1alpha1::EnvironmentVariable>(),
      DeclareSecret<v1alpha1::OrganizationActionsSecret>(),
      DeclareVariable<v1alpha1::OrganizationActionsVariable>(),
      DeclareSecret<v1alpha1::DependabotSecret>(Declaration::Discovered::kIfReadable),
      DeclareSecret<v1alpha1::DependabotOrganizationSecret>(Declaration::Discovered::kIfReadable)};
}

}  // namespace frugal::github
