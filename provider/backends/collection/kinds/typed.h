// Typed kinds: Items whose fields a CRD describes.
#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/sdk/backend.h"

namespace frugal::collection {

// An annotation of the CRD, in JSON. Users' clusters hold it, so every later release must read it.
//
//   version, kind    Of the objects. The CRD's name gives the plural and the group.
//   collection       In the ProviderConfig.
//   parents          For each, its field's `name`, and perhaps the `kind` and field it comes
//   `from`. fields, required The API's own that are written, and those of them that a create needs.
//   key              The field that names an item, if there is one.
//   secrets          For each field that names a Secret, the API's field that takes its value.
//   shown, details   The API's fields that go into the status, and into the connection Secret.
inline constexpr std::string_view kTypedKindAnnotation = "frugal.crossplane.io/typed-kind";

absl::StatusOr<std::shared_ptr<const sdk::DefinedKind>> DefineKind(JsonView crd);

}  // namespace frugal::collection
