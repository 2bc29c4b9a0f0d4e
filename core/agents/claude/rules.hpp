#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/queue/task.hpp"

// Claude's permission rules: `Tool` or `Tool(pattern)`.
namespace cmdq::agents::claude {

// The fields of a tool's input that say what it acts on. The first one present counts.
constexpr std::array<std::string_view, 7> subject_fields{
    "command", "file_path", "notebook_path", "url", "path", "pattern", "query"};

// The tool that the model is given for its report. A call that fits the schema ends its turn.
constexpr std::string_view report_tool = "StructuredOutput";

// A denied call, with the narrowest rules that would allow it. The first spells it out.
Denial make_denial(const std::string& tool, const std::string& subject, const std::string& cwd);

// For all that is below an absolute path, whatever characters that has.
std::string rule_for_directory(const std::string& tool, const std::string& directory);

}  // namespace cmdq::agents::claude
