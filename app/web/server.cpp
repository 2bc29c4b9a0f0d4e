#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

#include "app/web/web.hpp"
#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/os/platform.hpp"
#include "core/store/store.hpp"
#include "core/text/address.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

constexpr Seconds patience_with_server{20};

// The server writes its process id and its port there once it listens.
std::optional<std::string> port_of_server(const os::Paths& paths) {
  const auto holder = os::lock_holder(paths.web_lock());
  const auto words = text::split(os::read_file(paths.web_port(), 64).value_or(""), ' ');
  return holder && words.size() == 2 && words[0] == std::to_string(*holder)
             ? std::optional(words[1])
             : std::nullopt;
}

void launch_server(Context& context, const std::string& port) {
  const os::Paths& paths = context.paths();
  os::Environment environment = context.caller.environment;
  if (environment.contains("CMDQ_HOME")) {
    environment["CMDQ_HOME"] = paths.state_dir;  // It may have been relative.
  }
  const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
  const os::Fd errors = os::file_holding("");
  const pid_t server = os::spawn({.argv = {os::sibling_program("cmdq-web"), "--port", port},
                                  .environment = environment,
                                  .fds = {nothing.get(), nothing.get(), errors.get()}});
  bool has_left = false;
  os::poll_until(patience_with_server, [&] {
    has_left = has_left || ::waitpid(server, nullptr, WNOHANG) != 0;
    return port_of_server(paths) || (has_left && !os::lock_holder(paths.web_lock()));
  });
  if (!port_of_server(paths)) {
    throw Refusal(message("web_did_not_start", "the web server did not start: {}",
                          text::one_line(os::read_back(errors))));
  }
}

std::string link_with_code(const std::string& url, const WebKey& code) {
  return url + "/#code=" + code.secret;
}

}  // namespace

WebServer start_web(Context& context, const std::optional<std::string>& port) {
  context.caller.require_person();
  context.require_config();
  const auto asked =
      port ? std::optional(config::parse_change("web.port", {*port}, std::nullopt).value)
           : std::nullopt;
  const std::string wanted =
      std::to_string(asked ? std::get<std::int64_t>(*asked) : context.settings().web_port);
  store::Store& store = context.store();
  if (!port_of_server(context.paths())) {
    launch_server(context, wanted);
  }
  const std::string in_use = port_of_server(context.paths()).value_or("");
  if (port && wanted != "0" && wanted != in_use) {
    throw Refusal(message("web_on_other_port",
                          "the web server is running on port {}. `cmdq web --stop` ends it.",
                          in_use));
  }
  const std::vector<WebKey> keys = store.web_keys();
  const auto token = std::ranges::find(keys, WebKey::Kind::token, &WebKey::kind);
  return {"http://127.0.0.1:" + in_use, token == keys.end() ? "" : token->secret};
}

bool stop_web(Context& context) {
  context.caller.require_person();
  const os::Path lock = context.paths().web_lock();
  const auto holder = [&] {
    const pid_t server = os::lock_holder(lock).value_or(0);
    return server > 0 ? std::vector{server} : std::vector<pid_t>();
  };
  const bool was_running = !holder().empty();
  os::end_processes(holder, patience_with_server);
  return was_running;
}

std::optional<std::string> open_browser(Context& context, const WebServer& server) {
  const Caller& caller = context.caller;
  std::string link = link_with_code(server.url, make_key(context, WebKey::Kind::browser_code));
  const auto chosen = caller.variable("BROWSER");
  const bool has_desktop = os::opener_name() == "open"
                               ? !caller.variable("SSH_CONNECTION")
                               : caller.variable("DISPLAY") || caller.variable("WAYLAND_DISPLAY");
  const auto opener =
      chosen && chosen->starts_with('/')
          ? std::optional<os::Path>(*chosen)
          : os::find_program(chosen.value_or(std::string(os::opener_name())), caller.search_path());
  if (!opener || (!has_desktop && !chosen)) {
    return link;
  }
  const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
  os::spawn({.argv = {*opener, link},
             .environment = caller.environment,
             .fds = {nothing.get(), nothing.get(), nothing.get()}});
  return std::nullopt;
}

Pairing pair_device(Context& context, const std::optional<std::string>& name) {
  const WebServer server = start_web(context, std::nullopt);
  const auto address = text::parse_address(context.settings().web_public_url);
  if (!address) {
    context.notice(message(
        "no_public_url",
        "web.public_url is not set, so this link works only here or through an SSH tunnel."));
  }
  const WebKey code = make_key(context, WebKey::Kind::device_code, name.value_or(""));
  return {link_with_code(address ? address->origin() : server.url, code),
          code.created_at + life_of_a_code};
}

}  // namespace cmdq::app
