#include "provider/lifecycle/safeguards.h"

#include <fnmatch.h>

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "provider/base/clock.h"
#include "provider/base/status.h"
#include "provider/base/text.h"

namespace frugal::lifecycle {
namespace {

bool Matches(JsonView pattern, std::string_view text, std::string_view ns = "") {
  const std::string glob = absl::StrReplaceAll(pattern.text(), {{"${namespace}", ns}});
  return !absl::StrContains(text, '\0') &&
         fnmatch(glob.c_str(), std::string(text).c_str(), FNM_CASEFOLD) == 0;
}

bool MatchesAny(const json::array& patterns, std::string_view text, std::string_view ns = "") {
  return std::ranges::any_of(patterns,
                             [&](JsonView pattern) { return Matches(pattern, text, ns); });
}

absl::Status CheckKinds(std::string_view field, JsonView patterns,
                        const std::vector<std::string>& kinds) {
  for (const JsonView pattern : patterns.array()) {
    if (std::ranges::none_of(kinds, [&](const auto& kind) { return Matches(pattern, kind); })) {
      return absl::InvalidArgumentError(
          absl::StrFormat("spec.%s has \"%s\", which matches no kind; use one of %s", field,
                          pattern.text(), absl::StrJoin(kinds, ", ")));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Safeguards> Safeguards::Parse(JsonView config, const sdk::Backend& backend) {
  std::vector<std::string> kinds = backend.KindNames();
  Safeguards safeguards;
  if (backend.definitions.kinds_in != nullptr) {
    const std::vector<std::string> defined = backend.definitions.kinds_in(config["spec"]);
    kinds.insert(kinds.end(), defined.begin(), defined.end());
    safeguards.source_["definedKinds"] = json::array(defined.begin(), defined.end());
  }
  for (const std::string_view field : kFields) {
    if (const JsonView value = config["spec"][field]) {
      Child(safeguards.source_, "spec")[field] = value.Copy();
    }
  }
  for (const std::string_view name :
       {kApproveDeletionsUntil, kOrphanDeletionsUntil, kApproveRecreationsUntil, kMovedFrom}) {
    Child(safeguards.source_, "annotations")[name] =
        absl::StripAsciiWhitespace(config["metadata"]["annotations"][name].text());
  }
  for (const JsonView rule : config["spec"]["access"].array()) {
    RETURN_IF_ERROR(CheckKinds("access[].kinds", rule["kinds"], kinds));
  }
  const JsonView written = config["spec"]["deletionLimit"];
  RETURN_IF_ERROR(CheckKinds("deletionLimit.kinds", written["kinds"], kinds));
  DeletionLimit& limit = safeguards.deletion_limit_;
  limit.count = written["count"].integer().value_or(limit.count);
  if (written["period"] && (!absl::ParseDuration(written["period"].text(), &limit.period) ||
                            limit.period <= absl::ZeroDuration())) {
    return absl::InvalidArgumentError(
        "spec.deletionLimit.period must be longer than nothing; use a duration such as 1h");
  }
  if (written)
    limit.kinds = written["kinds"] ? written["kinds"].array()
                                   : json::array(1, json::string(backend.limited_kinds));
  return safeguards;
}

absl::StatusOr<Safeguards::Access> Safeguards::Admit(std::string_view ns, std::string_view kind,
                                                     std::optional<std::string_view> name) const {
  if (!has_access_rules()) return Access{};
  std::string refused = absl::StrFormat("namespace %s", ns);
  bool kind_allowed = false;
  std::optional<Access> best;
  for (const JsonView rule : spec()["access"].array()) {
    if (!MatchesAny(rule["namespaces"].array(), ns)) continue;
    if (!kind_allowed) refused = absl::StrFormat("%s in namespace %s", WithArticle(kind), ns);
    if (rule["kinds"] && !MatchesAny(rule["kinds"].array(), kind)) continue;
    kind_allowed = true;
    refused = absl::StrFormat("the %s \"%s\" in namespace %s", kind, name.value_or(""), ns);
    if (name && rule["externalNames"] && !MatchesAny(rule["externalNames"].array(), *name, ns))
      continue;
    const Access access{.may_adopt = rule["adopt"].flag(),
                        .restricted = !rule["adopt"].flag() || rule["externalNames"]};
    if (!best || (access.may_adopt && best->restricted)) best = access;
  }
  if (best) return *best;
  return absl::PermissionDeniedError(absl::StrFormat(
      "the ClusterProviderConfig's spec.access does not allow %s; use another config, or ask its "
      "owner for a rule",
      refused));
}

absl::Status Safeguards::AdmitByName(std::string_view ns, std::string_view kind) const {
  if (!has_access_rules()) return absl::OkStatus();
  for (const JsonView rule : spec()["access"].array()) {
    if (!MatchesAny(rule["namespaces"].array(), ns)) continue;
    for (const JsonView named : rule["kinds"].array()) {
      if (absl::EqualsIgnoreCase(named.text(), kind)) return absl::OkStatus();
    }
  }
  return absl::PermissionDeniedError(absl::StrFormat(
      "no rule in the ClusterProviderConfig's spec.access names the kind %s for namespace %s; use "
      "another config, or ask its owner to add that to a rule's kinds",
      kind, ns));
}

Safeguards::Counted Safeguards::DeletionsOf(std::string_view kind) const {
  if (MatchesAny(deletion_limit_.kinds, kind)) return Counted::kByOwnLimit;
  return spec()["deletionLimit"]["kinds"] ? Counted::kNot : Counted::kByDefault;
}

bool Safeguards::Covers(std::string_view name, absl::Time time) const {
  const absl::Time until = ParseTimestamp(annotation(name));
  return until != absl::InfinitePast() && time < until + absl::Seconds(1);
}

std::vector<std::string_view> Safeguards::MovedFrom() const {
  return absl::StrSplit(annotation(kMovedFrom), absl::ByAnyChar(", "), absl::SkipEmpty());
}

bool Safeguards::SaysMoved(const sdk::Account& from, const sdk::Account& to) const {
  return std::ranges::any_of(MovedFrom(), [&](std::string_view left) {
    return left == from.Name() || (left == from.server && from.owner == to.owner);
  });
}

}  // namespace frugal::lifecycle
