// Collections that hang off a GraphQL node, many of which one query reads.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "provider/backends/github/client/api.h"
#include "provider/observe/source.h"

namespace frugal::github {

// The scope's hint is the parent's node ID.
class GraphSource : public observe::Source {
 public:
  explicit GraphSource(Traits traits) : Source(traits) {}

  std::vector<absl::StatusOr<observe::Page>> ReadPages(
      observe::Api& api, absl::Span<const observe::PageRequest> requests,
      observe::Purpose purpose) const final;
  absl::Time NextPollAllowed(observe::Api& api) const final;

 protected:
  struct Selection {
    // Such as "... on Team { members(first: $first, after: $after) { ... } }". $first is filled in.
    std::string_view text;
    // The other variables that `text` uses, all of type String.
    json::object variables;
  };
  virtual Selection Select(const observe::PageRequest& request) const = 0;
  // `node` is empty if the token may not read it and Optional() is true.
  virtual observe::Page ToPage(JsonView node) const = 0;
  // Whether a refusal makes the fields unknown, in place of failing the read.
  virtual bool Optional() const { return false; }
  // A part of the selection to do without, for a credential that is refused it. Its first word is
  // the field's name.
  virtual std::string_view Dispensable() const { return ""; }

  // One query, for a subclass's point read.
  absl::StatusOr<observe::Page> ReadSelection(Api& api, const observe::Scope& scope,
                                              Selection selection, observe::Purpose purpose) const;

 private:
  struct Part {
    std::string_view node_id;
    Selection selection;
  };
  absl::StatusOr<std::vector<absl::StatusOr<observe::Page>>> Ask(Api& api,
                                                                 absl::Span<const Part> parts,
                                                                 observe::Purpose purpose) const;
};

// A cursor as a variable: null for the first page.
json::value After(std::string_view cursor);
// The cursor that follows a connection; empty after its last page.
std::string NextCursor(JsonView connection);

}  // namespace frugal::github
