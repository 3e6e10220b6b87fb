#include "provider/backends/github/sources/labels.h"

#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/connection_source.h"

namespace frugal::github {
namespace {

class LabelSource : public ConnectionSource {
 public:
  LabelSource()
      : ConnectionSource("labels", /*batch=*/50,
                         {.field = "labels", .entry = "name color description"}) {}

 private:
  observe::Item ToItem(JsonView label) const override {
    return MakeItem("", label["name"].text(),
                    {{"name", label["name"].text()},
                     {"color", label["color"].text()},
                     {"description", label["description"].text()}});
  }
};

}  // namespace

const observe::Source& Labels() { return The<LabelSource>(); }

}  // namespace frugal::github
