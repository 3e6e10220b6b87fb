#include "provider/backends/collection/kinds/item.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "apis/collection/v1alpha1/item.pb.h"
#include "provider/backends/collection/kinds/declaration.h"
#include "provider/backends/collection/kinds/finder.h"
#include "provider/base/json_values.h"
#include "utf8_validity.h"

namespace frugal::collection {
namespace {

// In the memo: a digest of the write-only and secret values that were last sent.
constexpr std::string_view kSent = "sent";

// Also there: the object's first UID, which salts that digest through a restore; the item's key as
// last seen; and the key and the parents that a create or a rename last sent.
constexpr std::string_view kSalt = "salt";
constexpr std::string_view kKey = "key";
constexpr std::string_view kKeySent = "keySent";
constexpr std::string_view kParentsSent = "parentsSent";
// A digest of the fields that the item was made with, until it has been seen to have them.
constexpr std::string_view kMadeWith = "madeWith";

class Item : public sdk::External {
 public:
  Item(const sdk::ResourceContext& resource, const Definition& collection)
      : resource_(resource),
        api_(static_cast<Api&>(resource.session)),
        collection_(collection),
        declaration_(resource.parameters, collection),
        declared_id_(collection.IdOf(declaration_.fields())),
        key_(collection.KeyOf(declaration_.fields())) {}

  absl::StatusOr<sdk::Observation> Observe() override {
    // Only a cluster has the Secrets. They are read first, so that an error that quotes one is
    // redacted.
    const absl::Status secrets = resource_.in_cluster() ? ReadSecrets() : absl::OkStatus();
    sdk::Observation seen{.singleton = collection_.singleton};
    ASSIGN_OR_RETURN(std::optional<observe::Record> record, Find(seen));
    if (!finder_) return seen;
    const std::string key = record ? collection_.KeyOf(record->fields) : key_;
    if (!key_.empty() || (declared_id_.empty() && !key.empty())) {
      seen.natural_key = finder().Qualified(key);
    } else if (!declared_id_.empty()) {
      seen.natural_key = finder().Qualified(record ? record->id : declared_id_);
    }
    if (!record) return Missed(std::move(seen));
    if (record->id.empty()) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "item \"%s\" has no string or whole number at %s; check the collection's id", key,
          collection_.id()));
    }
    id_ = record->id;
    item_ = std::move(record->fields);
    // Deleting resets a singleton at most, and it is always there.
    if (collection_.singleton && resource_.deleting &&
        (collection_.remove.disabled || api_.JustDeleted(uid())))
      return seen;
    if (!collection_.get.disabled && !collection_.list.disabled && !resource_.deleting &&
        declaration_.NeedsMoreThan(item_)) {
      ASSIGN_OR_RETURN(record, finder().Details(id_));
      if (record) item_ = std::move(record->fields);
    }
    Describe(key, seen);
    // Only a cluster knows what was last sent.
    if (resource_.deleting || !resource_.in_cluster()) return seen;
    seen.connection_details = declaration_.DetailsOf(item_, /*created=*/false);
    for (auto& [name, value] : seen.connection_details) {
      if (!value && resource_.shown_once.contains(name)) value = resource_.shown_once.at(name);
    }
    RETURN_IF_ERROR(secrets);
    resend_ = !digest_.empty() && digest_ != JsonView(resource_.memo)[kSent].text();
    if (resend_)
      seen.hidden_differences.push_back(
          {secrets_.empty() ? "writeOnly" : "secretFields", nullptr, json::string(digest_)});
    return seen;
  }

  absl::StatusOr<schema::Comparison> Compare(const schema::Schema& /*schema*/,
                                             const json::object& declared,
                                             sdk::Observation& seen) override {
    const json::object fields = Declaration::FieldsOf(declared);
    std::vector<schema::Difference> differences = declaration_.Differences(fields, item_);
    std::vector<schema::Difference> fixed;
    const auto is_fixed = [&](const schema::Difference& each) {
      return collection_.update.disabled ||
             std::ranges::any_of(collection_.immutable, [&](const std::string& pointer) {
               return IsWithin(each.path, pointer);
             });
    };
    std::ranges::copy_if(differences, std::back_inserter(fixed), is_fixed);
    if (fixed.empty()) resource_.memo.erase(kMadeWith);
    if (!fixed.empty() && resource_.manages) {
      ASSIGN_OR_RETURN(const std::string why, WhyNotReplace(seen));
      replaces_ = why.empty();
      if (replaces_) seen.removals = {absl::StrCat(seen.identity.value().id, " ", FieldsDigest())};
      if (!replaces_) {
        std::erase_if(differences, is_fixed);
        seen.renames = false;
        seen.problem = absl::StrFormat("%s differs, and the API cannot change it; %s",
                                       schema::JoinPaths(fixed), why);
      }
    }
    // An update that only resends what is write-only must not enforce `initProvider`.
    wanted_ =
        differences.empty()
            ? Declaration::Conceding(declaration_.fields(),
                                     declaration_.Differences(declaration_.fields(), item_), item_)
            : Declaration::Conceding(fields, fixed, item_);
    for (schema::Difference& each : differences)
      each.path = "fields" + absl::StrReplaceAll(each.path, {{"/", "."}, {"~1", "/"}, {"~0", "~"}});
    return schema::Comparison{std::move(differences)};
  }

  absl::StatusOr<sdk::Identity> Create() override {
    // Nothing has been sent yet, so this failure must not look like a lost create.
    if (const absl::Status read = ReadSecrets(); !read.ok())
      return absl::FailedPreconditionError(read.message());
    Write write{.id = declared_id_,
                .key = key_,
                .confidential = declaration_.has_unreadable_fields(),
                .declared = declaration_.fields()};
    ASSIGN_OR_RETURN(write.fields, declaration_.CreateBody(secrets_));
    ASSIGN_OR_RETURN(const Answer answer, api_.Create(finder().place(), write));
    api_.Created();
    resource_.shown_once.clear();
    for (const auto& [name, value] : declaration_.DetailsOf(answer.item, /*created=*/true)) {
      if (value) resource_.shown_once[name] = *value;
    }
    resource_.memo.erase(kKey);
    resource_.memo.erase(kParentsSent);
    if (may_replace()) resource_.memo[kMadeWith] = FieldsDigest();
    RecordSent();
    if (declaration_.CreateOmitsUnreadable()) resource_.memo.erase(kSent);
    const std::string id = CreatedId(answer);
    if (!id.empty()) return sdk::Identity{finder().Qualified(id), id};
    return absl::DataLossError(
        absl::StrFormat("the API accepted the item, but its answer has no ID at %s%s; check the "
                        "collection's create.item and key",
                        collection_.create.reply, collection_.id()));
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    // The lifecycle then finds it missing, and makes it with all of its usual care.
    if (replaces_) return Delete();
    Answer now{item_};
    // Sent back, a snapshot could undo what others have changed since.
    if (declaration_.SendsUndeclared() || collection_.update.needs_item()) {
      ASSIGN_OR_RETURN(now, ReadAgain());
    }
    Write write = WriteTo(now);
    ASSIGN_OR_RETURN(write.fields, declaration_.UpdateBody(wanted_, now.item, secrets_, resend_));
    ASSIGN_OR_RETURN(const Answer answer, api_.Update(finder().place(), write));
    RecordSent();
    if (!key_.empty()) resource_.memo[kKeySent] = key_;
    const std::string answered = collection_.IdOf(answer.item);
    const std::string id =
        answered.empty() || answered == id_ ? collection_.IdOf(wanted_) : answered;
    return id.empty() || id == id_ ? absl::OkStatus() : Follow(id);
  }

  std::optional<sdk::Identity> Successor() const override { return successor_; }

  absl::Status Delete() override {
    Answer now{item_};
    if (collection_.remove.needs_item()) {
      ASSIGN_OR_RETURN(now, ReadAgain());
    }
    RETURN_IF_ERROR(api_.Delete(finder().place(), WriteTo(now)));
    api_.Deleted(finder().Qualified(id_));
    if (resource_.deleting) api_.Deleted(uid());
    return absl::OkStatus();
  }

 private:
  using Found = Finder::Found;

  const Finder& finder() const { return finder_.value(); }
  std::string uid() const { return resource_.metadata["uid"].id(); }
  std::string FieldsDigest() const { return Digest(CanonicalText(declaration_.fields()), 8); }
  bool may_replace() const {
    return JsonView(resource_.parameters)["onImmutableChange"].text() == "Replace";
  }

  Found Find(sdk::Observation& seen) {
    // Whatever has its name now is a stranger's, and is not worth a listing.
    if (resource_.deleting && resource_.id.empty() && api_.JustDeleted(uid())) return std::nullopt;
    const size_t hash = resource_.id.find('#');
    const std::string id =
        resource_.id.empty() ? resource_.external_name : resource_.id.substr(hash + 1);
    const std::string_view path = std::string_view(resource_.id).substr(0, hash);
    std::optional<Place> recorded =
        Place::Of(collection_, path.substr(std::min(path.find('?'), path.size())));
    if (resource_.id.empty() && resource_.recovering)
      recorded = Place::Of(collection_, JsonView(resource_.memo)[kParentsSent].text());
    // A deleted object's references are not resolved, so it has only what it recorded.
    const absl::StatusOr<Place> declared = resource_.deleting && recorded
                                               ? *recorded
                                               : DeclaredPlace(collection_, resource_.parameters);
    if (resource_.deleting && !declared.ok()) return std::nullopt;
    RETURN_IF_ERROR(declared.status());
    RETURN_IF_ERROR(
        recorded.value_or(*declared).CheckAllowed(resource_.metadata["namespace"].text()));
    finder_.emplace(api_, resource_.reader, recorded.value_or(*declared));
    ASSIGN_OR_RETURN(std::optional<observe::Record> old,
                     id.empty() || collection_.singleton ? Namesake() : finder().ById(id));
    if (resource_.id.empty() || finder().place().parents == declared->parents) return old;

    // The spec names other parents now. They may be the same ones, renamed.
    RETURN_IF_ERROR(declared->CheckAllowed(resource_.metadata["namespace"].text()));
    const Finder there(api_, resource_.reader, *declared);
    ASSIGN_OR_RETURN(std::optional<observe::Record> moved, there.ById(id));
    const bool alike = moved && declared_id_.empty() &&
                       (old ? old->fields == moved->fields
                            : collection_.ids_never_reused ||
                                  (!key_.empty() && collection_.KeyOf(moved->fields) == key_));
    if (moved && (alike || AreTheSameParents(finder().place(), *declared, resource_.pins))) {
      finder_.emplace(there);
      return moved;
    }
    if (old) {
      seen.doubt = absl::StrFormat(
          "this object manages \"%s\" in %s, and other parents do not move it. Undo the edit, or "
          "make a new object",
          id, absl::StrJoin(finder().place().Names(), "/"));
    } else {
      finder_.emplace(there);
    }
    return old;
  }

  absl::StatusOr<sdk::Observation> Missed(sdk::Observation seen) {
    if (!api_.JustDeleted(resource_.id)) {
      ASSIGN_OR_RETURN(seen.obstacle, finder().MissingParent());
    }
    if (collection_.create.disabled)
      seen.obstacle =
          "the API does not show it; create its parent, or give the collection a create";
    if (collection_.client_chooses_id && declared_id_.empty())
      seen.obstacle = absl::StrCat("the client chooses the ID; declare ", collection_.id());
    if (resource_.recovering && !resource_.was_refused && seen.natural_key.empty()) {
      seen.obstacle =
          "cannot determine creation result: a create's answer was lost, and the Item declares no "
          "key to find it by; if the item exists, set the annotation crossplane.io/external-name "
          "to its ID, and otherwise remove the annotation crossplane.io/external-create-pending";
    }
    if (!key_.empty()) resource_.memo[kKeySent] = key_;
    if (!collection_.parents.empty()) resource_.memo[kParentsSent] = finder().place().Query();
    return seen;
  }

  void Describe(const std::string& key, sdk::Observation& seen) {
    seen.identity = {finder().Qualified(id_), id_};
    resource_.memo.erase(kParentsSent);
    if (seen.doubt.empty()) seen.doubt = Doubt(key);
    seen.renames = (!key_.empty() && key != key_) || (!declared_id_.empty() && declared_id_ != id_);
    std::vector<std::string> too_large;
    seen.fields = {{"collection", collection_.name},
                   {"fields", declaration_.Shown(item_, too_large)}};
    if (!too_large.empty())
      seen.problem =
          absl::StrCat(absl::StrJoin(too_large, ", "),
                       " is too large for a status; take it out of spec.forProvider.show");
    // The key was free just before our create, and what has it now is what we sent.
    seen.marked_ours = resource_.recovering && declaration_.Matches(declaration_.fields(), item_);
    if (resource_.deleting && collection_.remove.disabled)
      seen.frozen = "the collection has no delete";
    if (const Match* const test = FirstThat(false, collection_.ready, item_))
      seen.unready =
          absl::StrFormat("%s does not match %s yet", test->field, test->regex->pattern());
    if (const Match* const test = FirstThat(true, collection_.failed, item_)) {
      seen.unready = seen.problem = absl::StrFormat(
          "the API says that the item has failed, since %s matches %s; correct it, or delete it "
          "there",
          test->field, test->regex->pattern());
    }
  }

  // What a create, or a rename, would run into.
  Found Namesake() const {
    const bool by_id_alone = key_.empty() && !declared_id_.empty();
    if (by_id_alone) return finder().ById(declared_id_);
    const std::string sent = JsonView(resource_.memo)[kKeySent].id();
    Found found = finder().ByKey(resource_.recovering && !sent.empty() ? sent : key_);
    if (found.ok() && !*found && resource_.recovering && !sent.empty() && sent != key_)
      found = finder().ByKey(key_);
    return found.ok() && !*found && !declared_id_.empty() ? finder().ById(declared_id_) : found;
  }

  // Empty if it may be replaced, and otherwise the remedy.
  absl::StatusOr<std::string> WhyNotReplace(const sdk::Observation& seen) const {
    if (collection_.singleton || collection_.remove.disabled) return "undo the edit";
    if (!may_replace())
      return "undo the edit, or set spec.forProvider.onImmutableChange to Replace, which deletes "
             "it and all that it holds";
    if (!resource_.may_delete) return "replacing it needs Delete in spec.managementPolicies";
    if (JsonView(resource_.memo)[kMadeWith].text() == FieldsDigest())
      return "it was made with these very fields, so declare the value as the API shows it";
    if (!seen.renames) return "";
    ASSIGN_OR_RETURN(const auto namesake, Namesake());
    return namesake && namesake->id != id_ ? "another item has the new name, so choose a free one"
                                           : "";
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

  absl::StatusOr<Answer> ReadAgain() const {
    ASSIGN_OR_RETURN(Answer now, finder().ReadAfresh(id_));
    if (collection_.summary || collection_.KeyOf(now.item) == collection_.KeyOf(item_)) return now;
    return absl::NotFoundError("the item's key changed as it was being written");
  }

  Write WriteTo(const Answer& now) const {
    return {.id = id_,
            .key = collection_.KeyOf(item_),
            .confidential = declaration_.has_unreadable_fields(),
            .observed = now.item,
            .etag = now.etag,
            .declared = declaration_.fields()};
  }

  // The update may have given the item another ID. A reply's `id` can be a task's too, so it is
  // believed only if what we declared is there and is not in the old place.
  absl::Status Follow(const std::string& id) {
    const absl::StatusOr<Answer> old = finder().ReadAfresh(id_);
    if (!absl::IsNotFound(old.status())) RETURN_IF_ERROR(old.status());
    if (old.ok() && declaration_.Matches(declaration_.fields(), old->item)) return absl::OkStatus();
    const absl::StatusOr<Answer> next = finder().ReadAfresh(id);
    if (!absl::IsNotFound(next.status())) RETURN_IF_ERROR(next.status());
    const bool named =
        id == declared_id_ || (next.ok() && !key_.empty() && collection_.KeyOf(next->item) == key_);
    if (next.ok() ? !named && !declaration_.Matches(declaration_.fields(), next->item) : old.ok())
      return absl::OkStatus();
    successor_ = {finder().Qualified(id), id};
    // The API made a copy, and the object must not leave two.
    return old.ok() && resource_.may_delete ? Delete() : absl::OkStatus();
  }

  std::string CreatedId(const Answer& answer) const {
    if (collection_.client_chooses_id) return declared_id_;
    if (std::string id = collection_.IdOf(answer.item); !id.empty()) return id;
    if (key_.empty()) return declared_id_.empty() ? answer.location : declared_id_;
    resource_.reader.DistrustAll();
    const Found found = finder().ByKey(key_);
    return found.ok() && found->has_value() ? (*found)->id : "";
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

  const sdk::ResourceContext& resource_;
  Api& api_;
  const Definition& collection_;

  const Declaration declaration_;
  const std::string declared_id_;  // Where the client chooses it.
  const std::string key_;

  std::optional<Finder> finder_;
  std::string id_;
  json::object item_;
  json::value wanted_;  // The fields that an update would aim for.
  bool resend_ = false;
  bool replaces_ = false;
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
