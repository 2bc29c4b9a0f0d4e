#include "app/setup/checkup.hpp"

#include <sys/stat.h>

#include "app/accounts/accounts.hpp"
#include "app/queue/broker_link.hpp"
#include "core/git/version.hpp"
#include "core/notify/notifiers.hpp"
#include "core/store/schema.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

bool is_worth_checking(Context& context, Agent agent) {
  try {
    return agent == context.caller.default_agent ||
           std::ranges::count(context.store().accounts(), agent, &Account::agent) > 0 ||
           (!traits_of(agent).has_hooks && callers_client(context, agent));
  } catch (const std::exception&) {
    return false;  // The store's own check reports that.
  }
}

Finding check_broker(Context& context) {
  if (const auto pid = broker_pid(context.paths())) {
    watch_broker(context);
    const std::string running = "running (process " + std::to_string(*pid) + ")";
    if (const auto blocked = context.store().blocked_tasks(); !blocked.empty()) {
      const auto& [id, is_fallback, blocker] = blocked.front();
      return quoting(warning(running + ", but " + label(id) +
                                 (is_fallback ? " cannot use its fallback: " : " waits: ") +
                                 blocker.reason.english(),
                             blocker.advice.english()));
    }
    return ok(running);
  }
  if (context.store().switches().stopped) {
    return warning("stopped, so no task runs", "Run `cmdq start`.");
  }
  if (std::ranges::none_of(context.store().counts(), [](const auto& count) {
        return is_waiting(count.first) || count.first == Status::running;
      })) {
    return ok("not running; it starts when it is needed");
  }
  return problem("not running, though tasks are waiting",
                 "Run `cmdq start`; `cmdq service install` does so at each login.");
}

Finding check_store(Context& context) {
  context.store().verify();
  return ok(os::short_path(context.paths().store()));
}

std::size_t bytes_under(const os::Path& folder) {
  namespace fs = std::filesystem;
  constexpr std::size_t block_bytes = 512;
  std::size_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator each(folder, fs::directory_options::skip_permission_denied,
                                             gone);
       each != fs::recursive_directory_iterator(); each.increment(gone)) {
    struct stat status{};
    bytes += ::lstat(each->path().c_str(), &status) == 0
                 ? static_cast<std::size_t>(status.st_blocks) * block_bytes
                 : 0;
  }
  return bytes;
}

Finding check_disk(Context& context) {
  constexpr std::uintmax_t little = std::uintmax_t{1} << 30U;
  const os::Paths& paths = context.paths();
  std::string parts;
  for (const auto& [name, folder] : {std::pair("worktrees", paths.worktrees()),
                                     {"trash", paths.trash()},
                                     {"logs", paths.logs()},
                                     {"snapshots", paths.snapshots()}}) {
    parts += (parts.empty() ? "" : ", ") + (name + (' ' + text::size_of(bytes_under(folder))));
  }
  const std::string used = text::size_of(bytes_under(paths.state_dir)) + " in all: " + parts;
  const std::uintmax_t free = std::filesystem::space(paths.state_dir).available;
  return free < little
             ? warning(used + "; only " + text::size_of(free) + " is free",
                       "`cmdq clean` deletes the finished tasks, with their logs and worktrees.")
             : ok(used);
}

Finding check_config(Context& context) {
  const os::Path file = context.paths().config_file();
  const auto warnings = config::parse(config::read_text(file), file).warnings;
  return warnings.empty()
             ? ok(os::short_path(file))
             : quoting(warning(joined(warnings, "; ").english(), "Run `cmdq config edit`."));
}

Finding check_git(Context& context) {
  // Without the developer tools, macOS has a git that only offers to install them.
  const auto program = os::find_program("git", context.caller.search_path());
  if (!program || os::run({.argv = {*program, "version"}}).code != 0) {
    return warning("not found, so there are no worktrees, diffs or landing",
                   "Install git 2.38 or later.");
  }
  const std::string version = git::version();
  return git::has_merge_tree(version) ? ok(version)
                                      : warning(version + ", so work cannot be merged or undone",
                                                "Install git 2.38 or later.");
}

Finding check_tmux(Context& context) {
  const auto tmux = os::find_program("tmux", context.caller.search_path());
  return tmux ? ok(text::one_line(os::run({.argv = {*tmux, "-V"}}).out))
              : warning("not found; all but terminals works without it",
                        "Install tmux to use `cmdq term`.");
}

Finding check_notifications(Context& context, bool send) {
  const Event test{.at = now(),
                   .title = message("test_title", "Test"),
                   .detail = message("test_detail", "This is a test from `cmdq doctor`.")};
  std::vector<std::string> names;
  for (const notify::Notifier& notifier : notify::notifiers_for(test, context.settings())) {
    if (const auto finished = send ? os::run(notifier.command, notifier.input) : os::Finished();
        finished.code != 0) {
      return problem(notifier.name + " failed: " + text::one_line(finished.err),
                     "Put it right, or change notify.desktop or notify.command.");
    }
    names.push_back(notifier.name);
  }
  if (names.empty()) {
    return warning(
        "they go nowhere but `cmdq notifications`",
        "Install notify-send (libnotify-bin) with notify.desktop on, or set notify.command.");
  }
  return ok(send ? "a test was sent to " + text::join(names, " and ")
                 : "they go to " + text::join(names, " and ") + "; --notify-test sends one");
}

}  // namespace

Finding ok(std::string detail) {
  return {.detail = std::move(detail)};
}

Finding warning(std::string detail, std::string fix) {
  return {.health = Health::warning, .detail = std::move(detail), .fix = std::move(fix)};
}

Finding problem(std::string detail, std::string fix) {
  return {.health = Health::problem, .detail = std::move(detail), .fix = std::move(fix)};
}

Finding quoting(Finding finding) {
  finding.is_quoting = true;
  return finding;
}

std::vector<Finding> run_checkup(Context& context, bool send_test_notification) {
  std::vector<Check> checks;
  for (const Agent agent : all_agents) {
    if (is_worth_checking(context, agent)) {
      std::ranges::copy(checks_of(agent), std::back_inserter(checks));
    }
  }
  checks.insert(checks.end(), {{"broker", check_broker},
                               {"store", check_store},
                               {"disk", check_disk},
                               {"settings", check_config},
                               {"git", check_git},
                               {"tmux", check_tmux},
                               {"notifications", [&](Context& same) {
                                  return check_notifications(same, send_test_notification);
                                }}});

  std::vector<Finding> findings;
  for (const auto& [name, check] : checks) {
    try {
      findings.push_back(check(context));
    } catch (const store::NewerStore& error) {
      findings.push_back(
          problem(error.what(), "`type -a cmdq` lists the versions. Use the newer."));
    } catch (const std::exception& error) {
      findings.push_back(
          quoting(problem(error.what(), "Put that right, then run `cmdq doctor` again.")));
    }
    findings.back().name = name;
  }
  return findings;
}

}  // namespace cmdq::app
