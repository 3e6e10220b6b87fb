// Notes and warnings, gathered so that each is said once.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "provider/cli/common/console.h"
#include "provider/estate/census.h"

namespace frugal::cli {

// Says each thing once, however many places it holds for.
class Remarks {
 public:
  void Add(std::string what, std::string where) {
    places_[std::move(what)].push_back(std::move(where));
  }
  bool empty() const { return places_.empty(); }
  std::vector<std::string> Lines() const;

 private:
  std::map<std::string, std::vector<std::string>> places_;
};

// What a command has to say besides its result.
struct Caveats {
  void Add(const std::vector<estate::Gap>& gaps);
  // Adds why discovery may have missed things although no read failed.
  void AddBlindSpot(const estate::Site& site);
  void Print(Console& console) const;

  Remarks notes;
  Remarks warnings;  // The result is incomplete.
};

}  // namespace frugal::cli
