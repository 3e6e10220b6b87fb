#include "apis/generator/reference.h"

#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace frugal::generator {
namespace {

constexpr std::string_view kLegend = R"(
## Fields that every resource has

| Field | Meaning |
| --- | --- |
| `crossplane.io/external-name` | The annotation that names the external resource. Set it to [adopt](../resources.md#adopting-what-exists) one that already exists. |
| `spec.forProvider` | The desired state. Only the fields that are set are enforced. A list or a map that is set is the whole truth, and an empty one clears. |
| `spec.initProvider` | The same fields, used at creation and not enforced afterwards. |
| `spec.providerConfigRef` | The `kind` and `name` of the configuration. The default is the ClusterProviderConfig `default`. |
| `spec.managementPolicies` | `["*"]` by default, or `Observe` with any of `Create`, `Update`, `Delete` and `LateInitialize`. `Delete` beside `Update` or `LateInitialize` also needs `Create`. An empty list pauses. |
| `spec.writeConnectionSecretToRef` | The `name` of a Secret in the same namespace that receives the connection details. |
| `status.atProvider` | The state as last observed: the `forProvider` fields that can be read back, and those that each page lists. |
| `status.conditions` | `Synced` says whether the last reconcile worked, and `Ready` whether the resource can be used. [Troubleshoot](../troubleshoot.md) explains each. |

## Terms

| Term | Meaning |
| --- | --- |
| Required | Directly under `forProvider`: needed when the policies allow Create or Update, and `initProvider` can give it. Elsewhere: needed whenever its parent is set. A reference counts. |
| Immutable | Cannot change once it is set. |
| Identity | Says which external resource is meant, so it is not compared. |
| Late-initialized | If it is unset, it is filled once from the external resource under the LateInitialize policy, and enforced from then on. |
| Write-only | Cannot be read back, or only steers the provider. It is not compared, and `atProvider` does not show it. |
| Absent means empty | Leaving it out clears it, because leaving it alone would keep access in force. |
| Reference | `xRef` (`xRefs` for a list) names the object that gives the value of `x`, and `xSelector` finds it by `matchLabels` or `matchControllerRef`. Both take a `namespace` and a `policy`. |
| Secret key | The `name` of a Secret in the resource's namespace, and a `key` of it. |
)";

std::string PageName(const Group& group, std::string_view kind) {
  return absl::StrCat(group.short_name, "-", absl::AsciiStrToLower(kind), ".md");
}

std::string Link(const Group& group, std::string_view kind) {
  return absl::StrFormat("[%s](%s)", kind, PageName(group, kind));
}

std::string Row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    absl::StrAppend(&row, " ", absl::StrReplaceAll(cell, {{"|", "\\|"}}), " |");
  }
  return row + "\n";
}

std::string_view ElementTypeName(Type type) {
  switch (type) {
    case Type::kString:
      return "string";
    case Type::kBoolean:
      return "boolean";
    case Type::kInteger:
      return "integer";
    case Type::kNumber:
      return "number";
    case Type::kObject:
      return "object";
    case Type::kSecretKey:
      return "Secret key";
    case Type::kFreeObject:
      return "free-form object";
    case Type::kAny:
      return "JSON value";
  }
}

std::string TypeName(const Field& field) {
  const std::string_view element = ElementTypeName(field.type);
  if (field.shape == Shape::kSingle) return std::string(element);
  if (field.options.max_items() == 1) return absl::StrCat("list of one ", element);
  return absl::StrCat(field.shape == Shape::kList ? "list of " : "map of ", element, "s");
}

void AddBehaviour(const options::v1::Field& options, std::vector<std::string>& notes) {
  if (options.required()) notes.emplace_back("Required.");
  if (options.immutable()) notes.emplace_back("Immutable.");
  if (options.identity()) notes.emplace_back("Identity.");
  if (options.late_init()) notes.emplace_back("Late-initialized.");
  if (options.output_only()) notes.emplace_back("Only in `status.atProvider`.");
  if (options.write_only()) notes.emplace_back("Write-only.");
  if (options.absent_is_empty()) notes.emplace_back("Absent means empty.");
  if (options.ignore_case()) notes.emplace_back("Case is ignored.");
  if (options.set()) notes.emplace_back("Order and repeats are ignored.");
  if (!options.compare().empty()) notes.push_back("Compared as a " + options.compare() + ".");
  for (const auto& [alias, value] : std::map(options.aliases().begin(), options.aliases().end())) {
    notes.push_back(absl::StrFormat("`%s` means `%s`.", alias, value));
  }
}

void AddLimits(const options::v1::Field& options, std::vector<std::string>& notes) {
  if (!options.values().empty()) {
    notes.push_back(absl::StrCat("One of `", absl::StrJoin(options.values(), "`, `"), "`."));
  }
  if (options.has_minimum()) notes.push_back(absl::StrCat("At least ", options.minimum(), "."));
  if (options.has_maximum()) notes.push_back(absl::StrCat("At most ", options.maximum(), "."));
  if (options.max_items() > 1) {
    notes.push_back(absl::StrCat("Up to ", options.max_items(), " items."));
  }
  if (options.has_max_length()) {
    notes.push_back(absl::StrCat("Up to ", options.max_length(), " characters."));
  }
  if (!options.pattern().empty()) notes.push_back("Matches `" + options.pattern() + "`.");
}

std::string Notes(const Group& group, const Field& field) {
  std::vector<std::string> notes;
  AddBehaviour(field.options, notes);
  if (field.options.has_reference()) {
    notes.push_back(absl::StrFormat("Reference to %s: `%s`, `%s`.",
                                    Link(group, field.options.reference().kind()), field.ref_name(),
                                    field.selector_name()));
  }
  AddLimits(field.options, notes);
  for (const options::v1::Rule& rule : field.rules)
    notes.push_back("Rule: " + rule.message() + ".");
  return absl::StrJoin(notes, " ");
}

void AddRows(const Group& group, const Field& object, std::string_view prefix, std::string& table) {
  for (const Field& field : object.fields) {
    const std::string path = absl::StrCat(prefix, field.name);
    table += Row({"`" + path + "`", TypeName(field), field.description, Notes(group, field)});
    if (field.type != Type::kObject) continue;
    const std::string_view step = field.shape == Shape::kList  ? "[]."
                                  : field.shape == Shape::kMap ? ".*."
                                                               : ".";
    AddRows(group, field, absl::StrCat(path, step), table);
  }
}

std::string Table(const Group& group, std::string_view heading, const Field& object) {
  std::string table = absl::StrCat("\n## `", heading, "`\n\n",
                                   "| Field | Type | Description | Notes |\n"
                                   "| --- | --- | --- | --- |\n");
  AddRows(group, object, "", table);
  for (const options::v1::Rule& rule : object.rules) table += "\nRule: " + rule.message() + ".\n";
  return table;
}

std::string Heading(const Group& group, std::string_view title, std::string_view description) {
  return absl::StrFormat("# %s\n\n%s\n\n- API version: `%s/%s`\n", title, description, group.name(),
                         group.version);
}

std::string Events(const options::v1::Endpoint& endpoint) {
  if (endpoint.events().empty()) return endpoint.no_events();
  return absl::StrCat("`", absl::StrJoin(endpoint.events(), "`, `"), "`");
}

std::string EndpointLines(const options::v1::Endpoint& endpoint) {
  if (endpoint.cost().empty()) return "";
  return absl::StrCat("\n- Requests per poll: ", endpoint.cost(),
                      "\n- Permission: ", endpoint.permission(),
                      "\n- Webhook events: ", Events(endpoint));
}

// Empty for a group whose kinds do not say.
std::string CostPage(const Group& group) {
  std::string rows;
  for (const Kind& kind : group.kinds) {
    const options::v1::Endpoint& endpoint = kind.options.endpoint();
    if (endpoint.cost().empty()) continue;
    rows += Row({Link(group, kind.name), endpoint.cost(), endpoint.permission(),
                 endpoint.events().empty() ? "" : Events(endpoint)});
  }
  if (rows.empty()) return "";
  return absl::StrCat("# What each kind of `", group.name(), "` needs\n\n",
                      "| Kind | Requests per poll | Permission (write) | Webhook events |\n| --- | "
                      "--- | --- | --- |\n",
                      rows);
}

std::string KindPage(const Group& group, const Kind& kind) {
  return absl::StrCat(Heading(group, kind.name, kind.description),
                      "- External name: ", kind.options.external_name(),
                      EndpointLines(kind.options.endpoint()),
                      kind.options.link() ? "\n- One that already exists is adopted as found." : "",
                      "\n\nThe [index](README.md) has the shared fields and the terms used here.\n",
                      Table(group, "spec.forProvider", kind.parameters),
                      Table(group, "status.atProvider", kind.observation));
}

std::string ConfigPage(const Group& group, const Field& config) {
  return absl::StrCat(
      Heading(group, "ProviderConfig and ClusterProviderConfig", config.description),
      "- A ProviderConfig serves its own namespace, and a ClusterProviderConfig "
      "serves all.\n",
      Table(group, "spec", config));
}

std::string FirstSentence(std::string_view text) {
  const size_t end = text.find(". ");
  return std::string(end == std::string_view::npos ? text : text.substr(0, end + 1));
}

}  // namespace

std::map<std::string, std::string> ReferencePages(const std::vector<Group>& groups) {
  std::map<std::string, std::string> pages;
  std::string index = "# API reference\n";
  for (const Group& group : groups) {
    absl::StrAppend(&index, "\n## `", group.name(), "/", group.version,
                    "`\n\n| Kind | What it is |\n| --- | --- |\n");
    if (group.config) {
      pages[PageName(group, "ProviderConfig")] = ConfigPage(group, *group.config);
      index += Row({Link(group, "ProviderConfig"), FirstSentence(group.config->description)});
    }
    if (std::string costs = CostPage(group); !costs.empty())
      pages[PageName(group, "kinds")] = std::move(costs);
    for (const Kind& kind : group.kinds) {
      pages[PageName(group, kind.name)] = KindPage(group, kind);
      index += Row({Link(group, kind.name), FirstSentence(kind.description)});
    }
  }
  pages["README.md"] = absl::StrCat(index, kLegend);
  return pages;
}

}  // namespace frugal::generator
