#include "provider/backends/collection/kinds/item.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "apis/collection/v1alpha1/item.pb.h"
#include "provider/backends/collection/client/api.h"
#include "provider/backends/collection/client/sources.h"
#include "provider/backends/collection/kinds/declaration.h"
#include "utf8_validity.h"

namespace frugal::collection {
namespace {

// In the memo: a digest of the write-only and secret values that were last sent.
constexpr std::string_view kSent = "sent";

// Also there: the object's first UID, which salts that digest through a restore; the item's key as
// last seen; and the key that a create or a rename last sent.
constexpr std::string_view kSalt = "salt";
constexpr std::string_view kKey = "key";
constexpr std::string_view kKeySent = "keySent";

class Item : public sdk::External {
 public:
  Item(const sdk::ResourceContext& resource, const Definition& collection)
      : resource_(resource),
        api_(static_cast<Api&>(resource.session)),
        collection_(collection),

        declaration_(resource.parameters),
        declared_id_(collection.IdOf(declaration_.fields())),
        key_(collection.KeyOf(declaration_.fields())) {}

  absl::StatusOr<sdk::Observation> Observe() override {
    // Only a cluster has the Secrets. They are read first, so that an error that quotes one is
    // redacted.
    const absl::Status secrets = resource_.in_cluster() ? ReadSecrets() : absl::OkStatus();
    const std::string id = resource_.id.empty() ? resource_.external_name
                                                : resource_.id.substr(resource_.id.find('#') + 1);
    ASSIGN_OR_RETURN(std::optional<observe::Record> record, id.empty() ? Namesake() : ById(id));
    const std::string key = record ? collection_.KeyOf(record->fields) : key_;
    sdk::Observation seen;
    if (!key_.empty() || (declared_id_.empty() && !key.empty())) {
      seen.natural_key = Qualified(key);
    } else if (!declared_id_.empty()) {
      seen.natural_key = Qualified(record ? record->id : declared_id_);
    }
    if (!record) {
      if (resource_.recovering && seen.natural_key.empty()) seen.obstacle = UnknownOutcome();
      if (!key_.empty()) resource_.memo[kKeySent] = key_;
      return seen;
    }
    if (record->id.empty()) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "item \"%s\" has no string or whole number at %s; check the collection's id", key,
          collection_.id));
    }
    id_ = record->id;
    item_ = std::move(record->fields);
    if (collection_.has_get && !resource_.deleting && declaration_.NeedsMoreThan(item_)) {
      ASSIGN_OR_RETURN(
          record, resource_.reader.Find(Details(), DetailScope(collection_, id_), {.id = id_}));
      if (record) item_ = std::move(record->fields);
    }
    seen.identity = {Qualified(id_), id_};
    seen.doubt = Doubt(key);
    seen.renames = (!key_.empty() && key != key_) || (!declared_id_.empty() && declared_id_ != id_);
    seen.fields = {{"collection", collection_.name}, {"fields", declaration_.Shown(item_)}};
    // The key was free just before our create, and what has it now is what we sent.
    seen.marked_ours = resource_.recovering && declaration_.Matches(declaration_.fields(), item_);
    // Only a cluster knows what was last sent.
    if (resource_.deleting || !resource_.in_cluster()) return seen;
    seen.connection_details = declaration_.DetailsOf(item_, /*created=*/false);
    for (auto& [name, value] : seen.connection_details) {
      if (!value && resource_.shown_once.contains(name)) value = resource_.shown_once.at(name);
    }
    RETURN_IF_ERROR(secrets);
    if (!digest_.empty() && digest_ != JsonView(resource_.memo)[kSent].text()) {
      seen.hidden_differences.push_back(
          {secrets_.empty() ? "writeOnly" : "secretFields", nullptr, json::string(digest_)});
    }
    return seen;
  }

  // `observed` is only what the status shows.
  bool Equivalent(std::string_view /*how*/, const json::value& declared,
                  const json::value& /*observed*/) const override {
    return declaration_.Matches(declared, item_);
  }

  absl::StatusOr<sdk::Identity> Create() override {
    // Nothing has been sent yet, so this failure must not look like a lost create.
    if (const absl::Status read = ReadSecrets(); !read.ok()) {
      return absl::FailedPreconditionError(read.message());
    }
    Write write{.id = declared_id_, .key = key_, .confidential = !digest_.empty()};
    ASSIGN_OR_RETURN(write.fields, declaration_.CreateBody(secrets_));
    ASSIGN_OR_RETURN(const Answer answer, api_.Create(collection_, write));
    resource_.shown_once.clear();
    for (const auto& [name, value] : declaration_.DetailsOf(answer.item, /*created=*/true)) {
      if (value) resource_.shown_once[name] = *value;
    }
    resource_.memo.erase(kKey);
    RecordSent();
    const std::string id = CreatedId(answer);
    if (!id.empty()) return sdk::Identity{Qualified(id), id};
    return absl::DataLossError(absl::StrFormat(
        "the API accepted the item, but its answer has no ID at %s%s; check the collection's "
        "create.item and key",
        collection_.create.reply, collection_.id));
  }

  absl::Status Update(const sdk::Changes& changes) override {
    json::value item = item_;
    // Sent back, a snapshot could undo what others have changed since.
    if (declaration_.SendsUndeclared(collection_.send)) {
      ASSIGN_OR_RETURN(item, ReadAfresh(id_));
      if (collection_.KeyOf(item) != collection_.KeyOf(item_)) {
        return absl::NotFoundError("the item's key changed as it was being updated");
      }
    }
    const bool resend = changes.contains("writeOnly") || changes.contains("secretFields");
    const JsonView declared = JsonView(changes)["fields"];
    Write write{.id = id_, .key = collection_.KeyOf(item_), .confidential = !digest_.empty()};
    ASSIGN_OR_RETURN(write.fields, declaration_.UpdateBody(
                                       collection_.send,
                                       declared ? declared.Copy() : declaration_.Unchanged(item),
                                       item, secrets_, resend));
    ASSIGN_OR_RETURN(const Answer answer, api_.Update(collection_, write));
    RecordSent();
    if (!key_.empty()) resource_.memo[kKeySent] = key_;
    const std::string answered = collection_.IdOf(answer.item);
    const std::string& id = answered.empty() || answered == id_ ? declared_id_ : answered;
    return id.empty() || id == id_ ? absl::OkStatus() : Follow(id);
  }

  std::optional<sdk::Identity> Successor() const override { return successor_; }

  absl::Status Delete() override {
    return api_.Delete(collection_, {.id = id_,
                                     .key = collection_.KeyOf(item_),
                                     .confidential = declaration_.has_unreadable_fields()});
  }

 private:
  using Found = absl::StatusOr<std::optional<observe::Record>>;

  std::string Qualified(std::string_view name) const {
    return absl::StrCat(collection_.Path(), "#", name);
  }

  Found ById(const std::string& id) const {
    const observe::Scope scope{.id = collection_.name};
    observe::Key key{.id = id, .name = Nameless(id), .listed_only = !collection_.has_get};
    Found found = resource_.reader.Find(Items(), scope, key);
    if (!found.ok() || found->has_value() || key.listed_only) return found;
    // A wrong path and a lost permission also give 404, so the list must agree.
    key.listed_only = true;
    return resource_.reader.Find(Items(), scope, key);
  }

  // With no key this finds nothing, but shows that the API is up before a create is risked.
  Found ByKey(const std::string& key) const {
    return resource_.reader.Find(Items(), {.id = collection_.name},
                                 {.name = key, .listed_only = true});
  }

  // What a create, or a rename, would run into.
  Found Namesake() const {
    const std::string sent = JsonView(resource_.memo)[kKeySent].id();
    Found found = ByKey(resource_.recovering && !sent.empty() ? sent : key_);
    if (found.ok() && !*found && resource_.recovering && !sent.empty() && sent != key_)
      found = ByKey(key_);
    return found.ok() && !*found && !declared_id_.empty() ? ById(declared_id_) : found;
  }

  // An API may give a deleted item's ID to the next, and only the key can tell them apart.
  std::string Doubt(const std::string& key) const {
    json::object& memo = resource_.memo;
    const std::string known = JsonView(memo)[kKey].id();
    if (!resource_.id.empty() && !collection_.ids_never_reused && !known.empty() && !key.empty() &&
        key != known && key != key_ && key != JsonView(memo)[kKeySent].text()) {
      return absl::StrFormat(
          "item %s was \"%s\" and is now \"%s\", so its ID may have gone to another item. If it is "
          "the same one, give the spec that key, or set the collection's idsNeverReused",
          id_, known, key);
    }
    if (!key.empty()) memo[kKey] = key;
    if (key == JsonView(memo)[kKeySent].text()) memo.erase(kKeySent);
    return "";
  }

  // The update may have given the item another ID. A reply's `id` can be a task's too, so it is
  // believed only if what we declared is there and is not in the old place.
  absl::Status Follow(const std::string& id) {
    const absl::StatusOr<json::value> old = ReadAfresh(id_);
    if (!absl::IsNotFound(old.status())) RETURN_IF_ERROR(old.status());
    if (old.ok() && declaration_.Matches(declaration_.fields(), *old)) return absl::OkStatus();
    const absl::StatusOr<json::value> next = ReadAfresh(id);
    if (!absl::IsNotFound(next.status())) RETURN_IF_ERROR(next.status());
    const bool named =
        id == declared_id_ || (next.ok() && !key_.empty() && collection_.KeyOf(*next) == key_);
    if (next.ok() ? !named && !declaration_.Matches(declaration_.fields(), *next) : old.ok()) {
      return absl::OkStatus();
    }
    successor_ = {Qualified(id), id};
    // The API made a copy, and the object must not leave two.
    return old.ok() && resource_.may_delete ? Delete() : absl::OkStatus();
  }

  std::string CreatedId(const Answer& answer) const {
    if (std::string id = collection_.IdOf(answer.item); !id.empty()) return id;
    if (key_.empty()) return answer.location;
    resource_.reader.DistrustAll();
    const Found found = ByKey(key_);
    return found.ok() && found->has_value() ? (*found)->id : "";
  }

  // Whole and exact. NotFound if it is not there.
  absl::StatusOr<json::value> ReadAfresh(const std::string& id) const {
    Definition verbatim = collection_;
    verbatim.verbatim = true;
    if (collection_.has_get) {
      ASSIGN_OR_RETURN(Answer answer, api_.Get(verbatim, id, ""));
      if (collection_.IdOf(answer.item) == id) return std::move(answer.item);
      return absl::DataLossError("cannot read the item before changing it; check get.item");
    }
    std::string cursor;
    do {
      ASSIGN_OR_RETURN(observe::Page page, api_.List(verbatim, Position::Of(cursor), ""));
      const auto found = std::ranges::find(page.items, id, &observe::Item::id);
      if (found != page.items.end()) return ParseJson(found->fields);
      cursor = std::move(page.next);
    } while (!cursor.empty());
    return absl::NotFoundError(absl::StrCat("the list has no item ", id));
  }

  absl::Status ReadSecrets() {
    // With the Secrets' UIDs, whoever may read only the Item cannot test guesses against the
    // digest.
    if (!declaration_.has_unreadable_fields()) return absl::OkStatus();
    std::string salt =
        JsonView(resource_.memo.emplace(kSalt, resource_.metadata["uid"].text()).first->value())
            .id();
    for (const JsonView field : JsonView(resource_.parameters)["secretFields"].array()) {
      const JsonView ref = field["secretRef"];
      ASSIGN_OR_RETURN(std::string value,
                       resource_.read_secret(ref["name"].text(), ref["key"].text()));
      if (!utf8_range::IsStructurallyValid(value)) {
        return absl::InvalidArgumentError(absl::StrFormat(
            "key %s of Secret %s is not UTF-8 text, so JSON cannot carry it; store it as base64",
            ref["key"].text(), ref["name"].text()));
      }
      secrets_[std::string(field["field"].text())] = std::move(value);
      ASSIGN_OR_RETURN(const std::string uid, resource_.secret_uid(ref["name"].text()));
      salt += uid;
    }
    digest_ = declaration_.UnreadableDigest(secrets_, salt);
    return absl::OkStatus();
  }

  void RecordSent() const {
    if (digest_.empty()) {
      resource_.memo.erase(kSent);
    } else {
      resource_.memo[kSent] = digest_;
    }
  }

  static std::string UnknownOutcome() {
    return "cannot determine creation result: a create's answer was lost, and the Item declares no "
           "key to find it by; if the item exists, set the annotation crossplane.io/external-name "
           "to "
           "its ID, and otherwise remove the annotation crossplane.io/external-create-pending";
  }

  const sdk::ResourceContext& resource_;
  Api& api_;
  const Definition& collection_;

  const Declaration declaration_;
  const std::string declared_id_;  // Where the client chooses it.
  const std::string key_;

  std::string id_;
  json::object item_;
  std::optional<sdk::Identity> successor_;
  SecretValues secrets_;
  std::string digest_;  // Empty if every field can be read back.
};

}  // namespace

sdk::Kind ItemKind() {
  // The parameters are read as JSON, since a Struct would round 64-bit numbers.
  return {.schema = sdk::SchemaOf<v1alpha1::Item>(),
          .open = [](const sdk::ResourceContext& resource)
              -> absl::StatusOr<std::unique_ptr<sdk::External>> {
            ASSIGN_OR_RETURN(const Definition* const collection,
                             static_cast<Api&>(resource.session)
                                 .Find(JsonView(resource.parameters)["collection"].text()));
            return std::make_unique<Item>(resource, *collection);
          }};
}

}  // namespace frugal::collection
