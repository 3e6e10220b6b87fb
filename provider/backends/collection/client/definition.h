// One of a ProviderConfig's collections, with its defaults filled in. Pure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "provider/observe/source.h"

namespace frugal::collection {

struct Action {
  // With `{id}` and `{key}` replaced. Fails for a value that could lead anywhere else.
  absl::StatusOr<std::string> PathFor(std::string_view id, std::string_view key) const;

  std::string method;
  std::string path;   // Under the base URL, from its first slash.
  std::string wrap;   // Where the request holds the fields.
  std::string reply;  // Where the reply holds the item, or the list.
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

struct Definition {
  enum class Send : uint8_t { kChanged, kDeclared, kWhole };

  static absl::StatusOr<Definition> Parse(JsonView spec);

  // Empty if `item` has none that is a string or a whole number.
  std::string IdOf(JsonView item) const { return item.At(id).id(); }
  std::string KeyOf(JsonView item) const { return key.empty() ? "" : item.At(key).id(); }
  // The list's path without its query. Two configs may name one collection differently, or two
  // alike; this tells.
  std::string Path() const { return list.path.substr(0, list.path.find('?')); }
  absl::StatusOr<json::value> ParseReply(std::string_view text,
                                         json::storage_ptr storage = {}) const;
  // How an item is kept in a snapshot. One without an ID is kept too, so that it is not missed.
  observe::Item ToItem(JsonView item) const;

  std::string name;
  std::string id;
  std::string key;
  std::vector<std::string> ignore;
  Action list, get, create, update, remove;
  std::string list_body;
  bool omitted_when_empty = false;
  Paging paging;
  bool has_get = true;
  Send send = Send::kChanged;
  bool ids_never_reused = false;
  // For a read whose result is sent back: nothing is ignored, and long numbers keep every digit.
  bool verbatim = false;
};

// Puts back into JSON text the numbers that a verbatim read set aside.
std::string WithExactNumbers(std::string text);

// The name in a snapshot of an item that has no natural key.
std::string Nameless(std::string_view id);

}  // namespace frugal::collection
