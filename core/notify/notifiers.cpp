#include "core/notify/notifiers.hpp"

#include <nlohmann/json.hpp>

#include "core/os/paths.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::notify {
namespace {

os::Command kept(std::vector<std::string> argv) {
  argv.insert(argv.begin(), {os::sibling_program("cmdq-keeper"), "notifier"});
  return {.argv = std::move(argv), .environment = os::current_environment()};
}

std::vector<std::string> desktop_arguments(const os::Path& program, const Wording& wording) {
  const std::string title = "cmdq: " + text::one_line(wording.title);
  const std::string body = text::one_line(wording.message);
  if (program.filename() == "osascript") {
    // As arguments of the script, so that the text never becomes AppleScript.
    return {program,
            "-e",
            "on run argv",
            "-e",
            "display notification (item 2 of argv) with title (item 1 of argv)",
            "-e",
            "end run",
            title,
            body};
  }
  // notify-send reads backslash escapes in the body, and the desktop reads markup.
  return {program, "--app-name=cmdq", "--", title,
          text::replace_all(text::markup_escaped(body), "\\", "\\\\")};
}

}  // namespace

std::optional<os::Path> desktop_program() {
  const std::string path = os::env("PATH").value_or("/usr/bin");
  const auto notify_send = os::find_program("notify-send", path);
  return notify_send ? notify_send : os::find_program("osascript", path);
}

std::vector<Notifier> notifiers_for(const Event& event, const config::Settings& settings) {
  const language::Language language(settings.language);
  const Wording wording = wording_of(event, language);
  std::vector<Notifier> notifiers;
  if (const auto program = settings.notify_desktop ? desktop_program() : std::nullopt) {
    notifiers.push_back(
        {.name = program->filename(), .command = kept(desktop_arguments(*program, wording))});
  }
  if (!text::is_blank(settings.notify_command)) {
    notifiers.push_back({.name = "notify.command",
                         .command = kept({"/bin/sh", "-c", settings.notify_command}),
                         .input = to_json(event, language) + '\n'});
  }
  return notifiers;
}

Wording wording_of(const Event& event, const language::Language& language) {
  const std::string detail = language.say(event.detail);
  return {.title = language.say(event.title),
          .message = event.until ? language.say("Resets {}. {}",
                                                {text::local_time(*event.until, event.at), detail})
                                 : detail};
}

std::string to_json(const Event& event, const language::Language& language) {
  const Wording wording = wording_of(event, language);
  using Json = nlohmann::ordered_json;
  const Json object{{"id", event.id},
                    {"kind", name_of(event.kind)},
                    {"task", event.task ? Json(number(*event.task)) : Json()},
                    {"path", event.path.empty() ? Json() : Json(event.path)},
                    {"title", wording.title},
                    {"message", wording.message},
                    {"at", text::rfc3339(event.at)},
                    {"until", event.until ? Json(text::rfc3339(*event.until)) : Json()},
                    {"read", event.read}};
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cmdq::notify
