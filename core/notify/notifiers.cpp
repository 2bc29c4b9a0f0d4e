#include "core/notify/notifiers.hpp"

#include <nlohmann/json.hpp>

#include "core/os/paths.hpp"
#include "core/text/address.hpp"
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

std::string in_query(std::string_view value) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : value) {
    const auto byte = static_cast<unsigned char>(c);
    encoded += std::isalnum(byte) != 0 ? std::string(1, c)
                                       : std::string{'%', digits[byte / 16], digits[byte % 16]};
  }
  return encoded;
}

// A line of curl's configuration.
std::string curl_option(const std::string& name, std::string value) {
  for (const auto& [from, to] : {std::pair("\\", R"(\\)"), {"\"", R"(\")"}, {"\n", R"(\n)"}}) {
    value = text::replace_all(value, from, to);
  }
  return name + " = \"" + value + "\"\n";
}

// Titles and details may quote a prompt, so by default it names only the task and what has
// happened.
std::string ntfy_order(const Event& event, const config::Settings& settings,
                       const language::Language& language) {
  const std::array kinds{phrase("Done"),
                         phrase("Failed"),
                         phrase("Interrupted"),
                         phrase("Needs you"),
                         phrase("Usage limit"),
                         phrase("An account is held"),
                         phrase("Two runs edit one file"),
                         phrase("Resumed"),
                         phrase("Digest")};
  const std::string task = event.task ? std::to_string(number(*event.task)) : "";
  const Wording plain{"cmdq", language.say(joined({verbatim(event.task ? label(*event.task) : ""),
                                                   kinds.at(static_cast<std::size_t>(event.kind))},
                                                  " "))};
  const Wording wording = settings.ntfy_text ? wording_of(event, language) : plain;
  std::string view = event.kind == EventKind::digest ? "morning" : "queue";
  if (event.kind == EventKind::needs_input || event.kind == EventKind::failed) {
    view = event.task ? "inbox/task/" + task : "inbox";
  } else if (event.task) {
    view = "task/" + task;
  }
  const auto page = text::parse_address(settings.web_public_url);
  const text::Address topic = text::parse_address(settings.ntfy_url).value_or(text::Address());
  return curl_option("url", topic.origin() + topic.path +
                                (text::contains(topic.path, "?") ? '&' : '?') +
                                "title=" + in_query(wording.title) +
                                (page ? "&click=" + in_query(page->origin() + "/#/" + view) : "")) +
         curl_option("header", "Content-Type: text/plain; charset=utf-8") +
         curl_option("data-raw", text::harmless(text::first_bytes(wording.message, 3000)));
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
  // curl has the system's certificates and proxies. It gets the address on standard input, since
  // the topic's name is its password.
  if (!text::is_blank(settings.ntfy_url)) {
    const os::Path curl =
        os::find_program("curl", os::env("PATH").value_or("")).value_or("/usr/bin/curl");
    notifiers.push_back({.name = "ntfy",
                         .command = kept({curl, "--disable", "--silent", "--show-error", "--fail",
                                          "--globoff", "--config", "-"}),
                         .input = ntfy_order(event, settings, language)});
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
