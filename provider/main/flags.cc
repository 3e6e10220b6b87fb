#include "provider/main/flags.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "provider/base/file.h"
#include "provider/cli/cli.h"
#include "provider/kube/config.h"
#include "provider/main/version.h"
#include "provider/mirror/child_kinds.h"

namespace frugal {
namespace {

constexpr int kUsageError = 2;

// Each Parse returns whether `text` is valid. They are not CLI11 validators, because CLI11 silently
// ignores an environment variable that fails one.

bool Parse(std::string_view text, absl::Duration& duration) {
  return absl::ParseDuration(text, &duration) && duration > absl::ZeroDuration() &&
         duration != absl::InfiniteDuration();
}

bool Parse(std::string_view text, double& rate) {
  return absl::SimpleAtod(text, &rate) && rate > 0 && std::isfinite(rate);
}

bool Parse(std::string_view text, std::optional<BindAddress>& address) {
  address.reset();
  if (text.empty() || text == "0") return true;
  const size_t colon = text.rfind(':');
  uint16_t port = 0;
  if (colon == std::string_view::npos || !absl::SimpleAtoi(text.substr(colon + 1), &port)) {
    return false;
  }
  const std::string_view host =
      absl::StripSuffix(absl::StripPrefix(text.substr(0, colon), "["), "]");
  address = {.host = std::string(host), .port = port};
  return true;
}

template <typename T>
CLI::Option* AddValue(CLI::App& app, const std::string& names, T& value, const std::string& help,
                      const char* expected) {
  const auto set = [&value, name = names.substr(0, names.find(',')),
                    expected](const std::string& text) {
    if (Parse(absl::StripAsciiWhitespace(text), value)) return;
    throw CLI::ValidationError(name, absl::StrCat("\"", text, "\" is not ", expected));
  };
  return app.add_option_function<std::string>(names, set, help);
}

CLI::Option* AddDuration(CLI::App& app, const std::string& names, absl::Duration& value,
                         const std::string& help) {
  return AddValue(app, names, value, help, "a positive duration such as 30s, 5m or 1h30m")
      ->type_name("DURATION")
      ->default_str(absl::FormatDuration(value));
}

void AddAddress(CLI::App& app, const std::string& name, std::optional<BindAddress>& value,
                const std::string& serves) {
  AddValue(app, name, value, absl::StrCat("Where to serve ", serves, "; 0 turns it off"),
           "an address such as :8080 or 127.0.0.1:8080, or 0 for none")
      ->type_name("ADDRESS")
      ->default_str(value ? absl::StrCat(":", value->port) : "0");
}

// Takes --NAME, --NAME=false and --no-NAME.
CLI::Option* AddSwitch(CLI::App& app, const std::string& name, bool& value, const std::string& help,
                       const std::string& letter = "") {
  return app.add_flag(absl::StrCat(letter, letter.empty() ? "" : ",", "--", name, ",!--no-", name),
                      value, help);
}

void AddRunFlags(CLI::App& app, RunFlags& flags, absl::Duration& unused) {
  AddDuration(app, "--poll", flags.poll, "How often each collection is checked for drift");
  AddDuration(app, "--min-poll", flags.min_poll,
              "The shortest poll interval, whatever --poll, a config or an annotation says");
  AddValue(app, "--max-reconcile-rate", flags.max_reconcile_rate,
           "The most reconciles a second, whatever triggers them", "a positive number")
      ->type_name("NUMBER")
      ->default_str(absl::StrCat(flags.max_reconcile_rate));
  AddSwitch(app, "enable-management-policies", flags.management_policies,
            "Obey spec.managementPolicies (default: on)")
      ->envname("ENABLE_MANAGEMENT_POLICIES");
  AddSwitch(app, "debug", flags.debug, "Log in detail", "-d");
  AddAddress(app, "--metrics-bind-address", flags.metrics, "/metrics");
  AddAddress(app, "--health-probe-bind-address", flags.probes, "/healthz and /readyz");
  AddAddress(app, "--github-webhook-bind-address", flags.github_webhooks,
             "/github, for GitHub's webhook deliveries");

  app.add_option_function<std::string>(
         "--mirror-kinds",
         [&flags](const std::string& text) {
           auto kinds = mirror::ParseChildKinds(text);
           if (!kinds.ok())
             throw CLI::ValidationError("--mirror-kinds", std::string(kinds.status().message()));
           flags.mirror_kinds = *std::move(kinds);
         },
         "Kinds that Mirrors may make: the defaults by name, others as APIVERSION/KIND=PLURAL")
      ->default_str(std::string(mirror::kDefaultChildKinds))
      ->force_callback();

  AddSwitch(app, "leader-election", flags.leader_election,
            "Act only while holding a Lease (default: on in a pod)", "-l")
      ->envname("LEADER_ELECTION");
  app.add_option("--leader-election-namespace", flags.lease_namespace,
                 "Where the Lease is kept (default: POD_NAMESPACE, else the login's namespace)");
  AddDuration(app, "--leader-election-lease-duration", flags.lease.duration,
              "How long a standby waits for a silent leader");
  AddDuration(app, "--leader-election-renew-deadline", flags.lease.renew_deadline,
              "How long a leader that cannot renew carries on");
  AddDuration(app, "--leader-election-retry-period", flags.lease.retry_period,
              "How often the Lease is renewed, or tried for");

  AddSwitch(app, "enable-changelogs", flags.change_logs,
            "Send each external write to Crossplane's change-log sidecar")
      ->envname("ENABLE_CHANGE_LOGS");
  app.add_option("--changelogs-socket-path", flags.change_logs_socket, "The sidecar's socket")
      ->capture_default_str()
      ->envname("CHANGELOGS_SOCKET_PATH");

  // A DeploymentRuntimeConfig that is shared with other providers may pass these.
  AddDuration(app, "--sync,-s", unused, "No effect: --poll checks for drift")->default_str("");
  AddDuration(app, "--poll-state-metric", unused, "No effect: the gauges are always current")
      ->default_str("");
}

// Go providers read BINARY_FLAG, and their binary is called "provider". Both names work here.
void NameEnvironmentVariables(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    if (!option->get_envname().empty()) continue;
    const std::string name =
        absl::AsciiStrToUpper(absl::StrReplaceAll(option->get_lnames().front(), {{"-", "_"}}));
    if (name == "HELP") continue;
    const std::string own = "PROVIDER_FRUGAL_" + name;
    option->envname(GetEnv(own.c_str()).empty() ? "PROVIDER_" + name : own);
  }
}

void CheckLease(const kube::LeaseTimings& lease) {
  if (lease.retry_period < lease.renew_deadline && lease.renew_deadline < lease.duration) return;
  throw CLI::ValidationError(
      "--leader-election-retry-period must be shorter than --leader-election-renew-deadline, and "
      "that shorter than --leader-election-lease-duration");
}

}  // namespace

Command ParseCommandLine(std::vector<std::string> args, std::ostream& out, std::ostream& err) {
  CLI::App app(
      "A Crossplane provider whose cost follows what changed. It finds its cluster "
      "through KUBECONFIG, else the pod's service account, else ~/.kube/config.",
      std::string(kProgramName));
  app.option_defaults()->take_last();
  RunFlags flags = {.leader_election = kube::InPod(), .lease_namespace = GetEnv("POD_NAMESPACE")};
  absl::Duration unused;
  AddRunFlags(app, flags, unused);
  NameEnvironmentVariables(app);
  app.set_version_flag("--version", absl::StrCat(kProgramName, " ", kVersion));
  app.footer(std::string(cli::kSubcommandHelp));

  // CLI11 takes its arguments last first, and would give "--flag=" the next one as its value.
  std::vector<std::string> reversed;
  std::ranges::reverse(args);
  for (std::string& arg : args) {
    if (arg.starts_with("--") && arg.find('=') == arg.size() - 1) {
      arg.pop_back();
      reversed.emplace_back();
    }
    reversed.push_back(std::move(arg));
  }
  try {
    app.parse(reversed);
    CheckLease(flags.lease);
  } catch (const CLI::ParseError& error) {
    return Exit{app.exit(error, out, err) == 0 ? 0 : kUsageError};
  }
  return flags;
}

}  // namespace frugal
