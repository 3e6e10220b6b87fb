#include "provider/lifecycle/commands.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "re2/re2.h"

namespace frugal::lifecycle {
namespace {

std::string ShellWord(std::string_view text) {
  static constexpr LazyRE2 kPlain = {R"([\w@%+=:,./#-]+)"};
  if (RE2::FullMatch(text, *kPlain)) return std::string(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", R"('\'')"}}), "'");
}

}  // namespace

std::string AddressOf(const kube::Resource& resource, std::string_view key) {
  const std::string_view ns = kube::NamespaceOf(key);
  return absl::StrCat(absl::AsciiStrToLower(resource.kind), ".", resource.group, "/",
                      kube::NameOf(key), ns.empty() ? "" : " -n ", ns);
}

std::string AnnotateCommand(std::string_view address, std::string_view name,
                            std::string_view value) {
  return absl::StrFormat("`kubectl annotate --overwrite %s %s=%s`", address, name,
                         ShellWord(value));
}

std::string AnnotateWithNowCommand(std::string_view address, std::string_view name) {
  return absl::StrFormat("`kubectl annotate --overwrite %s %s=$(date -u +%%FT%%TZ)`", address,
                         name);
}

std::string ObserveOnlyCommand(std::string_view address) {
  return absl::StrFormat(
      R"(`kubectl patch %s --type=merge -p '{"spec":{"managementPolicies":["Observe"]}}'`)",
      address);
}

}  // namespace frugal::lifecycle
