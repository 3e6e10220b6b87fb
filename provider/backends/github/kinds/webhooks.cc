#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/organization_webhook.pb.h"
#include "apis/github/v1alpha1/repository_webhook.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/secret_value.h"
#include "provider/backends/github/sources/hooks.h"
#include "provider/base/text.h"

namespace frugal::github {
namespace {

class Webhook : public Resident {
 public:
  using Resident::Resident;
  using Spec = v1alpha1::RepositoryWebhook::Parameters;

  absl::StatusOr<sdk::Identity> Create() override {
    json::object body = Body(resource_.parameters);
    if (endpoint_.parent().empty()) body["name"] = "web";
    ASSIGN_OR_RETURN(const json::value made,
                     api_.Create("POST", place_.path + "/hooks", std::move(body)));
    if (secret_) secret_->RecordWrite("");
    id_ = JsonView(made)["id"].id();
    return IdentityOf(id_);
  }

  // A PATCH of the hook erases a secret that it does not carry; one of its config does not.
  absl::Status Update(const sdk::Changes& changes) override {
    const JsonView observed(observed_);
    json::object body = Body(changes);
    if (secret_ || !observed["signed"].flag()) {
      RETURN_IF_ERROR(api_.Write("PATCH", Path(), std::move(body)));
      if (secret_) secret_->RecordWrite(observed["updatedAt"].text());
      return absl::OkStatus();
    }
    if (changes.contains(FIELD(configuration))) {
      RETURN_IF_ERROR(api_.Write("PATCH", Path() + "/config", body.at("config")));
      if (changes.size() == 1) return absl::OkStatus();
    }
    return absl::FailedPreconditionError(
        "GitHub would erase the webhook's secret with this change; set "
        "spec.forProvider.configuration[0].secretSecretRef");
  }

  absl::Status Delete() override { return api_.Write("DELETE", Path()); }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    return api_.LocalTime(JsonView(observed_)["createdAt"].text());
  }

 private:
  absl::Status ReadSecrets() {
    const JsonView configuration = JsonView(resource_.parameters)[FIELD(configuration)].first();
    if (!configuration["urlSecretRef"]) return absl::OkStatus();
    const JsonView source = configuration["urlSecretRef"];
    ASSIGN_OR_RETURN(const std::string text,
                     resource_.read_secret(source["name"].text(), source["key"].text()));
    url_ = absl::StripAsciiWhitespace(WithoutBom(text));
    if (!url_.starts_with("https://") && !url_.starts_with("http://")) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "key \"%s\" of Secret %s does not start with https:// or http://; put the URL there",
          source["key"].text(), source["name"].text()));
    }
    if (!configuration["secretSecretRef"]) return absl::OkStatus();
    ASSIGN_OR_RETURN(secret_, SecretValue::Read(resource_, configuration["secretSecretRef"]));
    return absl::OkStatus();
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    // The Secrets may have been deleted first.
    if (absl::Status read = ReadSecrets(); !read.ok() && !resource_.deleting) return read;
    const observe::Key key{WantedId(), url_};
    if (!JsonView(resource_.parameters)[FIELD(configuration)].first())
      seen.obstacle = "spec.forProvider.configuration is not set";
    if (key.id.empty() && url_.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(std::optional<observe::Record> hook, reader_.Find(Hooks(), place_.scope, key));
    if (hook || !url_.empty()) seen.natural_key = JoinPair(place_.id, hook ? hook->name : url_);
    seen.key_is_shared = true;
    if (!hook) return absl::OkStatus();

    id_ = hook->id;
    seen.obstacle.clear();
    seen.identity = IdentityOf(id_);
    seen.fields = observed_ = std::move(hook->fields);

    if (url_.empty()) url_ = hook->name;
    if (url_ != hook->name) seen.hidden_differences.push_back({"configuration[0].urlSecretRef"});
    if (!secret_) return absl::OkStatus();
    const std::string path = "configuration[0].secretSecretRef";
    if (JsonView(observed_)["signed"].flag() == secret_->text().empty()) {
      seen.hidden_differences.push_back({path});
    } else {
      secret_->Compare(path, JsonView(observed_)["updatedAt"].text(), seen);
    }
    return absl::OkStatus();
  }

  // The config is replaced as a whole, so what `wanted` leaves out is sent as it was seen.
  json::object Body(JsonView wanted) const {
    const auto setting = [&](std::string_view name) {
      const JsonView declared = wanted[FIELD(configuration)].first()[name];
      return declared ? declared : JsonView(observed_)[FIELD(configuration)].first()[name];
    };
    json::object config = {{"url", url_},
                           {"content_type", Either(setting("contentType").text(), "form")},
                           {"insecure_ssl", setting("insecureSsl").flag() ? "1" : "0"}};
    if (secret_) config["secret"] = secret_->text();
    json::object body = {{"config", std::move(config)}};
    for (const std::string_view name : {"events", "active"}) {
      const JsonView value = wanted[name] ? wanted[name] : JsonView(observed_)[name];
      if (value) body[name] = value.Copy();
    }
    return body;
  }

  std::string Path() const { return place_.path + "/hooks/" + id_; }

  std::string id_;
  std::string url_;
  std::optional<SecretValue> secret_;
  json::object observed_;
};

}  // namespace

// A hook's own name is its URL, which may be secret, so it goes by its ID.
Declaration RepositoryWebhookKind() {
  return {.kind = SharedKind<Webhook, v1alpha1::RepositoryWebhook>(),
          .listings = {{&Hooks(), "#"}}};
}

Declaration OrganizationWebhookKind() {
  return {.kind = SharedKind<Webhook, v1alpha1::OrganizationWebhook>(),
          .listings = {{&Hooks(), "#"}},
          .discovered = Declaration::Discovered::kIfReadable};
}

}  // namespace frugal::github
