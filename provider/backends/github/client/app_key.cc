#include "provider/backends/github/client/app_key.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "provider/base/json.h"

namespace frugal::github {
namespace {

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, decltype([](T* object) { kFree(object); })>;

// Without this, OpenSSL would ask the terminal.
int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

std::string Encode(const json::object& part) {
  return absl::WebSafeBase64Escape(json::serialize(part));
}

}  // namespace

absl::StatusOr<std::string> SignAppJwt(std::string_view pem, std::string_view app_id,
                                       absl::Time now) {
  // libcurl would take an error left on this thread for its own.
  const absl::Cleanup clear = [] { ERR_clear_error(); };
  const Owned<BIO, BIO_free> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(text.get(), nullptr, NoPassphrase, nullptr));
  if (key == nullptr || EVP_PKEY_is_a(key.get(), "RSA") != 1) {
    return absl::InvalidArgumentError(
        "the credentials' app_auth.pem_file is not an unencrypted RSA private key; put in the text "
        "of the App's .pem file, not its path, with each line break as \\n");
  }

  // GitHub allows ten minutes, and refuses a token from its future.
  const std::string claims =
      absl::StrCat(Encode({{"alg", "RS256"}, {"typ", "JWT"}}), ".",
                   Encode({{"iss", app_id},
                           {"iat", absl::ToUnixSeconds(now - absl::Minutes(1))},
                           {"exp", absl::ToUnixSeconds(now + absl::Minutes(9))}}));
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  std::string signature(EVP_PKEY_get_size(key.get()), '\0');
  size_t size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1 ||
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                     reinterpret_cast<const unsigned char*>(claims.data()), claims.size()) != 1) {
    return absl::InvalidArgumentError(
        "the credentials' app_auth.pem_file cannot sign; generate a new private key for the App");
  }
  return absl::StrCat(claims, ".", absl::WebSafeBase64Escape(signature));
}

}  // namespace frugal::github
