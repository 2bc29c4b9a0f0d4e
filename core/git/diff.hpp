#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/message.hpp"

namespace cmdq::git {

// Diffs as data. No I/O.

struct FileDiff {
  std::string path;
  std::string old_path;  // Empty unless it was renamed.
  bool is_new = false;
  bool is_deleted = false;
  bool is_binary = false;  // Or too large for git to compare.
  bool is_cut = false;     // `hunks` is only the start.
  std::size_t added = 0;
  std::size_t removed = 0;
  std::string hunks;
};
using Diff = std::vector<FileDiff>;

constexpr std::size_t max_file_diff_bytes = std::size_t{256} << 10U;
constexpr std::size_t max_diff_bytes = std::size_t{2} << 20U;

// From what git prints for --numstat -z, and for -p. Every file is listed, however much is cut.
Diff parse_diff(std::string_view numstat, std::string_view patch);

enum class RowKind : std::uint8_t { heading, context, added, removed, note };

struct DiffRow {
  RowKind kind = RowKind::context;
  int old_line = 0;  // 0 where the row has none.
  int new_line = 0;
  std::string text;  // As in the patch, with its sign.
};

std::vector<DiffRow> rows_of(const FileDiff& file);

struct Size {
  std::size_t added = 0;
  std::size_t removed = 0;
};

Size size_of(const Diff& diff);
// "3 files, +40 -2".
Message describe_size(const Diff& diff);

// "new, binary", "renamed from a.txt"; empty for a plain change.
Message describe_change(const FileDiff& file);

}  // namespace cmdq::git
