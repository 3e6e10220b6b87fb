#include "provider/cli/plan/configs.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/base/file.h"
#include "provider/base/status.h"
#include "provider/cli/common/logins.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

std::string TitleOf(std::string_view group, std::string_view ns, std::string_view name) {
  return absl::StrCat(ShortGroup(group), ns.empty() ? " Cluster" : " ", "ProviderConfig ",
                      kube::MakeKey(ns, name));
}

}  // namespace

void Secrets::Add(const Manifest& secret) {
  by_key_.emplace(kube::KeyOf(secret.object), secret.view());
}

absl::StatusOr<std::string> Secrets::Read(std::string_view ns, std::string_view name,
                                          std::string_view key) const {
  const kube::Key secret = kube::MakeKey(ns, name);
  const auto found = by_key_.find(secret);
  if (found == by_key_.end()) {
    return absl::NotFoundError(absl::StrCat("Secret ", secret, " is not among the manifests"));
  }
  const JsonView object = found->second;
  if (object["stringData"][key]) return std::string(object["stringData"][key].text());
  if (!object["data"][key]) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "Secret %s has no key \"%s\"; add the key, or change the reference to it", secret, key));
  }
  if (std::string value; absl::Base64Unescape(object["data"][key].text(), &value)) return value;
  return absl::InvalidArgumentError(absl::StrFormat(
      "key \"%s\" of Secret %s is not Base64; encode it, or move it to stringData", key, secret));
}

Configs::Configs(Context& context, const std::vector<std::string>& credentials)
    : context_(context) {
  static const LazyRE2 kNamed = {"([a-z]+(?:/[a-z0-9.-]+)?)=(.+)"};
  for (const std::string& argument : credentials) {
    std::string name;
    std::string file = argument;
    RE2::FullMatch(argument, *kNamed, &name, &file);
    if (!file.empty()) files_[name] = ReadFile(file);
  }
}

void Configs::Add(const Manifest& config) {
  const JsonView metadata = config.view()["metadata"];
  const bool namespaced = config.kind() == "ProviderConfig";
  specs_.emplace(TitleOf(config.group(), namespaced ? metadata["namespace"].text() : "",
                         metadata["name"].text()),
                 config.view()["spec"]);
}

const Configs::Files::value_type* Configs::FileFor(const std::string& group,
                                                   const std::string& name) const {
  for (const std::string& key : {absl::StrCat(group, "/", name), group}) {
    if (const auto file = files_.find(key); file != files_.end()) return &*file;
  }
  const auto file = files_.find("");
  if (file == files_.end()) return nullptr;
  // A collection config names its own server, which would take GitHub's JSON as a bearer token.
  const bool for_github =
      file->second.ok() && absl::StripLeadingAsciiWhitespace(*file->second).starts_with('{');
  return for_github && group == "collection" ? nullptr : &*file;
}

absl::StatusOr<Login> Configs::Choose(const std::string& group, const std::string& title,
                                      Login login) {
  if (const auto spec = specs_.find(title); spec != specs_.end())
    login.spec = spec->second.object();
  login.read_secret = [this, ns = login.ns](JsonView ref) {
    return secrets_.Read(ns.empty() ? ref["namespace"].text() : ns, ref["name"].text(),
                         ref["key"].text());
  };
  const Files::value_type* const file = FileFor(group, login.name);
  // The sources Environment and Filesystem are never followed: a manifest under review could
  // send any file of this machine wherever it liked.
  const JsonView credentials = JsonView(login.spec)["credentials"];
  if (credentials["source"].text() == "None") return login;
  if (file == nullptr && credentials["source"].text() == "Secret") {
    absl::StatusOr<std::string> text = login.read_secret(credentials["secretRef"]);
    // An AWS profile can name a file or a login of this machine too.
    static const LazyRE2 kBorrows = {"(?i)web_identity_token_file|credential_source", RE2::Latin1};
    if (!absl::IsNotFound(text.status()) && !RE2::PartialMatch(text.value_or(""), *kBorrows)) {
      ASSIGN_OR_RETURN(login.credentials, std::move(text));
      return login;
    }
  }
  const std::string own = absl::StrCat(group, "/", login.name);
  // Two configs usually mean two accounts, and a plan against the wrong one would mislead.
  const std::string& first =
      lent_.emplace(file != nullptr ? file->first : group, own).first->second;
  if (first != own) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the credentials that were given already serve %s; pass --credentials %s=FILE", first,
        own));
  }
  std::optional<std::string> text;
  if (file != nullptr) {
    ASSIGN_OR_RETURN(text, file->second);
  }
  RETURN_IF_ERROR(AddOwnCredentials(group, text, login));
  return login;
}

Connection* Configs::For(const Manifest& resource) {
  const JsonView from =
      resource.kind() == "Mirror" ? resource.view()["spec"]["forProvider"]["from"] : JsonView();
  const sdk::Backend& backend = from ? *context_.FindBackend(from["group"].text())
                                     : *context_.BackendOf(resource.group(), resource.kind());
  if (pinned_ != nullptr) return &backend == &pinned_->backend() ? pinned_ : nullptr;
  const JsonView ref = resource.view()["spec"]["providerConfigRef"];
  const std::string name(ref ? ref["name"].text() : "default");
  const std::string ns(ref["kind"].text() == "ProviderConfig"
                           ? resource.view()["metadata"]["namespace"].text()
                           : "");
  const std::string title = TitleOf(backend.group(), ns, name);
  const auto [known, is_new] = connections_.try_emplace(title);
  if (!is_new) return known->second.get();

  const std::string group(ShortGroup(backend.group()));
  const absl::Status status = [&, &connection = known->second]() -> absl::Status {
    ASSIGN_OR_RETURN(Login login, Choose(group, title, {.name = name, .ns = ns}));
    ASSIGN_OR_RETURN(connection, Connection::Open(context_, backend, std::move(login)));
    return absl::OkStatus();
  }();
  if (!status.ok()) errors_.push_back(absl::StrCat(title, ": ", status.message()));
  return known->second.get();
}

}  // namespace frugal::cli
