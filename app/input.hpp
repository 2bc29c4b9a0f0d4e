#pragma once

#include "app/caller.hpp"
#include "core/queue/task.hpp"

// Turning what a person has typed into values. Each throws BadInput, saying what is expected.
namespace cmdq::app {

// "12" or "#12".
TaskId parse_task_id(std::string_view word);
Agent parse_agent(const std::string& word);
// By its JSON name or as it is shown.
Status parse_status(std::string_view word);

// An existing directory, in its one spelling. The advice says how to name another.
std::string parse_directory(const Caller& caller, const std::string& word, const Message& advice);
std::string parse_project(const Caller& caller, const std::string& word);
// A project that has been deleted may still have tasks.
std::string parse_past_project(const Caller& caller, const std::string& word);
// A client's directory; empty for its default.
std::string parse_home(const Caller& caller, Agent agent, const std::string& word);

// Unset for "now".
std::optional<WallTime> parse_start(const std::string& word);
WallTime parse_since(const std::optional<std::string>& typed, Millis by_default);

// For a prompt, a reply or any other text that an agent is to get exactly as it is.
void check_text(const std::string& words);

}  // namespace cmdq::app
