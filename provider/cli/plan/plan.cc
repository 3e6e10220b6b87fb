#include "provider/cli/plan/plan.h"

#include <optional>

#include "absl/algorithm/container.h"
#include "provider/cli/plan/forecast_output.h"
#include "provider/cli/plan/markdown.h"
#include "provider/cli/plan/mirrors.h"
#include "provider/cli/plan/previews.h"
#include "provider/observe/budget.h"

namespace frugal::cli {
namespace {

std::vector<PollCost> MeasurePolls(const Configs& configs, absl::Duration usual_interval) {
  std::vector<PollCost> polls;
  for (const auto& [title, connection] : configs.connections()) {
    if (connection == nullptr) continue;
    const JsonView spec(connection->login().spec);
    absl::Duration interval;
    if (!absl::ParseDuration(spec["pollInterval"].text(), &interval) ||
        interval <= absl::ZeroDuration()) {
      interval = usual_interval;
    }
    polls.push_back(
        {title, interval, connection->MeasurePoll(), observe::Pace::Of(spec).poll_percent});
  }
  return polls;
}

// `what` is a value of --fail-on.
bool Has(const Forecast& forecast, std::string_view what) {
  using Type = Finding::Type;
  if (what == "undeclared")
    return forecast.Count(Type::kUndeclared) + forecast.Count(Type::kRemove) > 0;
  const size_t repairs = forecast.Count(Action::kCreate) + forecast.Count(Action::kUpdate) +
                         forecast.Count(Type::kEnforce);
  if (what == "changes")
    return repairs + forecast.Count(Action::kDelete) + forecast.Count(Type::kRemove) > 0;
  return what == "drift" && (repairs + forecast.Count(Type::kDiffers) > 0 ||
                             std::ranges::any_of(forecast.changes, [](const Change& change) {
                               return !change.fields.empty();
                             }));
}

}  // namespace

int RunPlan(Context& context, const PlanOptions& options) {
  Console& console = context.console;
  Manifests manifests = LoadManifests(options.paths);
  // A wrong path or a renderer that failed must not pass for "no change".
  if (manifests.objects.empty() && manifests.errors.empty() && options.previous.empty()) {
    manifests.errors.emplace_back("there is no object in what -f names");
  }
  Validator validator;
  Configs configs(context, options.credentials);
  Estate current(context, std::move(manifests), options.ns, validator, configs);
  std::optional<Estate> previous;
  if (!options.previous.empty()) {
    console.SetActivity("Looking for what the previous manifests manage");
    previous.emplace(context, LoadManifests(options.previous), options.ns, validator, configs);
    previous->Survey(configs, nullptr, /*applied=*/true);
  }
  const Estate* const applied = previous ? &*previous : nullptr;
  console.SetActivity("Comparing the manifests");
  current.Survey(configs, applied, /*applied=*/false);

  Forecast forecast = Predict(current, applied, context.clock.Now());
  const bool undeclared =
      options.undeclared || absl::c_linear_search(options.fail_on, "undeclared");
  if (forecast.errors.empty() && configs.errors().empty()) {
    console.SetActivity("Looking for what is undeclared or breaks a policy");
    PreviewSweepers(current, configs, forecast);
    PreviewMirrors(current, configs, forecast);
    if (undeclared) ListUndeclared(current, configs, options.kinds, forecast);
  } else if (undeclared || !current.sweepers().empty()) {
    forecast.notes.emplace_back(
        "What is undeclared, or breaks a policy, is shown once there is no error.");
  }
  forecast.errors.insert(forecast.errors.begin(), configs.errors().begin(), configs.errors().end());
  std::erase_if(forecast.changes, [&](const Change& change) {
    return !options.kinds.empty() && !absl::c_linear_search(options.kinds, change.manifest->kind());
  });
  std::erase_if(forecast.findings, [&](const Finding& finding) {
    return !options.kinds.empty() && !absl::c_linear_search(options.kinds, finding.kind);
  });
  if (options.measure_poll && forecast.errors.empty()) {
    console.SetActivity("Measuring a poll");
    if (previous) {
      for (Resource* old : previous->found()) old->Unsubscribe();
    }
    forecast.polls = MeasurePolls(configs, options.poll);
    if (forecast.Count(Action::kCreate) > 0) {
      forecast.notes.emplace_back("What is yet to be created may add to the cost of a poll.");
    }
  }

  if (options.format == "json") console.out() << ToJson(forecast) << "\n";
  if (options.format == "markdown") console.out() << ToMarkdown(forecast);
  if (options.format == "text") console.out() << ToText(forecast, options.colour);
  console.out() << std::flush;
  for (const std::string& error : forecast.errors) console.Fail(error);
  if (!forecast.errors.empty()) return kExitError;
  const bool fails = std::ranges::any_of(
      options.fail_on, [&](const std::string& what) { return Has(forecast, what); });
  return fails ? kExitAttention : 0;
}

}  // namespace frugal::cli
