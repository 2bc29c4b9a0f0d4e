#pragma once

#include <span>
#include <string>

#include "core/agents/adapter.hpp"

// Starting programs through a project's run.env_command, such as `direnv exec .`.
//
// That command always starts in the project's own directory, since a new worktree has neither the
// ignored files that it reads nor the person's trust. It may export anything, keys and addresses
// included, so a client is given its login only afterwards, by `cmdq-keeper client`.
namespace cmdq::agents {

// How `cmdq-keeper client` exits if the login has a blocker. Its last two lines of error output are
// then the reason and the advice.
constexpr int exit_login_blocked = 78;

// A client's environment has the names of the keys that were kept from it in this variable.
constexpr const char* withheld_variable = "CMDQ_WITHHELD";

// Completes `setup.environment`, or arranges for that to happen after the run.env_command.
// `account` is the broker's environment.
void arrange_login(Setup& setup, const os::Environment& account, const os::Path& project);

// What `cmdq-keeper client` does with the words after that. Returns only with an exit code.
int become_client(std::span<const std::string> words);

// A shell command that runs `command` in the directory that it was itself started in, through the
// run.env_command. If that never gets so far, it exits like a program that cannot be run. `marker`
// is a scratch file.
std::string wrapped_command(const std::string& env_command, const os::Path& project,
                            const std::string& command, const os::Path& marker);

}  // namespace cmdq::agents
