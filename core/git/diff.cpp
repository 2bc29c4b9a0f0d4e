#include "core/git/diff.hpp"

#include <algorithm>
#include <charconv>

#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

Diff parse_numstat(std::string_view numstat) {
  Diff diff;
  while (!numstat.empty()) {
    FileDiff& file = diff.emplace_back();
    const auto added = text::parse_number<std::size_t>(take_until(numstat, '\t'));
    file.added = added.value_or(0);
    file.is_binary = !added;
    file.removed = text::parse_number<std::size_t>(take_until(numstat, '\t')).value_or(0);
    file.path = take_until(numstat, '\0');
    if (file.path.empty()) {
      file.old_path = take_until(numstat, '\0');
      file.path = take_until(numstat, '\0');
    }
  }
  return diff;
}

void add_line(FileDiff& file, std::string_view line, std::size_t& room) {
  if (file.is_cut || line.size() >= std::min(room, max_file_diff_bytes - file.hunks.size())) {
    file.is_cut = true;
    return;
  }
  file.hunks.append(line).push_back('\n');
  room -= line.size() + 1;
}

// The number after the sign in "@@ -3,4 +5,6 @@".
int start_in(std::string_view heading, char sign) {
  heading.remove_prefix(heading.find(sign) + 1);
  constexpr int far_from_overflow = 1 << 30;
  int start = 0;
  std::from_chars(heading.data(), heading.data() + heading.size(), start);
  return std::min(start, far_from_overflow);
}

}  // namespace

// Names come from the list, where nothing is quoted. The patch has its files in the same order.
Diff parse_diff(std::string_view numstat, std::string_view patch) {
  Diff diff = parse_numstat(numstat);
  std::size_t room = max_diff_bytes;
  std::size_t begun = 0;
  std::string_view header;
  bool in_hunks = false;
  while (!patch.empty()) {
    const std::string_view line = take_until(patch, '\n');
    if (line.starts_with("diff --git ")) {
      // A file that becomes a link is deleted and added under one header.
      begun += line == header ? 0U : 1U;
      header = line;
      in_hunks = false;
    } else if (begun > 0 && begun <= diff.size()) {
      FileDiff& file = diff[begun - 1];
      in_hunks = in_hunks || line.starts_with("@@");
      if (in_hunks) {
        add_line(file, line, room);
      } else if (line.starts_with("new file")) {
        file.is_new = !file.is_deleted;
        file.is_deleted = false;
      } else if (line.starts_with("deleted file")) {
        file.is_deleted = true;
      }
    }
  }
  for (; begun < diff.size(); ++begun) {
    diff[begun].is_cut = true;
  }
  return diff;
}

std::vector<DiffRow> rows_of(const FileDiff& file) {
  std::vector<DiffRow> rows;
  int old_line = 0;
  int new_line = 0;
  for (std::string_view rest = file.hunks; !rest.empty();) {
    const std::string line(take_until(rest, '\n'));
    if (line.starts_with("@@")) {
      old_line = start_in(line, '-');
      new_line = start_in(line, '+');
      rows.push_back({.kind = RowKind::heading, .text = line});
    } else if (line.starts_with('+')) {
      rows.push_back({.kind = RowKind::added, .new_line = new_line++, .text = line});
    } else if (line.starts_with('-')) {
      rows.push_back({.kind = RowKind::removed, .old_line = old_line++, .text = line});
    } else if (line.starts_with('\\')) {
      rows.push_back({.kind = RowKind::note, .text = line});
    } else {
      rows.push_back({.old_line = old_line++, .new_line = new_line++, .text = line});
    }
  }
  return rows;
}

Size size_of(const Diff& diff) {
  Size size;
  for (const FileDiff& file : diff) {
    size.added += file.added;
    size.removed += file.removed;
  }
  return size;
}

Message describe_size(const Diff& diff) {
  const auto [added, removed] = size_of(diff);
  return message("diff_size", "{}, +{} -{}", counted(diff.size(), "file"), added, removed);
}

Message describe_change(const FileDiff& file) {
  std::vector<Message> parts;
  if (file.is_new || file.is_deleted) {
    parts.push_back(file.is_new ? message("file_is_new", "new")
                                : message("file_is_deleted", "deleted"));
  }
  if (!file.old_path.empty()) {
    parts.push_back(message("renamed_from", "renamed from {}", file.old_path));
  }
  if (file.is_binary) {
    parts.push_back(message("file_is_binary", "binary or very large"));
  } else if (file.is_cut) {
    parts.push_back(message("file_is_cut", "too long to show whole"));
  } else if (parts.empty() && file.hunks.empty()) {
    parts.push_back(message("only_mode_changed", "only its mode changed"));
  }
  return joined(parts, ", ");
}

}  // namespace cmdq::git
