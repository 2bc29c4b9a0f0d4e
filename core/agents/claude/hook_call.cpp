#include "core/agents/interactive/hook_call.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/agents/claude/rules.hpp"
#include "core/agents/json_fields.hpp"
#include "core/git/snapshots.hpp"
#include "core/text/json.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

using inbox::Kind;
using nlohmann::json;

std::string dumped(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string subject_field(const json& input) {
  const auto* found = std::ranges::find_if(claude::subject_fields, [&](std::string_view name) {
    return input.contains(name) && input.at(std::string(name)).is_string();
  });
  return std::string(found == claude::subject_fields.end() ? "" : *found);
}

// All of the input is in it, so that nothing is approved unseen.
HookRequest permission_for(const HookCall& call, const json& input) {
  const std::string& tool = call.tool;
  const std::string subject = subject_field(input);
  std::vector<std::string> rest;
  for (const auto& [name, value] : input.items()) {
    if (name != subject) {
      rest.push_back(name + ": " + (value.is_string() ? value.get<std::string>() : dumped(value)));
    }
  }
  return {.summary = subject.empty() ? tool : tool + ": " + text_field(input, subject.c_str()),
          .content = inbox::Text{
              text::join(rest, "\n"),
              claude::make_denial(tool, text_field(input, subject.c_str()), call.directory).rules}};
}

HookRequest questions_in(const json& input) {
  inbox::Questions questions;
  std::vector<std::string> texts;
  for (const json& each : input.at("questions")) {
    inbox::Question& question = questions.emplace_back();
    question.text = texts.emplace_back(each.at("question"));
    question.takes_several = field(each, "multiSelect") == true;
    for (const json& option : field(each, "options")) {
      question.options.push_back({text_field(option, "label"), text_field(option, "description")});
    }
  }
  if (questions.empty()) {
    throw std::runtime_error("there is no question");
  }
  return {.kind = Kind::question, .summary = text::join(texts, " "), .content = questions};
}

HookRequest plan_in(const json& input) {
  std::string plan = text_field(input, "plan");
  if (text::is_blank(plan)) {
    plan = "Leave plan mode? The plan is in the session.";
  }
  return {.kind = Kind::plan,
          .summary = text::opening_line(
              plan.substr(std::min(plan.find_first_not_of("# \n"), plan.size())), 200),
          .content = inbox::Text{plan}};
}

std::string with_edit(std::string content, const json& edit) {
  std::string from = edit.at("old_string");
  std::string to = edit.at("new_string");
  if (text::contains(content, "\r\n") && !text::contains(from + to, "\r")) {
    from = text::replace_all(from, "\n", "\r\n");  // The client keeps a file's line endings.
    to = text::replace_all(to, "\n", "\r\n");
  }
  if (field(edit, "replace_all") == true && !from.empty() && text::contains(content, from)) {
    return text::replace_all(content, from, to);
  }
  return content.replace(content.find(from), from.size(), to);
}

HookRequest edit_in(const HookCall& call, const json& input, const os::Paths& paths) {
  constexpr std::size_t max_bytes = std::size_t{8} << 20U;
  const os::Path file = os::Path(call.directory) / input.at("file_path").get<std::string>();
  const bool is_new = !std::filesystem::exists(file);
  if (!is_new && std::filesystem::file_size(file) > max_bytes) {
    throw std::runtime_error("it is too large to compare");
  }
  const std::string before = os::read_file(file, max_bytes).value_or("");
  std::string after = before;
  if (call.tool == "Write") {
    after = input.at("content");
  } else {
    for (const json& edit : input.value("edits", json::array({input}))) {
      after = with_edit(std::move(after), edit);
    }
  }
  git::FileDiff diff = git::diff_texts(paths, file, before, after);
  diff.is_new = is_new;
  return {
      .kind = Kind::edit, .summary = call.tool + ": " + file.string(), .content = std::move(diff)};
}

// The client escapes a rule's brackets and backslashes itself when it stores one.
json rule_object(const std::string& rule) {
  const std::size_t bracket = rule.find('(');
  if (bracket == std::string::npos) {
    return {{"toolName", rule}};
  }
  std::string content = rule.substr(bracket + 1, rule.size() - bracket - 2);
  for (const std::string_view escaped : {R"(\()", R"(\))", R"(\\)"}) {
    content = text::replace_all(content, escaped, escaped.substr(1));
  }
  return {{"toolName", rule.substr(0, bracket)}, {"ruleContent", content}};
}

}  // namespace

HookCall parse_hook_call(std::string_view payload) {
  const json document = json::parse(text::mended_json(payload));
  const json& input = field(document, "tool_input");
  const std::string tool = text_field(document, "tool_name");
  return {.event = text_field(document, "hook_event_name"),
          .session_id = text_field(document, "session_id"),
          .directory = text_field(document, "cwd"),
          .prompt_id = text_field(document, "prompt_id"),
          .subagent = text_field(document, "agent_id"),
          .tool = tool,
          .input = dumped(input),
          .digest = tool + ' ' +
                    std::to_string(
                        std::hash<std::string>()(text_field(input, subject_field(input).c_str())))};
}

HookRequest request_in(const HookCall& call, const os::Paths& paths) {
  const json input = json::parse(call.input);
  if (call.tool == "AskUserQuestion") {
    return questions_in(input);
  }
  if (call.tool == "ExitPlanMode") {
    return plan_in(input);
  }
  try {
    const bool edits = call.tool == "Edit" || call.tool == "MultiEdit" || call.tool == "Write";
    return edits ? edit_in(call, input, paths) : permission_for(call, input);
  } catch (const std::exception&) {
    return permission_for(call, input);  // No diff can be made, so it is shown as it came.
  }
}

std::string decision_for(const HookCall& call, const inbox::Verdict& verdict, bool is_a_run) {
  json decision{{"behavior", verdict.allows ? "allow" : "deny"}};
  if (!verdict.allows) {
    decision["message"] = verdict.message.empty()
                              ? "The user refused this."
                              : "The user refused this, and said: " + verdict.message;
  } else if (call.tool == "AskUserQuestion" || call.tool == "ExitPlanMode") {
    // The client ignores an allow for these unless it brings the input.
    decision["updatedInput"] =
        call.tool == "ExitPlanMode" ? json::object() : json::parse(call.input);
    if (!verdict.answers.empty()) {
      decision["updatedInput"]["answers"] = verdict.answers;
    }
  }
  for (const std::string& rule : verdict.rules) {
    // A run's rules are kept in cmdq's settings, and a person's in the client's own.
    decision["updatedPermissions"].push_back(
        {{"type", "addRules"},
         {"rules", json::array({rule_object(rule)})},
         {"behavior", "allow"},
         {"destination", is_a_run ? "session" : "localSettings"}});
  }
  return dumped(
      {{"hookSpecificOutput", {{"hookEventName", "PermissionRequest"}, {"decision", decision}}}});
}

std::string notice_for_person(const std::string& text) {
  return dumped({{"systemMessage", "cmdq: " + text}});
}

}  // namespace cmdq::agents
