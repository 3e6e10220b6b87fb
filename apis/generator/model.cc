#include "apis/generator/model.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "apis/options/v1/field_options.h"
#include "google/protobuf/descriptor.h"
#include "re2/re2.h"

namespace frugal::generator {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

constexpr std::string_view kGoDuration = R"(^(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+$)";

// The comment above a definition, on one line.
std::string Comment(const auto& descriptor) {
  google::protobuf::SourceLocation location;
  descriptor.GetSourceLocation(&location);
  return absl::StrJoin(
      absl::StrSplit(location.leading_comments, absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
}

// Reads definitions, and collects every mistake in them.
class Reader {
 public:
  void Read(const Descriptor& message) {
    const bool is_kind = message.options().HasExtension(options::v1::resource);
    if (!is_kind && !message.options().GetExtension(options::v1::provider_config)) return;
    std::string name, version;
    if (!RE2::FullMatch(message.file()->package(), R"(frugal\.(\w+)\.(v\w+))", &name, &version)) {
      return Reject(message.full_name(), "its package must be frugal.GROUP.VERSION");
    }
    Group& group = groups_[name];
    group.short_name = name;
    group.version = version;
    is_kind ? ReadKind(message, group) : ReadConfig(message, group);
  }

  absl::StatusOr<std::vector<Group>> Finish() && {
    std::vector<Group> groups;
    for (auto& [name, group] : groups_) {
      std::ranges::sort(group.kinds, {}, &Kind::name);
      for (const Kind& kind : group.kinds) CheckReferences(group, kind.name, kind.parameters);
      groups.push_back(std::move(group));
    }
    if (!errors_.empty()) return absl::InvalidArgumentError(absl::StrJoin(errors_, "\n"));
    return groups;
  }

 private:
  void Reject(std::string_view where, std::string_view why) {
    errors_.push_back(absl::StrCat(where, ": ", why));
  }

  void ReadKind(const Descriptor& message, Group& group) {
    Kind kind{.name = std::string(message.name()),
              .description = Comment(message),
              .options = message.options().GetExtension(options::v1::resource)};
    const FieldDescriptor* parameters = message.FindFieldByName("for_provider");
    const FieldDescriptor* observation = message.FindFieldByName("at_provider");
    if (parameters == nullptr || observation == nullptr || kind.options.plural().empty()) {
      return Reject(message.full_name(), "a kind needs a plural, for_provider and at_provider");
    }
    kind.parameters = ReadField(*parameters);
    kind.observation = ReadField(*observation);
    if (kind.observation.Find("id") == nullptr) {
      kind.observation.fields.push_back({.name = "id",
                                         .description = "The external name, as last observed.",
                                         .type = Type::kString});
    }
    group.kinds.push_back(std::move(kind));
  }

  void ReadConfig(const Descriptor& message, Group& group) {
    Field& spec = group.config.emplace(Field{.name = "spec", .description = Comment(message)});
    ReadMembers(message, spec);
    if (const Descriptor* shared =
            message.file()->pool()->FindMessageTypeByName("frugal.common.v1.Safeguards")) {
      for (int i = 0; i < shared->field_count(); ++i) {
        spec.fields.push_back(ReadField(*shared->field(i)));
      }
    }
    for (Field& field : spec.fields) {
      if (field.name == "pollInterval") field.options.set_pattern(kGoDuration);
    }
  }

  void ReadMembers(const Descriptor& message, Field& object) {
    if (std::ranges::count(open_messages_, &message) > 0) {
      return Reject(message.full_name(), "a CRD cannot hold a recursive message; use a Struct");
    }
    open_messages_.push_back(&message);
    for (int i = 0; i < message.field_count(); ++i) {
      object.fields.push_back(ReadField(*message.field(i)));
    }
    open_messages_.pop_back();
    const auto& rules = message.options().GetRepeatedExtension(options::v1::rule);
    object.rules.assign(rules.begin(), rules.end());
  }

  Field ReadField(const FieldDescriptor& descriptor) {
    Field field{.name = std::string(descriptor.json_name()),
                .description = Comment(descriptor),
                .options = options::v1::OptionsOf(descriptor)};
    if (descriptor.is_repeated()) field.shape = descriptor.is_map() ? Shape::kMap : Shape::kList;
    ReadType(descriptor.is_map() ? *descriptor.message_type()->map_value() : descriptor, field);
    for (const std::string& name : field.options.without()) {
      if (std::erase_if(field.fields, [&](const Field& each) { return each.name == name; }) == 0)
        Reject(descriptor.full_name(), absl::StrCat("it has no member ", name, " to leave out"));
    }
    if (!field.options.without().empty()) {
      for (Field& member : field.fields) member.options.clear_late_init();
    }
    if (!RE2(field.options.pattern(), RE2::Quiet).ok()) {
      Reject(descriptor.full_name(), "its pattern is not a regular expression");
    }
    return field;
  }

  void ReadType(const FieldDescriptor& value, Field& field) {
    switch (value.type()) {
      case FieldDescriptor::TYPE_STRING:
        field.type = Type::kString;
        break;
      case FieldDescriptor::TYPE_BOOL:
        field.type = Type::kBoolean;
        break;
      case FieldDescriptor::TYPE_INT32:
      case FieldDescriptor::TYPE_INT64:
        field.type = Type::kInteger;
        field.format = value.type_name();
        break;
      case FieldDescriptor::TYPE_DOUBLE:
        field.type = Type::kNumber;
        break;
      case FieldDescriptor::TYPE_MESSAGE:
        ReadMessageType(*value.message_type(), field);
        break;
      default:
        Reject(value.full_name(), "use string, bool, int32, int64, double or a message");
    }
  }

  void ReadMessageType(const Descriptor& message, Field& field) {
    if (message.full_name() == "google.protobuf.Struct") {
      field.type = Type::kFreeObject;
    } else if (message.full_name() == "google.protobuf.Value") {
      field.type = Type::kAny;
    } else {
      if (message.full_name() == "frugal.common.v1.SecretKeySelector")
        field.type = Type::kSecretKey;
      if (field.description.empty()) field.description = Comment(message);
      ReadMembers(message, field);
    }
  }

  void CheckReferences(const Group& group, const std::string& path, const Field& object) {
    for (const Field& field : object.fields) {
      const std::string where = absl::StrCat(path, ".", field.name);
      CheckReferences(group, where, field);
      if (!field.options.has_reference()) continue;
      const options::v1::Reference& reference = field.options.reference();
      const auto target = std::ranges::find(group.kinds, reference.kind(), &Kind::name);
      if (target == group.kinds.end()) {
        Reject(where, absl::StrCat(group.name(), " has no kind ", reference.kind()));
      } else if (!reference.from().empty() && !target->parameters.Find(reference.from()) &&
                 !target->observation.Find(reference.from())) {
        Reject(where, absl::StrCat(target->name, " has no status.atProvider.", reference.from()));
      }
    }
  }

  std::map<std::string, Group> groups_;
  std::vector<const Descriptor*> open_messages_;
  std::vector<std::string> errors_;
};

}  // namespace

const Field* Field::Find(std::string_view child) const {
  const auto found = std::ranges::find(fields, child, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

absl::StatusOr<std::vector<Group>> ReadGroups(const google::protobuf::FileDescriptorSet& files) {
  google::protobuf::DescriptorPool pool;
  Reader reader;
  for (const google::protobuf::FileDescriptorProto& proto : files.file()) {
    if (pool.BuildFile(proto) == nullptr) {
      return absl::InvalidArgumentError("Cannot load " + proto.name());
    }
  }
  for (const google::protobuf::FileDescriptorProto& proto : files.file()) {
    const google::protobuf::FileDescriptor* file = pool.FindFileByName(proto.name());
    for (int i = 0; i < file->message_type_count(); ++i) reader.Read(*file->message_type(i));
  }
  return std::move(reader).Finish();
}

}  // namespace frugal::generator
