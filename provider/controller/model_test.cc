// Plays every possible sequence of moves, up to FRUGAL_DEPTH of them, against the whole provider.
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "provider/controller/testing/story.h"

namespace frugal::controller {
namespace {

class Search {
 public:
  explicit Search(bool imported) : imported_(imported) {}

  // A provider cannot be copied, so each sequence is played from the start.
  void Extend(int depth) {
    Story story(imported_);
    for (const Move move : moves_) {
      if (!story.Make(move)) return;
      story.Wait();
    }
    ++sequences;
    ASSERT_THAT(story.Verdict(), ::testing::IsEmpty())
        << (imported_ ? "imported: " : "created: ")
        << absl::StrJoin(moves_, ", ", [](std::string* out, Move move) { *out += NameOf(move); });
    for (int move = 0; move < kMoves && depth > 0 && !::testing::Test::HasFailure(); ++move) {
      moves_.push_back(static_cast<Move>(move));
      Extend(depth - 1);
      moves_.pop_back();
    }
  }

  int sequences = 0;

 private:
  const bool imported_;
  std::vector<Move> moves_;
};

class Model : public ::testing::TestWithParam<bool> {};

TEST_P(Model, NoSequenceOfMovesLeadsToAWrongWriteOrADuplicate) {
  const int depth = NumberFrom("FRUGAL_DEPTH", 3);
  Search search(GetParam());
  search.Extend(depth);
  std::cout << search.sequences << " sequences of up to " << depth << " moves\n";
}

INSTANTIATE_TEST_SUITE_P(, Model, ::testing::Bool(),
                         [](const auto& info) { return info.param ? "Imported" : "Created"; });

}  // namespace

}  // namespace frugal::controller
