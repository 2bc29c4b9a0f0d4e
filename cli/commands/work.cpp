#include "cli/commands/commands.hpp"
#include "cli/inbox/card_view.hpp"
#include "cli/json_parts.hpp"
#include "cli/terminal.hpp"
#include "core/live/task_changes.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/landing.hpp"

namespace cmdq::cli {
namespace {

using worktrees::Offer;

std::string labels_of(const std::set<TaskId>& tasks) {
  std::vector<std::string> labels;
  labels.reserve(tasks.size());
  for (const TaskId id : tasks) {
    labels.push_back(label(id));
  }
  return text::some_of(labels);
}

// A sentence for each thing that a merge would not bring.
std::vector<std::string> omissions_of(const Offer& offer) {
  std::vector<std::string> sentences;
  for (const Message& sentence : describe(offer.left_out)) {
    sentences.push_back(sentence.english());
  }
  if (!offer.passed_over.empty()) {
    sentences.push_back("left out of the merge, as unfinished or deleted: the work of " +
                        labels_of(offer.passed_over));
  }
  return sentences;
}

json::Json left_out_json(const Offer& offer) {
  json::Json all = json::Json::array();
  for (const worktrees::LeftOut& each : offer.left_out) {
    all.push_back({{"path", each.name}, {"cause", name_of(each.cause)}});
  }
  return all;
}

json::Json numbers_of(const std::set<TaskId>& tasks) {
  json::Json all = json::Json::array();
  for (const TaskId id : tasks) {
    all.push_back(number(id));
  }
  return all;
}

Offer changes_of(Context& context, const Task& task, const worktrees::MergeOptions& options) {
  if (!task.conversation.task_worktree()) {
    return {.diff = live::change_of(context.store(), context.paths(), task).diff,
            .tasks = {task.id}};
  }
  try {
    return worktrees::offer_of(context.store(), context.paths(), task, options);
  } catch (const worktrees::Trouble& trouble) {
    throw Refusal(message("cannot_show_work", "the work of {} cannot be shown: {}", label(task.id),
                          why(trouble)));
  }
}

void print_sizes(const git::Diff& diff) {
  std::vector<std::vector<Styled>> rows;
  for (const git::FileDiff& file : diff) {
    rows.push_back({{'+' + std::to_string(file.added), Style::green},
                    {'-' + std::to_string(file.removed), Style::red},
                    {text::one_line(file.path)}});
  }
  print_table(rows);
  print(describe_size(diff).english());
}

void note_what_the_diff_means(const Task& task, const Offer& offer) {
  if (offer.diff.files.empty() && !offer.trouble) {
    note(label(task.id) + " changed no files" +
         (offer.left_out.empty() ? "." : " that can be merged."));
  } else if (!offer.tasks.empty() && offer.tasks != std::set{task.id}) {
    note("this is the work of " + labels_of(offer.tasks) + ", which share a branch.");
  }
  if (offer.is_merged) {
    note(offer.into.value_or("") + " has all of this already.");
  }
  if (offer.trouble) {
    note("its latest work is not shown, since " + *offer.trouble);
  }
  std::ranges::for_each(omissions_of(offer), note);
}

void note_unchecked_steps(Context& context, const Task& merged, const Offer& offer) {
  for (const TaskId id : offer.tasks) {
    if (const auto other = id == merged.id ? std::nullopt : context.store().find_task(id);
        other && !offer.is_merged && assurance_of(*other) != Assurance::checked) {
      note("the branch also has the work of " + label(id) + ", which is unchecked.");
    }
  }
}

}  // namespace

int diff_command(Context& context, Arguments& arguments) {
  bool only_sizes = false;
  arguments.flag("--stat", only_sizes, "Only the files and their counts of lines");
  worktrees::MergeOptions options;
  arguments.optional("--into", "BRANCH", options.into,
                     "What `merge --into` that branch would land");
  const TaskId id = arguments.parse_with_task_id();
  const Task task = context.store().task(id);
  const Offer offer = changes_of(context, task, options);
  if (context.json) {
    json::Json files = json::Json::array();
    std::ranges::transform(offer.diff.files, std::back_inserter(files), file_json);
    json::print_document({{"id", number(task.id)},
                          {"files", files},
                          {"tasks", numbers_of(offer.tasks)},
                          {"merged", offer.is_merged},
                          {"left_out", left_out_json(offer)},
                          {"tasks_left_out", numbers_of(offer.passed_over)},
                          {"trouble", offer.trouble ? json::Json(*offer.trouble) : json::Json()}});
    return exit_ok;
  }
  if (!offer.diff.files.empty()) {
    only_sizes ? print_sizes(offer.diff.files) : print_data(offer.diff.patch + '\n');
  }
  note_what_the_diff_means(task, offer);
  return exit_ok;
}

int merge_command(Context& context, Arguments& arguments) {
  worktrees::MergeOptions options;
  arguments.flag("--force", options.is_forced,
                 "Also uncommitted work, and that of a task that is not Done");
  arguments.optional("--into", "BRANCH", options.into,
                     "Instead of the branch that was checked out when it began");
  const TaskId id = arguments.parse_with_task_id();
  const Task task = context.store().task(id);
  refuse_inside_a_run();
  worktrees::check_mergeable(task, options);

  Offer offer;
  try {
    offer = worktrees::offer_of(context.store(), context.paths(), task, options);
  } catch (const worktrees::Trouble& trouble) {
    throw Refusal(message("not_merged", "{} was not merged: {}", label(task.id), why(trouble)));
  }
  options.shown = offer.trouble ? std::nullopt : std::optional(offer.files);
  note_unchecked_steps(context, task, offer);
  std::ranges::for_each(omissions_of(offer), note);
  if (!offer.left_out.empty() && !offer.is_merged && !offer.diff.files.empty() && can_ask()) {
    confirm("The rest of the work may need that.", context.yes);
  }

  const worktrees::Merged merged =
      worktrees::merge(context.store(), context.paths(), task.id, options);
  if (context.json) {
    json::print_document({{"id", number(task.id)},
                          {"branch", merged.branch},
                          {"into", merged.into},
                          {"commits", merged.commits},
                          {"left_out", left_out_json(offer)},
                          {"tasks_left_out", numbers_of(offer.passed_over)}});
  } else {
    print(merged.commits == 0
              ? merged.into + " has all of " + merged.branch + " already."
              : "Merged " + text::count_of(merged.commits, "commit") + " from " + merged.branch +
                    " into " + merged.into + ". `cmdq clean` removes the worktree.");
  }
  return exit_ok;
}

}  // namespace cmdq::cli
