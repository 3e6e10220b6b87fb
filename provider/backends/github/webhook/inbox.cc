#include "provider/backends/github/webhook/inbox.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <array>

#include "absl/strings/escaping.h"
#include "absl/strings/strip.h"
#include "provider/backends/github/webhook/events.h"
#include "provider/base/json.h"
#include "provider/base/log.h"
#include "provider/base/metrics.h"
#include "provider/http/url.h"
#include "provider/observe/observer.h"

namespace frugal::github::webhook {
namespace {

const Counters kDeliveries("frugal_github_webhook_deliveries_total",
                           "Webhook deliveries, by what became of them.");

// `digest` has SHA-256's length.
bool Signed(std::string_view secret, std::string_view body, std::string_view digest) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> expected{};
  return HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
              reinterpret_cast<const unsigned char*>(body.data()), body.size(), expected.data(),
              nullptr) != nullptr &&
         CRYPTO_memcmp(expected.data(), digest.data(), expected.size()) == 0;
}

// GitHub sends JSON, or a form that holds it, as the hook's content type says.
absl::StatusOr<json::object> ParsePayload(std::string_view body) {
  if (!body.starts_with("payload=")) return ParseJsonObject(body);
  return ParseJsonObject(http::Url{.query = std::string(body)}.Parameter("payload").value_or(""));
}

}  // namespace

void Inbox::Subscribe(const std::string& config, Recipient recipient) {
  // A series that starts at zero shows its first increase.
  for (const char* result : {"used", "ignored", "unsigned", "malformed"}) {
    kDeliveries.Add({{"result", result}}, 0);
  }
  const absl::MutexLock lock(mu_);
  recipients_[config] = std::move(recipient);
}

std::vector<Inbox::Recipient> Inbox::SignersOf(const Delivery& delivery) {
  std::string_view hex = delivery.signature;
  std::string digest;
  if (!absl::ConsumePrefix(&hex, "sha256=") || !absl::HexStringToBytes(hex, &digest) ||
      digest.size() != SHA256_DIGEST_LENGTH) {
    return {};
  }
  // The installations of one App share its secret, which is tried once.
  std::map<std::string, std::vector<Recipient>> by_secret;
  {
    const absl::MutexLock lock(mu_);
    std::erase_if(recipients_, [](const auto& entry) { return entry.second.observer.expired(); });
    for (const auto& [config, recipient] : recipients_) {
      by_secret[recipient.secret].push_back(recipient);
    }
  }
  for (auto& [secret, recipients] : by_secret) {
    if (Signed(secret, delivery.body, digest)) return std::move(recipients);
  }
  return {};
}

absl::Status Inbox::Take(const Delivery& delivery) {
  const std::vector<Recipient> signers = SignersOf(delivery);
  if (signers.empty()) {
    kDeliveries.Add({{"result", "unsigned"}});
    return absl::UnauthenticatedError(
        "X-Hub-Signature-256 matches no config's secret; give the hook the secret that "
        "spec.webhookSecretRef names");
  }
  const absl::StatusOr<json::object> payload = ParsePayload(delivery.body);
  if (!payload.ok()) {
    kDeliveries.Add({{"result", "malformed"}});
    return absl::InvalidArgumentError("the payload is not a JSON object");
  }
  const std::vector<Touch> touches = TouchesOf(delivery.event, *payload);
  bool used = false;
  for (const Recipient& recipient : signers) {
    const std::shared_ptr<observe::Observer> observer = recipient.observer.lock();
    if (observer == nullptr || !Concerns(*payload, recipient.owner)) continue;
    for (const Touch& touch : touches) {
      const observe::Key* const key = touch.key ? &*touch.key : nullptr;
      touch.prefix ? observer->PromptUnder(*touch.source, touch.scope, key)
                   : observer->Prompt(*touch.source, touch.scope, key);
      used = true;
    }
  }
  kDeliveries.Add({{"result", used ? "used" : "ignored"}});
  LogDebug("Took a webhook delivery", {{"event", delivery.event}, {"used", used}});
  return absl::OkStatus();
}

}  // namespace frugal::github::webhook
