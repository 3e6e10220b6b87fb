#include "provider/backends/github/kinds/secret_value.h"

#include <sodium.h>

#include <array>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "provider/base/clock.h"

namespace frugal::github {
namespace {

constexpr std::string_view kRecord = "secret";  // In the memo.
// How far GitHub's time for a write can be after ours.
constexpr absl::Duration kClockSlack = absl::Seconds(10);
// About 2 ms. The key is what stops guessing; this slows down someone who has learned it.
constexpr int kHashPasses = 3;
constexpr size_t kHashMemory = size_t{1} << 20;

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* MutableBytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

absl::Status StartSodium() {
  return sodium_init() >= 0 ? absl::OkStatus() : absl::InternalError("cannot start libsodium");
}

}  // namespace

absl::StatusOr<std::string> Fingerprint(std::string_view key, std::string_view text) {
  RETURN_IF_ERROR(StartSodium());
  std::array<unsigned char, crypto_pwhash_SALTBYTES> salt{};
  crypto_generichash(salt.data(), salt.size(), Bytes(key), key.size(), nullptr, 0);
  std::string hash(18, '\0');
  if (crypto_pwhash(MutableBytes(hash), hash.size(), text.data(), text.size(), salt.data(),
                    kHashPasses, kHashMemory, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return absl::InternalError("cannot hash the secret's value: out of memory");
  }
  return absl::Base64Escape(hash);
}

absl::StatusOr<std::string> Seal(std::string_view public_key, std::string_view text) {
  RETURN_IF_ERROR(StartSodium());
  std::string key;
  std::string box(text.size() + crypto_box_SEALBYTES, '\0');
  if (!absl::Base64Unescape(public_key, &key) || key.size() != crypto_box_PUBLICKEYBYTES ||
      crypto_box_seal(MutableBytes(box), Bytes(text), text.size(), Bytes(key)) != 0) {
    return absl::FailedPreconditionError(
        "GitHub's public key for secrets is not valid; if this lasts, check base_url");
  }
  return absl::Base64Escape(box);
}

// Anyone who can read the object sees the memo, so the hash is keyed with the Secret's UID. The
// object's name keeps two objects with one value from looking alike.
absl::StatusOr<SecretValue> SecretValue::Read(const sdk::ResourceContext& resource,
                                              JsonView selector) {
  const std::string_view name = selector["name"].text();
  ASSIGN_OR_RETURN(std::string text, resource.read_secret(name, selector["key"].text()));
  if (!resource.in_cluster()) return SecretValue(resource, std::move(text), "");
  ASSIGN_OR_RETURN(const std::string uid, resource.secret_uid(name));
  ASSIGN_OR_RETURN(std::string fingerprint,
                   Fingerprint(absl::StrCat(uid, "/", resource.metadata["name"].text()), text));
  return SecretValue(resource, std::move(text), std::move(fingerprint));
}

void SecretValue::Compare(std::string path, std::string_view updated_at,
                          sdk::Observation& seen) const {
  if (fingerprint_.empty() || IsInForce(updated_at)) return;
  seen.hidden_differences.push_back(
      {.path = std::move(path), .declared = json::string(fingerprint_)});
}

bool SecretValue::IsInForce(std::string_view updated_at) const {
  const JsonView record = JsonView(resource_->memo)[kRecord];
  if (record["fingerprint"].text() != fingerprint_) return false;
  // A lagging read can still show an earlier time.
  if (ParseTimestamp(updated_at) <= ParseTimestamp(record["updatedAt"].text())) return true;
  // A write's reply has no time, so the first change that fits it is taken to be that write.
  const std::optional<absl::Time> changed =
      static_cast<Api&>(resource_->session).LocalTime(updated_at);
  if (!record["sentAt"] || changed > ParseTimestamp(record["sentAt"].text()) + kClockSlack) {
    return false;
  }
  resource_->memo[kRecord] = json::object{{"fingerprint", fingerprint_}, {"updatedAt", updated_at}};
  return true;
}

void SecretValue::RecordWrite(std::string_view updated_at) const {
  resource_->memo[kRecord] =
      json::object{{"fingerprint", fingerprint_},
                   {"updatedAt", updated_at},
                   {"sentAt", FormatTimestamp(static_cast<Api&>(resource_->session).Now())}};
}

}  // namespace frugal::github
