#include "provider/kube/config.h"

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/file.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::kube {
namespace {

std::string Text(const YAML::Node& parent, const std::string& key) {
  const YAML::Node node = parent[key];
  return node && !node.IsNull() ? node.as<std::string>() : "";
}

// One cluster, user or context, and the folder that its relative paths start from.
struct Section {
  YAML::Node node;
  std::filesystem::path folder;

  std::string Path(const std::string& key) const {
    const std::string path = Text(node, key);
    return path.empty() ? "" : (folder / path).string();
  }

  // From KEY-data, else from the file that KEY names.
  absl::StatusOr<std::string> Pem(const std::string& key) const {
    std::string pem;
    if (!absl::Base64Unescape(Text(node, key + "-data"), &pem)) {
      return absl::InvalidArgumentError(key + "-data is not valid base64");
    }
    if (!pem.empty() || Path(key).empty()) return pem;
    return ReadFile(Path(key));
  }
};

struct Kubeconfig {
  std::string current_context;
  std::map<std::pair<std::string, std::string>, Section> sections;  // By type and name.

  void Merge(const YAML::Node& document, const std::filesystem::path& folder) {
    if (current_context.empty()) current_context = Text(document, "current-context");
    for (const std::string type : {"cluster", "user", "context"}) {
      for (const YAML::Node& item : document[type + "s"]) {
        sections.try_emplace({type, Text(item, "name")},
                             Section{item[type] ? item[type] : YAML::Node(), folder});
      }
    }
  }

  absl::StatusOr<Section> Find(const std::string& type, const std::string& name) const {
    if (const auto found = sections.find({type, name}); found != sections.end()) {
      return found->second;
    }
    return absl::InvalidArgumentError(
        absl::StrCat("there is no ", type, " named \"", name,
                     "\"; choose a context with kubectl config use-context"));
  }
};

absl::Status ReadCluster(const Section& cluster, Config& config) {
  const std::string server = Text(cluster.node, "server");
  const auto url =
      http::Url::Parse(absl::StrContains(server, "://") ? server : "https://" + server);
  RETURN_IF_ERROR(Prefix("the cluster's server", url.status()));
  config.server = absl::StripSuffix(url->Text(), "/");
  config.route.proxy = Text(cluster.node, "proxy-url");
  http::Tls& tls = config.route.tls;
  ASSIGN_OR_RETURN(tls.ca, cluster.Pem("certificate-authority"));
  tls.server_name = Text(cluster.node, "tls-server-name");
  tls.skip_verify = cluster.node["insecure-skip-tls-verify"].as<bool>(false);
  return absl::OkStatus();
}

ExecPlugin ReadExec(const Section& exec) {
  ExecPlugin plugin = {.api_version = Text(exec.node, "apiVersion"),
                       .command = Text(exec.node, "command"),
                       .install_hint = Text(exec.node, "installHint"),
                       .provide_cluster_info = exec.node["provideClusterInfo"].as<bool>(false)};
  // A bare name is looked up on the PATH.
  if (absl::StrContains(plugin.command, '/')) plugin.command = exec.Path("command");
  for (const YAML::Node& arg : exec.node["args"]) plugin.args.push_back(arg.as<std::string>());
  for (const YAML::Node& variable : exec.node["env"]) {
    plugin.env.push_back(absl::StrCat(Text(variable, "name"), "=", Text(variable, "value")));
  }
  return plugin;
}

absl::Status ReadUser(const Section& user, Config& config) {
  const auto has = [&](const char* key) { return user.node[key] && !user.node[key].IsNull(); };
  // Ignoring one of these would act as someone else than the file says.
  for (const char* key : {"as", "as-groups", "auth-provider", "username"}) {
    if (!has(key)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("the user's \"", key,
                     "\" is not supported; use a token, a client certificate or an exec plugin"));
  }
  ASSIGN_OR_RETURN(config.route.tls.client_certificate, user.Pem("client-certificate"));
  ASSIGN_OR_RETURN(config.route.tls.client_key, user.Pem("client-key"));
  config.token = absl::StripAsciiWhitespace(Text(user.node, "token"));
  config.token_file = user.Path("tokenFile");
  if (has("exec")) config.exec = ReadExec({user.node["exec"], user.folder});
  return absl::OkStatus();
}

absl::StatusOr<Config> Select(const Kubeconfig& kubeconfig) {
  ASSIGN_OR_RETURN(const Section context, kubeconfig.Find("context", kubeconfig.current_context));
  ASSIGN_OR_RETURN(const Section cluster,
                   kubeconfig.Find("cluster", Text(context.node, "cluster")));
  Config config;
  RETURN_IF_ERROR(ReadCluster(cluster, config));
  if (const std::string ns = Text(context.node, "namespace"); !ns.empty()) config.ns = ns;
  if (const std::string name = Text(context.node, "user"); !name.empty()) {
    ASSIGN_OR_RETURN(const Section user, kubeconfig.Find("user", name));
    // As with kubectl, credentials do not cross a network in plain text.
    const http::Url url = http::Url::Parse(config.server).value();
    if (url.scheme == "https" || url.IsLoopback()) RETURN_IF_ERROR(ReadUser(user, config));
  }
  return config;
}

absl::StatusOr<Config> LoadInCluster() {
  const std::string folder = "/var/run/secrets/kubernetes.io/serviceaccount/";
  std::string host = GetEnv("KUBERNETES_SERVICE_HOST");
  if (absl::StrContains(host, ':')) host = absl::StrCat("[", host, "]");
  // A proxy set for the external APIs has no way to the cluster's own network.
  Config config = {.server = absl::StrCat("https://", host, ":", GetEnv("KUBERNETES_SERVICE_PORT")),
                   .route = {.bypass_proxy = true},
                   .token_file = folder + "token"};
  config.ca_file = folder + "ca.crt";
  ASSIGN_OR_RETURN(config.route.tls.ca, ReadFile(config.ca_file));
  ASSIGN_OR_RETURN(config.ns, ReadFile(folder + "namespace"));
  absl::StripAsciiWhitespace(&config.ns);
  return config;
}

}  // namespace

bool InPod() { return !GetEnv("KUBERNETES_SERVICE_HOST").empty(); }

absl::StatusOr<Config> LoadKubeconfig(const std::vector<std::string>& paths) {
  std::string source;
  try {
    Kubeconfig kubeconfig;
    for (const std::string& path : paths) {
      const absl::StatusOr<std::string> text = ReadFile(path);
      if (absl::IsNotFound(text.status())) continue;
      RETURN_IF_ERROR(text.status());
      source = "kubeconfig " + path;
      for (const YAML::Node& document : YAML::LoadAll(*text)) {
        kubeconfig.Merge(document, std::filesystem::absolute(path).parent_path());
      }
    }
    if (source.empty()) {
      return absl::NotFoundError(absl::StrCat("there is no kubeconfig at ",
                                              absl::StrJoin(paths, " or "),
                                              "; set KUBECONFIG, or run in a pod"));
    }
    source = "kubeconfig " + absl::StrJoin(paths, ":");
    absl::StatusOr<Config> config = Select(kubeconfig);
    RETURN_IF_ERROR(Prefix(source, config.status()));
    return config;
  } catch (const YAML::Exception& error) {
    // Not the library's message, which can quote a credential.
    return absl::InvalidArgumentError(absl::StrCat(
        source, " is not valid YAML of the right shape",
        error.mark.is_null() ? "" : absl::StrCat(", near line ", error.mark.line + 1)));
  }
}

absl::StatusOr<Config> LoadConfig() {
  const std::vector<std::string> paths =
      absl::StrSplit(GetEnv("KUBECONFIG"), ':', absl::SkipEmpty());
  if (!paths.empty()) return LoadKubeconfig(paths);
  if (!InPod()) return LoadKubeconfig({GetEnv("HOME") + "/.kube/config"});
  absl::StatusOr<Config> config = LoadInCluster();
  RETURN_IF_ERROR(Prefix("the pod has no service account token; mount one, or set KUBECONFIG",
                         config.status()));
  return config;
}

}  // namespace frugal::kube
