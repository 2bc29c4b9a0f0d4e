#pragma once

#include <string>
#include <vector>

#include "core/os/files.hpp"

namespace cmdq::agents {

enum class SkillSource : std::uint8_t { project, user, plugin };

struct Skill {
  std::string name;  // As it is typed after the slash.
  SkillSource source = SkillSource::user;
  std::string description;
};

// The skills and commands on disk, by name. Built-in ones are in no file, and so are not among
// them.
std::vector<Skill> find_skills(const os::Path& client_directory, const os::Path& project);

}  // namespace cmdq::agents
