#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "apis/github/v1alpha1/pull_request.pb.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/sources/items.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

// Scope: a repository. It lists the open ones, named by their head and base. IDs are numbers.
class PullSource : public RestSource {
 public:
  PullSource() : RestSource({.name = "pull-requests"}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return absl::StrCat("/repositories/", scope.id, "/pulls?state=open&sort=created&direction=asc");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    json::object fields = schema::FromWire(sdk::SchemaOf<v1alpha1::PullRequest>(), entry);
    const bool forked = entry["head"]["repo"]["id"].id() != entry["base"]["repo"]["id"].id();
    const std::string_view head = entry["head"][forked ? "label" : "ref"].text();
    fields["headRef"] = head;
    fields["createdAt"] = entry["created_at"].text();
    return MakeExactItem(entry["number"].id(), absl::StrCat(head, " ", entry["base"]["ref"].text()),
                         fields);
  }
};

class PullRequest : public TypedResident<v1alpha1::PullRequest> {
 public:
  using TypedResident::TypedResident;

  absl::StatusOr<sdk::Identity> Create() override {
    json::object body = Body(resource_.parameters);
    body["head"] = spec_.head_ref();
    ASSIGN_OR_RETURN(const json::value made,
                     api_.Create("POST", place_.path + "/pulls", std::move(body)));
    return IdentityOf(JsonView(made)["number"].id());
  }
  absl::Status Update(const sdk::Changes& changes) override { return Patch(Body(changes)); }
  absl::Status Delete() override { return Patch({{"state", "closed"}}); }
  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    return api_.LocalTime(created_at_);
  }

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    if (spec_.has_owner() && !absl::EqualsIgnoreCase(spec_.owner(), api_.owner_name()) &&
        !resource_.deleting) {
      return absl::InvalidArgumentError(
          "spec.forProvider.owner is not the credentials' owner; use a ProviderConfig that is "
          "theirs");
    }
    if (misnamed()) return absl::OkStatus();
    const std::string_view head = absl::StripPrefix(spec_.head_ref(), api_.owner_name() + ":");
    observe::Key key{WantedId(), absl::StrCat(head, " ", spec_.base_ref())};
    key.listed_only = key.id.empty();
    ASSIGN_OR_RETURN(std::optional<observe::Record> record,
                     reader_.Find(The<PullSource>(), place_.scope, key));
    seen.natural_key = JoinPair(place_.id, record ? record->name : key.name);
    const bool closed = record && JsonView(record->fields)["state"].text() != "open";
    if (!record || (closed && resource_.deleting)) return absl::OkStatus();
    number_ = record->id;
    seen.identity = IdentityOf(number_);
    seen.fields = std::move(record->fields);
    created_at_ = JsonView(seen.fields)["createdAt"].text();
    seen.key_is_shared = closed;
    if (closed) seen.frozen = "the pull request is closed";
    return absl::OkStatus();
  }

  json::object Body(const json::object& values) const {
    json::object body = schema::ToWire(resource_.schema.parameters, values);
    if (body.contains("base")) body["base"] = spec_.base_ref();
    return body;
  }
  absl::Status Patch(json::object body) {
    return api_.Write("PATCH", absl::StrCat(place_.path, "/pulls/", number_), std::move(body));
  }

  std::string number_;
  std::string created_at_;
};

}  // namespace

Declaration PullRequestKind() {
  return {.kind = sdk::KindOf<PullRequest>(),
          .listings = {{&The<PullSource>(), "#"}},
          .discovered = Declaration::Discovered::kOnRequest};
}

}  // namespace frugal::github
