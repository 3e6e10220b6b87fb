#include "provider/schema/diff.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace frugal::schema {
namespace {

bool IsEmpty(const json::value& value) {
  if (value.is_string()) return value.get_string().empty();
  if (value.is_array()) return value.get_array().empty();
  if (value.is_object()) return value.get_object().empty();
  return value.is_null() || value == false || value == 0;
}

json::value EmptyValue(const Field& field) {
  if (field.repeated) return json::array();
  switch (field.type) {
    case Field::Type::kString:
      return "";
    case Field::Type::kNumber:
      return 0;
    case Field::Type::kBool:
      return false;
    default:
      return json::object();
  }
}

json::value Canonical(const Field& field, const json::value& scalar) {
  if (!scalar.is_string()) return scalar;
  std::string text = Unalias(field, scalar.get_string());
  if (field.options->ignore_case()) absl::AsciiStrToLower(&text);
  return json::string(text);
}

class Comparer {
 public:
  explicit Comparer(const CustomComparison& custom) : custom_(custom) {}

  void Message(const Fields& fields, std::string_view prefix, const json::object& declared,
               const json::object& observed) {
    for (const Field& field : fields) {
      if (!field.observable || (prefix.empty() && field.options->identity())) continue;
      const json::value* wanted = declared.if_contains(field.name);
      if (wanted != nullptr && wanted->is_null()) wanted = nullptr;
      if (wanted == nullptr && !field.options->absent_is_empty()) continue;
      const std::string path = absl::StrCat(prefix, field.name);
      if (const json::value* seen = observed.if_contains(field.name)) {
        Value(field, path, wanted != nullptr ? *wanted : EmptyValue(field), *seen);
      } else if (wanted != nullptr) {
        result_.unknown.push_back(path);
      }
    }
  }

  Comparison Result() && { return std::move(result_); }

 private:
  void Value(const Field& field, const std::string& path, const json::value& declared,
             const json::value& seen) {
    const bool structured = field.type == Field::Type::kMessage && field.options->compare().empty();
    if (structured && !field.repeated && seen.is_object()) {
      Message(field.children, path + ".", JsonView(declared).object(), seen.get_object());
    } else if (structured && field.is_block() && JsonView(declared).first() &&
               JsonView(seen).first()) {
      Message(field.children, path + "[0].", JsonView(declared).first().object(),
              JsonView(seen).first().object());
    } else if (!Equal(field, declared, seen)) {
      result_.differences.push_back({.path = path, .observed = seen, .declared = declared});
    }
  }

  bool Equal(const Field& field, const json::value& declared, const json::value& seen) const {
    if (seen.is_null()) return IsEmpty(declared);
    if (!field.repeated) return ElementsEqual(field, declared, seen);
    const json::array& wanted = JsonView(declared).array();
    const json::array& found = JsonView(seen).array();
    const auto equal = [&](const json::value& a, const json::value& b) {
      return ElementsEqual(field, a, b);
    };
    if (std::ranges::equal(wanted, found, equal)) return true;
    if (!field.options->set()) return false;
    if (field.type != Field::Type::kMessage && field.options->compare().empty()) {
      return ScalarSet(field, wanted) == ScalarSet(field, found);
    }
    return std::ranges::all_of(wanted,
                               [&](const json::value& a) {
                                 return std::ranges::any_of(
                                     found, [&](const json::value& b) { return equal(a, b); });
                               }) &&
           std::ranges::all_of(found, [&](const json::value& b) {
             return std::ranges::any_of(wanted, [&](const json::value& a) { return equal(a, b); });
           });
  }

  bool ElementsEqual(const Field& field, const json::value& declared,
                     const json::value& seen) const {
    if (!field.options->compare().empty() && custom_ != nullptr) {
      return custom_(field.options->compare(), declared, seen);
    }
    if (field.type != Field::Type::kMessage) {
      return Canonical(field, declared) == Canonical(field, seen);
    }
    Comparer inner(custom_);
    inner.Message(field.children, ".", JsonView(declared).object(), JsonView(seen).object());
    return inner.result_.differences.empty();
  }

  static absl::flat_hash_set<std::string> ScalarSet(const Field& field, const json::array& list) {
    absl::flat_hash_set<std::string> set;
    for (const json::value& element : list) set.insert(json::serialize(Canonical(field, element)));
    return set;
  }

  const CustomComparison& custom_;
  Comparison result_;
};

}  // namespace

Comparison Compare(const Fields& fields, const json::object& declared, const json::object& observed,
                   const CustomComparison& custom) {
  Comparer comparer(custom);
  comparer.Message(fields, "", declared, observed);
  return std::move(comparer).Result();
}

std::string JoinPaths(const std::vector<Difference>& differences) {
  return absl::StrJoin(differences, ", ", [](std::string* out, const Difference& difference) {
    out->append(difference.path);
  });
}

std::string Unalias(const Field& field, std::string_view text) {
  const auto& aliases = field.options->aliases();
  if (aliases.empty()) return std::string(text);
  const auto alias =
      aliases.find(field.options->ignore_case() ? absl::AsciiStrToLower(text) : std::string(text));
  return alias == aliases.end() ? std::string(text) : alias->second;
}

json::object MergeBeneath(const json::object& for_provider, const json::object& init_provider) {
  json::object merged = init_provider;
  ApplyMergePatch(merged, for_provider);
  return merged;
}

json::object LateInitialized(const Fields& fields, const json::object& parameters,
                             const json::object& observed) {
  json::object added;
  for (const Field& field : fields) {
    if (!field.options->late_init() || parameters.contains(field.name)) continue;
    const json::value* const seen = observed.if_contains(field.name);
    // Absent is a final value: writing "" would only make us enforce it.
    if (seen != nullptr && seen->is_primitive() && !seen->is_null() && *seen != "") {
      added[field.name] = *seen;
    }
  }
  return added;
}

json::object IdentityOf(const Fields& fields, const json::object& parameters) {
  json::object identity;
  for (const Field& field : fields) {
    const json::value* const value = parameters.if_contains(field.name);
    if (field.options->identity() && value != nullptr) {
      identity[field.name] = Canonical(field, *value);
    }
  }
  return identity;
}

}  // namespace frugal::schema
