#include "core/git/diff_styles.hpp"

#include <gtest/gtest.h>

namespace cmdq::git {
namespace {

// With brackets around what has changed, and the first letter of any syntax before its piece.
std::string styled(const std::string& lines, std::size_t row, const char* path = "a.txt") {
  const std::vector<DiffRow> rows = rows_of({.hunks = "@@ -1 +1 @@\n" + lines});
  std::string shown;
  for (const Piece& piece : pieces_of(rows, row, path)) {
    const std::string words =
        piece.syntax == Syntax::plain
            ? piece.text
            : std::string(name_of(piece.syntax).substr(0, 1)) + '<' + piece.text + '>';
    shown += piece.is_changed ? '[' + words + ']' : words;
  }
  return shown;
}

TEST(DiffStyles, OnlyTheWordsThatDifferFromALinesCounterpartAreMarked) {
  const std::string lines =
      "-the red 사과 is here\n-second one\n+the green 사과 is here\n+nothing alike\n+extra\n";
  EXPECT_EQ(styled(lines, 1), "the [red] 사과 is here");
  EXPECT_EQ(styled(lines, 3), "the [green] 사과 is here");
  EXPECT_EQ(styled(lines, 4), "nothing alike");
  EXPECT_EQ(styled(lines, 5), "extra");
  EXPECT_EQ(styled("-sum(all)\n+// Why\n+sum(all, 0)\n", 3), "sum(all[, 0])");
}

TEST(DiffStyles, SyntaxGoesByTheFilesKind) {
  const std::string line = "+return f(\"a // \\\" if\", 12) // it's\n";
  EXPECT_EQ(styled(line, 1, "src/A.TS"), "k<return> f(s<\"a // \\\" if\">, n<12>) c<// it's>");
  EXPECT_EQ(styled("+def x(): # if\n", 1, "a.py"), "k<def> x(): c<# if>");
  EXPECT_EQ(styled("+return 1\n", 1, "notes.md"), "return 1");
}

}  // namespace
}  // namespace cmdq::git
