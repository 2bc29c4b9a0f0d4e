#include "tui/task_extras.hpp"

#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::tui {

Extras Extras::of(const Task& task) {
  return {.check = task.options.check.value_or(""),
          .in_worktree = task.conversation.task_worktree() != nullptr,
          .is_spare = task.options.is_spare,
          .falls_back = task.options.fallback.has_value()};
}

void Extras::put_into(app::TaskSpec& spec, Agent agent, const Extras& before) const {
  if (check != before.check) {
    spec.check = check;
  }
  spec.worktree = in_worktree && !before.in_worktree;
  spec.no_worktree = !in_worktree && before.in_worktree;
  spec.spare = is_spare && !before.is_spare;
  spec.no_spare = !is_spare && before.is_spare;
  if (falls_back != before.falls_back) {
    spec.fallback_agent = falls_back ? name_of(traits_of(agent).alternative) : "";
  }
}

std::string Extras::summary(Ui& ui) const {
  Words words{check.empty() ? "" : ui.say("check"), in_worktree ? ui.say("worktree") : "",
              is_spare ? ui.say("spare") : "", falls_back ? ui.say("fallback") : ""};
  std::erase(words, "");
  return text::join(words, " ");
}

std::vector<Choice> choices_for(Ui& ui, const Extras& extras,
                                const std::function<void(const Extras&)>& accept) {
  const auto toggle = [&](bool Extras::* member, const std::string& label,
                          const std::string& note) {
    Extras changed = extras;
    changed.*member = !(extras.*member);
    return Choice{(extras.*member ? "[x] " : "[ ] ") + label,
                  [accept, changed] { accept(changed); }, note};
  };
  const std::string about_check =
      ui.say("A shell command that must succeed before the task is Done.");
  const Handler ask = [&ui, extras, accept, about_check] {
    ask_for(ui, {.title = ui.say("Check"), .hint = about_check, .initial = extras.check},
            [extras, accept](const std::string& typed) {
              Extras changed = extras;
              changed.check = text::trim(typed);
              accept(changed);
            });
  };
  return {{(extras.check.empty() ? "[ ] " : "[x] ") + ui.say("Check") + ' ' +
               text::opening_line(extras.check, 40),
           ask, about_check},
          toggle(&Extras::in_worktree, ui.say("Worktree"),
                 ui.say("On a branch of its own. Your checkout stays untouched until you merge.")),
          toggle(&Extras::is_spare, ui.say("Spare"), ui.say("Only on quota that would lapse.")),
          toggle(&Extras::falls_back, ui.say("Fallback"),
                 ui.say("At a usage limit, it moves to the other agent."))};
}

}  // namespace cmdq::tui
