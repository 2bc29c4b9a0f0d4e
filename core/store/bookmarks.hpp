#pragma once

#include "core/store/store.hpp"

// The rules for bookmarks' names, which ignore letter case. The caller of an edit holds a write
// transaction. Bad input throws std::invalid_argument.
namespace cmdq::store {

std::optional<Bookmark> find_bookmark(Store& store, const std::string& typed);

Bookmark add_bookmark(Store& store, const Conversation& conversation, const std::string& name,
                      WallTime now);
// Names it after the prompt, or else the id. A session that has a bookmark gets no second this way.
Bookmark add_unnamed_bookmark(Store& store, const Conversation& conversation,
                              const std::string& prompt, WallTime now);
Bookmark rename_bookmark(Store& store, Bookmark bookmark, const std::string& name);

}  // namespace cmdq::store
