#pragma once

#include <map>
#include <set>
#include <string>

namespace cmdq {

// What cmdq remembers of the shell that added a task or opened a terminal. It holds no secret.
struct Shell {
  std::map<std::string, std::string> variables;  // The known ones that are not secret.
  std::set<std::string> secrets;  // The names of its logins, and of its run.pass_env variables.
  std::string receipt;  // From the process that holds the run.pass_env values; empty for none.

  bool operator==(const Shell&) const = default;
};

}  // namespace cmdq
