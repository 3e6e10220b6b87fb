// Collections that are one GraphQL connection of a repository.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/github/client/graph_source.h"

namespace frugal::github {

// Scope: a repository. There is no point read.
class ConnectionSource : public GraphSource {
 public:
  struct Connection {
    std::string_view field;
    std::string_view filter;  // An argument besides those for paging.
    std::string_view list = "nodes";
    std::string_view entry;  // What to select of each entry of `list`.
  };

  ConnectionSource(std::string_view name, int batch, const Connection& connection);

 private:
  virtual observe::Item ToItem(JsonView entry) const = 0;

  Selection Select(const observe::PageRequest& request) const final;
  observe::Page ToPage(JsonView repository) const final;

  const Connection connection_;
  const std::string selection_;
};

}  // namespace frugal::github
