#include "provider/cli/manifests/yaml_reader.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>
#include <sstream>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/text.h"
#include "re2/re2.h"
#include "utf8_validity.h"
#include "yaml-cpp/eventhandler.h"
#include "yaml-cpp/exceptions.h"
#include "yaml-cpp/parser.h"

namespace frugal::cli {
namespace {

constexpr auto kTrue = std::to_array<std::string_view>(
    {"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"});
constexpr auto kFalse = std::to_array<std::string_view>(
    {"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"});
constexpr auto kNull = std::to_array<std::string_view>({"", "~", "null", "Null", "NULL"});

std::optional<int64_t> ParseInteger(std::string_view text) {
  const bool negative = absl::ConsumePrefix(&text, "-");
  if (!negative) absl::ConsumePrefix(&text, "+");
  int base = text.starts_with('0') ? 8 : 10;
  if (const size_t radix = text.size() > 2 && base == 8
                               ? std::string_view("box").find(absl::ascii_tolower(text[1]))
                               : std::string_view::npos;
      radix != std::string_view::npos) {
    base = std::array{2, 8, 16}[radix];
    text.remove_prefix(2);
  }
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc() || end != text.end() || text.starts_with('-')) return std::nullopt;
  return negative ? -number : number;
}

// Builds one document from yaml-cpp's events, which unlike its nodes keep quoting and aliases.
class Builder : public YAML::EventHandler {
 public:
  explicit Builder(size_t text_size) : allowance_(kAliasAllowance + 10 * text_size) {}

  Document Take() { return std::exchange(document_, {}); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma, yaml-cpp would report empty documents for ever.
    if (std::exchange(started_at_, mark.pos) == mark.pos) Refuse(mark, "unexpected character");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Add(Start(mark, anchor, nullptr));
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Refuse(mark, "an alias stands inside its own anchor");
    Node copy = found->second;
    Spend(mark, copy.weight);
    if (open_.size() + copy.depth > kMaxNesting) RefuseNesting(mark);
    copy.mark = mark;
    copy.place.line = mark.line + 1;
    Add(std::move(copy));
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    std::string decoded;
    const bool binary = tag == "tag:yaml.org,2002:binary" && absl::Base64Unescape(text, &decoded);
    const std::string& content = binary ? decoded : text;
    if (!utf8_range::IsStructurallyValid(content)) {
      Refuse(mark, "the text is not UTF-8; save the file as UTF-8");
    }
    const bool typed = tag.starts_with("tag:yaml.org,2002:") && !binary && !tag.ends_with(":str");
    Node node =
        Start(mark, anchor, tag == "?" || typed ? ResolvePlain(text) : json::value(content));
    node.weight += text.size();
    node.merges = tag == "?" && text == "<<";
    Add(std::move(node));
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(Start(mark, anchor, json::array()));
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(Start(mark, anchor, json::object()));
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct Node {
    json::value value;
    LineTree place;
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    size_t weight = sizeof(json::value);
    size_t depth = 0;
    bool merges = false;  // It is the key "<<".
  };
  struct Container {
    Node node;
    std::optional<Node> key;
  };

  [[noreturn]] static void Refuse(const YAML::Mark& mark, const std::string& why) {
    throw YAML::ParserException(mark, why);
  }
  [[noreturn]] static void RefuseNesting(const YAML::Mark& mark) {
    Refuse(mark, absl::StrCat("values are nested more than ", kMaxNesting, " deep"));
  }
  static Node Start(const YAML::Mark& mark, YAML::anchor_t anchor, json::value value) {
    return {.value = std::move(value), .place = {mark.line + 1}, .mark = mark, .anchor = anchor};
  }

  void Spend(const YAML::Mark& mark, size_t weight) {
    if (weight > allowance_) Refuse(mark, "aliases expand to too much; write the values out");
    allowance_ -= weight;
  }
  void Open(Node node) {
    if (open_.size() == kMaxNesting) RefuseNesting(node.mark);
    node.depth = 1;
    open_.push_back({std::move(node)});
  }
  void Close() {
    Node node = std::move(open_.back().node);
    open_.pop_back();
    Add(std::move(node));
  }

  void Add(Node node) {
    if (node.anchor != YAML::NullAnchor) {
      Spend(node.mark, node.weight);
      anchors_[node.anchor] = {.value = node.value, .weight = node.weight, .depth = node.depth};
    }
    if (open_.empty()) {
      document_ = {std::move(node.value), std::move(node.place)};
      return;
    }
    auto& [parent, key] = open_.back();
    parent.weight += node.weight;
    parent.depth = std::max(parent.depth, node.depth + 1);
    if (json::array* const list = parent.value.if_array()) {
      list->push_back(std::move(node.value));
      parent.place.children.push_back(std::move(node.place));
    } else if (!key) {
      if (node.value.is_structured() || node.value.is_null()) {
        Refuse(node.mark, "a key must be text; if this is a template, render it first");
      }
      key = std::move(node);
    } else {
      Set(parent, *std::exchange(key, std::nullopt), std::move(node));
    }
  }

  // As in kubectl, the last of two equal keys wins, even if a merge brings it in.
  static void Set(Node& map, const Node& key, Node value) {
    json::object& object = map.value.get_object();
    if (!key.merges) {
      value.place.line = key.place.line;
      value.place.key =
          key.value.is_string() ? std::string(key.value.get_string()) : json::serialize(key.value);
      object[value.place.key] = std::move(value.value);
      map.place.children.push_back(std::move(value.place));
      return;
    }
    const json::array sources =
        value.value.is_array() ? value.value.get_array() : json::array(1, value.value);
    for (const json::value& source : std::views::reverse(sources)) {
      if (!source.is_object()) Refuse(key.mark, "<< takes a map, or a list of maps");
      for (const auto& [name, merged] : source.get_object()) object[name] = merged;
    }
  }

  size_t allowance_;
  int started_at_ = -1;
  std::vector<Container> open_;
  absl::flat_hash_map<YAML::anchor_t, Node> anchors_;
  Document document_;
};

// Finds the lines in JSON text that is known to be valid.
class JsonLocator {
 public:
  explicit JsonLocator(std::string_view text) : rest_(text) {}

  LineTree Next() {
    SkipSeparators();
    LineTree place{line_};
    const char first = rest_.front();
    if (first != '{' && first != '[') {
      SkipScalar();
      return place;
    }
    rest_.remove_prefix(1);
    for (SkipSeparators(); rest_.front() != '}' && rest_.front() != ']'; SkipSeparators()) {
      const std::string_view quoted = first == '{' ? SkipScalar() : R"("")";
      place.children.push_back(Next());
      place.children.back().key = quoted.substr(1, quoted.size() - 2);
    }
    rest_.remove_prefix(1);
    return place;
  }

 private:
  void SkipSeparators() {
    const size_t count = rest_.find_first_not_of(" \t\r\n,:");
    line_ += std::ranges::count(rest_.substr(0, count), '\n');
    rest_.remove_prefix(count);
  }
  std::string_view SkipScalar() {
    size_t end = 1;
    if (rest_.front() == '"') {
      while (rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
      ++end;
    } else {
      end = rest_.find_first_of(" \t\r\n,]}");
    }
    return std::exchange(rest_, rest_.substr(end)).substr(0, end);
  }

  std::string_view rest_;
  int line_ = 1;
};

// One object after another. Empty if the text is anything else, which may still be YAML.
std::optional<std::vector<Document>> ReadJson(std::string_view text) {
  std::vector<Document> documents;
  JsonLocator locator(text);
  json::stream_parser parser({}, {.max_depth = kMaxNesting});
  for (text = absl::StripAsciiWhitespace(text); !text.empty();
       text = absl::StripLeadingAsciiWhitespace(text)) {
    if (!text.starts_with('{')) return std::nullopt;
    boost::system::error_code error;
    parser.reset();
    text.remove_prefix(parser.write_some(text, error));
    if (error || !parser.done()) return std::nullopt;
    documents.push_back({parser.release(), locator.Next()});
  }
  return documents;
}

std::string Normalized(std::string_view text) {
  // yaml-cpp decodes UTF-16 itself.
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return std::string(text);
  std::string lines = absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  // Files that were joined with `cat` have a byte order mark at the start of each part.
  absl::StrReplaceAll({{absl::StrCat("\n", kBom), "\n"}}, &lines);
  // Without a marker to run into, a quote that is never closed would swallow the rest.
  absl::StrAppend(&lines, lines.ends_with('\n') ? "" : "\n", "---\n");
  return lines;
}

std::string Explain(const YAML::Exception& error, std::string_view text) {
  if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR) return "a quote before this line is not closed";
  // What looks like a space may be just before the line at which the parser gave up.
  int number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    if (std::abs(number++ - error.mark.line) > 1) continue;
    if (line.find('\t') < line.find_first_not_of(" \t")) {
      return "a tab is used to indent; use spaces";
    }
    if (absl::StrContains(line, ":\u00a0") || line.starts_with("\u00a0")) {
      return "a no-break space stands in place of a space; type it again";
    }
    if (line.starts_with("```")) return "remove the Markdown fence";
  }
  // What follows a colon in yaml-cpp's messages is the text itself.
  return error.msg.substr(0, error.msg.find(": "));
}

}  // namespace

const LineTree& LineTree::operator[](std::string_view name) const {
  const auto found = std::ranges::find(children.rbegin(), children.rend(), name, &LineTree::key);
  return found == children.rend() ? *this : *found;
}

const LineTree& LineTree::operator[](size_t index) const {
  return index < children.size() ? children[index] : *this;
}

json::value ResolvePlain(std::string_view text) {
  static const LazyRE2 kFloat = {R"([-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)"};
  if (std::ranges::find(kNull, text) != kNull.end()) return nullptr;
  if (std::ranges::find(kTrue, text) != kTrue.end()) return true;
  if (std::ranges::find(kFalse, text) != kFalse.end()) return false;
  if (text.find_first_of("+-.0123456789") != 0) return json::string(text);
  const std::string digits = absl::StrReplaceAll(text, {{"_", ""}});
  if (const std::optional<int64_t> integer = ParseInteger(digits)) return *integer;
  double number = 0;
  if (!RE2::FullMatch(digits, *kFloat) || !absl::SimpleAtod(digits, &number) ||
      !std::isfinite(number)) {
    return json::string(text);
  }
  // kubectl sends JSON, in which 1e3 has become 1000.
  if (number == std::trunc(number) && std::abs(number) < 1e18) return static_cast<int64_t>(number);
  return number;
}

absl::StatusOr<std::vector<Document>> ReadDocuments(std::string_view text) {
  text = WithoutBom(text);
  if (std::optional<std::vector<Document>> documents = ReadJson(text)) return *std::move(documents);
  std::istringstream stream(Normalized(text));
  std::vector<Document> documents;
  try {
    YAML::Parser parser(stream);
    Builder builder(text.size());
    while (parser.HandleNextDocument(builder)) {
      Document document = builder.Take();
      if (!document.value.is_null()) documents.push_back(std::move(document));
    }
  } catch (const YAML::Exception& error) {
    return absl::InvalidArgumentError(
        absl::StrCat(error.mark.line + 1, ": not valid YAML: ", Explain(error, text)));
  }
  return documents;
}

}  // namespace frugal::cli
