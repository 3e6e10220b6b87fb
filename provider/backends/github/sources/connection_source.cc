#include "provider/backends/github/sources/connection_source.h"

#include "absl/strings/str_format.h"

namespace frugal::github {

ConnectionSource::ConnectionSource(std::string_view name, int batch, const Connection& connection)
    : GraphSource({.name = name, .batch = batch, .point_cost = 0}),
      connection_(connection),
      selection_(absl::StrFormat("... on Repository { %s(%s%sfirst: $first, after: $after) { "
                                 "pageInfo { hasNextPage endCursor } %s { %s } } }",
                                 connection.field, connection.filter,
                                 connection.filter.empty() ? "" : ", ", connection.list,
                                 connection.entry)) {}

GraphSource::Selection ConnectionSource::Select(const observe::PageRequest& request) const {
  return {selection_, {{"after", After(request.cursor)}}};
}

observe::Page ConnectionSource::ToPage(JsonView repository) const {
  const JsonView connection = repository[connection_.field];
  observe::Page page{.next = NextCursor(connection)};
  for (const JsonView entry : connection[connection_.list].array()) {
    page.items.push_back(ToItem(entry));
  }
  return page;
}

}  // namespace frugal::github
