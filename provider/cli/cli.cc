#include "provider/cli/cli.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/base/file.h"
#include "provider/cli/access/access.h"
#include "provider/cli/generate/generate.h"
#include "provider/cli/import/import.h"
#include "provider/cli/manifests/suggest.h"
#include "provider/cli/migrate/migrate.h"
#include "provider/cli/plan/plan.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

constexpr const char* kImportExamples = R"(Examples:
  GITHUB_OWNER=acme GITHUB_TOKEN=... provider-frugal import github > acme.yaml
  provider-frugal import github --credentials github.json --kind Team,TeamMembership --manage
  provider-frugal import github --manage --out github/ --undeclared-in github/
  provider-frugal import collection -f providerconfig.yaml --credentials token.txt
  provider-frugal import iam --match 'payments-.*' -n payments

Exit status: 0 done, 1 an error, 2 something could not be read.)";

constexpr const char* kAccessExamples = R"(Examples:
  provider-frugal access github --who alice
  provider-frugal access github --resource 'payments-.*' -o csv > access.csv
  provider-frugal access iam --resource deployer

Exit status: 0 done, 1 an error, 2 something could not be read.)";

constexpr const char* kPlanExamples = R"(Examples:
  provider-frugal plan -f manifests/
  provider-frugal plan -f manifests/ --previous main/manifests/
  provider-frugal plan -f manifests/ --undeclared --fail-on drift,undeclared -o markdown
  kustomize build . | provider-frugal plan -f - -o json

Exit status: 0 no change, 1 an error, 2 changes, or whatever --fail-on names.)";

constexpr const char* kGenerateExamples = R"(Example:
  provider-frugal generate --openapi tracker.json --group tracker.example.org \
    --base-url https://tracker.example.com | kubectl apply --server-side -f -

Exit status: 0 done, 1 an error.)";

constexpr const char* kMigrateExamples = R"(Examples:
  provider-frugal migrate -f manifests/ -n platform > converted.yaml
  kubectl get managed -A -o yaml | provider-frugal migrate -f - --policies observe

Exit status: 0 done, 1 an error, 2 something needs a hand.)";

constexpr const char* kPathHelp = "A file, a folder (at any depth), or - for standard input";

void AddText(CLI::App& app, const std::string& names, std::string& value, const std::string& help,
             const char* pattern, const char* expected) {
  const auto set = [&value, names, pattern, expected](const std::string& text) {
    if (!RE2::FullMatch(text, pattern)) {
      throw CLI::ValidationError(names, absl::StrCat("\"", text, "\" is not ", expected));
    }
    value = text;
  };
  app.add_option_function<std::string>(names, set, help)->type_name("NAME");
}

void AddNamespace(CLI::App& app, std::string& ns, const std::string& help) {
  AddText(app, "-n,--namespace", ns, help, "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?",
          "a namespace's name");
}

void AddKinds(CLI::App& app, std::vector<std::string>& kinds, const std::string& help) {
  app.add_option("--kind", kinds, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
}

// Takes a kind in any case, or its plural, as kubectl does. An empty `group` means any.
void SpellKinds(const Context& context, std::string_view group, std::vector<std::string>& kinds) {
  std::vector<const kube::Resource*> known;
  std::vector<std::string_view> names;
  for (const sdk::Backend& backend : context.backends) {
    for (const sdk::Kind& kind : backend.kinds) {
      if (!group.empty() && ShortGroup(kind.schema.resource.group) != group) continue;
      names.emplace_back(known.emplace_back(&kind.schema.resource)->kind);
    }
  }
  for (std::string& typed : kinds) {
    const auto found = std::ranges::find_if(known, [&](const kube::Resource* resource) {
      return absl::EqualsIgnoreCase(typed, resource->kind) ||
             absl::EqualsIgnoreCase(typed, resource->plural);
    });
    if (found == known.end()) {
      throw CLI::ValidationError("--kind", "there is no kind " + typed + DidYouMean(typed, names));
    }
    typed = (*found)->kind;
  }
}

void AddApi(CLI::App& app, const std::vector<std::string>& groups, std::string& group,
            std::string& credentials) {
  app.add_option("api", group, "Where to look")->required()->check(CLI::IsMember(groups));
  app.add_option("--credentials", credentials,
                 "The same text as the Secret (default: GITHUB_TOKEN and GITHUB_OWNER, or AWS_*)")
      ->type_name("FILE");
}

void AddAccess(CLI::App& parent, Context& context, int& status) {
  const auto options = std::make_shared<AccessOptions>();
  CLI::App& app =
      *parent.add_subcommand("access", "Show who can reach what, at which level, and by which way");
  app.footer(kAccessExamples);
  AddApi(app, {"github", "iam"}, options->group, options->credentials);
  app.add_option("--who,--person", options->who, "Only for those whose name this matches whole")
      ->type_name("RE2");
  app.add_option("--resource", options->resource, "Only to what has a name that this matches whole")
      ->type_name("RE2");
  app.add_option("-o,--output", options->format, "The format")
      ->check(CLI::IsMember({"table", "csv", "json"}));
  app.callback([options, &context, &status] { status = RunAccess(context, *options); });
}

void AddImport(CLI::App& parent, Context& context, int& status) {
  const auto options = std::make_shared<ImportOptions>();
  CLI::App& app = *parent.add_subcommand("import", "Write manifests for what exists");
  app.footer(kImportExamples);
  AddApi(app, {"github", "iam", "collection"}, options->group, options->credentials);
  app.add_option("-f,--filename", options->configs,
                 "Manifests with the ProviderConfig, which `collection` needs")
      ->type_name("PATH")
      ->allow_extra_args(false);
  app.add_option("--out", options->out, "Write a file for each repository, team and role here")
      ->type_name("DIR");
  app.add_option("--undeclared-in", options->undeclared_in,
                 "Only what these manifests do not declare")
      ->type_name("PATH")
      ->allow_extra_args(false);
  AddKinds(app, options->kinds, "Only these kinds");
  app.add_option("--match", options->match,
                 "Only what has, or is inside something that has, a name that this matches whole")
      ->type_name("RE2");
  AddNamespace(app, options->ns, "The objects' namespace (default: none is written)");
  AddText(app, "--provider-config", options->config,
          "A ClusterProviderConfig's name, or ProviderConfig/NAME (default: default)",
          "((Cluster)?ProviderConfig/)?[a-z0-9][a-z0-9.-]*", "NAME or ProviderConfig/NAME");
  CLI::Option* const manage =
      app.add_flag("--manage", options->manage, "Allow creates and updates, not only observing");
  app.add_flag("--allow-delete", options->allow_delete,
               "Let deleting an object delete its resource")
      ->needs(manage);
  app.callback([options, &context, &status] {
    // Which typed kinds there are is known only once the manifests have been read.
    if (context.FindBackend(options->group)->definitions.define != nullptr) {
      std::erase_if(options->kinds,
                    [](const std::string& kind) { return absl::EqualsIgnoreCase(kind, "Item"); });
      options->collections = std::exchange(options->kinds, {});
    }
    SpellKinds(context, options->group, options->kinds);
    status = RunImport(context, *options);
  });
}

void AddPlan(CLI::App& parent, Context& context, int& status) {
  const auto options = std::make_shared<PlanOptions>();
  options->colour = isatty(STDOUT_FILENO) == 1 && GetEnv("NO_COLOR").empty();
  CLI::App& app =
      *parent.add_subcommand("plan", "Show what applying manifests would change. It never writes");
  app.footer(kPlanExamples);
  app.add_option("-f,--filename", options->paths, kPathHelp)->required()->type_name("PATH");
  app.add_option("--previous", options->previous,
                 "The manifests that are applied now, to show renames and deletions")
      ->type_name("PATH");
  app.add_option(
         "--credentials", options->credentials,
         "The same text as the Secret; GROUP=FILE or GROUP/CONFIG=FILE if there are several "
         "(default: a Secret among the manifests, else GITHUB_* or AWS_*)")
      ->type_name("FILE");
  AddKinds(app, options->kinds, "Show only these kinds");
  AddNamespace(app, options->ns, "For objects that have none (default: default)");
  app.add_option("-o,--output", options->format, "The format")
      ->check(CLI::IsMember({"text", "json", "markdown"}));
  app.add_flag("--undeclared", options->undeclared, "Also list what exists and is not declared");
  app.add_option("--fail-on", options->fail_on, "What makes the exit status 2 (default: changes)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember({"changes", "drift", "undeclared", "none"}, CLI::ignore_case));
  app.add_flag("--color,!--no-color", options->colour, "Colour (default: on a terminal)");
  const auto set_poll = [options](const std::string& text) {
    if (absl::ParseDuration(text, &options->poll) && options->poll > absl::ZeroDuration()) return;
    throw CLI::ValidationError("--poll", "\"" + text + "\" is not a duration such as 30s or 5m");
  };
  app.add_option_function<std::string>("--poll", set_poll, "The provider's --poll (default: 1m)")
      ->type_name("DURATION");
  app.add_flag("!--no-poll-cost", options->measure_poll, "Do not spend a poll to measure its cost");
  app.callback([options, &context, &status] {
    SpellKinds(context, "", options->kinds);
    status = RunPlan(context, *options);
  });
}

void AddGenerate(CLI::App& parent, Context& context, int& status) {
  const auto options = std::make_shared<GenerateOptions>();
  CLI::App& app = *parent.add_subcommand(
      "generate", "Print typed kinds for the API that an OpenAPI document describes");
  app.footer(kGenerateExamples);
  app.add_option("--openapi", options->openapi,
                 "Swagger 2.0 or OpenAPI 3, as JSON or YAML; - for standard input")
      ->required()
      ->type_name("FILE");
  AddText(app, "--group", options->group, "The kinds' API group, which is also the config's name",
          R"([a-z]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+)",
          "a domain such as tracker.example.org");
  app.get_option("--group")->required();
  app.add_option("--base-url", options->base_url, "Where the API is (default: the document's)")
      ->type_name("URL");
  app.add_option("--overrides", options->overrides, "Corrections to the document")
      ->type_name("FILE");
  AddKinds(app, options->kinds, "Only these kinds");
  app.callback([options, &context, &status] { status = RunGenerate(context, *options); });
}

void AddMigrate(CLI::App& parent, Context& context, int& status) {
  const auto options = std::make_shared<MigrateOptions>();
  CLI::App& app = *parent.add_subcommand(
      "migrate",
      "Convert the manifests of provider-upjet-github, provider-upjet-aws (IAM) and iam-manager");
  app.footer(kMigrateExamples);
  app.add_option("-f,--filename", options->paths, kPathHelp)->required()->type_name("PATH");
  AddKinds(app, options->kinds, "Only these kinds");
  AddNamespace(app, options->convert.ns, "For objects that have none (default: none is written)");
  app.add_option("--owner", options->convert.owner,
                 "The GitHub organisation, for the teams of a BranchProtectionv3");
  const auto set_policies = [options](const std::string& limit) {
    if (limit == "observe") options->convert.policies = PolicyLimit::kObserve;
    if (limit == "no-delete") options->convert.policies = PolicyLimit::kNoDelete;
  };
  app.add_option_function<std::string>("--policies", set_policies,
                                       "What the new objects may do (default: keep)")
      ->check(CLI::IsMember({"keep", "no-delete", "observe"}));
  app.callback([options, &context, &status] {
    SpellKinds(context, "", options->kinds);
    for (const sdk::Backend& backend : context.backends) {
      for (const sdk::Kind& kind : backend.kinds) options->convert.kinds.push_back(&kind.schema);
    }
    status = RunMigrate(context.console, *options);
  });
}

}  // namespace

int RunSubcommand(std::vector<std::string> args, const std::vector<sdk::Backend>& backends,
                  http::Transport& transport) {
  Console console(std::cout, std::cerr, SystemClock());
  const std::vector<std::string_view> names = {"access", "generate", "import", "plan", "migrate"};
  if (std::ranges::find(names, args.front()) == names.end()) {
    return console.Fail("there is no subcommand " + args.front() + DidYouMean(args.front(), names));
  }
  Context context{backends, transport, SystemClock(), console};
  int status = 0;
  CLI::App app("", "provider-frugal");
  app.require_subcommand(1);
  AddAccess(app, context, status);
  AddGenerate(app, context, status);
  AddImport(app, context, status);
  AddPlan(app, context, status);
  AddMigrate(app, context, status);
  std::ranges::reverse(args);  // As CLI11 takes them.
  try {
    app.parse(args);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitError;
  }
  return std::cout.flush() ? status : console.Fail("cannot write to standard output");
}

}  // namespace frugal::cli
