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

const Style& StyleOf(Finding::Type type) {
  static constexpr auto kStyles = std::to_array<Style>({{"undeclared", "?", 35},
                                                        {"remove", "-", 31},
                                                        {"elsewhere", "=", 2},
                                                        {"differs", "?", 35},
                                                        {"enforce", "~", 33},
                                                        {"excepted", "=", 2},
                                                        {"child", "=", 36}});
  return kStyles.at(static_cast<size_t>(type));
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

json::array FieldsToJson(const std::vector<schema::Difference>& differences, bool creates) {
  json::array fields;
  for (const schema::Difference& field : differences) {
    json::object entry = {{"path", field.path}};
    if (!creates) entry["from"] = Shown(field.path, field.observed);
    entry["to"] = Shown(field.path, field.declared);
    fields.push_back(std::move(entry));
  }
  return fields;
}

// One resource, with its fields and notes beneath it.
std::string Paragraph(const Style& style, std::string_view title,
                      const std::vector<schema::Difference>& fields,
                      const std::vector<std::string>& notes, bool colour) {
  std::string text = Printable(
      absl::StrCat(style.sign, " ", style.name == "none" ? "leave" : style.name, " ", title));
  text = colour ? absl::StrFormat("\x1b[%dm%s\x1b[0m\n", style.colour, text) : text + "\n";
  for (const schema::Difference& field : fields) {
    const std::string from = style.name == "create" || style.name == "child"
                                 ? ""
                                 : InText(field.path, field.observed) + " -> ";
    absl::StrAppend(
        &text, "    ",
        Printable(absl::StrCat(field.path, ": ", from, InText(field.path, field.declared))), "\n");
  }
  for (const std::string& note : notes) {
    if (!note.empty()) absl::StrAppend(&text, "    # ", Printable(note), "\n");
  }
  return text;
}

json::object ChangeToJson(const Change& change) {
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
          {"fields", FieldsToJson(change.fields, change.action == Action::kCreate)},
          {"notes", json::array(change.notes.begin(), change.notes.end())}};
}

}  // namespace

std::string InText(std::string_view path, const json::value& value) {
  if (value.is_null() && !path.ends_with("SecretRef")) return "(none)";
  return absl::StrReplaceAll(
      json::serialize(Shown(path, value)),
      {{"\"(secret)\"", "(secret)"}, {"\"(known after create)\"", "(known after create)"}});
}

std::string Summary(const Forecast& forecast) {
  using Type = Finding::Type;
  std::string text =
      absl::StrFormat("Plan: %d to create, %d to update, %d to delete, %d unchanged",
                      forecast.Count(Action::kCreate), forecast.Count(Action::kUpdate),
                      forecast.Count(Action::kDelete), forecast.Count(Action::kNone));
  for (const auto& [type, words] : {std::pair(Type::kUndeclared, " undeclared"),
                                    std::pair(Type::kRemove, " undeclared to remove"),
                                    std::pair(Type::kDiffers, " against a policy"),
                                    std::pair(Type::kEnforce, " to update by a policy"),
                                    std::pair(Type::kChild, " kept by a Mirror")}) {
    if (const size_t count = forecast.Count(type); count > 0)
      absl::StrAppend(&text, ", ", count, words);
  }
  return absl::StrCat(
      text, forecast.errors.empty() ? "" : ", " + Count(forecast.errors.size(), "error"), ".");
}

std::string Details(const Forecast& forecast, bool colour) {
  std::string text;
  for (const Change& change : forecast.changes) {
    if (!IsWorthShowing(change)) continue;
    const std::string title =
        absl::StrCat(change.manifest->Title(),
                     change.external_name.empty() ? "" : " (" + change.external_name + ")");
    text += Paragraph(StyleOf(change.action), title, change.fields, change.notes, colour);
  }
  for (const Finding& finding : forecast.findings) {
    const std::string title =
        absl::StrCat(finding.kind, " ", finding.external_name,
                     finding.by != nullptr ? " (" + finding.by->Title() + ")" : "");
    text += Paragraph(StyleOf(finding.type), title, finding.fields, {finding.note}, colour);
  }
  return text;
}

std::string ToText(const Forecast& forecast, bool colour) {
  std::string text = Details(forecast, colour);
  absl::StrAppend(&text, text.empty() ? "" : "\n", Summary(forecast), "\n");
  for (const std::string& note : forecast.notes) text += Printable(note) + "\n";
  for (const PollCost& poll : forecast.polls) text += Describe(poll);
  return text;
}

json::object ToJson(const Forecast& forecast) {
  json::array changes;
  for (const Change& change : forecast.changes) {
    if (IsWorthShowing(change)) changes.push_back(ChangeToJson(change));
  }
  json::array findings;
  for (const Finding& finding : forecast.findings) {
    findings.push_back(json::object{{"type", StyleOf(finding.type).name},
                                    {"by", finding.by != nullptr ? finding.by->Title() : ""},
                                    {"kind", finding.kind},
                                    {"externalName", finding.external_name},
                                    {"fields", FieldsToJson(finding.fields, /*creates=*/false)},
                                    {"note", finding.note}});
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
          {"findings", std::move(findings)},
          {"errors", json::array(forecast.errors.begin(), forecast.errors.end())},
          {"notes", json::array(forecast.notes.begin(), forecast.notes.end())},
          {"polls", std::move(polls)}};
}

}  // namespace frugal::cli
