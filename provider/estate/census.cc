#include "provider/estate/census.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "provider/base/status.h"

namespace frugal::estate {
namespace {

// More than the longest chain of reads in which one needs the answer to another.
constexpr int kMostRounds = 12;

class Taker {
 public:
  Taker(const Site& site, const CensusOptions& options) : site_(site), options_(options) {}

  Census Run() && {
    site_.reader.StartOver(observe::Reader::Misses::kHinted);
    for (auto searches = site_.backend.search(options_.wanted); !searches.empty();)
      searches = List(searches);
    std::vector<sdk::Found>& found = census_.found;
    ReadTogether(site_, found.size(), [&](size_t i) { return Observe(found[i]); });
    // The kind may know better than the listing, as with a grant that is only inherited.
    std::erase_if(found, [](const sdk::Found& each) { return !each.seen.identity; });
    const auto order = [](const sdk::Found& each) {
      return std::tie(each.kind, each.candidate.names, each.seen.identity->id);
    };
    std::ranges::sort(found, {}, order);
    found.erase(std::ranges::unique(found, {}, order).begin(), found.end());
    return std::move(census_);
  }

 private:
  // Returns the searches that these lead to.
  std::vector<sdk::Search> List(const std::vector<sdk::Search>& searches) {
    std::vector<sdk::Search> further;
    ReadTogether(site_, searches.size(), [&](size_t i) {
      const sdk::Search& search = searches[i];
      sdk::Findings findings;
      const absl::Status status =
          Catching([&] { return search.run(site_.session, site_.reader, findings); });
      if (Waits(status)) return false;
      if (!status.ok())
        census_.gaps.push_back(
            {absl::StrCat("cannot list ", search.what), search.where, status, search.optional});
      std::ranges::move(findings.searches, std::back_inserter(further));
      std::ranges::move(findings.skipped, std::back_inserter(census_.skipped));
      for (sdk::Candidate& candidate : findings.candidates) Consider(std::move(candidate));
      return true;
    });
    return further;
  }

  bool Waits(const absl::Status& status) const {
    return observe::IsPending(status) && site_.reader.prefetching();
  }

  void Consider(sdk::Candidate candidate) {
    const sdk::Kind* const kind = site_.backend.FindKind(candidate.kind);
    if (kind == nullptr || !options_.wanted.Has(candidate.kind)) return;
    // This may have to wait, since the candidate cannot be offered again.
    const bool prefetching = site_.reader.prefetching();
    site_.reader.Prefetch(false);
    absl::StatusOr<sdk::Account> account =
        site_.session.AccountOf(candidate.parameters, site_.reader);
    site_.reader.Prefetch(prefetching);
    if (!account.ok()) return NoteUnread(candidate, account.status());
    sdk::Found found{kind, std::move(candidate), *std::move(account)};
    if (options_.keep == nullptr || options_.keep(found)) census_.found.push_back(std::move(found));
  }

  bool Observe(sdk::Found& found) {
    const sdk::Candidate& candidate = found.candidate;
    const json::object* const settings = options_.compare_with;
    sdk::Inspection inspection(
        site_.MeansFor(*found.kind, site_.reader),
        {.parameters = schema::MergeBeneath(candidate.parameters,
                                            settings != nullptr ? *settings : candidate.probes),
         .id = settings != nullptr ? candidate.id : "",
         .external_name = candidate.external_name,
         .manages = false,
         .sweeping = site_.metadata.present()},
        {});
    const absl::Status status = [&]() -> absl::Status {
      ASSIGN_OR_RETURN(sdk::Observation seen, inspection.Observe());
      if (settings != nullptr && seen.identity) {
        ASSIGN_OR_RETURN(found.drift, inspection.Compare(seen, *settings));
      }
      found.seen = std::move(seen);
      return absl::OkStatus();
    }();
    if (Waits(status)) return false;
    if (!status.ok() && !sdk::IsOutOfView(status)) NoteUnread(candidate, status);
    return true;
  }

  void NoteUnread(const sdk::Candidate& candidate, const absl::Status& error) {
    census_.gaps.push_back({absl::StrCat("cannot read ", candidate.kind),
                            absl::StrJoin(candidate.names, "/"), error, candidate.optional});
  }

  const Site& site_;
  const CensusOptions& options_;
  Census census_;
};

}  // namespace

sdk::Inspection::Means Site::MeansFor(const sdk::Kind& kind, observe::Reader& through) const {
  return {kind, session, through, metadata, [](std::string_view, std::string_view) {
            return absl::NotFoundError("discovery reads no Secret");
          }};
}

absl::StatusOr<NameFilter> NameFilter::Parse(std::string_view pattern, std::string_view field) {
  NameFilter filter;
  if (pattern.empty()) return filter;
  RE2::Options syntax(RE2::Quiet);
  syntax.set_case_sensitive(false);
  filter.regex_ = std::make_shared<const RE2>(pattern, syntax);
  if (filter.regex_->ok()) return filter;
  return absl::InvalidArgumentError(absl::StrCat(
      field, " is not an RE2 pattern: ", filter.regex_->error(), "; write .* for any text"));
}

bool NameFilter::Matches(const sdk::Candidate& candidate) const {
  return std::ranges::any_of(candidate.names,
                             [&](const std::string& name) { return Matches(name); });
}

bool Gap::harmless() const {
  return optional && (absl::IsNotFound(error) || absl::IsPermissionDenied(error) ||
                      absl::IsFailedPrecondition(error));
}

Census TakeCensus(const Site& site, const CensusOptions& options) {
  return Taker(site, options).Run();
}

void ReadTogether(const Site& site, size_t count, absl::FunctionRef<bool(size_t)> attempt) {
  std::vector<size_t> open(count);
  absl::c_iota(open, 0);
  site.reader.Prefetch(true);
  for (int round = 0; round < kMostRounds; ++round) {
    std::erase_if(open, attempt);
    if (open.empty() || !site.observer.LoadWanted(site.threads)) break;
  }
  // These wait for a miss to be confirmed, which no shared request can do.
  site.reader.Prefetch(false);
  for (const size_t i : open) attempt(i);
}

}  // namespace frugal::estate
