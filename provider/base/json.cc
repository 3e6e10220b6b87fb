#include "provider/base/json.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "provider/base/status.h"
#include "provider/base/text.h"

namespace frugal {

JsonView JsonView::operator[](std::string_view key) const {
  const json::value* member = object_ == nullptr ? nullptr : object_->if_contains(key);
  return member == nullptr ? JsonView() : JsonView(*member);
}

JsonView JsonView::first() const {
  return array().empty() ? JsonView() : JsonView(array().front());
}

JsonView JsonView::At(std::string_view pointer) const {
  if (pointer.empty()) return *this;
  if (value_ != nullptr) {
    boost::system::error_code error;
    const json::value* found = value_->find_pointer(pointer, error);
    return found == nullptr ? JsonView() : JsonView(*found);
  }
  // Boost follows pointers only from a value, so the first step from a bare object is ours.
  if (!absl::ConsumePrefix(&pointer, "/")) return {};
  const std::string_view token = pointer.substr(0, pointer.find('/'));
  return (*this)[absl::StrReplaceAll(token, {{"~1", "/"}, {"~0", "~"}})].At(
      pointer.substr(token.size()));
}

std::string_view JsonView::text() const {
  if (value_ == nullptr || !value_->is_string()) return {};
  return value_->get_string();
}

std::string JsonView::id() const {
  if (value_ != nullptr && value_->is_int64()) return absl::StrCat(value_->get_int64());
  if (value_ != nullptr && value_->is_uint64()) return absl::StrCat(value_->get_uint64());
  return std::string(text());
}

std::optional<int64_t> JsonView::integer() const {
  if (value_ == nullptr) return std::nullopt;
  const auto number = value_->try_to_number<int64_t>();
  return number ? std::optional(*number) : std::nullopt;
}

bool JsonView::flag() const { return value_ != nullptr && value_->is_bool() && value_->get_bool(); }

const json::object& JsonView::object() const {
  static const auto* const empty = new json::object;
  return object_ == nullptr ? *empty : *object_;
}

const json::array& JsonView::array() const {
  static const auto* const empty = new json::array;
  return is_array() ? value_->get_array() : *empty;
}

json::value JsonView::Copy() const {
  // Default storage, so that the copy outlives a document parsed into an arena.
  if (value_ != nullptr) return json::value(*value_, json::storage_ptr());
  if (object_ != nullptr) return json::value(*object_, json::storage_ptr());
  return nullptr;
}

absl::StatusOr<json::value> ParseJson(std::string_view text, json::storage_ptr storage) {
  json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  options.numbers = json::number_precision::precise;
  // One broken surrogate in an item that nobody manages must not stop its whole listing.
  options.allow_invalid_utf16 = true;
  boost::system::error_code error;
  json::value value = json::parse(WithoutBom(text), error, std::move(storage), options);
  if (error == json::error::too_deep) {
    return absl::InvalidArgumentError(
        absl::StrCat("the JSON is nested more than ", kMaxJsonDepth, " levels deep"));
  }
  if (error) return absl::InvalidArgumentError(absl::StrCat("not valid JSON: ", error.message()));
  return value;
}

absl::StatusOr<json::object> ParseJsonObject(std::string_view text) {
  ASSIGN_OR_RETURN(json::value value, ParseJson(text));
  if (!value.is_object()) return absl::InvalidArgumentError("not a JSON object");
  return std::move(value.get_object());
}

json::object& Child(json::object& parent, std::string_view key) {
  json::value& child = parent[key];
  return child.is_object() ? child.get_object() : child.emplace_object();
}

void ApplyMergePatch(json::object& target, const json::object& patch) {
  for (const auto& [key, value] : patch) {
    if (value.is_null()) {
      target.erase(key);
    } else if (value.is_object()) {
      ApplyMergePatch(Child(target, key), value.get_object());
    } else {
      target[key] = value;
    }
  }
}

json::object MakeMergePatch(const json::object& from, const json::object& to) {
  json::object patch;
  for (const auto& [key, value] : from) {
    if (!value.is_null() && !JsonView(to)[key]) patch[key] = nullptr;
  }
  for (const auto& [key, value] : to) {
    const json::value* old = from.if_contains(key);
    if (old != nullptr && old->is_object() && value.is_object()) {
      json::object inner = MakeMergePatch(old->get_object(), value.get_object());
      if (!inner.empty()) patch[key] = std::move(inner);
    } else if (!value.is_null() && (old == nullptr || *old != value)) {
      patch[key] = value;
    }
  }
  return patch;
}

}  // namespace frugal
