#include "provider/cli/plan/plan.h"

#include <optional>

#include "absl/algorithm/container.h"
#include "provider/cli/plan/forecast_output.h"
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
  forecast.errors.insert(forecast.errors.begin(), configs.errors().begin(), configs.errors().end());
  std::erase_if(forecast.changes, [&](const Change& change) {
    return !options.kinds.empty() && !absl::c_linear_search(options.kinds, change.manifest->kind());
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

  console.out() << (options.json ? json::serialize(ToJson(forecast)) + "\n"
                                 : ToText(forecast, options.colour))
                << std::flush;
  for (const std::string& error : forecast.errors) console.Fail(error);
  if (!forecast.errors.empty()) return kExitError;
  const size_t writes = forecast.Count(Action::kCreate) + forecast.Count(Action::kUpdate) +
                        forecast.Count(Action::kDelete);
  return writes > 0 ? kExitAttention : 0;
}

}  // namespace frugal::cli
