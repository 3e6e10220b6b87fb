// For tests of the generator.
#pragma once

#include "provider/base/json.h"

namespace frugal::collection::openapi {

// The parts of an Item's CRD that a typed kind's CRD is made from.
inline json::value ItemCrdOutline() {
  return json::parse(R"({"kind": "CustomResourceDefinition", "metadata": {}, "spec": {"versions": [{
      "additionalPrinterColumns": [],
      "schema": {"openAPIV3Schema": {"properties": {
        "spec": {"properties": {"forProvider": {"description": ""},
                                "initProvider": {"description": ""},
                                "providerConfigRef": {"default": {}}}},
        "status": {"properties": {"atProvider": {}}}}}}}]}})");
}

}  // namespace frugal::collection::openapi
