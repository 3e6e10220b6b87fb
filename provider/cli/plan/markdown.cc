#include "provider/cli/plan/markdown.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "provider/base/json_values.h"
#include "provider/base/text.h"
#include "provider/cli/plan/forecast_output.h"

namespace frugal::cli {
namespace {

// GitHub takes a comment of 65,536 characters. These are for each section, and for the details.
constexpr size_t kLongestSection = 8000;
constexpr size_t kLongestDetails = 20'000;
constexpr size_t kLongestValue = 300;

// Nothing in a code span is a link, a mention or markup.
std::string Code(std::string_view text) {
  const std::string_view cut = CutAtCharacter(text, kLongestValue);
  return absl::StrCat("`", absl::StrReplaceAll(Printable(cut), {{"`", "'"}}),
                      cut.size() < text.size() ? "..." : "", "`");
}

void AddSection(std::string_view heading, const std::vector<std::string>& items,
                std::string& text) {
  if (items.empty()) return;
  absl::StrAppend(&text, "\n#### ", heading, "\n\n");
  const size_t end = text.size() + kLongestSection;
  size_t shown = 0;
  for (; shown < items.size() && text.size() + items[shown].size() < end; ++shown)
    absl::StrAppend(&text, "- ", items[shown], "\n");
  if (shown < items.size()) absl::StrAppend(&text, "- and ", items.size() - shown, " more\n");
}

// Each thing that `value` gives, as "field: value".
void CollectAccess(const schema::Field& field, JsonView value, bool within_access,
                   std::set<std::string>& into) {
  const bool gives = within_access || field.options->access();
  if (value.is_array()) {
    for (const JsonView element : value.array()) CollectAccess(field, element, gives, into);
  } else if (gives && !field.is_block()) {
    if (value && value.Copy() != "")
      into.insert(absl::StrCat(field.name, ": ", InText(field.name, value.Copy())));
  } else {
    for (const schema::Field& child : field.children)
      CollectAccess(child, value[child.name], gives, into);
  }
}

// By its naming fields as the manifest spells them, which say more than IDs do.
std::string NameOf(const Change& change) {
  const JsonView parameters = change.manifest->view()["spec"]["forProvider"];
  std::vector<std::string> parts;
  for (const schema::Field& field : change.schema->parameters) {
    const JsonView value =
        parameters[field.name] ? parameters[field.name] : parameters[field.ref_name()]["name"];
    if (schema::IsNaming(field) && !value.id().empty())
      parts.push_back(absl::StrCat(field.name, "=", value.id()));
  }
  // The link that a move leaves is not the one that the manifest names.
  if (change.moved) return change.external_name;
  return parts.empty() ? change.manifest->view()["metadata"]["name"].id()
                       : absl::StrJoin(parts, " ");
}

// The field that a path such as "reviews[0].bypassers" ends in.
const schema::Field* FieldAt(const schema::Fields& fields, std::string_view path,
                             bool& within_access) {
  const schema::Field* const field =
      schema::FindField(fields, path.substr(0, path.find_first_of(".[")));
  const size_t dot = path.find('.');
  if (field == nullptr || dot == std::string_view::npos) return field;
  within_access = within_access || field->options->access();
  return FieldAt(field->children, path.substr(dot + 1), within_access);
}

struct AccessChanges {
  void Add(const Change& change) {
    std::set<std::string> before;
    std::set<std::string> after;
    for (const schema::Difference& difference :
         change.action == Action::kDelete ? change.lost : change.fields) {
      bool within_access = false;
      const schema::Field* const field =
          FieldAt(change.schema->parameters, difference.path, within_access);
      if (field == nullptr) continue;
      CollectAccess(*field, difference.observed, within_access, before);
      CollectAccess(*field, difference.declared, within_access, after);
    }
    const bool whole = change.schema->options->grants_access() && change.action != Action::kUpdate;

    const std::string title = absl::StrCat(change.manifest->kind(), " ", Code(NameOf(change)));
    const auto add = [&](std::vector<std::string>& list, const std::set<std::string>& these,
                         const std::set<std::string>& but, bool always) {
      std::vector<std::string> parts;
      for (const std::string& each : these) {
        if (!but.contains(each)) parts.push_back(Code(each));
      }
      if (always || !parts.empty())
        list.push_back(absl::StrCat(title, parts.empty() ? "" : ": ", absl::StrJoin(parts, ", ")));
    };
    add(gained, after, before, whole && change.action == Action::kCreate);
    add(lost, before, after, whole && change.action == Action::kDelete);
  }

  std::vector<std::string> gained;
  std::vector<std::string> lost;
};

}  // namespace

std::string ToMarkdown(const Forecast& forecast) {
  AccessChanges access;
  std::vector<std::string> notes;
  for (const Change& change : forecast.changes) {
    if (change.action == Action::kNone || change.action == Action::kKeep) continue;
    access.Add(change);
    for (const std::string& note : change.notes)
      notes.push_back(absl::StrCat(Code(change.manifest->Title()), ": ", Code(note)));
  }
  std::vector<std::string> undeclared;
  for (const Finding& finding : forecast.findings) {
    const std::string title = absl::StrCat(finding.kind, " ", Code(finding.external_name));
    if (finding.type == Finding::Type::kRemove)
      access.lost.push_back(title + ", which is undeclared");
    if (finding.type == Finding::Type::kUndeclared) undeclared.push_back(title);
  }
  std::vector<std::string> errors;
  std::ranges::transform(forecast.errors, std::back_inserter(errors), Code);
  std::ranges::transform(forecast.notes, std::back_inserter(notes), Code);

  std::string text = absl::StrCat("### ", Summary(forecast), "\n");
  AddSection("Access gained", access.gained, text);
  AddSection("Access lost", access.lost, text);
  AddSection("Errors", errors, text);
  AddSection("Undeclared", undeclared, text);
  AddSection("Notes", notes, text);
  std::string details = Details(forecast, /*colour=*/false);
  if (details.empty()) return text;
  if (details.size() > kLongestDetails) {
    details.resize(details.rfind('\n', kLongestDetails) + 1);
    details += "# The rest is left out here. `plan` without -o shows it all.\n";
  }
  // No line of the details can end the fence, since each starts with a sign or four spaces.
  return absl::StrCat(text, "\n<details><summary>All changes</summary>\n\n```diff\n", details,
                      "```\n\n</details>\n");
}

}  // namespace frugal::cli
