// Discovery: everything of some kinds that a credential can see, from the same snapshots as the
// polls.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "provider/observe/observer.h"
#include "provider/sdk/backend.h"
#include "provider/sdk/inspection.h"
#include "re2/re2.h"

namespace frugal::estate {

// One API, as one credential sees it.
struct Site {
  // For looking at one resource through `through`.
  sdk::Inspection::Means MeansFor(const sdk::Kind& kind, observe::Reader& through) const;

  const sdk::Backend& backend;
  sdk::Session& session;
  observe::Observer& observer;
  observe::Reader& reader;
  JsonView metadata;  // Of the object that asks, if there is one.
  int threads = observe::Observer::kConcurrentReads;
};

// An RE2 expression that a whole name must match, in any case.
class NameFilter {
 public:
  // An empty `pattern` matches all. `field` names it in an error.
  static absl::StatusOr<NameFilter> Parse(std::string_view pattern, std::string_view field);

  bool Matches(std::string_view name) const {
    return regex_ == nullptr || RE2::FullMatch(name, *regex_);
  }
  // Whether it, or something that holds it, has such a name.
  bool Matches(const sdk::Candidate& candidate) const;

 private:
  std::shared_ptr<const RE2> regex_;
};

// Something that could not be listed or read.
struct Gap {
  // Many credentials, plans or servers lack it, and nobody asked for it by name.
  bool harmless() const;

  std::string what;  // Such as "cannot list Team".
  std::string where;
  absl::Status error;
  bool optional = false;
};

struct Census {
  std::vector<sdk::Found> found;  // By kind in the back end's order, and then by name.
  std::vector<Gap> gaps;
  std::vector<std::pair<std::string, std::string>> skipped;  // As in sdk::Findings.
};

struct CensusOptions {
  sdk::Wanted wanted;
  // Sees each resource before it is observed, and may adjust its candidate. False leaves it out.
  std::function<bool(sdk::Found&)> keep;
  // Settings to compare each with. It is then observed by its ID, as its own object would.
  const json::object* compare_with = nullptr;
};

// Blocks. Its reads share requests, and stay in the reader's subscription.
Census TakeCensus(const Site& site, const CensusOptions& options);

// Runs each of `count` attempts until it needs no further read. An attempt returns false while it
// does. They go in rounds, so that their reads are known together.
void ReadTogether(const Site& site, size_t count, absl::FunctionRef<bool(size_t)> attempt);

}  // namespace frugal::estate
