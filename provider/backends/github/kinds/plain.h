// Kinds that are an ordinary REST collection, or one REST document in each parent.
#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/declaration.h"

namespace frugal::github {

// Makes an entry into an item. Empty leaves it out.
using ItemMaker = std::optional<observe::Item> (*)(const schema::Schema& schema, JsonView entry);

// The usual one: the fields as the `wire` options map them, named by the kind's key.
std::optional<observe::Item> PlainItem(const schema::Schema& schema, JsonView entry);

struct ListReading {
  ItemMaker to_item = PlainItem;
  bool may_be_absent = false;  // A 404 means that the parent has none.
};

// The source for a kind's `endpoint`. Its scope is the path. It is never freed.
const observe::Source& NewPlainSource(const schema::Schema& schema, const ListReading& reading);

// A kind overrides only what its declaration cannot say.
class PlainResource : public Resident {
 public:
  PlainResource(const sdk::ResourceContext& resource, const observe::Source* source)
      : Resident(resource), source_(*source) {}

  absl::StatusOr<sdk::Identity> Create() override;
  absl::Status Update(const sdk::Changes& changes) override;
  absl::Status Delete() override;
  std::optional<sdk::Identity> Successor() const override { return successor_; }
  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override;

 protected:
  absl::Status ObserveInside(sdk::Observation& seen) override;
  // The name that the spec gives its item.
  virtual std::string Key() const { return Named(endpoint_.key()); }
  virtual json::object Body(const json::object& values) const;
  // The last word on a write of the whole resource.
  virtual void Finish(json::object& /*body*/) const {}

  std::string CollectionPath() const { return place_.path + endpoint_.path(); }
  std::string Path() const;

  json::object observed_;

 private:
  bool singleton() const { return endpoint_.key().empty(); }
  bool named_by_key() const;
  bool IsReset() const;
  absl::Status ObserveParts(sdk::Observation& seen);
  absl::Status WritePart(const schema::Field& field, const json::value& value);
  absl::Status PutOver(const std::string& path, const json::object& body);

  const observe::Source& source_;
  std::string member_;  // Its ID, or its key as GitHub spells it.
  std::optional<sdk::Identity> successor_;
};

// Declares a kind that is read and written as its `endpoint` says.
template <typename Message, typename Resource = PlainResource>
Declaration Plain(const ListReading& reading = {}) {
  const schema::Schema& schema = sdk::SchemaOf<Message>();
  const options::v1::Endpoint& endpoint = schema.options->endpoint();
  const observe::Source* const source = &NewPlainSource(schema, reading);
  const bool everywhere = endpoint.key().empty() && !endpoint.parent().empty();
  Declaration declaration{.kind = SharedKind<Resource, Message>(source),
                          .discovered = everywhere ? Declaration::Discovered::kOnRequest
                                                   : Declaration::Discovered::kIfReadable};
  if (!endpoint.key().empty()) declaration.listings = {{source, "label", /*by_path=*/true}};
  return declaration;
}

}  // namespace frugal::github
