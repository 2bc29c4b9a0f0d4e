#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/queue/watcher.hpp"
#include "core/store/operations.hpp"
#include "core/store/task_edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

std::vector<std::string> parts_of(const std::vector<std::string>& words) {
  std::vector<std::string> parts =
      text::split(text::replace_all(text::join(words, ","), "–", "-"), ',');
  std::erase_if(parts, text::is_blank);
  return parts;
}

std::vector<TaskId> tasks_named(store::Store& store, const std::string& part) {
  const std::size_t dash = part.find('-', 1);
  if (dash == std::string::npos) {
    const TaskId id = parse_task_id(part);
    return {store.status_of(id) ? id : store.task(id).id};
  }
  std::vector<TaskId> ids = store.existing_between(parse_task_id(part.substr(0, dash)),
                                                   parse_task_id(part.substr(dash + 1)));
  if (ids.empty()) {
    throw BadInput(message("empty_range",
                           "there is no task in the range {}. Write the lower id first, as in 3-9.",
                           text::trim(part)));
  }
  return ids;
}

enum class Reach : std::uint8_t { task, chain };

Batch change_all(Context& context, const Selection& selection, Reach reach,
                 const std::function<void(store::Store&, TaskId)>& change) {
  Batch batch;
  std::vector<TaskId> changed;
  context.edit([&](store::Store& store) {
    std::set<TaskId> chains;
    for (const TaskId id : select_tasks(context, selection)) {
      const TaskId chain = store.task(id).parent.value_or(id);
      try {
        if (reach == Reach::task || !chains.contains(chain)) {
          change(store, id);
        }
        chains.insert(chain);
        changed.push_back(id);
      } catch (const Refusal& refusal) {
        batch.refusals.push_back(refusal.why());
      }
    }
  });
  if (selection.words.empty()) {
    batch.refusals.resize(changed.empty() ? 1 : 0);
  }
  wait_for_stopped_runs(context, changed);
  batch.changed = views_of(context, changed);
  return batch;
}

}  // namespace

bool Selection::is_one_id() const {
  return !tag && words.size() == 1 && words.front().find_first_of(",-", 1) == std::string::npos &&
         !text::contains(words.front(), "–");
}

std::vector<TaskId> select_tasks(Context& context, const Selection& selection) {
  std::vector<TaskId> ids;
  for (const std::string& part : parts_of(selection.words)) {
    std::ranges::copy(tasks_named(context.store(), part), std::back_inserter(ids));
  }
  if (selection.tag) {
    const std::vector<TaskId> tagged = context.store().task_ids({.tag = parse_tag(*selection.tag)});
    if (tagged.empty()) {
      throw BadInput(message("no_such_tag", "no task has the tag \"{}\".", *selection.tag));
    }
    std::ranges::copy(tagged, std::back_inserter(ids));
  }
  if (ids.empty()) {
    throw BadInput(
        message("no_task_named", "name the tasks by their ids, as in 12, '#12' or 3-9."));
  }
  std::set<TaskId> seen;
  std::erase_if(ids, [&](TaskId id) { return !seen.insert(id).second; });
  return ids;
}

std::string parse_tag(const std::string& word) {
  constexpr std::size_t max_bytes = 200;
  if (text::is_blank(word) || word.size() > max_bytes || !text::is_utf8(word) ||
      text::contains(word, ",")) {
    throw BadInput(
        message("bad_tag", "a tag is a name of up to 200 bytes with no comma, such as checkout."));
  }
  return text::composed(text::folded(text::one_line(word)));
}

std::vector<std::string> parse_tags(const std::vector<std::string>& words, bool may_be_none) {
  std::vector<std::string> tags;
  for (const std::string& part :
       text::split(text::join(words, ",") + (may_be_none ? "" : ","), ',')) {
    if (const std::string tag = parse_tag(part); std::ranges::count(tags, tag) == 0) {
      tags.push_back(tag);
    }
  }
  return tags;
}

void require_tag_unused(store::Store& store, const std::string& tag) {
  if (!store.task_ids({.newest = 1, .tag = tag}).empty()) {
    throw Refusal(
        message("tag_in_use", "a run cannot add to the tag \"{}\", which other tasks have.", tag));
  }
}

Batch promote_tasks(Context& context, const Selection& selection) {
  return change_all(context, selection, Reach::chain, store::promote_task);
}

Batch park_tasks(Context& context, const Selection& selection) {
  return change_all(context, selection, Reach::chain,
                    [](store::Store& store, TaskId id) { store::park_task(store, id, now()); });
}

Batch cancel_tasks(Context& context, const Selection& selection) {
  return change_all(context, selection, Reach::task,
                    [](store::Store& store, TaskId id) { store::cancel_task(store, id, now()); });
}

}  // namespace cmdq::app
