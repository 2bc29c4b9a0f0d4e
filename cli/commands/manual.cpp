#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

// The manual page, in roff, from the help of the commands and the settings.

namespace cmdq::cli {
namespace {

constexpr const char* opening = R"(.ad l
.nh
.SH NAME
cmdq \- queue Claude Code and Codex tasks, and walk away
.SH SYNOPSIS
.B cmdq
.RI [ COMMAND " [" OPTIONS ]]
.SH DESCRIPTION
cmdq runs queued tasks through the official clients, continues in the same session when a usage limit
resets, and gathers what needs you in one inbox. Alone, it opens its screen. As
.BR cq ,
it takes the words of codex\-queue.
.PP
Every command takes \fB\-\-json\fR, \fB\-\-yes\fR and \fB\-\-help\fR.
)";

constexpr const char* closing = R"(.SH EXIT STATUS
0 for success, 1 if it was refused or failed, 2 for bad input, and 124 if \fBwait\fR timed out.
.SH FILES
.TP
.I ~/.config/cmdq/config.toml
The settings.
.TP
.I ~/.local/state/cmdq
The queue and its logs.
.PP
If \fBCMDQ_HOME\fR is set, both are in that directory.
.SH SEE ALSO
The guides in \fIshare/doc/cmdq\fR, under the prefix that cmdq is installed in.
)";

// A line of plain text.
std::string line(std::string text) {
  for (const auto& [plain, escaped] : {std::pair{"\\", "\\e"},
                                       {"-", "\\-"},
                                       {"'", "\\(aq"},
                                       {"`", "\\(ga"},
                                       {"~", "\\(ti"},
                                       {"…", "..."}}) {
    text = text::replace_all(text, plain, escaped);
  }
  return "\\&" + text + '\n';
}

std::string entry(const std::string& term, const std::string& meaning) {
  return ".TP\n.B\n" + line(term) + line(meaning);
}

std::string section(const std::string& name, const Command& command, const Help& help) {
  std::string roff = ".SS\n" + line("cmdq " + name) +
                     line(std::string(command.summary) + ". For example:") + ".IP\n" +
                     line(command.example);
  for (const Parameter& parameter : help.parameters) {
    const std::string last = parameter.options.empty() ? "" : parameter.options.back();
    if (last != "--json" && last != "--yes" && last != "--help") {
      roff += entry(std::string(text::trim(text::join(parameter.options, ", ") + " " +
                                           parameter.placeholder)),
                    parameter.help);
    }
  }
  return roff;
}

std::string manual_page() {
  std::string roff = R"(.TH CMDQ 1 "" "cmdq )" + std::string(app::own_version()) + "\"\n" +
                     opening + ".SH COMMANDS\n";
  for (const Command& command : all_commands()) {
    const Help help = help_of(command);
    roff += section(command.name, command, help);
    for (const Command& action : help.actions) {
      roff += section(std::string(command.name) + " " + action.name, action,
                      help_of(command, action.name));
    }
  }
  roff += ".SH SETTINGS\n";
  for (const config::Setting& setting : config::all_settings()) {
    roff += entry(std::string(setting.key) + " = " + config::to_toml(setting.default_value),
                  std::string(setting.help));
  }
  return roff + closing;
}

}  // namespace

int manual_command(Invocation& in) {
  in.parse();
  return in.show(api::Json{{"text", manual_page()}}, [&] { in.out.data(manual_page()); });
}

}  // namespace cmdq::cli
