#include "cli/tui/task_extras.hpp"

#include "core/text/text.hpp"

namespace cmdq::cli::tui {

Extras Extras::of(const Task& task) {
  return {.check = task.options.check.value_or(""),
          .in_worktree = task.conversation.task_worktree() != nullptr,
          .is_spare = task.options.is_spare,
          .falls_back = task.options.fallback.has_value()};
}

Words Extras::options(Agent agent, const Extras& before) const {
  Words words;
  if (check != before.check) {
    words.insert(words.end(), {"--check", check});
  }
  if (in_worktree != before.in_worktree) {
    words.emplace_back(in_worktree ? "--worktree" : "--no-worktree");
  }
  if (is_spare != before.is_spare) {
    words.emplace_back(is_spare ? "--spare" : "--no-spare");
  }
  if (falls_back != before.falls_back) {
    const Agent other = traits_of(agent).alternative;
    words.insert(words.end(), {"--fallback-agent", std::string(falls_back ? name_of(other) : "")});
  }
  return words;
}

std::string Extras::summary(Desk& desk) const {
  Words words{check.empty() ? "" : desk.say("check"), in_worktree ? desk.say("worktree") : "",
              is_spare ? desk.say("spare") : "", falls_back ? desk.say("fallback") : ""};
  std::erase(words, "");
  return text::join(words, " ");
}

std::vector<Choice> choices_for(Desk& desk, const Extras& extras,
                                const std::function<void(const Extras&)>& accept) {
  const auto toggle = [&](bool Extras::* member, const std::string& label,
                          const std::string& note) {
    Extras changed = extras;
    changed.*member = !(extras.*member);
    return Choice{(extras.*member ? "[x] " : "[ ] ") + label,
                  [accept, changed] { accept(changed); }, note};
  };
  const std::string about_check =
      desk.say("A shell command that must succeed before the task is Done.");
  const Handler ask = [&desk, extras, accept, about_check] {
    ask_for(desk, {.title = desk.say("Check"), .hint = about_check, .initial = extras.check},
            [extras, accept](const std::string& typed) {
              Extras changed = extras;
              changed.check = text::trim(typed);
              accept(changed);
            });
  };
  return {
      {(extras.check.empty() ? "[ ] " : "[x] ") + desk.say("Check") + ' ' +
           text::opening_line(extras.check, 40),
       ask, about_check},
      toggle(&Extras::in_worktree, desk.say("Worktree"),
             desk.say("On a branch of its own. Your checkout stays untouched until you merge.")),
      toggle(&Extras::is_spare, desk.say("Spare"), desk.say("Only on quota that would lapse.")),
      toggle(&Extras::falls_back, desk.say("Fallback"),
             desk.say("At a usage limit, it moves to the other agent."))};
}

}  // namespace cmdq::cli::tui
