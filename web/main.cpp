// cmdq-web [--port N]: the web server, which `cmdq web` or the broker starts.
// cmdq-web --succeed N: the same, in place of an older one on that port, whose keys stay good.
// cmdq-web --openapi: prints the description of the API.

#include <fcntl.h>

#include <csignal>
#include <iostream>

#include "api/shapes.hpp"
#include "app/queue/change_watch.hpp"
#include "core/os/lock.hpp"
#include "core/os/own_program.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"
#include "web/server.hpp"

namespace cmdq::web {
namespace {

// Whoever has a key is a person, also if a session's tool has started the broker that started this.
Site own_site() {
  app::Caller caller = app::Caller::in(os::home_directory(), os::current_environment());
  caller.require_outside_run();
  caller.role = app::Role::person;
  caller.is_remote = caller.can_be_asked = true;
  return {os::Paths::from_environment(), caller};
}

// Returns when a signal says to leave, or an upgrade has replaced the program.
void watch(app::Context& context, Changes& changes, int signals, const os::OwnProgram& program) {
  app::ChangeWatch writes(context.paths());
  const auto state = [&] {
    std::error_code none;
    return std::pair(app::revision(context),
                     std::filesystem::last_write_time(context.paths().config_file(), none));
  };
  for (auto known = state();;) {
    const auto look = writes.next_look();
    const auto ready = os::wait_for_any(
        {signals, writes.fd()}, look ? std::optional(*look - os::awake_time()) : std::nullopt);
    if (std::ranges::count(ready, signals) > 0 || program.is_replaced()) {
      return;
    }
    if (!ready.empty()) {
      writes.hear(os::awake_time());
    }
    if (!writes.is_due(os::awake_time())) {
      continue;
    }
    if (const auto current = state(); current != known) {
      known = current;
      changes.announce();
    }
  }
}

void serve(std::optional<int> port, bool keeps_keys) {
  const os::OwnProgram program("cmdq-web");
  std::signal(SIGPIPE, SIG_IGN);
  const os::Fd signals = os::signal_pipe({SIGTERM, SIGINT, SIGHUP});
  const Site site = own_site();
  site.paths.create_state_directories();
  const os::Fd lock = os::try_lock_as_process(site.paths.web_lock());
  if (!lock) {
    return;
  }
  app::Context context = site.context();
  Changes changes(site);
  Server server(site, changes);
  const int bound = server.bind(port.value_or(static_cast<int>(context.settings().web_port)));
  if (!keeps_keys) {
    app::end_local_keys(context);
    app::make_key(context, WebKey::Kind::token);
  }
  bool hands_over = false;
  std::thread serving([&] { server.serve(); });
  os::poll_until(Seconds(10), [&] { return server.is_running(); });
  try {
    os::replace_file(site.paths.web_port(),
                     std::to_string(::getpid()) + ' ' + std::to_string(bound), os::Survive::crash);
    watch(context, changes, signals.get(), program);
    hands_over = !os::is_ready(signals.get());
    if (!hands_over) {
      app::end_local_keys(context);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  server.stop();
  changes.close();
  serving.join();
  if (hands_over) {
    ::fcntl(lock.get(), F_SETFD, 0);
    os::become(program.file(), {program.file(), "--succeed", std::to_string(bound)});
  }
}

}  // namespace
}  // namespace cmdq::web

int main(int argc, char** argv) {
  using namespace cmdq;
  try {
    const std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "--openapi") {
      std::cout << api::openapi_document().dump(1) << '\n';
    } else if (argc == 1 || (argc == 3 && (mode == "--port" || mode == "--succeed"))) {
      web::serve(argc == 3 ? text::parse_number<int>(argv[2]) : std::nullopt, mode == "--succeed");
    } else {
      std::cerr << "`cmdq web` starts this program.\n";
      return 2;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
