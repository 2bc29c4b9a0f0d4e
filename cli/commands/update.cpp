#include <unistd.h>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/releases.hpp"
#include "cli/terminal.hpp"
#include "core/os/socket.hpp"

namespace cmdq::cli {
namespace {

std::optional<Release> look_for_release(const std::string& source) {
  try {
    return newest_release(source);
  } catch (const std::runtime_error& error) {
    throw Refusal(message(
        "releases_unreadable",
        "cannot read the releases of {}. {} If it has moved, run scripts/install in a new clone.",
        source, why(error)));
  }
}

}  // namespace

int update_command(Context& context, Arguments& arguments) {
  bool only_check = false;
  arguments.flag("--check", only_check, "Only say whether there is one");
  arguments.parse();
  refuse_inside_a_run();

  const std::string installed = "cmdq " + std::string(own_version());
  const auto source = installed_source();
  const auto newest = source ? look_for_release(*source) : std::nullopt;
  const auto conclude = [&](std::string_view status, const std::string& message) {
    if (context.json) {
      json::print_update(status, newest ? std::optional(newest->version) : std::nullopt, source);
    } else {
      print(message);
    }
    return exit_ok;
  };
  if (!source) {
    return conclude(
        "packaged",
        installed +
            " was not installed from git. Update it with your package manager, as in\n"
            "`sudo apt install ./cmdq_VERSION_amd64.deb`, or unpack the newer tarball over it.");
  }
  if (!newest) {
    return conclude("current",
                    installed + " is current: " + *source + " has no release, tagged like v1.2.3.");
  }
  if (version_numbers(newest->version) <= version_numbers(own_version())) {
    return conclude("current", installed + " is current.");
  }
  const std::string news =
      "This is " + installed + ", and " + *source + " has " + newest->version + ".";
  if (only_check) {
    return conclude("available", news + " `cmdq update` installs it.");
  }
  confirm(
      news +
          " Building it takes some minutes and may install Debian packages; running tasks go on.",
      context.yes);
  install_release(*source, *newest, context.json ? STDERR_FILENO : STDOUT_FILENO);
  os::ring(context.paths().socket());  // The broker then hands over to the new one.
  return conclude("updated", "Installed cmdq " + newest->version +
                                 ". `cmdq setup` brings the plugin up to date.");
}

}  // namespace cmdq::cli
