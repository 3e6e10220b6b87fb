#include "provider/cli/access/access.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "provider/cli/common/logins.h"
#include "provider/cli/common/remarks.h"

namespace frugal::cli {
namespace {

using Row = std::array<std::string, 5>;
constexpr std::array<std::string_view, 5> kColumns = {"resource", "who", "level", "way", "through"};

Row Heading() {
  Row row;
  std::ranges::transform(kColumns, row.begin(),
                         [](std::string_view name) { return absl::AsciiStrToUpper(name); });
  return row;
}

void PrintTable(std::vector<Row> rows, std::ostream& out) {
  rows.insert(rows.begin(), Heading());
  std::array<int, kColumns.size()> widths = {};
  for (Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max<int>(widths[i], (row[i] = Printable(row[i])).size());
  }
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      absl::StrAppendFormat(&line, "%-*s  ", widths[i], row[i]);
    out << absl::StripTrailingAsciiWhitespace(line) << "\n";
  }
}

// A spreadsheet takes an apostrophe to mean text, where it would see a formula, a number or a date.
std::string Cell(std::string_view text) {
  static const LazyRE2 kNotText = {
      R"((?is)\s*[-=+@'].*|[\d.][-+\d.,:/e% ]*|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]?\d+)"};
  const std::string safe = Printable(text);
  return absl::StrCat(RE2::FullMatch(safe, *kNotText) ? "\"'" : "\"",
                      absl::StrReplaceAll(safe, {{"\"", "\"\""}}), "\"");
}

void PrintCsv(const std::vector<Row>& rows, std::ostream& out) {
  out << absl::StrJoin(kColumns, ",") << "\r\n";
  for (const Row& row : rows)
    out << absl::StrJoin(row, ",", [](std::string* line, const std::string& text) {
      *line += Cell(text);
    }) << "\r\n";
}

void PrintJson(const std::vector<Row>& rows, std::ostream& out) {
  const char* separator = "\n";
  out << "[";
  for (const Row& row : rows) {
    json::object entry;
    for (size_t i = 0; i < row.size(); ++i) entry[kColumns[i]] = row[i];
    out << std::exchange(separator, ",\n") << entry;
  }
  out << "\n]\n";
}

// A name may be given without what comes before its last slash, as in an ARN.
bool Passes(const estate::NameFilter& filter, std::string_view name) {
  return filter.Matches(name) || filter.Matches(name.substr(name.rfind('/') + 1));
}

absl::StatusOr<int> Report(Context& context, const AccessOptions& options) {
  ASSIGN_OR_RETURN(const auto who, estate::NameFilter::Parse(options.who, "--who"));
  ASSIGN_OR_RETURN(const auto resource, estate::NameFilter::Parse(options.resource, "--resource"));
  context.waits_for_quota = true;
  ASSIGN_OR_RETURN(const auto connection,
                   ConnectAsUser(context, options.group, options.credentials));
  const sdk::AccessReport& report = connection->backend().access;
  context.console.SetActivity("Reading");
  const Survey survey(*connection);
  const estate::Census census =
      estate::TakeCensus(survey.site(), {.wanted = {.kinds = report.kinds, .by_default = true}});
  ASSIGN_OR_RETURN(std::vector<sdk::Access> all,
                   report.derive(census.found, connection->session()));
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());

  // What holds for all resources is no answer about one that is not there.
  const bool exists = std::ranges::any_of(
      census.found, [&](const sdk::Found& each) { return resource.Matches(each.candidate); });
  std::vector<Row> rows;
  for (sdk::Access& each : all) {
    if (!Passes(who, each.who) ||
        !(each.resource == "*" ? exists : Passes(resource, each.resource)))
      continue;
    rows.push_back({std::move(each.resource), std::move(each.who), std::move(each.level),
                    std::move(each.way), std::move(each.through)});
  }
  Caveats caveats;
  caveats.Add(census.gaps);
  caveats.AddBlindSpot(survey.site());
  for (const auto& [why, name] : census.skipped) caveats.notes.Add(why, name);
  if (rows.empty() && !all.empty())
    caveats.notes.Add(
        "nothing matches",
        absl::StrCat(options.who, options.who.empty() || options.resource.empty() ? "" : ", ",
                     options.resource));

  std::ostream& out = context.console.out();
  if (options.format == "csv") PrintCsv(rows, out);
  if (options.format == "json") PrintJson(rows, out);
  if (options.format == "table") PrintTable(std::move(rows), out);
  caveats.Print(context.console);
  return caveats.warnings.empty() ? 0 : kExitAttention;
}

}  // namespace

int RunAccess(Context& context, const AccessOptions& options) {
  const absl::StatusOr<int> status = Report(context, options);
  return status.ok() ? *status : context.console.Fail(status.status().message());
}

}  // namespace frugal::cli
