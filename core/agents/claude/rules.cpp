#include "core/agents/claude/rules.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "core/agents/adapter.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

// Rules travel in one argument, and the kernel refuses one over 128 KiB.
constexpr std::size_t max_subject_bytes = 16384;

constexpr std::array<std::string_view, 11> built_in_tools{
    "Agent", "Bash",  "Edit",     "Glob",      "Grep", "NotebookEdit",
    "Read",  "Skill", "WebFetch", "WebSearch", "Write"};

// The whole command and none of its parts: `cat a | sh` must not grant `sh`.
std::string bash_rule(const std::string& command) {
  std::string pattern(text::trim(command));
  // Unescaped, the star in `rm -r *` would be a wildcard and allow `rm -r` on anything.
  for (const std::string_view escaped : {R"(\\)", R"(\()", R"(\))", R"(\*)"}) {
    pattern = text::replace_all(pattern, escaped.substr(1), escaped);
  }
  return "Bash(" + pattern + ")";
}

// As in the client's --allowedTools: at a comma, or at a space after a pattern.
std::vector<std::string> split_rules(std::string_view list) {
  std::vector<std::string> rules(1);
  int depth = 0;
  for (const char c : text::trim(list)) {
    std::string& rule = rules.back();
    if (depth == 0 && (c == ',' || (c == ' ' && rule.ends_with(')')))) {
      rules.emplace_back();
      continue;
    }
    if (!rule.ends_with('\\')) {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    }
    rule += c;
  }
  return rules;
}

std::string host_of(std::string_view url) {
  if (const auto scheme = url.find("://"); scheme != std::string_view::npos) {
    url.remove_prefix(scheme + 3);
  }
  url = url.substr(0, url.find_first_of("/?#"));
  url.remove_prefix(url.rfind('@') + 1);
  return std::string(url.substr(0, url.find(':')));
}

std::vector<std::string> rules_for(const std::string& tool, const std::string& subject,
                                   const std::string& cwd) {
  // In a rule, an absolute path begins with two slashes.
  const std::string path = "/" + (std::filesystem::path(cwd) / subject).lexically_normal().string();
  if (tool == "AskUserQuestion" || tool == "ExitPlanMode" || subject.size() > max_subject_bytes) {
    return {};
  }
  if (tool == "Bash") {
    return {bash_rule(subject)};
  }
  if (tool == "Edit" || tool == "Write" || tool == "NotebookEdit") {
    return {"Edit(" + path + ")"};
  }
  if (tool == "Read") {
    return {"Read(" + path + ")"};
  }
  if (tool == "Glob" || tool == "Grep") {
    return {"Read(" + path + ")", "Read(" + path + "/**)"};
  }
  if (tool == "WebFetch") {
    return {"WebFetch(domain:" + host_of(subject) + ")"};
  }
  return {tool};
}

std::string checked_rule(std::string_view rule) {
  rule = text::trim(rule);
  const std::size_t open = std::min(rule.find('('), rule.size());
  std::string_view tool = text::trim(rule.substr(0, open));
  const std::string_view pattern = rule.substr(open);
  const bool pattern_is_whole = pattern.empty() || (pattern.size() > 2 && pattern.ends_with(')'));
  if (tool.empty() || tool.find_first_of(" \t\n,)") != std::string_view::npos ||
      !pattern_is_whole || !text::is_utf8(rule)) {
    throw BadInput(message("bad_rule",
                           "\"{}\" is not a permission rule. Write Tool or Tool(pattern), as in "
                           "'Bash(npm test:*)' or WebSearch.",
                           rule));
  }
  for (const std::string_view built_in : built_in_tools) {
    tool = text::same_ignoring_case(tool, built_in) ? built_in : tool;
  }
  return std::string(tool).append(pattern);
}

}  // namespace

std::string rule_for_directory(const std::string& tool, const std::string& directory) {
  std::string pattern = directory;
  for (const std::string_view escaped : {R"(\\)", R"(\()", R"(\))", R"(\*)", R"(\[)", R"(\])"}) {
    pattern = text::replace_all(pattern, escaped.substr(1), escaped);
  }
  return tool + "(/" + pattern + "/**)";
}

Denial make_denial(const std::string& tool, const std::string& subject, const std::string& cwd) {
  return {.tool = tool,
          .subject = subject.size() > max_subject_bytes ? text::fit(subject, 200) : subject,
          .rules = rules_for(tool, subject, cwd)};
}

}  // namespace cmdq::agents::claude

std::vector<std::string> cmdq::agents::checked_rules(const std::vector<std::string>& typed) {
  std::vector<std::string> rules;
  for (const std::string& list : typed) {
    std::ranges::transform(claude::split_rules(list), std::back_inserter(rules),
                           claude::checked_rule);
  }
  return rules;
}
