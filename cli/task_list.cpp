#include "cli/task_list.hpp"

#include <algorithm>
#include <set>

#include "cli/named_session.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

enum class Section : std::uint8_t { finished, under_way, queue, todo };

struct Place {
  Section section = Section::queue;
  Priority priority = Priority::normal;
  std::int64_t position = 0;

  auto operator<=>(const Place&) const = default;
};

TaskId chain_id(const auto& task) {
  return task.parent.value_or(task.id);
}

Place place_in_list(const auto& task) {
  if (is_finished(task.status)) {
    return {Section::finished, Priority::normal, number(chain_id(task))};
  }
  if (task.owns_path || task.status == Status::needs_input) {
    return {Section::under_way, Priority::normal, task.position};
  }
  return {task.status == Status::todo ? Section::todo : Section::queue, task.priority,
          task.position};
}

// It sorts small keys, and moves each task once.
template <class AnyTask>
std::vector<AnyTask> sorted(std::vector<AnyTask> tasks) {
  struct Entry {
    Place place;
    TaskId chain{};
    int step = 0;
    AnyTask* task = nullptr;
  };
  std::vector<Entry> entries;
  entries.reserve(tasks.size());
  for (AnyTask& task : tasks) {
    entries.push_back({place_in_list(task), chain_id(task), task.step, &task});
  }
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.chain != b.chain ? a.chain < b.chain : a.step < b.step;
  });
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end = std::find_if(first, entries.end(),
                                  [&](const Entry& each) { return each.chain != first->chain; });
    const auto open = std::find_if(
        first, end - 1, [](const Entry& each) { return each.place.section != Section::finished; });
    Place place = open->place;
    // A released child goes before the rest of the queue.
    if (open != first && place.section == Section::queue) {
      place = {Section::under_way, Priority::low, place.position};
    }
    for (; first != end; ++first) {
      first->place = place;
    }
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.place < b.place; });
  std::vector<AnyTask> result;
  result.reserve(tasks.size());
  for (const Entry& entry : entries) {
    result.push_back(std::move(*entry.task));
  }
  return result;
}

// What sets it apart from the usual task.
std::string tags_of(const Task& task, bool is_in_tree) {
  std::vector<std::string> tags;
  if (task.parent && !is_in_tree) {
    tags.push_back("under " + label(*task.parent));
  }
  if (task.priority != Priority::normal) {
    tags.emplace_back(name_of(task.priority));
  }
  if (task.conversation.account != name_of(Agent::claude)) {
    tags.push_back(task.conversation.account);
  }
  if (const Worktree* tree = task.conversation.task_worktree(); tree && !is_in_tree) {
    tags.push_back(tree->branch);
  }
  if (task.options.is_spare) {
    tags.emplace_back("spare");
  }
  if (task.targets_session) {
    tags.push_back("session " +
                   short_id(task.conversation.agent, task.conversation.session_id.value_or("")));
  }
  return tags.empty() ? "" : "[" + text::join(tags, ", ") + "] ";
}

}  // namespace

std::vector<Task> with_parents(store::Store& store, std::vector<Task> tasks) {
  std::set<TaskId> missing;
  for (const Task& task : tasks) {
    missing.insert(chain_id(task));
  }
  for (const Task& task : tasks) {
    missing.erase(task.id);
  }
  for (const TaskId id : missing) {
    tasks.push_back(store.task(id));
  }
  return tasks;
}

std::vector<Task> in_list_order(std::vector<Task> tasks) {
  return sorted(std::move(tasks));
}

std::vector<TaskOutline> in_list_order(std::vector<TaskOutline> tasks) {
  return sorted(std::move(tasks));
}

void print_list(const std::vector<TaskView>& views) {
  std::vector<std::vector<Styled>> rows{{{"ID", Style::bold},
                                         {"STATUS", Style::bold},
                                         {"PROJECT", Style::bold},
                                         {"TASK", Style::bold}}};
  std::vector<std::string> next_steps;
  TaskId last_parent{};
  for (auto view = views.begin(); view != views.end(); ++view) {
    const Task& task = view->task;
    last_parent = task.parent ? last_parent : task.id;
    const bool is_in_tree = task.parent == last_parent;
    const bool has_more = view + 1 != views.end() && (view + 1)->task.parent == last_parent;
    const std::string assurance = describe_assurance(task).english();
    const std::string branch = has_more ? "├ " : "└ ";
    rows.push_back(
        {{(is_in_tree ? branch : "") + label(task.id)},
         {std::string(title_of(task).english()) + (assurance.empty() ? "" : ", " + assurance),
          style_of(task.status)},
         {text::fit(os::Path(task.conversation.project()).filename().native(), 20)},
         {tags_of(task, is_in_tree) + text::fit(text::one_line(task.prompt), 120)}});
    if (const std::string explanation =
            assurance.empty() ? view->explanation() : view->reason.english();
        !explanation.empty()) {
      rows.push_back({{has_more ? "│" : ""},
                      {},
                      {},
                      {"↳ " + text::fit(explanation, 300),
                       is_stale(task, now()) ? Style::yellow : Style::dim}});
    }
    if (!is_finished(task.status) && task.status != Status::todo &&
        !view->next_step.advice.empty() &&
        std::ranges::find(next_steps, view->next_step.advice.english()) == next_steps.end()) {
      next_steps.push_back(view->next_step.advice.english());
    }
  }
  print_table(rows);
  if (!next_steps.empty()) {
    print("\n" + text::join(next_steps, "\n"));
  }
}

}  // namespace cmdq::cli
