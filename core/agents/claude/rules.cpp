#include "core/agents/claude/rules.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

// Rules travel in one argument, and the kernel refuses one over 128 KiB.
constexpr std::size_t max_subject_bytes = 16384;

constexpr std::array<std::string_view, 11> built_in_tools{
    "Agent", "Bash",  "Edit",     "Glob",      "Grep", "NotebookEdit",
    "Read",  "Skill", "WebFetch", "WebSearch", "Write"};

// The client checks each command of a pipeline or list by itself.
std::vector<std::string> shell_parts(std::string_view command) {
  std::vector<std::string> parts(1);
  char quote = 0;
  int depth = 0;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    const bool redirects =
        c == '&' && (parts.back().ends_with('>') || command.substr(at, 2) == "&>");
    if (quote == 0 && depth == 0 && !redirects && text::contains("|&;\n", command.substr(at, 1))) {
      parts.emplace_back();
      continue;
    }
    parts.back() += c;
    if (c == '\\' && quote != '\'') {
      parts.back() += command.substr(++at, 1);
    } else if (quote != 0) {
      quote = c == quote ? '\0' : quote;
    } else if (c == '"' || c == '\'' || c == '`') {
      quote = c;
    } else {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    }
  }
  return parts;
}

std::vector<std::string> bash_rules(const std::string& command) {
  std::vector<std::string> commands{command};
  // The lines of a here-document are data, and must not become permissions.
  const std::size_t here_document = command.find("<<");
  for (std::string& part : shell_parts(command.substr(0, command.find('\n', here_document)))) {
    commands.push_back(std::move(part));
  }
  std::vector<std::string> rules;
  for (const std::string& allowed : commands) {
    std::string pattern(text::trim(allowed));
    // Unescaped, the star in `rm -r *` would be a wildcard and allow `rm -r` on anything.
    for (const std::string_view escaped : {R"(\\)", R"(\()", R"(\))", R"(\*)"}) {
      pattern = text::replace_all(pattern, escaped.substr(1), escaped);
    }
    const std::string rule = "Bash(" + pattern + ")";
    if (!pattern.empty() && std::ranges::find(rules, rule) == rules.end()) {
      rules.push_back(rule);
    }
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
    return bash_rules(subject);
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

}  // namespace

std::string checked_rule(std::string_view rule) {
  rule = text::trim(rule);
  const std::size_t open = std::min(rule.find('('), rule.size());
  std::string_view tool = text::trim(rule.substr(0, open));
  const std::string_view pattern = rule.substr(open);
  const bool pattern_is_whole = pattern.empty() || (pattern.size() > 2 && pattern.ends_with(')'));
  if (tool.empty() || tool.find_first_of(" \t\n,)") != std::string_view::npos ||
      !pattern_is_whole || !text::is_utf8(rule)) {
    throw std::invalid_argument("\"" + std::string(rule) +
                                "\" is not a permission rule. Write Tool or Tool(pattern), as in "
                                "'Bash(npm test:*)' or WebSearch.");
  }
  for (const std::string_view built_in : built_in_tools) {
    tool = text::same_ignoring_case(tool, built_in) ? built_in : tool;
  }
  return std::string(tool).append(pattern);
}

Denial make_denial(const std::string& tool, const std::string& subject, const std::string& cwd) {
  return {.tool = tool,
          .subject = subject.size() > max_subject_bytes ? text::fit(subject, 200) : subject,
          .rules = rules_for(tool, subject, cwd)};
}

}  // namespace cmdq::agents::claude
