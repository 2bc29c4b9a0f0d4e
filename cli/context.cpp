#include "cli/context.hpp"

#include <stdexcept>

#include "cli/broker_link.hpp"
#include "cli/terminal.hpp"
#include "core/agents/environment.hpp"
#include "core/live/exchange.hpp"
#include "core/os/socket.hpp"
#include "core/worktrees/landing.hpp"

namespace cmdq::cli {
namespace {

void undo_interrupted_merges(const os::Paths& paths) {
  try {
    for (const os::Path& checkout : worktrees::undo_interrupted_merges(paths)) {
      note("a merge was cut off, and " + short_path(checkout) + " is now as it was before that.");
    }
  } catch (const std::runtime_error& error) {
    note(std::string("a merge was cut off, and could not be undone yet: ") + error.what());
  }
}

}  // namespace

WallTime now() {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

bool inside_a_run() {
  return os::env(agents::run_variable).has_value();
}

void refuse_inside_a_run() {
  if (inside_a_run()) {
    throw Refusal(message("inside_a_run",
                          "from inside a run, cmdq only reads and takes a plain `add --todo`. Say "
                          "in your reply what else should be changed."));
  }
}

bool inside_an_agent() {
  return inside_a_run() || os::env("CLAUDECODE") || os::env("CODEX_THREAD_ID");
}

void refuse_inside_an_agent() {
  if (inside_an_agent()) {
    throw Refusal(message("only_a_person",
                          "only a person can do that, from their own shell or with /q. `cmdq tell` "
                          "proposes a message to them."));
  }
}

const os::Paths& Context::paths() {
  return paths_ ? *paths_ : paths_.emplace(os::Paths::from_environment());
}

store::Store& Context::store() {
  if (store_) {
    return *store_;
  }
  // An older broker could not read the migrated store. One that this release was installed over
  // hangs up, to hand over to its successor; any other has to be replaced.
  bool needs_broker = false;
  store::Store& opened = store_.emplace(paths(), [&] {
    needs_broker = !inside_a_run() && does_broker_stay(paths());
    if (needs_broker) {
      dismiss_broker(paths());
    }
  });
  if (needs_broker) {
    reach_broker(paths());
  }
  if (!inside_a_run()) {
    undo_interrupted_merges(paths());
  }
  return opened;
}

const config::Config& Context::config() {
  if (config_) {
    return *config_;
  }
  const os::Path file = paths().config_file();
  try {
    const config::Config& loaded = config_.emplace(config::parse(config::read_text(file), file));
    for (const std::string& warning : loaded.warnings) {
      note(warning);
    }
    return loaded;
  } catch (const std::exception& error) {
    const auto last_good = config::load_last_good(paths());
    config_is_guess_ = !last_good;
    note(std::string(error.what()) +
         (last_good ? " Until then the last good settings apply." : ""));
    return config_.emplace(last_good.value_or(config::Config()));
  }
}

void Context::require_config() {
  config();
  if (config_is_guess_) {
    throw BadInput(message("settings_needed", "nothing can run until the settings can be read."));
  }
}

void Context::change_config(const std::vector<config::Change>& changes) {
  refuse_inside_a_run();
  config::Editor editor(paths());
  for (const config::Change& change : changes) {
    editor.apply(change);
  }
  editor.save();
  config_ = config::parse(editor.text(), paths().config_file());
  os::ring(paths().socket());
}

void Context::edit(const std::function<void(store::Store&)>& change, Allowed allowed) {
  if (allowed == Allowed::outside_runs) {
    refuse_inside_a_run();
  }
  // Connected before the write, so that the bell rings even if this process is killed after it.
  const os::Fd bell = os::connect_to(paths().socket());
  auto transaction = store().write();
  change(store());
  const bool stopped = store().switches().stopped;
  transaction.commit();

  if (stopped) {
    live::publish(paths(), live::summarize(store(), now()));
    note("the queue is stopped, so nothing runs until `cmdq start`.");
  } else if (!inside_a_run() && (!bell || !os::receive(bell.get()))) {
    try {
      reach_broker(paths());
    } catch (const std::exception& error) {
      note(std::string("your change is saved, but ") + error.what());
    }
  }
}

void Context::edit_quietly(const std::function<void(store::Store&)>& change) {
  const os::Fd bell = os::connect_to(paths().socket());
  auto transaction = store().write();
  change(store());
  transaction.commit();
}

}  // namespace cmdq::cli
