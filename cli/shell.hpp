#pragma once

#include <optional>
#include <string>

#include "cli/context.hpp"

// This shell, as the source of a task's environment.
namespace cmdq::cli {

// For a task or a terminal in that directory. Unset inside a run, since an agent must not choose
// the environment that its proposal would run in.
std::optional<Shell> this_shell(Context& context, const std::string& path);

// Stores it with a stored task. Without one, the task gets its project's last.
void give_shell(store::Store& store, const Task& task, const std::optional<Shell>& shell);

// The names of the variables that the task has from its shell.
std::string describe_variables(Context& context, const Task& task);

}  // namespace cmdq::cli
