#include "provider/backends/collection/client/api.h"

#include <algorithm>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/backends/collection/client/sources.h"
#include "provider/base/status.h"
#include "provider/base/text.h"

namespace frugal::collection {
namespace {

constexpr size_t kLongestQuote = 200;
constexpr absl::Duration kDeletionMemory = absl::Minutes(1);

absl::StatusOr<std::string> ReadPem(const sdk::SessionConfig& config, std::string_view field) {
  const JsonView ref = JsonView(config.spec)["tls"][field];
  if (!ref) return "";
  ASSIGN_OR_RETURN(const std::string text, config.read_secret(ref));
  if (absl::StrContains(text, "-----BEGIN ")) {
    return std::string(WithoutBom(text));
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "tls.%s does not lead to PEM text; check its key, and that it is not base64 twice", field));
}

}  // namespace

absl::StatusOr<Settings> Settings::Parse(const sdk::SessionConfig& config) {
  const JsonView spec(config.spec);
  Settings settings{.pace = observe::Pace::Of(spec)};
  for (const JsonView each : spec["collections"].array()) {
    if (!settings.collections.emplace(each["name"].text(), Definition::Parse(each)).second) {
      return absl::InvalidArgumentError(
          absl::StrFormat("two collections are named %s; rename one", each["name"].text()));
    }
  }
  if (!settings.collections.empty() &&
      std::ranges::none_of(settings.collections,
                           [](const auto& each) { return each.second.ok(); })) {
    return settings.collections.begin()->second.status();
  }
  if (spec["timeout"] &&
      (!absl::ParseDuration(spec["timeout"].text(), &settings.timeout) ||
       settings.timeout < absl::Milliseconds(1) || settings.timeout > absl::Minutes(5))) {
    return absl::InvalidArgumentError("timeout must be a duration from 1ms to 5m");
  }
  ASSIGN_OR_RETURN(settings.tls.ca, ReadPem(config, "caSecretRef"));
  ASSIGN_OR_RETURN(settings.tls.client_certificate, ReadPem(config, "clientCertSecretRef"));
  ASSIGN_OR_RETURN(settings.tls.client_key, ReadPem(config, "clientKeySecretRef"));
  ASSIGN_OR_RETURN(settings.login, Login::Parse(config, settings.tls));
  return settings;
}

Api::Api(const sdk::SessionConfig& config, std::string server, Settings settings)
    : Session(config.outside,
              {.api = "collection",
               .server = server,
               .secrets = {settings.login.token, settings.login.password,
                           settings.login.refresh_token, settings.tls.client_key},
               .pace = settings.pace,
               .log_in = [this] { return settings_.login.LogIn(channel(), refresh_token_); }}),
      outside_(config.outside),
      server_(std::move(server)),
      settings_(std::move(settings)) {}

absl::StatusOr<const Definition*> Api::Find(std::string_view collection) const {
  const auto found = settings_.collections.find(collection);
  if (found != settings_.collections.end()) {
    RETURN_IF_ERROR(found->second.status());
    return &*found->second;
  }
  return absl::FailedPreconditionError(absl::StrFormat(
      "the ProviderConfig has no collection \"%s\"; add it there, or use one of: %s", collection,
      absl::StrJoin(settings_.collections, ", ",
                    [](std::string* out, const auto& each) { *out += each.first; })));
}

Api::Timing Api::timing() const {
  absl::Duration operation;
  for (const auto& [name, collection] : settings_.collections) {
    if (collection.ok()) operation = std::max(operation, collection->operation.timeout);
  }
  return {.create_deadline = observe::Budget::kLongestWait + (2 * (settings_.timeout + operation))};
}

void Api::AwaitParent(const Place& place) {
  const absl::MutexLock lock(mu_);
  orphaned_scopes_.insert(ScopeOf(place).id);
}

void Api::Created() {
  absl::flat_hash_set<std::string> scopes;
  {
    const absl::MutexLock lock(mu_);
    scopes.swap(orphaned_scopes_);
  }
  const std::shared_ptr<observe::Observer> observer = observer_.lock();
  if (observer == nullptr) return;
  for (const std::string& scope : scopes) observer->Prompt(Items(), scope, nullptr);
}

void Api::Deleted(const std::string& name) {
  const absl::Time now = Now();
  const absl::MutexLock lock(mu_);
  deleted_[name] = now;
  if (deleted_.size() <= 2 * deleted_kept_) return;
  absl::erase_if(deleted_, [&](const auto& each) { return each.second < now - kDeletionMemory; });
  deleted_kept_ = deleted_.size();
}

bool Api::JustDeleted(std::string_view name) const {
  const absl::MutexLock lock(mu_);
  const auto found = deleted_.find(name);
  return found != deleted_.end() && found->second >= Now() - kDeletionMemory;
}

absl::StatusOr<sdk::Account> Api::AccountOf(JsonView parameters, observe::Reader& /*reader*/) {
  ASSIGN_OR_RETURN(const Definition* const collection, Find(parameters["collection"].text()));
  return sdk::Account{.server = server_, .owner = collection->Path()};
}

absl::StatusOr<std::vector<observe::ItemPtr>> Api::ListAll(JsonView parameters, std::string_view ns,
                                                           observe::Reader& reader) {
  ASSIGN_OR_RETURN(const Definition* const collection, Find(parameters["collection"].text()));
  if (collection->list.disabled)
    return absl::FailedPreconditionError(
        absl::StrFormat("collection %s has no list; use one that has", collection->name));
  Parents given;
  for (const auto& [name, value] : parameters["parents"].object())
    given[name] = JsonView(value).text();
  ASSIGN_OR_RETURN(const Place place, Place::Given(*collection, std::move(given)));
  RETURN_IF_ERROR(place.CheckAllowed(ns));
  ASSIGN_OR_RETURN(std::vector<observe::ItemPtr> items,
                   reader.AllAsText(Items(), ScopeOf(place), /*own=*/false));
  // A lost permission looks the same as a parent that has gone, so neither is an empty list.
  if (items.size() == 1 && items.front()->name == kNoParent)
    return absl::FailedPreconditionError(
        absl::StrCat("the API has no ", absl::StrJoin(place.Names(), " "), "; correct parents"));
  return items;
}

absl::Status Api::Call(bool write, absl::FunctionRef<sdk::Exchange(const http::Headers&)> send) {
  return channel().Send({.write = write}, [&](const sdk::Grant& grant) {
    return send(settings_.login.HeadersOf(grant));
  });
}

std::string Api::Quote(std::string_view words) const {
  std::string text = channel().redactor().Text(words).substr(0, kLongestQuote);
  std::ranges::replace_if(text, [](unsigned char c) { return !absl::ascii_isprint(c); }, ' ');
  absl::RemoveExtraAsciiWhitespace(&text);
  return text.empty() ? "" : absl::StrCat(" (", text, ")");
}

}  // namespace frugal::collection
