#pragma once

#include <functional>
#include <optional>

#include "core/config/config.hpp"
#include "core/config/edit.hpp"
#include "core/store/store.hpp"

namespace cmdq::cli {

WallTime now();
bool inside_a_run();
// An agent must not feed or approve itself. This stops accidents and loops, not a hostile process.
void refuse_inside_a_run();
// In a run, or in a tool of a person's own session.
bool inside_an_agent();
// For what would put words into a live session.
void refuse_inside_an_agent();

enum class Allowed : std::uint8_t { outside_runs, also_inside_a_run };

// What every command works with. The store and the settings are opened on first use.
class Context {
 public:
  Context() = default;
  explicit Context(os::Paths paths) : paths_(std::move(paths)) {}

  bool json = false;
  bool yes = false;
  bool as_codex_queue = false;
  std::vector<std::string> command_line;  // As it was given, with the program's name.

  Agent default_agent() const { return as_codex_queue ? Agent::codex : Agent::claude; }

  const os::Paths& paths();
  store::Store& store();

  // Reports what is wrong with the file, once. While it is broken these are the last good settings
  // or, failing that, the defaults.
  const config::Config& config();
  // Throws where config() would fall back on the defaults, which no broker may run with.
  void require_config();
  void change_config(const std::vector<config::Change>& changes);

  // Makes one durable edit and tells the broker, which is started unless the user has stopped it.
  void edit(const std::function<void(store::Store&)>& change,
            Allowed allowed = Allowed::outside_runs);
  // The same for what works without a broker: it starts none, and leaves all checks to the caller.
  void edit_quietly(const std::function<void(store::Store&)>& change);

 private:
  std::optional<os::Paths> paths_;
  std::optional<store::Store> store_;
  std::optional<config::Config> config_;
  bool config_is_guess_ = false;
};

}  // namespace cmdq::cli
