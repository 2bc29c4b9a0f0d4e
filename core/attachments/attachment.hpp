#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/queue/task.hpp"

// A session's files, links and memos, and the rules for its list of them. No I/O. Bad input throws
// std::invalid_argument.
namespace cmdq::attachments {

constexpr std::size_t max_per_session = 10;
constexpr std::size_t max_memo_bytes_per_task = std::size_t{64} << 10U;
constexpr std::size_t max_page_bytes = std::size_t{1} << 20U;

enum class Kind : std::uint8_t { file, link, memo };

constexpr std::array<std::string_view, 3> names_of(Kind /*tag*/) {
  return {"file", "link", "memo"};
}

struct Attachment {
  // It stays through moves and removals, so that a waiting prompt goes on meaning the same.
  int number = 0;
  Kind kind = Kind::file;
  std::string name;  // A file's as the person had it, a link's address, or a memo's first line.
  std::string copy;  // Of a file, below the directory of attachments.
  std::string text;  // A memo, or the page that was saved for a link.
  std::optional<TaskId> task;  // That it came with.
};

// In the order that they are sent in.
using List = std::vector<Attachment>;

Attachment make_link(std::string_view address);
Attachment make_memo(std::string_view typed);

// Puts it last, and returns the number that it got.
int add(List& list, Attachment attachment);
// By its number or its name.
Attachment& find(List& list, const std::string& typed);
void rewrite_memo(List& list, int number, std::string_view typed);
void save_page(Attachment& link, std::string_view typed);
// Puts it before the one that is at `place` now, counted from 0.
void move(List& list, int number, std::size_t place);

}  // namespace cmdq::attachments
