#include "app/tasks/attention.hpp"

#include <span>

#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

using Steps = std::span<const TaskOutline>;

Attention attention_of_chain(Steps chain, const std::set<TaskId>& asking) {
  Attention most = Attention::finished;
  for (const TaskOutline& step : chain) {
    if (step.status == Status::todo) {
      return Attention::todo;
    }
    if (step.status == Status::needs_input || step.status == Status::failed ||
        asking.contains(step.id)) {
      most = Attention::needs_you;
    } else if (!is_finished(step.status)) {
      most =
          std::min(most, step.status == Status::running ? Attention::running : Attention::waiting);
    } else if (step.is_ready) {
      most = std::min(most, Attention::ready);
    }
  }
  return most;
}

}  // namespace

Message title_of(Attention attention) {
  const std::array titles{phrase("Needs you"),     phrase("Running"),  phrase("Waiting"),
                          phrase("Ready to land"), phrase("Finished"), phrase("To Do")};
  return titles.at(static_cast<std::size_t>(attention));
}

Attention attention_of(const LiveSession& session) {
  if (session.state == Activity::needs_input) {
    return Attention::needs_you;
  }
  return session.state == Activity::working || session.state == Activity::starting
             ? Attention::running
             : Attention::waiting;
}

AttentionGroups group_by_attention(const std::vector<TaskOutline>& tasks,
                                   const std::optional<std::string>& project,
                                   const std::set<TaskId>& asking) {
  AttentionGroups groups;
  const auto add = [&](Attention attention, Steps chain) {
    std::ranges::transform(chain, std::back_inserter(groups[attention]),
                           [](const TaskOutline& step) { return &step; });
  };
  std::vector<Steps> finished;
  for (auto first = tasks.begin(); first != tasks.end();) {
    const Steps chain(first, std::find_if(first + 1, tasks.end(),
                                          [](const TaskOutline& task) { return !task.parent; }));
    first += std::ssize(chain);
    if (!project || chain.front().path == *project) {
      const Attention attention = attention_of_chain(chain, asking);
      attention == Attention::finished ? finished.push_back(chain) : add(attention, chain);
    }
  }
  std::ranges::sort(finished, std::greater(), [](Steps chain) {
    return std::pair(chain.back().finished_at, chain.front().id);
  });
  for (const Steps chain : finished) {
    add(Attention::finished, chain);
  }
  return groups;
}

std::set<TaskId> asking_tasks(Context& context) {
  std::set<TaskId> asking;
  for (const inbox::Card& card : context.store().cards_of_sessions()) {
    if (card.task && is_prompt(card.kind)) {
      asking.insert(*card.task);
    }
  }
  return asking;
}

std::set<TaskId> search_tasks(Context& context, const std::string& words) {
  const std::string wanted = text::one_line(words);
  if (const auto number = text::parse_number<std::int64_t>(
          wanted.substr(wanted.starts_with('#') ? 1 : wanted.size()))) {
    return {TaskId{*number}};
  }
  std::set<TaskId> found;
  for (const store::TaskFilter& filter :
       {store::TaskFilter{.words = wanted},
        store::TaskFilter{.tag = text::composed(text::folded(wanted))}}) {
    std::ranges::copy(context.store().task_ids(filter), std::inserter(found, found.end()));
  }
  return found;
}

}  // namespace cmdq::app
