#include "cli/permissions.hpp"

#include "cli/terminal.hpp"
#include "core/live/policy.hpp"

namespace cmdq::cli {
namespace {

constexpr std::string_view first_question =
    R"(Runs work while you are away, so nobody can approve a tool call.
What may they do?

  1  Edit files in the project, and run the commands that you allow
     (acceptEdits). Any other command is denied, and the task waits
     for you. The safest.
  2  That, and run most other commands inside Claude's sandbox,
     which blocks the network and writing outside the project.
     Needs bubblewrap and socat on Linux.
  3  Everything, unchecked (bypassPermissions). A mistake, or
     instructions hidden in a file or web page, could delete or
     leak anything that you can reach.

With any of these a run can overwrite uncommitted work. You are
asked once; see run.permission_mode and run.sandbox to change it.

)";

constexpr std::string_view consent_question =
    R"( a run can do anything that you can, unwatched:
delete files outside the project, push, or send your secrets away.
Type yes to accept that, for this and later tasks: )";

config::Change change(std::string_view key, std::string_view value) {
  return config::parse_change(key, {std::string(value)}, std::nullopt);
}

// The changes that record consent; none if it is on record already.
std::vector<config::Change> consent_to_bypass(Context& context, Agent agent) {
  const std::string mode(live::unchecked_mode(agent));
  if (traits_of(agent).refuses_unchecked_root && ::geteuid() == 0) {
    throw Refusal(message("bypass_as_root",
                          "bypassPermissions is refused for root, as Claude Code itself refuses "
                          "it. Use another user, or acceptEdits with --allow rules."));
  }
  if (live::has_consent_to_unchecked(context.config().global, agent)) {
    return {};
  }
  refuse_inside_a_run();
  if (!context.yes && !can_ask()) {
    throw NeedsConsent(message(
        "unchecked_mode", "{} lets a run do anything that you can, and needs your consent.", mode));
  }
  if (!context.yes && ask("With " + mode + std::string(consent_question)) != "yes") {
    throw Refusal(
        message("no_consent", "there is no consent to {}, so nothing was changed.", mode));
  }
  return {change(std::string(name_of(agent)) + ".bypass_consent", "true")};
}

void ask_first_question(Context& context) {
  const std::string choose = "Choose 1, 2 or 3 [1]: ";
  std::string answer = ask(std::string(first_question) + choose);
  while (!answer.empty() && answer != "1" && answer != "2" && answer != "3") {
    answer = ask(choose);
  }
  const std::map<std::string, Leeway> numbered{{"2", Leeway::sandbox}, {"3", Leeway::everything}};
  choose_leeway(context, numbered.contains(answer) ? numbered.at(answer) : Leeway::edits);
}

}  // namespace

bool is_leeway_chosen(Context& context) {
  return context.config().global.welcomed ||
         context.config().keys_in_file.contains("run.permission_mode");
}

void choose_leeway(Context& context, Leeway leeway) {
  std::vector<config::Change> changes;
  if (leeway == Leeway::everything) {
    changes = consent_to_bypass(context, Agent::claude);
  } else if (leeway == Leeway::sandbox) {
    changes.push_back(change("run.sandbox", "true"));
  }
  changes.push_back(change("run.permission_mode",
                           leeway == Leeway::everything ? config::bypass_mode : "acceptEdits"));
  context.change_config(changes);
}

void ask_about_permissions_if_open(Context& context) {
  if (!is_leeway_chosen(context) && !context.yes && can_ask()) {
    ask_first_question(context);
  }
}

void agree_on_permissions(Context& context, const Task& task) {
  const Agent agent = task.conversation.agent;
  if (traits_of(agent).has_permission_rules && !task.options.permission_mode) {
    ask_about_permissions_if_open(context);
  }
  const config::Settings& settings = context.config().for_path(task.conversation.project());
  if (live::client_policy(settings, agent, task.options).permission_mode !=
      live::unchecked_mode(agent)) {
    return;
  }
  if (const auto consent = consent_to_bypass(context, agent); !consent.empty()) {
    context.change_config(consent);
  }
}

}  // namespace cmdq::cli
