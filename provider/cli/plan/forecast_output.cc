#include "provider/cli/plan/forecast_output.h"

#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace frugal::cli {
namespace {

struct Style {
  std::string_view name;
  std::string_view sign;
  int colour = 0;
};

const Style& StyleOf(Action action) {
  static constexpr auto kStyles = std::to_array<Style>({{"none", "=", 2},
                                                        {"create", "+", 32},
                                                        {"update", "~", 33},
                                                        {"delete", "-", 31},
                                                        {"keep", "=", 36}});
  return kStyles.at(static_cast<size_t>(action));
}

bool IsWorthShowing(const Change& change) {
  return change.action != Action::kNone || !change.notes.empty();
}

// Masks what stands for a secret, and spells out what is not known yet.
json::value Shown(std::string_view name, const json::value& value) {
  if (name.ends_with("SecretRef")) return "(secret)";
  if (JsonView(value).id() == kKnownAfterCreate) return "(known after create)";
  json::value shown = value;
  if (json::object* const object = shown.if_object()) {
    for (auto& member : *object) member.value() = Shown(member.key(), member.value());
  } else if (json::array* const list = shown.if_array()) {
    for (json::value& element : *list) element = Shown("", element);
  }
  return shown;
}

std::string InText(std::string_view path, const json::value& value) {
  if (value.is_null() && !path.ends_with("SecretRef")) return "(none)";
  return absl::StrReplaceAll(
      json::serialize(Shown(path, value)),
      {{"\"(secret)\"", "(secret)"}, {"\"(known after create)\"", "(known after create)"}});
}

int64_t PerHour(int64_t per_poll, absl::Duration interval) {
  return std::llround(per_poll * absl::FDivDuration(absl::Hours(1), interval));
}

std::string Describe(const PollCost& poll) {
  std::string text = absl::StrFormat("A poll through %s takes %s", Printable(poll.config),
                                     Count(poll.usage.requests, "request"));
  if (poll.usage.not_modified > 0) {
    absl::StrAppend(&text, ", ", poll.usage.not_modified, " of them answered \"not modified\"");
  }
  text += ".\n";
  for (const auto& [name, quota] : poll.usage.quotas) {
    absl::StrAppendFormat(&text, "  %s quota: %d a poll; every %s, that is %d of %d an hour\n",
                          Printable(name), quota.spent, absl::FormatDuration(poll.interval),
                          PerHour(quota.spent, poll.interval), quota.limit);
    const int64_t share = quota.limit * poll.poll_percent / 100;
    if (share > 0 && PerHour(quota.spent, poll.interval) > share) {
      const absl::Duration stretched =
          absl::Ceil(absl::Hours(quota.spent) / share, absl::Seconds(1));
      absl::StrAppendFormat(&text, "  Polling may use %d%% of that, so it will slow to every %s.\n",
                            poll.poll_percent, absl::FormatDuration(stretched));
    }
  }
  return text;
}

json::object ChangeToJson(const Change& change) {
  json::array fields;
  for (const schema::Difference& field : change.fields) {
    json::object entry = {{"path", field.path}};
    if (change.action != Action::kCreate) entry["from"] = Shown(field.path, field.observed);
    entry["to"] = Shown(field.path, field.declared);
    fields.push_back(std::move(entry));
  }
  const Manifest& manifest = *change.manifest;
  const JsonView metadata = manifest.view()["metadata"];
  return {{"action", StyleOf(change.action).name},
          {"apiVersion", manifest.api_version()},
          {"kind", manifest.kind()},
          {"namespace", metadata["namespace"].text()},
          {"name", metadata["name"].text()},
          {"externalName", change.external_name},
          {"file", manifest.file},
          {"line", manifest.lines.line},
          {"fields", std::move(fields)},
          {"notes", json::array(change.notes.begin(), change.notes.end())}};
}

}  // namespace

std::string ToText(const Forecast& forecast, bool colour) {
  std::string text;
  for (const Change& change : forecast.changes) {
    if (!IsWorthShowing(change)) continue;
    const Style& style = StyleOf(change.action);
    const auto line = [&](std::string_view content, bool painted) {
      text += colour && painted
                  ? absl::StrFormat("\x1b[%dm%s\x1b[0m\n", style.colour, Printable(content))
                  : Printable(content) + "\n";
    };
    line(absl::StrCat(style.sign, " ", change.action == Action::kNone ? "leave" : style.name, " ",
                      change.manifest->Title(),
                      change.external_name.empty() ? "" : " (" + change.external_name + ")"),
         /*painted=*/true);
    for (const schema::Difference& field : change.fields) {
      const std::string from =
          change.action == Action::kCreate ? "" : InText(field.path, field.observed) + " -> ";
      line(absl::StrCat("    ", field.path, ": ", from, InText(field.path, field.declared)), false);
    }
    for (const std::string& note : change.notes) line("    # " + note, false);
  }
  if (!text.empty()) text += "\n";
  absl::StrAppendFormat(
      &text, "Plan: %d to create, %d to update, %d to delete, %d unchanged%s.\n",
      forecast.Count(Action::kCreate), forecast.Count(Action::kUpdate),
      forecast.Count(Action::kDelete), forecast.Count(Action::kNone),
      forecast.errors.empty() ? "" : ", " + Count(forecast.errors.size(), "error"));
  for (const std::string& note : forecast.notes) text += Printable(note) + "\n";
  for (const PollCost& poll : forecast.polls) text += Describe(poll);
  return text;
}

json::object ToJson(const Forecast& forecast) {
  json::array changes;
  for (const Change& change : forecast.changes) {
    if (IsWorthShowing(change)) changes.push_back(ChangeToJson(change));
  }
  json::array polls;
  for (const PollCost& poll : forecast.polls) {
    json::object quotas;
    for (const auto& [name, quota] : poll.usage.quotas) {
      quotas[name] = json::object{{"perPoll", quota.spent},
                                  {"perHour", PerHour(quota.spent, poll.interval)},
                                  {"limit", quota.limit}};
    }
    polls.push_back(json::object{{"config", poll.config},
                                 {"interval", absl::FormatDuration(poll.interval)},
                                 {"requests", poll.usage.requests},
                                 {"notModified", poll.usage.not_modified},
                                 {"quotas", std::move(quotas)}});
  }
  return {{"summary", json::object{{"create", forecast.Count(Action::kCreate)},
                                   {"update", forecast.Count(Action::kUpdate)},
                                   {"delete", forecast.Count(Action::kDelete)},
                                   {"unchanged", forecast.Count(Action::kNone)}}},
          {"changes", std::move(changes)},
          {"errors", json::array(forecast.errors.begin(), forecast.errors.end())},
          {"notes", json::array(forecast.notes.begin(), forecast.notes.end())},
          {"polls", std::move(polls)}};
}

}  // namespace frugal::cli
