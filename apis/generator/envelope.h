// The parts of a schema that Crossplane fixes for every provider, as JSON and CEL.
#pragma once

#include <string_view>

namespace frugal::generator {

inline constexpr std::string_view kObjectHeader = R"({
  "apiVersion": {"type": "string"},
  "kind": {"type": "string"},
  "metadata": {"type": "object"}})";

inline constexpr std::string_view kManagedSpec = R"({
  "description": "What the resource should be, and how to manage it.",
  "type": "object",
  "required": ["forProvider"],
  "properties": {
    "providerConfigRef": {
      "description": "The configuration that gives the credentials.",
      "type": "object",
      "default": {"kind": "ClusterProviderConfig", "name": "default"},
      "required": ["kind", "name"],
      "properties": {
        "kind": {"type": "string", "enum": ["ProviderConfig", "ClusterProviderConfig"]},
        "name": {"type": "string", "minLength": 1}}},
    "managementPolicies": {
      "description": "What the provider may do. Without Delete, the external resource is kept.",
      "type": "array",
      "default": ["*"],
      "maxItems": 16,
      "items": {
        "type": "string",
        "enum": ["Observe", "Create", "Update", "Delete", "LateInitialize", "*"]}},
    "writeConnectionSecretToRef": {
      "description": "A Secret in this namespace that receives the connection details.",
      "type": "object",
      "required": ["name"],
      "properties": {"name": {"type": "string", "minLength": 1}}}}})";

// On `managementPolicies`: the fifteen sets that crossplane-runtime supports.
inline constexpr std::string_view kSupportedPolicies =
    "self.all(p, p == '*') || !('*' in self) && 'Observe' in self && ('Create' in self || "
    "!('Delete' in self) || !('Update' in self || 'LateInitialize' in self))";
inline constexpr std::string_view kUnsupportedPolicies =
    "use ['*'] alone, or a list with Observe; Delete beside Update or LateInitialize also needs "
    "Create";

// On `spec`.
inline constexpr std::string_view kNeverWrites =
    "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update'])";

inline constexpr std::string_view kManagedStatus = R"({
  "description": "What the provider last saw and did.",
  "type": "object",
  "properties": {
    "observedGeneration": {
      "description": "The metadata.generation that this status describes.",
      "type": "integer", "format": "int64"},
    "lastHandledReconcileAt": {
      "description": "The last crossplane.io/reconcile-requested-at value that was acted on.",
      "type": "string"},
    "boundTo": {
      "description": "The provider's copy of the annotations that tie this object to its resource.",
      "type": "object",
      "properties": {"id": {"type": "string"}, "record": {"type": "string"}}}}})";

inline constexpr std::string_view kConfigStatus = R"({
  "description": "Whether the configuration works, and how much it is used.",
  "type": "object",
  "properties": {
    "users": {
      "description": "How many resources use the configuration.",
      "type": "integer", "format": "int64"},
    "recentDeletions": {
      "description": "The last deletes that the deletion brake counted.",
      "type": "array",
      "items": {
        "type": "object",
        "properties": {
          "uid": {"description": "Of the deleted object.", "type": "string"},
          "kind": {"description": "Of the deleted object.", "type": "string"},
          "account": {"description": "Where its resource was.", "type": "string"},
          "time": {"type": "string", "format": "date-time"}}}}}})";

inline constexpr std::string_view kConditions = R"({
  "description": "The object's conditions.",
  "type": "array",
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["type"],
  "items": {
    "type": "object",
    "required": ["type", "status", "reason", "lastTransitionTime"],
    "properties": {
      "type": {"description": "What the condition is about.", "type": "string"},
      "status": {"description": "True, False or Unknown.", "type": "string"},
      "reason": {"description": "Why, in one word.", "type": "string"},
      "message": {"description": "The cause and the remedy.", "type": "string"},
      "lastTransitionTime": {
        "description": "When the condition last changed.",
        "type": "string", "format": "date-time"},
      "observedGeneration": {
        "description": "The metadata.generation that the condition describes.",
        "type": "integer", "format": "int64"}}}})";

inline constexpr std::string_view kUsageProperties = R"({
  "providerConfigRef": {
    "description": "The configuration in use.",
    "type": "object",
    "required": ["kind", "name"],
    "properties": {"kind": {"type": "string"}, "name": {"type": "string"}}},
  "resourceRef": {
    "description": "The resource that uses it.",
    "type": "object",
    "required": ["apiVersion", "kind", "name"],
    "properties": {
      "apiVersion": {"type": "string"},
      "kind": {"type": "string"},
      "name": {"type": "string"},
      "uid": {"type": "string"}}}})";

}  // namespace frugal::generator
