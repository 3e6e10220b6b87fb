// What a back end supplies for one kind: how to observe, create, update and delete it. Everything
// else (policies, references, the diff, conditions, retries) belongs to the shared lifecycle.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "google/protobuf/message.h"
#include "provider/base/json.h"
#include "provider/base/status.h"
#include "provider/observe/reader.h"
#include "provider/schema/diff.h"
#include "provider/schema/schema.h"
#include "provider/sdk/discovery.h"
#include "provider/sdk/field_name.h"
#include "provider/sdk/notes.h"
#include "provider/sdk/session.h"

namespace frugal::sdk {

// Which resource a kind is to look for, and on what terms.
struct Query {
  // `forProvider` over `initProvider`, with references resolved.
  json::object parameters;
  // Look by `id` if it is set, else by `external_name`, else by what the parameters would create.
  // A link prefers its parameters to `external_name`.
  std::string id;
  std::string external_name;
  // For a kind whose external name is also what a create calls the resource.
  std::string name_to_create;
  bool deleting = false;
  // False for an object whose management policies allow no write.
  bool manages = true;
  // False if the policies forbid Delete. An update must then remove nothing that holds data.
  bool may_delete = true;
  // It is asked on behalf of a whole estate, and not by an object that stands for it.
  bool sweeping = false;
  // A create was begun whose outcome was lost, so its later steps may not have run.
  bool recovering = false;
  // With `recovering`: the API did answer that create, with a refusal.
  bool was_refused = false;
  // The object's `reconcile-requested-at`, by which a user asks for what is not done unasked.
  std::string request;
};

// The object that a kind is asked about. It outlives the External made from it.
struct ResourceContext : Query {
  Session& session;
  // Observe reads only through this, and the resource is woken when what it read changes.
  observe::Reader& reader;
  const schema::Schema& schema;
  JsonView metadata;
  // They are kept if the resource that is found turns out to be this object's.
  json::object& memo;
  Pins& pins;
  std::map<std::string, std::string>& shown_once;
  // Reads from the object's own namespace. The object is woken when that Secret changes.
  SecretReader read_secret;
  // The UID of a Secret that `read_secret` has read. Null outside the controllers.
  std::function<absl::StatusOr<std::string>(std::string_view name)> secret_uid;

  // False for `import` and `plan`, which have no record of earlier passes.
  bool in_cluster() const { return secret_uid != nullptr; }
};

struct Identity {
  std::string id;  // Immutable, and unique for the kind within the account's server.
  std::string external_name;
};

// By name. An empty value is not known now, and whatever was published before stays.
using ConnectionDetails = std::map<std::string, std::optional<std::string>>;

struct Observation {
  // Empty if the resource does not exist. A failed read is an error, never this.
  std::optional<Identity> identity;
  // What two objects would both create, such as an owner and a folded name. It is set even if the
  // resource is absent, and empty if the query gives no name.
  std::string natural_key;
  // Several resources can have that key, so having one is no claim on it.
  bool key_is_shared = false;
  // An update would give it another key, though no field with the `name` option differs.
  bool renames = false;
  // The parameters and `atProvider` fields. Left out means unknown, and null means absent.
  json::object fields;

  // Why it cannot be created yet, such as a missing parent, with the remedy.
  std::string obstacle;
  // Why it exists but is not Ready, such as a pending invitation.
  std::string unready;
  // Why it can be neither updated nor deleted, such as an archived parent. Deleting the object
  // then leaves it, with a warning.
  std::string frozen;
  // It was found by its ID, but in another account.
  bool elsewhere = false;
  // What deleting it would cost, where that needs someone's approval.
  std::string deletion_question;
  // What the next update or delete would take away: the links of a set, or a resource that is to
  // be replaced. They count towards the deletion brake.
  std::vector<std::string> removals;
  // Why it may no longer be the resource that was bound, though it has its ID.
  std::string doubt;

  // Fields whose difference must not be fought, each with the reason.
  std::map<std::string, std::string, std::less<>> accepted;
  // Differences that the fields cannot show, such as a changed secret. They hold no secret.
  std::vector<schema::Difference> hidden_differences;
  // It carries this object's ownership mark, so it is ours even with no external name.
  bool marked_ours = false;
  // Its parent always has one, so the first object to manage it is as good as its creator.
  bool singleton = false;
  // Why it is not this object's even so, such as another's ownership mark, with the remedy.
  std::string foreign;
  // The config puts it on every parent, so nobody need declare it.
  bool imposed = false;

  ConnectionDetails connection_details;
  // Turns Synced false once nothing is left to write, for a part that fails alone.
  std::string problem;
  // When to look again although nothing has changed.
  absl::Time recheck_at = absl::InfiniteFuture();
};

// The top-level parameters that differ, with their declared values.
using Changes = json::object;

// One look at one resource. Observe comes first, and may keep in members what the write after it
// needs. Calls block. Errors name the cause and the remedy: NotFound and AlreadyExists make the
// lifecycle look again, and an IsAmbiguous one is taken to have perhaps had its effect.
class External {
 public:
  virtual ~External() = default;

  virtual absl::StatusOr<Observation> Observe() = 0;
  // Must return as soon as the resource exists. Update follows for whatever it could not set.
  virtual absl::StatusOr<Identity> Create() = 0;
  virtual absl::Status Update(const Changes& changes) = 0;
  virtual absl::Status Delete() = 0;

  // What the resource is called after an Update that replaced it, even one that then failed.
  virtual std::optional<Identity> Successor() const { return std::nullopt; }
  // When the resource that Observe found was made, by our clock. Asked after a lost create.
  virtual absl::StatusOr<std::optional<absl::Time>> CreatedAt() { return std::nullopt; }
  // Only a kind whose fields the schema does not describe overrides this. It may add to `seen`.
  virtual absl::StatusOr<schema::Comparison> Compare(const schema::Schema& schema,
                                                     const json::object& declared,
                                                     Observation& seen);
  // Decides for a field with the `compare` option.
  virtual bool Equivalent(std::string_view /*how*/, const json::value& declared,
                          const json::value& observed) const {
    return declared == observed;
  }
};

struct Kind {
  const schema::Schema& schema;
  std::function<absl::StatusOr<std::unique_ptr<External>>(const ResourceContext&)> open;
  // Why `import` finds none, if it does not.
  std::string_view not_discovered;
  // What Session::AccountOf is given, where that is not the object's parameters.
  json::object account;
  // Whether these are the fields that every new parent comes with, which `import` leaves out.
  bool (*is_stock)(JsonView fields) = nullptr;
};

template <typename Message>
const schema::Schema& SchemaOf() {
  static const auto& schema = *new schema::Schema(schema::Schema::Of(*Message::descriptor()));
  return schema;
}

// Fills `message` from its JSON form, passing over what it does not define, such as references.
absl::Status ParseMessage(const json::object& object, google::protobuf::Message& message);

// The usual base of a kind: the parameters as their Protobuf type, and the back end's session.
template <typename Message, typename SessionType>
class TypedExternal : public External {
 public:
  using Definition = Message;
  using Spec = typename Message::Parameters;

  TypedExternal(const ResourceContext& resource, typename Message::Parameters spec)
      : resource_(resource),
        reader_(resource.reader),
        api_(static_cast<SessionType&>(resource.session)),
        spec_(std::move(spec)) {}

 protected:
  const ResourceContext& resource_;
  observe::Reader& reader_;
  SessionType& api_;
  const typename Message::Parameters spec_;
};

// `extra` goes to the constructor, after the parameters.
template <typename Typed, typename... Extra>
Kind KindOf(Extra... extra) {
  using Message = typename Typed::Definition;
  return {
      .schema = SchemaOf<Message>(),
      .open = [=](const ResourceContext& resource) -> absl::StatusOr<std::unique_ptr<External>> {
        typename Message::Parameters spec;
        RETURN_IF_ERROR(ParseMessage(resource.parameters, spec));
        return std::make_unique<Typed>(resource, std::move(spec), extra...);
      }};
}

}  // namespace frugal::sdk
