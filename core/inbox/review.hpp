#pragma once

#include "core/inbox/card.hpp"

namespace cmdq::inbox {

// These three throw std::invalid_argument for a file or a line that the diff does not show.
const git::FileDiff& file_in(const Changes& changes, const std::string& path);
void add_comment(Changes& changes, Comment comment);
void toggle_tick(Changes& changes, const std::string& path);

bool is_about(const Comment& comment, const git::DiffRow& row);

// "src/a.cpp:12-14".
std::string place_of(const Comment& comment);
// The other way round. A file's name may have a colon of its own.
Comment parse_place(const Changes& changes, const std::string& typed);

// All the comments as one message, each with its lines quoted. `directory` is the session's.
std::string review_message(const Changes& changes, const std::string& remark,
                           const std::string& directory);

// "2 files, +10 -3, in 2 rounds: a.txt, b.txt".
Message summarize(const Changes& changes);

}  // namespace cmdq::inbox
