#include "core/agents/inquiry.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <stdexcept>

#include "core/agents/env_command.hpp"
#include "core/agents/environment.hpp"
#include "core/agents/variables.hpp"
#include "core/agents/verdict.hpp"
#include "core/language/refusal.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

// Some changes of login leave no trace in a file, such as those in the macOS keychain.
constexpr std::chrono::minutes report_lasts{10};

// One shell asks both questions, so that a run.env_command runs once.
constexpr const char* script = R"(printf '\ncmdq-withheld %s\n' "$CMDQ_WITHHELD"
version=$("$1" --version </dev/null)
case $? in 126 | 127) exit 127 ;; esac
echo cmdq-version $version
exec "$@")";

Message keeps_trying() {
  return message(
      "keeps_trying",
      "cmdq keeps trying. Check that the client works in a terminal; `cmdq probe` tries now.");
}

// The rest of the line that the script began with this word.
std::optional<std::string> said_after(std::string_view word, std::string_view output) {
  for (const std::string& line : text::split(output, '\n')) {
    if (line.starts_with(word)) {
      return std::string(text::trim(line.substr(word.size())));
    }
  }
  return std::nullopt;
}

// From "2.1.358 (Claude Code)" or "codex-cli 0.177.3".
std::string version_in(const std::string& line) {
  for (const std::string& word : text::split(line, ' ')) {
    const std::string number = word.substr(word.starts_with('v') ? 1 : 0);
    if (number.find_first_of("0123456789") == 0 && std::ranges::count(number, '.') >= 2) {
      return text::plain_word(number);
    }
  }
  return "";
}

// A suffix such as "-alpha.2" does not count.
std::vector<int> numbers_in(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string& part :
       text::split(version.substr(0, version.find_first_not_of("0123456789.")), '.')) {
    numbers.push_back(text::parse_number<int>(part).value_or(0));
  }
  return numbers;
}

std::string fingerprint_of(const Setup& setup) {
  std::error_code missing;
  const os::Path file = std::filesystem::canonical(setup.program, missing);
  const auto changed = std::filesystem::last_write_time(file, missing).time_since_epoch();
  std::string all = text::join(setup.wrapper, "\n") + '\n' + file.string() + '\n' +
                    std::to_string(std::chrono::floor<Millis>(changed).count()) + '\n' +
                    setup.request.directory.string() + '\n' + setup.request.home +
                    (setup.request.api_billing ? "\napi\n" : "\n") +
                    adapter_for(setup.request.agent).login_fingerprint(setup.request);
  for (const auto& [name, value] : setup.environment) {
    // It is stored, so no secret goes into it.
    const bool has_value = name == "PATH" || name == withheld_variable ||
                           (is_stored(name, value) && !is_short_lived(name));
    all.append("\n").append(name).append("=").append(has_value ? value : "");
  }
  return std::to_string(std::hash<std::string>()(all));
}

std::optional<Blocker> trouble_in(Agent agent, const InquiryEnd& end) {
  const std::string name(name_of(agent));
  const std::string complaint = text::closing_line(end.error_output, 300);
  const bool has_reached_the_client = said_after("cmdq-withheld", end.output).has_value();
  const auto lines = text::split(end.error_output, '\n');
  if (!has_reached_the_client && end.code == exit_login_blocked && lines.size() >= 2) {
    return Blocker{.reason = Message::decode(lines.at(lines.size() - 2)),
                   .advice = Message::decode(lines.back())};
  }
  if (end.code > 128) {
    return Blocker{
        .reason = message("start_ended_by_signal", "{} has not started: it was ended by signal {}",
                          name, end.code.value_or(0) - 128),
        .advice = keeps_trying(),
        .may_pass = true};
  }
  if (!has_reached_the_client) {
    Message ending = end.code ? message("exit_code", "exit code {}", *end.code)
                              : message("no_end_within", "no end within {} s", end.timeout.count());
    return Blocker{.reason = message("env_command_failed",
                                     "run.env_command did not start the client, with {}{}", ending,
                                     after_colon(complaint)),
                   .advice = message(
                       "try_env_command",
                       "Try it in the project's directory, put it right, then run `cmdq probe`.")};
  }
  if (!end.code) {
    return Blocker{
        .reason = message("start_timed_out", "{} has not started: it gave no answer within {} s",
                          name, end.timeout.count()),
        .advice = keeps_trying(),
        .may_pass = true};
  }
  if (end.code == os::exit_not_found && !said_after("cmdq-version", end.output)) {
    return Blocker{
        .reason = message("client_cannot_run", "{} cannot be run: {}", name, complaint),
        .advice = message("refresh_from_shell",
                          "If it works in your shell, run `cmdq edit ID --refresh-env` there.")};
  }
  // A client that leaves without an answer would fail a run in the same way, which tells more.
  return std::nullopt;
}

}  // namespace

Inquiry inquiry_for(Setup setup, const os::Path& neutral_directory) {
  const Adapter& adapter = adapter_for(setup.request.agent);
  if (setup.wrapper.empty() && !adapter.has_project_settings(setup.request.directory)) {
    setup.request.directory = neutral_directory;
  }
  // A run.env_command may first have to fetch secrets or build a shell, so it gets all of the time.
  Inquiry inquiry{.fingerprint = fingerprint_of(setup),
                  .timeout = setup.wrapper.empty()
                                 ? std::min(inquiry_timeout, setup.policy.start_up)
                                 : setup.policy.start_up};
  setup.wrapper.insert(setup.wrapper.end(), {"/bin/sh", "-c", script, "sh"});
  inquiry.invocation = {.command = setup.command(adapter.login_arguments(setup.policy)),
                        .input = std::string(adapter.login_question)};
  inquiry.invocation.command.environment[run_variable] = "inquiry";
  return inquiry;
}

bool has_heard_enough(Agent agent, std::string_view output) {
  const auto has_told_login = adapter_for(agent).has_told_login;
  return has_told_login == nullptr || has_told_login(output);
}

ClientReport read_report(Agent agent, const InquiryEnd& end, WallTime now) {
  ClientReport report{.at = now,
                      .version = version_in(said_after("cmdq-version", end.output).value_or("")),
                      .withheld = said_after("cmdq-withheld", end.output).value_or("")};
  adapter_for(agent).read_login(end.output, report);
  if (!report.login) {
    report.trouble = trouble_in(agent, end);
  }
  return report;
}

ClientReport ask_client(const Setup& setup, const os::Path& neutral_directory, WallTime now) {
  Inquiry inquiry = inquiry_for(setup, neutral_directory);
  auto& [command, question] = inquiry.invocation;
  os::Pipe input = os::make_pipe();
  os::write_all(input.write_end.get(), question, "the question");
  const os::Fd output = os::nameless_file();
  const os::Fd errors = os::nameless_file();
  command.fds = {input.read_end.get(), output.get(), errors.get()};
  command.lifetime = os::Lifetime::with_parent;
  const pid_t client = os::spawn(command);

  // The client shares the file's position, so that must not be moved while it writes.
  const auto written = [&] {
    std::string bytes(std::size_t{1} << 20U, '\0');
    const ssize_t count = ::pread(output.get(), bytes.data(), bytes.size(), 0);
    bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return bytes;
  };
  int status = 0;
  const bool has_ended = os::poll_until(inquiry.timeout, [&] {
    if (input.write_end && has_heard_enough(setup.request.agent, written())) {
      input.write_end = os::Fd();
    }
    return ::waitpid(client, &status, WNOHANG) != 0;
  });
  if (!has_ended) {
    ::kill(-client, SIGKILL);
    os::wait_for_exit(client);
  }
  return read_report(setup.request.agent,
                     {.output = written(),
                      .error_output = os::read_back(errors),
                      .code = has_ended ? std::optional(os::exit_code(status)) : std::nullopt,
                      .timeout = inquiry.timeout},
                     now);
}

std::string ask_version(const Setup& setup) {
  const auto finished =
      os::run_within({.argv = {setup.program, "--version"}, .environment = setup.environment}, "",
                     {.time = inquiry_timeout, .output_bytes = 4096});
  std::string version = finished ? version_in(text::one_line(finished->out)) : "";
  if (version.empty()) {
    throw Refusal(finished ? message("version_failed", "`{} --version` failed: {}",
                                     name_of(setup.request.agent),
                                     brief(finished->out + ' ' + finished->err))
                           : message("version_silent", "`{} --version` gave no answer",
                                     name_of(setup.request.agent)));
  }
  return version;
}

std::optional<Blocker> judge_version(Agent agent, const std::string& version) {
  const std::string oldest(adapter_for(agent).oldest_version);
  if (version.empty() || numbers_in(version) >= numbers_in(oldest)) {
    return std::nullopt;
  }
  return Blocker{.reason = message("client_too_old", "{} {} is too old; cmdq needs {} or later",
                                   title_of(agent), version, oldest),
                 .advice = message("update_client", "Run `{} update`.", name_of(agent))};
}

std::optional<Blocker> judge_report(const Setup& setup, const ClientReport& report) {
  const Agent agent = setup.request.agent;
  const std::string name(name_of(agent));
  if (auto too_old = judge_version(agent, report.version)) {
    return too_old;
  }
  if (report.trouble || setup.request.api_billing) {
    return report.trouble;
  }
  Message or_log_in =
      agent == Agent::claude
          ? message("or_log_in_to_claude", "For a subscription, run `claude` and /login.")
          : message("or_log_in_to_codex", "For a subscription, run `codex login`.");
  if (report.is_billed) {
    return Blocker{.reason = message(
                       "login_is_billed",
                       "{} would use {}, which is billed by the token, and {}.api_billing is off",
                       name, phrase(report.login.value_or("")), name),
                   .advice = joined({how_to_opt_in(agent), or_log_in}, " ")};
  }
  const auto withheld = text::split(text::replace_all(report.withheld, " ", ""), ',');
  if (std::ranges::count(withheld, report.key_variable) > 0) {
    return key_withheld(agent, report.login.value_or(""), report.key_variable);
  }
  // Naming a provider's key in run.pass_env is consent to that provider's bill.
  if (!report.key_variable.empty() &&
      std::ranges::count(setup.policy.pass_env, report.key_variable) == 0) {
    return Blocker{
        .reason = message(
            "provider_is_billed",
            "{} would use {} with {}, which is billed by the token, and {}.api_billing is off",
            name, report.login.value_or(""), report.key_variable, name),
        .advice = message("name_provider_key",
                          "To pay that, name {} in run.pass_env. If only your shell has it, then "
                          "run `cmdq edit ID --refresh-env` there.",
                          report.key_variable)};
  }
  if (report.login == "" && !withheld.empty()) {
    return Blocker{
        .reason =
            message("only_a_key",
                    "{} has no login but {}, which is kept from runs while {}.api_billing is off",
                    name, withheld.front(), name),
        .advice = joined({how_to_opt_in(agent), or_log_in}, " ")};
  }
  return std::nullopt;
}

bool wants_api_billing(const Blocker& blocker) {
  return blocker.advice.mentions("opt_in_to_billing");
}

bool is_fresh(const ClientReport& report, WallTime now) {
  return std::chrono::abs(now - report.at) <
         (report.trouble ? backoff(report.troubles_in_a_row) : report_lasts);
}

}  // namespace cmdq::agents
