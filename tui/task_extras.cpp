#include "tui/task_extras.hpp"

#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::tui {

Extras Extras::of(const Task& task) {
  Words earlier;
  std::ranges::transform(task.after, std::back_inserter(earlier),
                         [](TaskId id) { return label(id); });
  return {.check = task.options.check.value_or(""),
          .in_worktree = task.conversation.task_worktree() != nullptr,
          .is_spare = task.options.is_spare,
          .falls_back = task.options.fallback.has_value(),
          .merges = task.options.delivery == Delivery::merge,
          .opens_pull_request = task.options.delivery == Delivery::pull_request,
          .is_reviewed = task.options.reviewer.has_value(),
          .after = text::join(earlier, ","),
          .tags = text::join(task.options.tags, ",")};
}

void Extras::put_into(app::TaskSpec& spec, Agent agent, const Extras& before) const {
  if (check != before.check) {
    spec.check = check;
  }
  spec.worktree = in_worktree && !before.in_worktree;
  spec.no_worktree = !in_worktree && before.in_worktree;
  spec.spare = is_spare && !before.is_spare;
  spec.no_spare = !is_spare && before.is_spare;
  spec.merge = merges && !before.merges;
  spec.pull_request = opens_pull_request && !before.opens_pull_request;
  spec.no_merge = !merges && !opens_pull_request && (before.merges || before.opens_pull_request);
  if (is_reviewed != before.is_reviewed) {
    spec.reviewer = is_reviewed ? name_of(agent) : "";
  }
  const auto unless_empty = [](const std::string& word) {
    return word.empty() ? std::nullopt : std::optional(word);
  };
  spec.base = unless_empty(base);
  spec.max_time = unless_empty(max_time);
  spec.max_quota = unless_empty(max_quota);
  spec.after = after == before.after ? Words() : Words{after};
  spec.tags = tags == before.tags ? Words() : Words{tags};
  if (falls_back != before.falls_back) {
    spec.fallback_agent = falls_back ? name_of(traits_of(agent).alternative) : "";
  }
}

std::string Extras::summary(Ui& ui) const {
  Words words{check.empty() ? "" : ui.say("check"),
              in_worktree ? ui.say("worktree") : "",
              is_spare ? ui.say("spare") : "",
              falls_back ? ui.say("fallback") : "",
              merges ? ui.say("merge") : "",
              opens_pull_request ? ui.say("pull request") : "",
              is_reviewed ? ui.say("reviewer") : "",
              base,
              max_time,
              max_quota,
              after.empty() ? "" : ui.say("after {}", text::fit(after, 20)),
              tags.empty() ? "" : '+' + tags};
  std::erase(words, "");
  return text::join(words, " ");
}

std::vector<Choice> choices_for(Ui& ui, const Extras& extras,
                                const std::function<void(const Extras&)>& accept) {
  const auto toggle = [&](bool Extras::* member, const std::string& label,
                          const std::string& note) {
    Extras changed = extras;
    changed.*member = !(extras.*member);
    // Work is merged or goes into a pull request, and the later choice holds.
    changed.merges = changed.merges && member != &Extras::opens_pull_request;
    changed.opens_pull_request = changed.opens_pull_request && member != &Extras::merges;
    return Choice{(extras.*member ? "[x] " : "[ ] ") + label,
                  [accept, changed] { accept(changed); }, note};
  };
  const auto typed = [&](std::string Extras::* member, const std::string& label,
                         const std::string& note) {
    const Handler ask = [&ui, extras, accept, member, label, note] {
      ask_for(ui, {.title = label, .hint = note, .initial = extras.*member},
              [extras, accept, member](const std::string& words) {
                Extras changed = extras;
                changed.*member = text::trim(words);
                accept(changed);
              });
    };
    return Choice{((extras.*member).empty() ? "[ ] " : "[x] ") + label + ' ' +
                      text::opening_line(extras.*member, 40),
                  ask, note};
  };
  return {
      typed(&Extras::check, ui.say("Check"),
            ui.say("A shell command that must succeed before the task is Done.")),
      toggle(&Extras::in_worktree, ui.say("Worktree"),
             ui.say("On a branch of its own. Your checkout stays untouched until you merge.")),
      toggle(&Extras::is_spare, ui.say("Spare"), ui.say("Only on quota that would lapse.")),
      toggle(&Extras::falls_back, ui.say("Fallback"),
             ui.say("At a usage limit, it moves to the other agent.")),
      toggle(&Extras::merges, ui.say("Merge"),
             ui.say("It lands by itself once the result passes the check.")),
      toggle(&Extras::opens_pull_request, ui.say("Pull request"),
             ui.say("Its branch is pushed, and a pull request is opened.")),
      toggle(&Extras::is_reviewed, ui.say("Reviewer"),
             ui.say("A new session of its agent reads the work before it lands.")),
      typed(&Extras::base, ui.say("Base branch"),
            ui.say("Where its work starts and lands, instead of the current branch.")),
      typed(&Extras::after, ui.say("After"),
            ui.say("The tasks that must be Done first, such as 3,5.")),
      typed(&Extras::tags, ui.say("Tags"), ui.say("Names for its groups, with commas between.")),
      typed(&Extras::max_time, ui.say("Time cap"),
            ui.say("It needs you after this much work, such as 30m.")),
      typed(&Extras::max_quota, ui.say("Quota cap"),
            ui.say("It needs you after this share of a 5-hour window, such as 10%."))};
}

}  // namespace cmdq::tui
