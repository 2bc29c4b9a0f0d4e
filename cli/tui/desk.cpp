#include "cli/tui/desk.hpp"

#include <algorithm>
#include <map>

#include "cli/terminal.hpp"
#include "cli/tui/dialogs.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli::tui {

std::string key_label(const std::string& key) {
  const std::map<std::string, std::string> names{
      {"enter", "Enter"}, {"alt+enter", "Alt-Enter"}, {"esc", "Esc"},   {"tab", "Tab"},
      {"space", "Space"}, {"backspace", "Backspace"}, {"delete", "Del"}};
  if (names.contains(key)) {
    return names.at(key);
  }
  if (key.starts_with("ctrl+") && key.size() == 6) {
    return {'^', static_cast<char>(std::toupper(key.back()))};
  }
  if (key.starts_with("alt+")) {
    return "Alt-" + key.substr(4);
  }
  return key.size() > 1 && key.starts_with('f') ? 'F' + key.substr(1) : key;
}

Lines describe(const Offers& offers) {
  Lines items;
  for (const Offer& offer : offers) {
    if (offer.is_listed) {
      items.push_back({{offer.key.empty() ? "" : key_label(offer.key) + ' ', Tone::accent,
                        Face::bold, offer.run},
                       {offer.label, Tone::dim, Face::regular, offer.run}});
    }
  }
  return items;
}

Offer unlisted(Offer offer) {
  offer.is_listed = false;
  return offer;
}

Desk::Desk(Console& terminal) : console(terminal) {
  catch_up();
}

std::string Desk::key_of(Action action) {
  return settings().keys.at(static_cast<std::size_t>(action));
}

std::string Desk::time_of(WallTime time) const {
  const Words parts = text::split(text::one_line(text::local_minute(time, now())), ' ');
  return parts.size() == 3 ? say(parts[0] + " {}", parts[1]) + ' ' + parts[2]
                           : text::join(parts, " ");
}

Offer Desk::offer(Action action, Handler run, const std::string& label) {
  return {.key = key_of(action),
          .label = label.empty() ? say(config::shortcut_for(action).label) : label,
          .run = std::move(run)};
}

void Desk::run(Call call) {
  if (rehearsal) {
    rehearsal(call);
    return;
  }
  const Words words = call.words;
  const std::string input = call.input;
  const Millis patience = call.must_finish ? Millis(60'000) : Millis(250);
  jobs.run(words, input, patience, [this, call = std::move(call)](const os::Finished& finished) {
    conclude(call, finished);
  });
}

void Desk::conclude(const Call& call, const os::Finished& finished) {
  catch_up();
  if (finished.code == 0) {
    if (call.then) {
      call.then(finished.out);
    }
    tell_notes(finished.err, Tone::warning);
    return;
  }
  if (call.if_refused) {
    call.if_refused();
  }
  const std::string refusal = text::one_line(text::replace_all(finished.err, "cmdq: ", ""));
  if (const auto at = refusal.rfind(language().say(advice_to_add_yes())); at != std::string::npos) {
    Call agreed = call;
    agreed.words.insert(agreed.words.begin() + 1, "--yes");
    ask_yes_or_no(*this, language_.retell(refusal.substr(0, at)), [this, agreed] { run(agreed); });
    return;
  }
  tell_notes(finished.err.empty() ? finished.out : finished.err, Tone::bad);
}

void Desk::run_in_front(const Words& words) {
  const os::Fd errors = os::file_holding("");
  os::Command command = cmdq_command(words);
  command.fds = {STDIN_FILENO, STDOUT_FILENO, errors.get()};
  command.lifetime = os::Lifetime::in_foreground;
  console.lend([&] { os::wait_for_exit(os::spawn(command)); });
  catch_up(true);
  tell_notes(os::read_back(errors), Tone::bad);
}

void Desk::copy(const std::string& text) {
  Console::copy(text);
  tell(say("Copied: {}", text::opening_line(text, 200)));
}

void Desk::tell(const std::string& text, Tone tone) {
  messages.push_back({{text::opening_line(text::one_line(text), 600), tone}});
}

void Desk::tell_notes(const std::string& error_output, Tone tone) {
  for (const std::string& line : text::split(error_output, '\n')) {
    if (!text::is_blank(line)) {
      tell(language_.retell(line.substr(line.starts_with("cmdq: ") ? 6 : 0)), tone);
    }
  }
}

Layer& Desk::front() {
  const auto open = std::find_if(layers.rbegin(), layers.rend() - 1,
                                 [](const auto& layer) { return !layer->is_closed; });
  return **open;
}

Layer& Desk::view() {
  return **std::find_if(layers.rbegin(), layers.rend() - 1,
                        [](const auto& layer) { return !layer->is_closed && layer->folder(); });
}

void Desk::catch_up(bool anyway) {
  const os::Path file = os::Paths::from_environment().config_file();
  std::error_code unreadable;
  auto text = std::filesystem::is_regular_file(file, unreadable)
                  ? os::read_file(file, std::size_t{2} << 20U)
                  : std::nullopt;
  if (!context_ || text != config_text_) {
    context_ = std::make_unique<Context>();
    config_text_ = std::move(text);
    language_ = language::Language(settings().language);
    anyway = true;
    try {
      for (const std::string& warning : config::parse(config::read_text(file), file).warnings) {
        tell(warning, Tone::warning);
      }
    } catch (const std::invalid_argument& error) {
      tell(error.what(), Tone::bad);
    }
  }
  if (const std::int64_t revision = store().revision();
      std::exchange(revision_, revision) != revision || anyway) {
    for (const auto& layer : std::vector(layers)) {
      layer->refresh();
    }
  }
}

}  // namespace cmdq::cli::tui
