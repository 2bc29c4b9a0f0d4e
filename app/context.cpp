#include "app/context.hpp"

#include "app/queue/broker_link.hpp"
#include "core/engine/board_sync.hpp"
#include "core/landing/gate.hpp"
#include "core/os/socket.hpp"

namespace cmdq::app {
namespace {

void undo_interrupted_merges(const Context& context) {
  try {
    for (const os::Path& checkout : landing::undo_interrupted_moves(context.paths())) {
      context.notice(message("merge_undone",
                             "a merge was cut off, and {} is now as it was before that.",
                             os::short_path(checkout)));
    }
  } catch (const std::runtime_error& error) {
    context.notice(message("merge_not_undone",
                           "a merge was cut off, and could not be undone yet: {}", why(error)));
  }
}

}  // namespace

WallTime now() {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

Context::Context(os::Paths paths, Caller its_caller, OnNotice on_notice)
    : caller(std::move(its_caller)), paths_(std::move(paths)), on_notice_(std::move(on_notice)) {}

Context::~Context() = default;

store::Store& Context::store() {
  if (store_) {
    return *store_;
  }
  // An older broker could not read the migrated store. One that this release was installed over
  // hangs up, to hand over to its successor; any other has to be replaced.
  bool needs_broker = false;
  store_ = std::make_unique<store::Store>(paths_, [&] {
    needs_broker = !caller.is_run() && does_broker_stay(*this);
    if (needs_broker) {
      dismiss_broker(paths_);
    }
  });
  if (needs_broker) {
    reach_broker(*this);
  }
  if (!caller.is_run()) {
    undo_interrupted_merges(*this);
  }
  return *store_;
}

const config::Config& Context::config() {
  if (config_) {
    return *config_;
  }
  const os::Path file = paths_.config_file();
  try {
    const config::Config& loaded = config_.emplace(config::parse(config::read_text(file), file));
    std::ranges::for_each(loaded.warnings, on_notice_);
    return loaded;
  } catch (const std::exception& error) {
    const auto last_good = config::load_last_good(paths_);
    config_is_guess_ = !last_good;
    notice(joined({why(error), last_good ? message("last_good_settings",
                                                   "Until then the last good settings apply.")
                                         : Message()},
                  " "));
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
  caller.require_outside_run();
  config::Editor editor(paths_);
  for (const config::Change& change : changes) {
    editor.apply(change);
  }
  editor.save();
  config_ = config::parse(editor.text(), paths_.config_file());
  os::ring(paths_.socket());
}

void Context::edit(const std::function<void(store::Store&)>& change, Allowed allowed) {
  if (allowed == Allowed::outside_runs) {
    caller.require_outside_run();
  }
  // Connected before the write, so that the broker wakes even if this process is killed after it.
  const os::Fd bell = os::connect_to(paths_.socket());
  auto transaction = store().write();
  change(store());
  const bool stopped = store().switches().stopped;
  transaction.commit();

  if (stopped) {
    engine::publish(paths_, engine::summarize(store(), now()));
    notice(message("saved_while_stopped",
                   "the queue is stopped, so nothing runs until `cmdq start`."));
  } else if (!caller.is_run() && (!bell || !os::receive(bell.get()))) {
    try {
      reach_broker(*this);
    } catch (const std::exception& error) {
      notice(message("saved_but", "your change is saved, but {}", why(error)));
    }
  }
}

void Context::edit_quietly(const std::function<void(store::Store&)>& change) {
  const os::Fd bell = os::connect_to(paths_.socket());
  auto transaction = store().write();
  change(store());
  transaction.commit();
}

std::string remembered(Context& context, const std::string& name) {
  return context.store().screen_state(name);
}

void remember(Context& context, const std::string& name, const std::string& value) {
  context.store().save_screen_state(name, value);
}

std::int64_t revision(Context& context) {
  return context.store().revision();
}

std::string project_of(Context& context, const std::string& directory) {
  return context.store().project_of(directory);
}

}  // namespace cmdq::app
