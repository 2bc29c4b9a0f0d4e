#pragma once

#include "app/caller.hpp"
#include "core/config/config.hpp"
#include "core/config/edit.hpp"
#include "core/queue/time.hpp"

namespace cmdq::store {
class Store;
struct PastRun;
}  // namespace cmdq::store

namespace cmdq::app {

WallTime now();

enum class Allowed : std::uint8_t { outside_runs, also_inside_a_run };

// What every operation works with. The store and the settings are opened on first use. A context
// serves one thread.
class Context {
 public:
  using OnNotice = std::function<void(const Message&)>;

  Context(os::Paths paths, Caller its_caller, OnNotice on_notice);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  Caller caller;

  // Tells the caller something beside the result, such as a warning.
  void notice(const Message& text) const { on_notice_(text); }

  const os::Paths& paths() const { return paths_; }
  store::Store& store();
  // Gives notice, once, of what is wrong with the file. While it is broken these are the last good
  // settings or, failing that, the defaults.
  const config::Config& config();
  const config::Settings& settings() { return config().global; }
  // Throws where config() would fall back on the defaults, which no broker may run with.
  void require_config();
  void change_config(const std::vector<config::Change>& changes);

  // Makes one durable edit and tells the broker, which is started unless the user has stopped it.
  void edit(const std::function<void(store::Store&)>& change,
            Allowed allowed = Allowed::outside_runs);
  // The same for what works without a broker: it starts none, and does not look at the caller's
  // role.
  void edit_quietly(const std::function<void(store::Store&)>& change);

 private:
  os::Paths paths_;
  OnNotice on_notice_;
  std::unique_ptr<store::Store> store_;
  std::optional<config::Config> config_;
  bool config_is_guess_ = false;
};

// What a front end keeps between its runs, such as its tabs. Empty if it has never been set.
std::string remembered(Context& context, const std::string& name);
void remember(Context& context, const std::string& name, const std::string& value);
// Goes up whenever anybody has changed the store.
std::int64_t revision(Context& context);
// What a directory in one of cmdq's worktrees stands for; otherwise itself.
std::string project_of(Context& context, const std::string& directory);

}  // namespace cmdq::app
