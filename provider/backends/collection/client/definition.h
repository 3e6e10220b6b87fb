// One of a ProviderConfig's collections, with its defaults filled in. Pure.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "provider/backends/collection/client/placeholders.h"
#include "provider/observe/source.h"
#include "re2/re2.h"

namespace frugal::collection {

struct Action {
  // Whether a request needs the item as it is now, for a version or some other field.
  bool needs_item() const;

  std::string method;
  std::string path;   // Under the base URL, from its first slash.
  std::string wrap;   // Where the request holds the fields.
  std::string reply;  // Where the reply holds the item, or the list.
  bool disabled = false;
  json::object headers;
  json::object query;
  json::object body;
  bool form = false;
  std::string raw;
  std::vector<std::string> omit;
  json::object rename;
};

struct Paging {
  enum class Type : uint8_t { kUnstated, kLink, kCursor, kPage, kOffset };

  Type type = Type::kUnstated;  // Which follows a Link header too.
  std::string parameter;
  std::string next;
  int64_t first_page = 1;
  int64_t size = 0;
  std::string size_parameter;
  std::string total;
  std::string total_header;
};

struct Match {
  bool Passes(JsonView item) const;

  std::string field;
  std::shared_ptr<const RE2> regex;
};
// Null if there is none.
const Match* FirstThat(bool passes, const std::vector<Match>& tests, JsonView item);

struct Parent {
  std::string name;
  std::vector<std::string> values;
  std::string pattern;
  std::string collection;
  std::string field;
};

struct Operation {
  Action ask;
  std::vector<Match> done;  // Empty if writes are done when they are answered.
  std::vector<Match> failed;
  std::string message;
  absl::Duration timeout;
};

struct Definition {
  enum class Send : uint8_t { kChanged, kDeclared, kWhole };

  static absl::StatusOr<Definition> Parse(JsonView spec);

  // Empty if `item` lacks one that is a string or a whole number.
  std::string IdOf(JsonView item) const;
  std::string KeyOf(JsonView item) const;
  // For messages.
  std::string id() const { return absl::StrJoin(id_fields, " and "); }
  // Sets the fields that make this ID, where `item` lacks them.
  void PutId(std::string_view id, json::value& item) const;
  // The list's path without its query. Two configs may name one collection differently, or two
  // alike; this tells.
  std::string Path() const;
  absl::StatusOr<json::value> ParseReply(std::string_view text,
                                         json::storage_ptr storage = {}) const;
  // How an item is kept in a snapshot. One without an ID is kept too, so that it is not missed.
  observe::Item ToItem(JsonView item) const;
  bool IsGone(JsonView item) const { return FirstThat(true, gone, item) != nullptr; }

  std::string name;
  std::string kind;
  std::vector<std::string> id_fields;
  std::vector<std::string> key_fields;
  std::vector<std::string> ignore;
  std::vector<Parent> parents;  // In the order of the path.
  Action list, get, create, update, remove;
  std::string list_body;
  bool omitted_when_empty = false;
  bool not_found_is_empty = false;
  bool is_map = false;
  bool summary = false;
  std::string trim_suffix;
  Paging paging;
  Send send = Send::kChanged;
  bool singleton = false;
  bool client_chooses_id = false;
  bool slash_is_a_name = false;
  bool ids_never_reused = false;
  std::vector<int64_t> gone_statuses;
  std::vector<Match> gone, ready, failed;
  Operation operation;
  std::vector<std::string> immutable, sets, write_only, exact;
  // For a read whose result is sent back: nothing is ignored, and long numbers keep every digit.
  bool verbatim = false;
};

// One collection under one set of parents.
struct Place {
  // Is the inverse of Query. Empty if a parent is missing.
  static std::optional<Place> Of(const Definition& collection, std::string_view query);
  // Fails unless these are exactly its parents.
  static absl::StatusOr<Place> Given(const Definition& collection, Parents parents);
  // "?" and the parents, or nothing.
  std::string Query() const;
  Values ValuesFor(std::string_view id) const;
  // Its name and its parents' values.
  std::vector<std::string> Names() const;
  // Whether the config allows these parents. With no `ns`, any namespace will do.
  absl::Status CheckAllowed(std::string_view ns) const;

  const Definition* collection = nullptr;
  Parents parents;
};

// Puts back into JSON text the numbers that a verbatim read set aside.
std::string WithExactNumbers(std::string text);

// The name in a snapshot of an item that has no natural key.
std::string Nameless(std::string_view id);

}  // namespace frugal::collection
