#include "provider/backends/github/sources/repositories.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "apis/github/v1alpha1/repository.pb.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/http/url.h"
#include "provider/schema/wire.h"
#include "provider/sdk/kind.h"

namespace frugal::github {
namespace {

// A point read has these and the listing does not, and its ETag does not cover them.
bool IsMergeSetting(std::string_view name) {
  return (name.starts_with("allow") && name != "allowForking") ||
         absl::StrContainsIgnoreCase(name, "merge");
}

void AddWireNames(const schema::Fields& fields, JsonKeys& names) {
  for (const schema::Field& field : fields) {
    for (const std::string_view name : absl::StrSplit(field.wire, '/')) names.emplace(name);
    AddWireNames(field.children, names);
  }
}

JsonKeys NamesRead() {
  JsonKeys names = {"has_pages", "fork", "owner", "login"};
  AddWireNames(sdk::SchemaOf<v1alpha1::Repository>().parameters, names);
  AddWireNames(sdk::SchemaOf<v1alpha1::Repository>().observed, names);
  return names;
}

class RepositorySource : public RestSource {
 public:
  RepositorySource() : RestSource({.name = "repositories"}, {.keep = NamesRead()}) {}

 private:
  // Oldest first, so that a new repository shifts no page.
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    ASSIGN_OR_RETURN(const Owner owner, api.GetOwner());
    if (!owner.organization) return "/user/repos?affiliation=owner&sort=created&direction=asc";
    return api.organization_path() + "/repos?sort=created&direction=asc";
  }

  absl::StatusOr<Call> ItemCall(Api& api, const observe::Scope& /*scope*/,
                                const observe::Key& key) const override {
    if (!key.id.empty()) return Call{.path = "/repositories/" + http::Escape(key.id)};
    return Call{.path = absl::StrCat("/repos/", http::Escape(api.owner_name()), "/",
                                     http::Escape(key.name))};
  }

  std::optional<observe::Item> ToItem(Api& api, JsonView entry) const override {
    static const schema::Schema& listed = *[] {
      auto* const schema = new schema::Schema(sdk::SchemaOf<v1alpha1::Repository>());
      std::erase_if(schema->parameters,
                    [](const schema::Field& field) { return IsMergeSetting(field.name); });
      return schema;
    }();
    json::object fields = schema::FromWire(listed, entry);
    fields["hasPages"] = entry["has_pages"].flag();
    if (entry["fork"].flag()) fields["fork"] = true;
    return MakeItem(entry["id"].id(), RepositoryKey(api, entry), fields);
  }
};

}  // namespace

const observe::Source& Repositories() { return The<RepositorySource>(); }

std::string_view RepositoryKey(const Api& api, JsonView repository) {
  const bool ours = absl::EqualsIgnoreCase(repository["owner"]["login"].text(), api.owner_name());
  return repository[ours ? "name" : "full_name"].text();
}

RepositoryInfo RepositoryInfo::Of(const Api& api, const observe::Record& record) {
  const JsonView fields(record.fields);
  RepositoryInfo info{.id = record.id,
                      .node_id = std::string(fields["nodeId"].text()),
                      .name = std::string(fields["name"].text()),
                      .is_public = fields["visibility"].text() == "public",
                      .fork = fields["fork"].flag(),
                      .transferred = absl::StrContains(record.name, '/')};
  if (info.transferred) {
    info.frozen = absl::StrFormat(
        "the repository has left %s and is now %s; transfer it back, or "
        "delete this object, which leaves it alone",
        api.owner_name(), fields["fullName"].text());
  } else if (fields["archived"].flag()) {
    info.frozen = ArchivedRepository(info.name);
  }
  return info;
}

absl::StatusOr<std::optional<RepositoryInfo>> FindRepository(Api& api, observe::Reader& reader,
                                                             std::string_view id,
                                                             std::string_view name) {
  if (id.empty() && name.empty()) return std::nullopt;
  ASSIGN_OR_RETURN(
      const std::optional<observe::Record> record,
      reader.FindOther(Repositories(), {}, {std::string(id), absl::AsciiStrToLower(name)}));
  if (!record) return std::nullopt;
  return RepositoryInfo::Of(api, *record);
}

absl::Status ConfirmName(Api& api, std::string_view id, std::string_view name) {
  ASSIGN_OR_RETURN(const json::value fresh, api.Get("/repositories/" + http::Escape(id)));
  if (absl::EqualsIgnoreCase(RepositoryKey(api, fresh), name)) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("repository ", name, " has just been renamed"));
}

std::string NoSuchRepository(const Api& api, std::string_view name) {
  return absl::StrFormat(
      "repository %s/%s does not exist, or the token has no access to it; create it, or correct "
      "the name",
      api.owner_name(), name);
}

std::string ArchivedRepository(std::string_view name) {
  return absl::StrFormat("repository %s is archived, and takes no change until it is unarchived",
                         name);
}

}  // namespace frugal::github
