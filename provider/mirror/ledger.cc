#include "provider/mirror/ledger.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "provider/base/json_values.h"

namespace frugal::mirror {
namespace {

constexpr size_t kNameLength = 8;
constexpr size_t kRevisionLength = 6;
constexpr size_t kEntryLength = kNameLength + kRevisionLength + 1;

std::string Head(std::string_view name, std::string_view revision) {
  return Digest(name, kNameLength) + Digest(revision, kRevisionLength);
}

}  // namespace

Ledger::Ledger(std::string_view text) {
  for (; text.size() >= kEntryLength; text.remove_prefix(kEntryLength)) {
    by_name_[text.substr(0, kNameLength)] = entries_.size();
    entries_.push_back({.text = std::string(text.substr(0, kEntryLength))});
  }
  read_with_ = entries_.size();
}

std::optional<Ledger::Run> Ledger::Find(std::string_view name, std::string_view revision) const {
  const auto found = by_name_.find(Digest(name, kNameLength));
  if (found == by_name_.end()) return std::nullopt;
  const std::string& text = entries_[found->second].text;
  if (!text.starts_with(Head(name, revision))) return std::nullopt;
  return static_cast<Run>(text.back());
}

void Ledger::Record(std::string_view name, std::string_view revision, Run run) {
  const auto [place, added] = by_name_.emplace(Digest(name, kNameLength), entries_.size());
  if (added) entries_.emplace_back();
  entries_[place->second].text = Head(name, revision) + static_cast<char>(run);
}

void Ledger::Erase(std::string_view name) {
  const auto found = by_name_.find(Digest(name, kNameLength));
  if (found != by_name_.end()) entries_[found->second].text.clear();
}

void Ledger::MarkListed(std::string_view name) {
  const auto found = by_name_.find(Digest(name, kNameLength));
  if (found != by_name_.end()) entries_[found->second].listed = true;
}

std::string Ledger::Text(size_t spare) const {
  return TextOf(std::max(read_with_, std::ranges::count_if(entries_, &JobRun::listed) + spare));
}

std::string Ledger::TextOf(size_t limit) const {
  size_t count = std::ranges::count_if(entries_, [](const JobRun& e) { return !e.text.empty(); });
  std::string text;
  for (const JobRun& entry : entries_) {
    if (count > limit && !entry.listed && !entry.text.empty()) {
      --count;
    } else {
      text += entry.text;
    }
  }
  return text;
}

}  // namespace frugal::mirror
