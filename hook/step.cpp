#include "hook/step.hpp"

#include <algorithm>
#include <array>

#include "core/text/text.hpp"

namespace cmdq::hook {
namespace {

constexpr std::array<std::string_view, 19> readers{
    "cat ",     "cd ",           "diff ",     "echo ",       "find ", "git blame ", "git diff ",
    "git log ", "git ls-files ", "git show ", "git status ", "grep ", "head ",      "ls ",
    "pwd ",     "rg ",           "stat ",     "tail ",       "wc "};

// With these, a reader would write or run something else.
constexpr std::array<std::string_view, 12> side_doors{
    ">", "<", "$", "`", "{", "(", " -delete", " -exec", " -ok", " -fprint", " -fls", " --pre "};

bool only_reads(std::string command) {
  for (const char* ignored : {" 2>/dev/null", " 2>&1", "\"", "'", "\\"}) {
    command = text::replace_all(command, ignored, "");
  }
  std::ranges::replace_if(command, [](char c) { return c == '|' || c == '&' || c == '\n'; }, ';');
  std::ranges::replace_if(command, [](char c) { return c == '\t' || c == '='; }, ' ');
  const auto has = [&](std::string_view part) { return text::contains(command, part); };
  if (command.empty() || has(" --out") || std::ranges::any_of(side_doors, has)) {
    return false;
  }
  return std::ranges::all_of(text::split(command, ';'), [](const std::string& part) {
    const std::string words = std::string(text::trim(part)) + ' ';
    return words == " " || std::ranges::any_of(readers, [&](std::string_view reader) {
             return words.starts_with(reader);
           });
  });
}

}  // namespace

bool may_change_a_file(const statusline::Payload& payload) {
  const std::string& tool = payload.tool;
  return tool == "Edit" || tool == "Write" || tool == "MultiEdit" || tool == "NotebookEdit" ||
         (tool == "Bash" && !only_reads(payload.shell_command));
}

}  // namespace cmdq::hook
