#pragma once

#include "app/context.hpp"
#include "core/agents/interactive/skills.hpp"

// The ways to go on with a word that is being typed.
namespace cmdq::app {

struct Suggestion {
  std::string value;
  std::string label;
  std::string detail;
  Message tag;
};

// It is typed from `base`. Folders end in a slash, and come first.
std::vector<Suggestion> complete_path(const Caller& caller, const os::Path& base,
                                      const std::string& typed, bool only_folders);
// These two take what follows the "@" or the "/".
std::vector<Suggestion> complete_mention(const Caller& caller, const os::Path& project,
                                         const std::string& typed);
std::vector<Suggestion> complete_skill(const std::vector<agents::Skill>& skills,
                                       const std::string& typed);

// The first few for a word of a prompt that begins with either. With `is_folder`, for a project's
// path.
std::vector<Suggestion> complete_word(Context& context, const std::string& directory,
                                      const std::string& word, bool is_folder);

}  // namespace cmdq::app
