#include <sys/utsname.h>

#include "cli/invocation.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

std::string versions() {
  utsname system{};
  ::uname(&system);
  std::string distribution;
  for (const std::string& line :
       text::split(os::read_file("/etc/os-release", 4096).value_or(""), '\n')) {
    if (line.starts_with("PRETTY_NAME=")) {
      distribution = text::replace_all(line.substr(line.find('=') + 1), "\"", "") + ", ";
    }
  }
  return "- cmdq " + std::string(app::own_version()) + " (" +
         std::string(name_of(app::Installation::own().way)) + ")" + "\n- " + distribution +
         std::data(system.sysname) + " " + std::data(system.release) + " " +
         std::data(system.machine) + '\n';
}

std::string checkup(app::Context& context) {
  std::string lines;
  for (const app::Finding& finding : app::run_checkup(context, false)) {
    lines += "- " + finding.name + " (" + std::string(name_of(finding.health)) + "): " +
             (finding.is_quoting ? "left out, as it may quote a secret; `cmdq doctor` shows it"
                                 : finding.detail) +
             '\n';
  }
  return lines;
}

std::string differences(const config::Settings& settings, const config::Settings& usual,
                        const std::string& where) {
  std::string lines;
  for (const config::Setting& setting : config::all_settings()) {
    const config::Value value = setting.get(settings);
    const bool is_free_text = setting.choices.empty() && !std::holds_alternative<bool>(value) &&
                              !std::holds_alternative<std::int64_t>(value);
    if (value != setting.get(usual)) {
      lines += "- " + std::string(setting.key) +
               (is_free_text ? " is set" : " = " + config::to_toml(value)) + where + '\n';
    }
  }
  return lines;
}

std::string changed_settings(app::Context& context) {
  const config::Config& config = context.config();
  std::string lines = differences(config.global, config::Config().global, "");
  for (const auto& [directory, settings] : config.projects) {
    lines += differences(settings, config.global, " in " + os::short_path(directory));
  }
  return lines.empty() ? "None.\n" : lines;
}

std::string feature_request() {
  return "## What I want to get done\n\n\n## How cmdq could help\n\n\n## What I do today\n\n\n## "
         "Versions\n\n" +
         versions();
}

std::string bug_report(app::Context& context) {
  return "## What I did\n\n\n## What I expected\n\n\n## What happened\n\n\n## Versions\n\n" +
         versions() + "\n## cmdq doctor\n\n" + checkup(context) + "\n## Changed settings\n\n" +
         changed_settings(context);
}

}  // namespace

int report_bug_command(Invocation& in) {
  bool is_feature = false;
  in.flag("--feature", is_feature, "Prepare a request instead");
  in.parse();
  const std::string report = is_feature ? feature_request() : bug_report(in.context());
  in.show(api::Json{{"text", report}}, [&] { in.out.data(report); });
  Printer::note(
      "nothing has been sent. Fill this in, read it over, and post it where you got cmdq.");
  return exit_ok;
}

}  // namespace cmdq::cli
