#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/attachments/attachment.hpp"
#include "core/language/message.hpp"

// [attach] or [첨부] in a prompt stands for all of the session's attachments, and [attach:3] or
// [attach:1,3-5] for some. A backslash before it makes it plain text.
namespace cmdq::attachments {

constexpr std::size_t max_expanded_bytes = std::size_t{120} << 10U;

struct Expansion {
  std::string text;     // With "(attachment 3)" for each marker.
  std::string preface;  // The attachments, to be sent ahead of the text. Empty with no marker.
  std::vector<int> named;
  Message left_out;  // For the person, if some did not fit.
  Message problem;   // Unless this is empty, nothing may be sent.
};

Expansion expand(std::string_view prompt, const List& list, const std::filesystem::path& directory);

// These enclose what a run is told of other tasks' leavings, which follows the attachments.
constexpr std::string_view leavings_start = "<cmdq-leavings>\n";
constexpr std::string_view leavings_end = "</cmdq-leavings>";

// What the person wrote, from a message as its session recorded it.
std::string_view without_preface(std::string_view message);

// For a task that moves to another session: adds to `to` what the task came with or names, or with
// `everything` all of `from`. Its markers are rewritten where numbers have to change.
void carry(Task& task, const List& from, List& to, bool everything);

// So that expand() gives back this very text.
std::string with_markers_escaped(std::string_view text);

}  // namespace cmdq::attachments
