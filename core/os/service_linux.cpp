#include <unistd.h>

#include "core/os/paths.hpp"
#include "core/os/service.hpp"

namespace cmdq::os {
namespace fs = std::filesystem;
namespace {

Path unit_file(const Service& service) {
  return user_config_directory() / "systemd/user" / (service.name + ".service");
}

// What `systemctl enable` would make, which that cannot do without a running manager.
Path enabling_link(const Service& service) {
  return unit_file(service).parent_path() / "default.target.wants" / unit_file(service).filename();
}

// In a unit file % begins a specifier, and inside quotes a backslash begins an escape.
std::string escaped(const std::string& value, bool in_quotes) {
  std::string text;
  for (const char c : value) {
    if (c == '%' || (in_quotes && (c == '"' || c == '\\'))) {
      text += c == '%' ? '%' : '\\';
    }
    text += c == '\n' ? ' ' : c;
  }
  return in_quotes ? '"' + text + '"' : text;
}

std::optional<std::string> systemctl(std::vector<std::string> arguments) {
  const auto program = find_program("systemctl", env("PATH").value_or(""));
  if (!program) {
    return "there is no systemctl";
  }
  arguments.insert(arguments.begin(), {*program, "--user"});
  Command command{.argv = std::move(arguments), .environment = current_environment()};
  // cron sets no such variable, and without it systemctl finds no manager.
  command.environment.try_emplace("XDG_RUNTIME_DIR", "/run/user/" + std::to_string(::getuid()));
  const Finished finished = run(std::move(command));
  return finished.code == 0 ? std::nullopt : std::optional(finished.err);
}

std::string program_line(const Service& service) {
  return "ExecStart=" + escaped(service.program, true) + '\n';
}

std::string log_line(const Service& service) {
  return "StandardError=append:" + escaped(service.log, false) + '\n';
}

}  // namespace

Path install_service(const Service& service) {
  std::string unit = "[Unit]\nDescription=" + service.name + "\n\n[Service]\n";
  const auto add = [&](const char* key, const std::string& value) {
    unit.append(key).append("=").append(value).append("\n");
  };
  unit += program_line(service);
  for (const auto& [name, value] : service.environment) {
    add("Environment", escaped(std::string(name).append("=").append(value), true));
  }
  add("EnvironmentFile", "-" + escaped(service.environment_file, false));
  unit += log_line(service);
  unit +=
      "Restart=on-failure\nRestartSec=1\n# Its runs outlive "
      "it.\nKillMode=process\n\n[Install]\nWantedBy=default.target\n";

  fs::create_directories(enabling_link(service).parent_path());
  replace_file(unit_file(service), unit, Survive::power_cut);
  fs::remove(enabling_link(service));
  fs::create_symlink(unit_file(service), enabling_link(service));
  systemctl({"daemon-reload"});
  return unit_file(service);
}

bool is_installed(const Service& service) {
  const std::string unit = read_file(unit_file(service), std::size_t{1} << 20U).value_or("");
  return unit.find(program_line(service)) != std::string::npos &&
         unit.find(log_line(service)) != std::string::npos;
}

std::optional<std::string> start_service(const Service& service) {
  // systemd refuses a sixth start within ten seconds, unless its count is reset.
  systemctl({"reset-failed", unit_file(service).filename()});
  // "start" would do nothing while systemd has yet to notice that the last process has left.
  return systemctl({"restart", unit_file(service).filename()});
}

bool remove_service(const Service& service) {
  fs::remove(enabling_link(service));
  if (!fs::remove(unit_file(service))) {
    return false;
  }
  systemctl({"daemon-reload"});
  return true;
}

const char* service_advice() {
  return "On a server, run `loginctl enable-linger` once. Without lingering, systemd ends your "
         "services when you log out, and starts none at boot.";
}

}  // namespace cmdq::os
