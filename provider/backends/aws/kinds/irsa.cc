#include "provider/backends/aws/kinds/irsa.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace frugal::iam {
namespace {

constexpr std::string_view kAnnotation = "eks.amazonaws.com/role-arn";
// In the memo: the service accounts that may carry the annotation.
constexpr std::string_view kAnnotated = "serviceAccounts";
constexpr absl::Duration kRecheck = absl::Minutes(10);

const kube::Resource& ServiceAccount() {
  static const auto& resource = *new kube::Resource{"", "v1", "ServiceAccount", "serviceaccounts"};
  return resource;
}

std::set<kube::Key> Named(const Context& context) {
  std::set<kube::Key> keys;
  for (const JsonView name : JsonView(context.resource.parameters)["serviceAccounts"].array()) {
    const bool qualified = !kube::NamespaceOf(name.text()).empty();
    keys.insert(qualified ? name.id() : kube::MakeKey(context.placeholders.ns, name.text()));
  }
  return keys;
}

absl::StatusOr<json::object> StatementFor(const Context& context, const std::set<kube::Key>& keys) {
  const Placeholders& placeholders = context.placeholders;
  const std::string& issuer = context.api.settings().oidc_issuer;
  if (issuer.empty()) {
    return absl::FailedPreconditionError(
        "serviceAccounts needs the cluster's OIDC issuer; set spec.oidcIssuer in the "
        "ProviderConfig");
  }
  json::array subjects;
  for (const kube::Key& key : keys) {
    if (context.rails != nullptr && context.asks() && kube::NamespaceOf(key) != placeholders.ns) {
      return Violation("allowedTrustPrincipals",
                       absl::StrCat("serviceAccounts names ", key, " of another namespace"));
    }
    subjects.emplace_back(
        absl::StrCat("system:serviceaccount:", kube::NamespaceOf(key), ":", kube::NameOf(key)));
  }
  json::object statement = {{"Effect", "Allow"}, {"Action", "sts:AssumeRoleWithWebIdentity"}};
  Child(statement, "Principal")["Federated"] = absl::StrCat(
      "arn:", placeholders.partition, ":iam::", placeholders.account, ":oidc-provider/", issuer);
  json::object& equals = Child(Child(statement, "Condition"), "StringEquals");
  equals[issuer + ":aud"] = "sts.amazonaws.com";
  equals[issuer + ":sub"] = std::move(subjects);
  return statement;
}

}  // namespace

absl::StatusOr<std::string> TrustPolicyOf(const Context& context) {
  std::string text(TrimDocument(JsonView(context.resource.parameters)["assumeRolePolicy"].text()));
  const bool own = !text.empty();
  if (!own && context.rails != nullptr) {
    text = context.placeholders.Expand(context.rails->default_trust_policy);
  }
  json::object document = {{"Version", "2012-10-17"}, {"Statement", json::array()}};
  if (!text.empty()) {
    absl::StatusOr<json::object> parsed = ParseDocument(text);
    RETURN_IF_ERROR(Prefix("assumeRolePolicy", parsed.status()));
    document = *std::move(parsed);
  }
  if (own && context.rails != nullptr && context.asks()) {
    RETURN_IF_ERROR(
        Prefix("assumeRolePolicy", context.rails->CheckTrust(document, context.placeholders)));
  }
  const std::set<kube::Key> keys = Named(context);
  if (keys.empty()) return text;
  ASSIGN_OR_RETURN(json::object statement, StatementFor(context, keys));
  document["Statement"].as_array().push_back(std::move(statement));
  return json::serialize(document);
}

void ServiceAccounts::Observe(std::string_view arn, sdk::Observation& seen) {
  if (cluster_ == nullptr) return;
  json::object& memo = context_.resource.memo;
  const std::set<kube::Key> named = Named(context_);
  std::set<kube::Key> keys = named;
  for (const JsonView key : JsonView(memo)[kAnnotated].array()) keys.insert(key.id());
  std::erase_if(
      keys, [&](const auto& key) { return kube::NamespaceOf(key) != context_.placeholders.ns; });

  const absl::Time now = context_.api.Now();
  // One that is applied together with the role appears within moments.
  const absl::Duration soon =
      std::clamp(now - ParseTimestamp(context_.resource.metadata["creationTimestamp"].text()),
                 absl::Seconds(1), absl::Minutes(1));
  json::array remembered;
  json::array annotated;
  for (const kube::Key& key : keys) {
    const bool wanted = named.contains(key) && !context_.resource.deleting;
    const absl::StatusOr<json::object> account = cluster_->Get(ServiceAccount(), key);
    const bool settled = account.ok() || absl::IsPermissionDenied(account.status());
    const bool unknown = !settled && !absl::IsNotFound(account.status());
    const JsonView metadata = account.ok() ? JsonView(*account)["metadata"] : JsonView();
    const std::string_view present = metadata["annotations"][kAnnotation].text();
    if (!wanted && !unknown && present != arn) continue;

    remembered.emplace_back(key);
    seen.recheck_at = std::min(seen.recheck_at, now + Jitter(settled ? kRecheck : soon));
    if (!account.ok()) continue;
    if (wanted && present == arn) {
      annotated.emplace_back(kube::NameOf(key));
    } else if (wanted && !present.empty()) {
      seen.problem = absl::StrFormat(
          "service account %s already has the role %s; remove its annotation %s, or take it out of "
          "serviceAccounts",
          key, present, kAnnotation);
      seen.recheck_at = std::min(seen.recheck_at, now + soon);
    } else {
      const json::value value = wanted ? json::value(arn) : json::value();
      json::object patch;
      Child(patch, "metadata")["resourceVersion"] = metadata["resourceVersion"].text();
      Child(Child(patch, "metadata"), "annotations")[kAnnotation] = value;
      patches_.emplace_back(key, std::move(patch));
      seen.hidden_differences.push_back(
          {absl::StrCat("serviceAccounts[", kube::NameOf(key), "]"), json::value(present), value});
    }
  }
  if (!annotated.empty()) seen.fields["annotatedServiceAccounts"] = std::move(annotated);
  memo.erase(kAnnotated);
  if (!remembered.empty()) memo[kAnnotated] = std::move(remembered);
}

absl::Status ServiceAccounts::Update() {
  for (const auto& [key, patch] : patches_) {
    RETURN_IF_ERROR(Prefix(absl::StrCat("cannot annotate service account ", key),
                           cluster_->Patch(ServiceAccount(), key, patch).status()));
  }
  return absl::OkStatus();
}

}  // namespace frugal::iam
