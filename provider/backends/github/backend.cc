#include "provider/backends/github/backend.h"

#include "absl/strings/ascii.h"
#include "apis/github/v1alpha1/inventory.pb.h"
#include "apis/github/v1alpha1/provider_config.pb.h"
#include "provider/backends/github/access.h"
#include "provider/backends/github/client/api.h"
#include "provider/backends/github/discovery.h"
#include "provider/backends/github/estate.h"
#include "provider/backends/github/foresight.h"
#include "provider/backends/github/kinds/feeds.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/base/log.h"
#include "provider/base/text.h"

namespace frugal::github {
namespace {

class SubscribedApi : public Api {
 public:
  SubscribedApi(sdk::Outside& outside, const Settings& settings, webhook::Inbox& inbox,
                std::string secret)
      : Api(outside, settings),
        inbox_(inbox),
        config_(settings.config),
        secret_(std::move(secret)) {}

  void Attach(const std::weak_ptr<observe::Observer>& observer) override {
    inbox_.Subscribe(config_, {.owner = owner_name(), .secret = secret_, .observer = observer});
  }

 private:
  webhook::Inbox& inbox_;
  const std::string config_;
  const std::string secret_;
};

absl::StatusOr<std::shared_ptr<sdk::Session>> Connect(const sdk::SessionConfig& config,
                                                      webhook::Inbox* inbox) {
  ASSIGN_OR_RETURN(const Settings settings, Settings::Of(config));
  if (!settings.wants_webhooks) return Api::Connect(config);
  if (inbox == nullptr) {
    LogInfo("spec.webhookSecretRef has no effect without --github-webhook-bind-address",
            {{"config", settings.config}});
    return Api::Connect(config);
  }
  ASSIGN_OR_RETURN(std::string secret,
                   config.read_secret(JsonView(
                       config.spec)[FIELD_OF(v1alpha1::ProviderConfigSpec, webhook_secret_ref)]));
  // As an editor or `echo` saves it.
  secret = std::string(absl::StripAsciiWhitespace(WithoutBom(secret)));
  if (secret.empty()) {
    return absl::InvalidArgumentError(
        "the secret that spec.webhookSecretRef names is empty, so anyone could sign a delivery; "
        "put the hook's secret there");
  }
  return std::make_shared<SubscribedApi>(config.outside, settings, *inbox, std::move(secret));
}

}  // namespace

sdk::Backend MakeBackend(webhook::Inbox* inbox) {
  return {.kinds = AllKinds(),
          .other_kinds = {"Mirror"},
          .inventory = &sdk::SchemaOf<v1alpha1::Inventory>(),
          .policy = RepositoryPolicyKind(),
          .limited_kinds = "Repository",
          .connect = [inbox](const sdk::SessionConfig& config) { return Connect(config, inbox); },
          .search = Discover,
          .mentions = Mentions(),
          .access = AccessReport(),
          .feeds = Feeds(),
          .blind_spot = BlindSpot,
          .foresee = Foresee};
}

}  // namespace frugal::github
