#include "core/audit/stages.hpp"

#include <unistd.h>

#include <algorithm>
#include <memory>

#include "core/audit/failures.hpp"
#include "core/audit/scratch.hpp"
#include "core/audit/supplies.hpp"
#include "core/engine/task_changes.hpp"
#include "core/git/commits.hpp"
#include "core/language/refusal.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/left_out.hpp"
#include "core/worktrees/steps.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::audit {
namespace {

namespace fs = std::filesystem;

// A task's work as it stands: in a worktree, the commit that will land.
struct Work {
  Work(store::Store& store, const os::Paths& paths, const Task& task) {
    const engine::TaskChange own = engine::change_of(store, paths, task);
    root = own.root;
    project_root = root;
    if (const Worktree* tree = task.conversation.task_worktree()) {
      project_root = tree->repository;
      take_commit_of(store, paths, task);  // First, so that only one lock is held at a time.
    }
    snapshots = std::make_unique<git::Snapshots>(paths, root, std::chrono::minutes(10));
    const git::Git& git = snapshots->git();
    if (trees.after.empty()) {
      trees.after = snapshots->take();
    }
    // Whatever others have changed meanwhile is part of the old code too.
    git.run({"read-tree", trees.after});
    set_entries(git, changes_between(git, own.change.before, own.change.after),
                &git::EntryChange::before);
    trees.before = git.run({"write-tree"});
    check = {task.check.command, os::Path(task.conversation.path).lexically_relative(root)};
  }

  void take_commit_of(store::Store& store, const os::Paths& paths, const Task& task) {
    using namespace worktrees;
    const Workspace workspace(store, paths, worktree_of(task), Access::change);
    const Commit commit = pending_step(workspace, Take::uncommitted_too, commit_message(task)).end;
    trees.after = git::tree_of(workspace.repository(), commit);
    for (const LeftOut& each : left_out_of(workspace, commit)) {
      // Such as a .env, which the project has where the work will land.
      const bool project_has_it =
          each.cause == Cause::ignored && fs::exists(project_root / each.name);
      if (each.cause != Cause::put_aside && !project_has_it && fs::exists(root / each.name)) {
        left_out.push_back(each.name);
      }
    }
  }

  os::Path root;
  os::Path project_root;
  Check check;
  git::Change trees;
  git::Words left_out;
  // Only this can read the trees. While it is there, nobody can delete a snapshot.
  std::unique_ptr<git::Snapshots> snapshots;
};

// Runs a task's check in its scratch copy.
class Bench {
 public:
  Bench(const engine::StageOrder& order, const Task& task, const Work& work, Scratch& scratch,
        const Conventions& conventions)
      : order_(order), task_(task), work_(work), scratch_(scratch), conventions_(conventions) {}

  Trial run(const std::string& title, const Variant& variant) {
    if (!std::exchange(is_furnished_, true)) {
      furnish();
    }
    scratch_.show(variant);
    if (variant.has_left_out_files) {
      for (const std::string& name : work_.left_out) {
        worktrees::delete_folder(scratch_.root() / name);
      }
      copy_supplies(work_.left_out, work_.root, scratch_.root());
    }
    os::Environment environment = os::current_environment();
    for (auto& [name, value] : environment) {
      value = name == "HOME" || name == "PWD" || name == "CMDQ_PROJECT"
                  ? value
                  : redirected(value, {work_.root}, scratch_.root());
    }
    // A folder that projects share would be left with a build of the old code.
    environment["CARGO_TARGET_DIR"] = directory() / "target";
    environment["CARGO_BUILD_BUILD_DIR"] = directory() / "target";
    // A package that is installed as editable would be found in the project itself.
    if (std::ranges::any_of(
            changes_between(scratch_.git(), work_.trees.before, work_.trees.after),
            [](const auto& file) { return language_of(file.name) == Language::python; })) {
      std::string& path = environment["PYTHONPATH"];
      path = directory().string() + ':' + (directory() / "src").string() +
             (path.empty() ? "" : ':' + path);
    }
    environment["CMDQ_PROJECT"] = directory();
    return run_there(
        title, redirected(task_.check.command, {work_.root, work_.project_root}, scratch_.root()),
        environment);
  }

 private:
  os::Path directory() const {
    return work_.check.directory == "." ? scratch_.root() : scratch_.root() / work_.check.directory;
  }

  void furnish() const {
    scratch_.show({});
    copy_supplies(submodules_in(scratch_.git(), work_.trees.after), work_.root, scratch_.root());
    if (text::is_blank(order_.set_up)) {
      git::Words names = ignored_supplies(git::Git(work_.root), conventions_);
      std::erase_if(names, [&](const std::string& name) {
        return std::ranges::count(work_.left_out, name) > 0;
      });
      copy_supplies(names, work_.root, scratch_.root());
    } else if (const Trial set_up =
                   run_there("run.worktree_setup", order_.set_up, os::current_environment());
               !set_up.has_passed) {
      throw Refusal(message("setup_fails_in_copy", "run.worktree_setup fails in a scratch copy: {}",
                            telling_line(set_up.output, 120)));
    }
    scratch_.keep_what_is_there();
  }

  Trial run_there(const std::string& title, const std::string& command,
                  os::Environment environment) const {
    constexpr std::size_t more_than_it_prints = std::size_t{4} << 20U;
    constexpr std::size_t logged_bytes = 20'000;
    fs::create_directories(directory());
    environment["PWD"] = directory();
    os::write_all(STDOUT_FILENO, "In a scratch copy: " + title + '\n', "the log");
    const auto finished =
        os::run_within({.argv = order_.shell_for(command, task_.conversation.project()),
                        .environment = std::move(environment),
                        .directory = directory()},
                       "", {order_.time_limit, more_than_it_prints});
    os::end_processes(os::own_descendants, std::chrono::seconds(2));
    const Trial trial =
        finished
            ? Trial{finished->code == 0, finished->out + finished->err}
            : Trial{false, "no end within " + std::to_string(order_.time_limit.count()) + " s\n"};
    const std::size_t skipped =
        text::first_bytes(trial.output,
                          trial.output.size() - std::min(trial.output.size(), logged_bytes))
            .size();
    os::write_all(STDOUT_FILENO,
                  trial.output.substr(skipped) +
                      (trial.has_passed ? "\nThat passes.\n\n" : "\nThat fails.\n\n"),
                  "the log");
    return trial;
  }

  const engine::StageOrder& order_;
  const Task& task_;
  const Work& work_;
  Scratch& scratch_;
  const Conventions& conventions_;
  bool is_furnished_ = false;
};

void note_on_task(store::Store& store, TaskId id, Audit audit) {
  auto transaction = store.write();
  if (auto task = store.find_task(id)) {
    task->findings.audit = std::move(audit);
    store.save(*task);
  }
  transaction.commit();
}

// Where git cannot say what has changed, the client's own edits still can. Its commands go unseen.
Audit without_git(const Task& task, const Conventions& conventions, const Message& cause) {
  Change change{.read_unchanged = [](const std::string& /*name*/) { return Content(); }};
  for (const std::string& name : task.findings.left.files) {
    change.files.push_back({name});
  }
  Audit audit{.files = Review(change, {}, conventions).files()};
  if (!audit.files.empty() || task.footprint == Footprint::unknown) {
    audit.notes.push_back(could_not_be_tried(cause));
  }
  return audit;
}

}  // namespace

void note_if_due(store::Store& store, const engine::StageOrder& order, const Task& task) {
  if (!order.audits) {
    return;
  }
  const Conventions conventions(order.conventions);
  Audit audit;
  try {
    const Work work(store, order.paths, task);
    const Change change = read_change(work.snapshots->git(), work.trees);
    audit.files = Review(change, work.check, conventions).files();
    audit.is_due = !audit.files.empty() || !work.left_out.empty();
  } catch (const std::runtime_error& error) {
    audit = without_git(task, conventions, why(error));
  }
  note_on_task(store, task.id, std::move(audit));
}

void carry_out(store::Store& store, const engine::StageOrder& order, const Task& task) {
  os::adopt_orphans();
  const Conventions conventions(order.conventions);
  Audit audit{.files = task.findings.audit.files};
  try {
    Work work(store, order.paths, task);
    os::make_private_directory(order.paths.scratch_copies());
    // Some tools take the name of a project from its folder.
    Scratch scratch(work.snapshots->git(), work.trees,
                    os::one_spelling(order.paths.scratch_copies()) /
                        std::to_string(number(order.run)) / work.project_root.filename());
    work.snapshots.reset();
    const Change change = read_change(scratch.git(), work.trees);
    Bench bench(order, task, work, scratch, conventions);
    audit = try_out(Review(change, work.check, conventions), work.left_out, task.findings.accepted,
                    std::bind_front(&Bench::run, &bench));
  } catch (const std::runtime_error& error) {
    audit.notes.push_back(could_not_be_tried(why(error)));
  }
  note_on_task(store, task.id, std::move(audit));
}

}  // namespace cmdq::audit
