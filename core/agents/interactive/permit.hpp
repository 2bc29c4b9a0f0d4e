#pragma once

#include <string>
#include <string_view>

// The client denies some commands in spite of an exact rule, among them `cd a && b | c` and any
// that names a file outside the project. So a run's PermissionRequest hook,
// `cmdq hook permit`, allows a call when one of the run's rules spells it out exactly.
namespace cmdq::agents {

// A run's environment holds the path of `cmdq`, and its rules as a JSON array.
constexpr const char* program_variable = "CMDQ_PROGRAM";
constexpr const char* rules_variable = "CMDQ_RULES";

// What the hook prints. Nothing leaves the call denied, and is also the answer to bad input.
std::string answer_permission_request(std::string_view request, std::string_view rules);

}  // namespace cmdq::agents
