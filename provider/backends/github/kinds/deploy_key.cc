#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/deploy_key.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/sources/deploy_keys.h"

namespace frugal::github {
namespace {

// In the memo: the bound key's `number` and `node` ID. The batch read knows only the latter.
constexpr std::string_view kBound = "key";

class DeployKey : public RepositoryPart<v1alpha1::DeployKey> {
 public:
  using RepositoryPart::RepositoryPart;

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Add(spec_.title(), !spec_.has_read_only() || spec_.read_only()));
    return identity();
  }

  // GitHub cannot edit a key, nor hold one twice. A new key is added before the old one goes.
  absl::Status Update(const sdk::Changes& changes) override {
    const std::string old_path = Path();
    const auto field = [&](std::string_view name) {
      return JsonView(changes.contains(name) ? changes : observed_)[name];
    };
    const bool same_key = wanted_key_.empty() || wanted_key_ == present_key_;
    if (same_key) {
      wanted_key_ = present_key_;
      RETURN_IF_ERROR(api_.Write("DELETE", old_path));
    }
    if (!successor_exists_) RETURN_IF_ERROR(Add(field("title").text(), field("readOnly").flag()));
    if (!same_key) RETURN_IF_ERROR(api_.Write("DELETE", old_path));
    replaced_ = !successor_exists_;
    return absl::OkStatus();
  }

  std::optional<sdk::Identity> Successor() const override {
    return replaced_ ? std::optional(identity()) : std::nullopt;
  }

  absl::Status Delete() override { return api_.Write("DELETE", Path()); }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    return api_.LocalTime(created_at_);
  }

 private:
  absl::StatusOr<std::string> RepositoryName() override {
    const auto [repository, number] = SplitPair(resource_.external_name);
    return number.empty() ? spec_.repository() : repository;
  }

  absl::Status ReadWantedKey() {
    if (!spec_.has_key_secret_ref()) return absl::OkStatus();
    const auto& secret = spec_.key_secret_ref();
    const absl::StatusOr<std::string> text = resource_.read_secret(secret.name(), secret.key());
    if (text.ok()) wanted_key_ = BareKey(*text);
    if (resource_.deleting || !wanted_key_.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(text.status());
    return absl::InvalidArgumentError(absl::StrFormat(
        "key \"%s\" of Secret %s is not an OpenSSH public key; put the .pub file's line there",
        secret.key(), secret.name()));
  }

  absl::StatusOr<std::optional<observe::Record>> FindKey(sdk::Observation& seen) {
    const observe::Scope scope = repository_.scope();
    const JsonView bound = JsonView(resource_.memo)[kBound];
    if (!resource_.id.empty() && bound["number"].text() == number_) {
      return reader_.Find(DeployKeys(), scope, {.id = bound["node"].id()});
    }
    const bool by_key = number_.empty();
    if (by_key && wanted_key_.empty()) return std::nullopt;
    ASSIGN_OR_RETURN(const std::optional<observe::Record> numbered,
                     reader_.Find(DeployKeyNumbers(), scope, {number_, wanted_key_}));
    if (!numbered) return std::nullopt;
    ASSIGN_OR_RETURN(std::optional<observe::Record> key,
                     reader_.Find(DeployKeys(), scope, {.name = numbered->name}));
    if (!key) return std::nullopt;
    number_ = numbered->id;
    created_at_ = JsonView(numbered->fields)["createdAt"].text();
    // The declared key under a new number, where this object had one, is its replacement.
    seen.marked_ours = bound.present();
    if (by_key && !seen.marked_ours && !resource_.recovering) return key;
    resource_.memo[kBound] = json::object{{"number", number_}, {"node", key->id}};
    // The next pass no longer reads the REST listing, which then stops being polled.
    seen.recheck_at = absl::InfinitePast();
    return key;
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    RETURN_IF_ERROR(ReadWantedKey());
    const auto [named_repository, named_number] = SplitPair(resource_.external_name);
    number_ = Either(bound_key(), Either(named_number, named_repository));
    ASSIGN_OR_RETURN(std::optional<observe::Record> key, FindKey(seen));
    if (key) present_key_ = key->name;
    if (key || !wanted_key_.empty())
      seen.natural_key = InRepository(Either(present_key_, wanted_key_));
    if (!key) return absl::OkStatus();
    seen.identity = identity();
    seen.fields = observed_ = std::move(key->fields);
    seen.fields[FIELD(repository)] = repository_.name;
    if (wanted_key_.empty() || wanted_key_ == present_key_) return absl::OkStatus();
    seen.hidden_differences.push_back(
        {.path = "keySecretRef", .declared = std::hash<std::string>()(wanted_key_)});
    ASSIGN_OR_RETURN(const auto successor,
                     reader_.Find(DeployKeys(), repository_.scope(), {.name = wanted_key_}));
    successor_exists_ = successor.has_value();
    return absl::OkStatus();
  }

  absl::Status Add(std::string_view title, bool read_only) {
    ASSIGN_OR_RETURN(
        const json::value made,
        api_.Create("POST", repository_.path() + "/keys",
                    {{"title", title}, {"key", wanted_key_}, {"read_only", read_only}}));
    number_ = JsonView(made)["id"].id();
    return absl::OkStatus();
  }

  sdk::Identity identity() const {
    return {InRepository(number_), JoinPair(repository_.name, number_)};
  }
  std::string Path() const { return repository_.path() + "/keys/" + number_; }

  std::string number_;
  std::string wanted_key_;
  std::string present_key_;
  std::string created_at_;
  json::object observed_;
  bool replaced_ = false;
  bool successor_exists_ = false;  // An earlier replacement got half way.
};

}  // namespace

Declaration DeployKeyKind() {
  return {.kind = sdk::KindOf<DeployKey>(),
          .listings = {{.source = &DeployKeyNumbers(), .label = "#", .herald = &DeployKeys()}},
          // The event lacks the node ID that a key is watched by.
          .touch = [](Event& event) {
            event.Within("repository", DeployKeys());
            event.Within("repository", DeployKeyNumbers());
          }};
}

}  // namespace frugal::github
