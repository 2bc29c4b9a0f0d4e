#include "core/audit/bench.hpp"

#include <algorithm>

#include "core/audit/supplies.hpp"
#include "core/queue/settle.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/included.hpp"

namespace cmdq::audit {

Workshop Workshop::at_root(const os::Path& root) const {
  Workshop whole = *this;
  whole.order.set_up = order.at_root.set_up;
  whole.order.env_command = order.at_root.env_command;
  whole.order.time_limit = order.at_root.time_limit;
  whole.environment["CMDQ_PROJECT"] = root;
  return whole;
}

bool changes_python(const git::Git& git, const git::Change& trees) {
  return std::ranges::any_of(changes_between(git, trees.before, trees.after), [](const auto& file) {
    return language_of(file.name) == Language::python;
  });
}

Trial Bench::furnish() {
  scratch_.show({});
  git::Words names = submodules_in(scratch_.git(), scratch_.tree());
  // The work may have added one that only its own worktree has.
  std::erase_if(names, [&](const std::string& name) {
    return !std::filesystem::exists(original_.root / name);
  });
  copy_supplies(names, original_.root, scratch_.root());
  const std::string& set_up = workshop_.order.set_up;
  if (text::is_blank(set_up) && !original_.is_bare) {
    names = ignored_supplies(git::Git(original_.root), Conventions(workshop_.order.conventions));
    std::erase_if(names, [&](const std::string& name) {
      return std::ranges::count(original_.left_out, name) > 0;
    });
    copy_supplies(names, original_.root, scratch_.root());
  }
  worktrees::copy_included_files(original_.project_root, scratch_.root());
  Trial trial = text::is_blank(set_up)
                    ? Trial{.has_passed = true}
                    : run_there("run.worktree_setup", set_up, workshop_.environment);
  scratch_.keep_what_is_there();
  return trial;
}

Trial Bench::run(const std::string& title, const std::string& command) const {
  const os::Path directory = directory_in(scratch_.root());
  os::Environment environment = workshop_.environment;
  for (auto& [name, value] : environment) {
    value = name == "HOME" || name == "PWD" || name == "CMDQ_PROJECT"
                ? value
                : redirected(value, {original_.root}, scratch_.root());
  }
  // A folder that projects share would be left with a build of other code.
  environment["CARGO_TARGET_DIR"] = directory / "target";
  environment["CARGO_BUILD_BUILD_DIR"] = directory / "target";
  // A package that is installed as editable would be found in the project itself.
  if (original_.has_python_changes) {
    std::string& path = environment["PYTHONPATH"];
    path =
        directory.string() + ':' + (directory / "src").string() + (path.empty() ? "" : ':' + path);
  }
  environment["CMDQ_PROJECT"] = directory;
  const std::string in_copy =
      redirected(command, {original_.root, original_.project_root}, scratch_.root());
  const Trial trial = run_there(title, in_copy, environment);
  // A kill from outside would pass for a failure, and so for proof. One that is the tests' own
  // doing comes again.
  return trial.code == exit_killed ? run_there(title, in_copy, environment) : trial;
}

os::Path Bench::directory_in(const os::Path& root) const {
  return original_.directory == "." ? root : root / original_.directory;
}

Trial Bench::run_there(const std::string& title, const std::string& command,
                       os::Environment environment) const {
  constexpr std::size_t more_than_it_prints = std::size_t{4} << 20U;
  constexpr std::size_t logged_bytes = 20'000;
  const engine::StageOrder& order = workshop_.order;
  const os::Path directory = directory_in(scratch_.root());
  std::filesystem::create_directories(directory);
  environment["PWD"] = directory;
  workshop_.log("In a scratch copy: " + title + '\n');
  const auto finished =
      os::run_within({.argv = order.shell_for(command, directory_in(original_.project_root),
                                              scratch_.root().string() + ".begun"),
                      .environment = std::move(environment),
                      .directory = directory},
                     "", {order.time_limit, more_than_it_prints});
  Trial trial =
      finished ? Trial{finished->code == 0, finished->out + finished->err, finished->code}
               : Trial{false, "no end within " + std::to_string(order.time_limit.count()) + " s\n"};
  const std::size_t skipped =
      text::first_bytes(trial.output,
                        trial.output.size() - std::min(trial.output.size(), logged_bytes))
          .size();
  workshop_.log(trial.output.substr(skipped) +
                (trial.has_passed ? "\nThat passes.\n\n" : "\nThat fails.\n\n"));
  return trial;
}

}  // namespace cmdq::audit
