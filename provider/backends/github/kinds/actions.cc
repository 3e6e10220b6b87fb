// The secrets and variables of a repository, an environment or the organisation.
#include "provider/backends/github/sources/actions.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/actions_secret.pb.h"
#include "apis/github/v1alpha1/actions_variable.pb.h"
#include "apis/github/v1alpha1/environment_secret.pb.h"
#include "apis/github/v1alpha1/environment_variable.pb.h"
#include "apis/github/v1alpha1/organization_actions_secret.pb.h"
#include "apis/github/v1alpha1/organization_actions_variable.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/kinds/secret_value.h"
#include "provider/backends/github/sources/environments.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

constexpr size_t kMostSecretBytes = size_t{48} * 1024;

// Finds the value. Which parameters the kind has says where it lives.
class ActionsValue : public sdk::External {
 public:
  absl::StatusOr<sdk::Observation> Observe() final {
    const std::string& named = resource_.external_name;
    if (!Has("repository")) {
      sdk::Observation seen;
      name_ = Either(named, name_);
      scope_ = {std::string(kOrganizationScope)};
      RETURN_IF_ERROR(ObserveValue(api_.owner_key() + ":", "", seen));
      return seen;
    }
    std::string repository(spec_["repository"].text());
    std::string environment(spec_["environment"].text());
    if (const size_t first = named.find(':'); first != std::string::npos) {
      const size_t last = named.rfind(':');  // An environment's name can hold colons.
      repository = named.substr(0, first);
      if (first != last) environment = named.substr(first + 1, last - first - 1);
      name_ = named.substr(last + 1);
    } else if (!named.empty()) {
      name_ = named;
    }
    return ObserveInRepository(resource_, repository, repository_, [&](sdk::Observation& seen) {
      return ObserveInside(environment, seen);
    });
  }

  absl::Status Delete() final { return api_.Write("DELETE", ItemPath()); }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() final {
    return api_.LocalTime(JsonView(observed_)["createdAt"].text());
  }

 protected:
  struct ValueType {
    const observe::Source& source;
    std::string_view collection;
    std::string_view name_field;
  };

  ActionsValue(const sdk::ResourceContext& resource, ValueType type)
      : resource_(resource),
        api_(static_cast<Api&>(resource.session)),
        spec_(resource.parameters),
        name_(spec_[type.name_field].text()),
        type_(type) {}

  // Adds what is particular to the type, whether or not the value exists.
  virtual absl::Status ObserveMore(sdk::Observation& seen) = 0;

  std::string Path() const { return ActionsPath(api_, scope_, type_.collection); }
  std::string ItemPath() const { return absl::StrCat(Path(), "/", http::Escape(name_)); }

  // Adds who may use an organisation's value: as in `wanted`, and else as observed.
  json::object WithSharing(json::object body, JsonView wanted) const {
    if (Has("repository")) return body;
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
    if (changes.contains("visibility")) {
      changes["selectedRepositoryIds"] = spec_["selectedRepositoryIds"].array();
    }
    return changes;
  }

  const sdk::ResourceContext& resource_;
  Api& api_;
  const JsonView spec_;
  std::string name_;
  sdk::Identity identity_;
  json::object observed_;

 private:
  bool Has(std::string_view field) const {
    return schema::FindField(resource_.schema.parameters, field) != nullptr;
  }

  absl::Status ObserveInside(const std::string& environment, sdk::Observation& seen) {
    std::string parents = repository_.name + ":";
    scope_ = repository_.scope();
    if (Has("environment")) {
      ASSIGN_OR_RETURN(const std::optional<observe::Record> parent,
                       resource_.reader.FindOther(Environments(), repository_.scope(),
                                                  {.name = absl::AsciiStrToLower(environment)}));
      if (!parent) {
        seen.obstacle = absl::StrFormat(
            "repository %s has no environment \"%s\"; create it, or correct the name",
            repository_.name, environment);
        return absl::OkStatus();
      }
      const std::string_view spelling = JsonView(parent->fields)["environment"].text();
      scope_ = EnvironmentScope(repository_.id, spelling);
      absl::StrAppend(&parents, spelling, ":");
      seen.fields["environment"] = spelling;
    }
    seen.fields["repository"] = repository_.name;
    return ObserveValue(scope_.id + ":", parents, seen);
  }

  absl::Status ObserveValue(std::string_view id_prefix, std::string_view name_prefix,
                            sdk::Observation& seen) {
    absl::AsciiStrToUpper(&name_);
    if (name_.empty()) {
      seen.obstacle = absl::StrCat("spec.forProvider.", type_.name_field, " is not set");
      return absl::OkStatus();
    }
    identity_ = {absl::StrCat(id_prefix, name_), absl::StrCat(name_prefix, name_)};
    seen.natural_key = identity_.id;
    ASSIGN_OR_RETURN(
        std::optional<observe::Record> record,
        resource_.reader.Find(type_.source, scope_, {.name = absl::AsciiStrToLower(name_)}));
    if (record) {
      seen.identity = identity_;
      observed_ = std::move(record->fields);
      observed_[type_.name_field] = name_;
    }
    if (resource_.deleting) return absl::OkStatus();
    if (observed_.contains("visibility")) RETURN_IF_ERROR(ObserveSelection());
    seen.fields.insert(observed_.begin(), observed_.end());
    return ObserveMore(seen);
  }

  absl::Status ObserveSelection() {
    json::array ids;
    if (observed_.at("visibility") == "selected") {
      ASSIGN_OR_RETURN(
          const std::vector<observe::Record> selected,
          resource_.reader.All(SelectedRepositories(), SelectionScope(type_.collection, name_)));
      for (const observe::Record& repository : selected) {
        ASSIGN_OR_RETURN(ids.emplace_back(nullptr), ParseJson(repository.id));
      }
      std::ranges::sort(ids, {}, [](JsonView id) { return id.integer(); });
    }
    observed_["selectedRepositoryIds"] = std::move(ids);
    return absl::OkStatus();
  }

  ValueType type_;
  RepositoryInfo repository_;
  observe::Scope scope_;
};

class Variable : public ActionsValue {
 public:
  explicit Variable(const sdk::ResourceContext& resource)
      : ActionsValue(resource, {ActionsVariables(), "variables", "variableName"}) {}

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
      : ActionsValue(resource, {ActionsSecrets(), "secrets", "secretName"}),
        value_field_(spec_[kSealed] ? kSealed : kPlain) {}

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Put(spec_));
    return identity_;
  }

  absl::Status Update(const sdk::Changes& changes) override {
    // All else can be changed only together with the value.
    if (!value_ && changes.size() == 1 && changes.contains("selectedRepositoryIds")) {
      return api_.Write(
          "PUT", ItemPath() + "/repositories",
          json::object{{"selected_repository_ids", changes.at("selectedRepositoryIds")}});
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

}  // namespace

sdk::Kind ActionsSecretKind() { return SharedKind<Secret, v1alpha1::ActionsSecret>(); }
sdk::Kind ActionsVariableKind() { return SharedKind<Variable, v1alpha1::ActionsVariable>(); }
sdk::Kind EnvironmentSecretKind() { return SharedKind<Secret, v1alpha1::EnvironmentSecret>(); }
sdk::Kind EnvironmentVariableKind() {
  return SharedKind<Variable, v1alpha1::EnvironmentVariable>();
}
sdk::Kind OrganizationActionsSecretKind() {
  return SharedKind<Secret, v1alpha1::OrganizationActionsSecret>();
}
sdk::Kind OrganizationActionsVariableKind() {
  return SharedKind<Variable, v1alpha1::OrganizationActionsVariable>();
}

}  // namespace frugal::github
