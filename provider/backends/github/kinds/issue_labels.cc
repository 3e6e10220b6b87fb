#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "apis/github/v1alpha1/issue_labels.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/backends/github/sources/labels.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

std::string_view Digits(std::string_view colour) { return absl::StripPrefix(colour, "#"); }

// Every repository has labels, so finding some is no clash.
class IssueLabels : public RepositoryPart<v1alpha1::IssueLabels> {
 public:
  using RepositoryPart::RepositoryPart;

  absl::StatusOr<sdk::Identity> Create() override {
    return absl::NotFoundError(NoSuchRepository(api_, repository_.name));
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    for (const Label& label : spec_.label()) RETURN_IF_ERROR(Put(label));
    return resource_.may_delete ? DeleteWhere(/*declared=*/false) : absl::OkStatus();
  }

  absl::Status Delete() override { return DeleteWhere(/*declared=*/true); }

  bool Equivalent(std::string_view /*how*/, const json::value& declared,
                  const json::value& observed) const override {
    return absl::EqualsIgnoreCase(Digits(JsonView(declared).text()), JsonView(observed).text());
  }

 private:
  using Label = v1alpha1::IssueLabels::Label;

  absl::StatusOr<std::string> RepositoryName() override {
    return std::string(Either(resource_.external_name, spec_.repository()));
  }

  absl::Status ObserveInside(sdk::Observation& seen) override {
    for (const Label& label : spec_.label()) {
      if (!declared_.insert(absl::AsciiStrToLower(label.name())).second && !resource_.deleting) {
        return absl::InvalidArgumentError(
            "label \"" + label.name() + "\" is listed twice, and case does not count; remove one");
      }
    }
    ASSIGN_OR_RETURN(std::vector<observe::Record> labels,
                     reader_.All(Labels(), repository_.scope()));
    for (observe::Record& label : labels) present_[label.name] = std::move(label.fields);
    seen.natural_key = repository_.id;
    seen.singleton = true;
    const bool some_remain = std::ranges::any_of(
        declared_, [&](const std::string& name) { return present_.contains(name); });
    if (resource_.deleting && !some_remain) return absl::OkStatus();

    // Deleting a label takes it off every issue.
    if (resource_.manages && !resource_.may_delete &&
        std::ranges::all_of(spec_.label(), [&](const Label& label) { return IsInPlace(label); })) {
      seen.accepted[std::string(FIELD(label))] =
          "other labels stay, since spec.managementPolicies does not allow Delete";
    }
    seen.identity = {repository_.id, repository_.name};
    seen.fields[FIELD(repository)] = repository_.name;
    json::array& shown = seen.fields[FIELD(label)].emplace_array();
    for (const auto& [name, fields] : present_) shown.push_back(fields);
    return absl::OkStatus();
  }

  bool IsInPlace(const Label& label) const {
    const auto found = present_.find(absl::AsciiStrToLower(label.name()));
    const JsonView present = found != present_.end() ? JsonView(found->second) : JsonView();
    return present["name"].text() == label.name() &&
           absl::EqualsIgnoreCase(present["color"].text(), Digits(label.color())) &&
           (!label.has_description() || present["description"].text() == label.description());
  }

  // A change of case is an edit: deleting the label would take it off its issues.
  absl::Status Put(const Label& label) {
    if (IsInPlace(label)) return absl::OkStatus();
    json::object body = {{"color", Digits(label.color())}};
    if (label.has_description()) body["description"] = label.description();
    const auto found = present_.find(absl::AsciiStrToLower(label.name()));
    if (found == present_.end()) {
      body["name"] = label.name();
      return api_.Create("POST", repository_.path() + "/labels", std::move(body)).status();
    }

    body["new_name"] = label.name();
    return api_.Write("PATCH", PathOf(found->second), std::move(body));
  }

  absl::Status DeleteWhere(bool declared) {
    for (const auto& [name, fields] : present_) {
      if (declared_.contains(name) == declared)
        RETURN_IF_ERROR(api_.Write("DELETE", PathOf(fields)));
    }
    return absl::OkStatus();
  }

  std::string PathOf(JsonView label) const {
    return repository_.path() + "/labels/" + http::Escape(label["name"].text());
  }

  // By folded name.
  std::set<std::string> declared_;
  std::map<std::string, json::object> present_;
};

// The labels that GitHub gives a new repository, by name and colour.
bool IsStock(JsonView fields) {
  std::set<std::string> stock = {
      "bug d73a4a",         "documentation 0075ca",    "duplicate cfd3d7",
      "enhancement a2eeef", "good first issue 7057ff", "help wanted 008672",
      "invalid e4e669",     "question d876e3",         "wontfix ffffff"};
  for (const JsonView label : fields["label"].array()) {
    if (stock.erase(absl::StrCat(label["name"].text(), " ", label["color"].text())) == 0)
      return false;
  }
  return stock.empty();
}

}  // namespace

Declaration IssueLabelsKind() {
  sdk::Kind kind = sdk::KindOf<IssueLabels>();
  kind.is_stock = IsStock;
  return {.kind = kind, .touch = [](Event& event) {
            event.Within("repository", Labels(), event.KeyOf("label", "name"));
          }};
}

}  // namespace frugal::github
