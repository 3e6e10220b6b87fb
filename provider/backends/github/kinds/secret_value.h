// A value that goes from a Kubernetes Secret to GitHub and cannot be read back. The memo records
// what was last written, so that it is written again only when either side has changed.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/sdk/kind.h"

namespace frugal::github {

class SecretValue {
 public:
  // `selector` is a {name, key}.
  static absl::StatusOr<SecretValue> Read(const sdk::ResourceContext& resource, JsonView selector);

  const std::string& text() const { return text_; }
  // Adds a difference at `path` unless GitHub holds this value. `updated_at` is GitHub's time of
  // the resource's last change.
  void Compare(std::string path, std::string_view updated_at, sdk::Observation& seen) const;
  // `updated_at` is the one from before the write; empty for a create.
  void RecordWrite(std::string_view updated_at) const;

 private:
  SecretValue(const sdk::ResourceContext& resource, std::string text, std::string fingerprint)
      : resource_(&resource), text_(std::move(text)), fingerprint_(std::move(fingerprint)) {}
  bool IsInForce(std::string_view updated_at) const;

  const sdk::ResourceContext* resource_;
  std::string text_;
  std::string fingerprint_;  // Empty where no Secret has a UID.
};

// A salted, slow hash. Without `key`, it gives no way to test a guess at `text`. Pure.
absl::StatusOr<std::string> Fingerprint(std::string_view key, std::string_view text);

// A libsodium sealed box. The key and the box are in Base64.
absl::StatusOr<std::string> Seal(std::string_view public_key, std::string_view text);

}  // namespace frugal::github
