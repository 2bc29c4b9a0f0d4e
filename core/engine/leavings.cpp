#include "core/engine/leavings.hpp"

#include <algorithm>

#include "core/attachments/markers.hpp"
#include "core/git/checkouts.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::engine {
namespace {

using git::Words;

std::vector<Task> others_with_leavings(store::Store& store, const Task& task) {
  if (task.conversation.task_worktree()) {
    return {};
  }
  const std::string& path = task.conversation.path;
  auto others = store.tasks_with_leavings_in(git::working_tree_of(path).value_or(path));
  std::erase_if(others, [&](const Task& other) {
    return other.id == task.id || other.status == Status::running || other.owns_path;
  });
  return others;
}

bool is_half_done(const Aftermath& left) {
  const auto operation =
      left.operation.empty() ? std::nullopt : git::operation_under_way_in(left.root);
  return operation && operation->mark == left.operation_mark;
}

// An edit that has since been committed or undone is somebody's decision, and no leaving.
Words edits_still_there(const git::Git& git, const Aftermath& left) {
  if (left.files.empty() || git.commit_named("HEAD") == left.commit) {
    return left.files;
  }
  Words files;
  for (const std::string& entry :
       git.list({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"}, '\0')) {
    constexpr std::size_t status_letters = 3;
    if (std::string name = entry.substr(status_letters); std::ranges::count(left.files, name) > 0) {
      files.push_back(std::move(name));
    }
  }
  return files;
}

Inheritance inheritance_from(const Task& other, const Task& heir) {
  const Aftermath& left = other.findings.left;
  // Where git cannot tell whether the edits are still there, one task hears of them.
  Inheritance found{.from = other.id, .files = other.findings.heirs.empty() ? left.files : Words()};
  try {
    if (git::working_tree_of(left.root)) {
      const git::Git git(left.root, std::chrono::seconds(10));
      found.files = edits_still_there(git, left);
      // A task that was added afterwards may well be meant for that branch.
      found.has_branch = has_left_another_branch(other) &&
                         git.current_branch().value_or("") == left.branch &&
                         (!other.finished_at || heir.created_at < other.finished_at ||
                          other.findings.heirs.empty());
      found.branch = found.has_branch ? left.branch : "";
    }
  } catch (const std::runtime_error&) {
    return found;
  }
  return found;
}

std::string as_quotation(std::string_view words) {
  return text::markup_escaped(text::one_line(words));
}

std::string news_for_agent(const Task& other, const Inheritance& found) {
  const std::string who = "Task " + label(other.id) + " (\"" +
                          as_quotation(text::opening_line(other.prompt, 100)) + "\")";
  std::string news;
  if (!found.files.empty()) {
    news += who +
            " ended unfinished, and left edits in these files. They are not part of your request, "
            "and may be wrong or half done. Leave them alone unless you need to, and say so if "
            "you build on them.\n";
    for (const std::string& file : found.files) {
      news += "- " + as_quotation(file) + '\n';
    }
  }
  if (found.has_branch) {
    news += who + " left this checkout on " +
            as_quotation(describe_branch(found.branch).english()) + ". Before, it was on " +
            as_quotation(describe_branch(other.findings.left.branch_before).english()) + ".\n";
  }
  return news;
}

// False if the heir knew that already.
bool record(store::Store& store, TaskId heir_id, const Inheritance& found) {
  auto transaction = store.write();
  auto other = store.find_task(found.from);
  auto heir = store.find_task(heir_id);
  if (!other || !heir) {
    return false;
  }
  std::vector<Inheritance>& known = heir->findings.inherited;
  const bool is_empty = found.files.empty() && !found.has_branch;
  const bool is_news = !is_empty && std::ranges::count(known, found) == 0;
  other->findings.is_cleared_away = is_empty && !is_half_done(other->findings.left);
  if (is_news && std::erase_if(known, [&](const Inheritance& earlier) {
                   return earlier.from == found.from;
                 }) == 0) {
    other->findings.heirs.push_back(heir_id);
  }
  if (is_news) {
    known.push_back(found);
    store.save(*heir);
  }
  store.save(*other);
  transaction.commit();
  return is_news || (!is_empty && !heir->prompt_delivered);
}

}  // namespace

std::optional<Blocker> half_done_operation(store::Store& store, const Task& task) {
  if (task.run_now || task.owns_path) {
    return std::nullopt;
  }
  for (const Task& other : others_with_leavings(store, task)) {
    if (const Aftermath& left = other.findings.left; is_half_done(left)) {
      return Blocker{
          .reason = message("operation_half_done", "{} has left {} half done in {}",
                            label(other.id), phrase(left.operation), left.root),
          .advice = message("finish_operation",
                            "Finish or abort that, or have it done with `cmdq reply {} TEXT`.",
                            number(other.id))};
    }
  }
  return std::nullopt;
}

std::string pass_on_leavings(store::Store& store, const Task& task) {
  std::string news;
  for (const Task& other : others_with_leavings(store, task)) {
    if (const Inheritance found = inheritance_from(other, task); record(store, task.id, found)) {
      news += news_for_agent(other, found);
    }
  }
  return news.empty() ? news
                      : std::string(attachments::leavings_start)
                            .append(news)
                            .append(attachments::leavings_end);
}

}  // namespace cmdq::engine
