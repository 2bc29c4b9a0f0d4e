#include "tui/ui.hpp"

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"
#include "tui/dialogs.hpp"

namespace cmdq::tui {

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

Ui::Ui(Console& terminal, Background& workers) : console(terminal), background(workers) {
  catch_up();
}

std::string Ui::key_of(Action action) {
  return settings().keys.at(static_cast<std::size_t>(action));
}

std::string Ui::time_of(WallTime time) const {
  return say(text::local_minute(time, now()));
}

Offer Ui::offer(Action action, Handler run, const std::string& label) {
  return {.key = key_of(action),
          .label = label.empty() ? say(config::shortcut_for(action).label) : label,
          .run = std::move(run),
          .help = label.empty() ? config::shortcut_for(action).help : ""};
}

Ui::Ending Ui::carry_out(const os::Paths& paths, const app::Caller& caller, const Work& work) {
  Ending ending;
  try {
    app::Context own(paths, caller,
                     [&](const Message& notice) { ending.notices.push_back(notice); });
    work(own);
  } catch (const std::exception&) {
    ending.failure = std::current_exception();
  }
  return ending;
}

void Ui::run(Call call) {
  if (!call.work) {
    conclude(std::move(call), {});
    return;
  }
  constexpr std::array patience{Millis(0), Millis(250), Millis(60'000)};
  app::Caller caller = context_->caller;
  caller.can_be_asked = true;
  caller.consents = call.consents;
  const auto ending = std::make_shared<Ending>();
  background.run([ending, paths = context_->paths(), caller,
                  work = call.work] { *ending = carry_out(paths, caller, work); },
                 patience.at(static_cast<std::size_t>(call.wait)), call.may_be_cut_off,
                 [this, call, ending] { conclude(call, *ending); });
}

void Ui::conclude(Call call, const Ending& ending) {
  try {
    catch_up();
  } catch (const std::exception& error) {
    tell(say(why(error)), Tone::bad);  // The call's own outcome must still be told.
  }
  if (const Handler& next = ending.failure ? call.if_refused : call.then) {
    next();
  }
  if (call.is_quiet) {
    return;
  }
  tell_all(ending.notices);
  try {
    if (ending.failure) {
      std::rethrow_exception(ending.failure);
    }
  } catch (const NeedsConsent& consent) {
    call.consents.push_back(consent.why());
    ask_yes_or_no(*this, say(consent.why()), [this, call] { run(call); });
  } catch (const std::exception& error) {
    tell(say(why(error)), Tone::bad);
  }
}

void Ui::run_now(const Work& work) {
  const Ending ending = carry_out(context_->paths(), context_->caller, work);
  catch_up(true);
  tell_all(ending.notices);
  if (ending.failure) {
    std::rethrow_exception(ending.failure);
  }
}

void Ui::run_in_front(const Work& work) {
  console.lend([&] { run_now(work); });
}

void Ui::copy(const std::string& text) {
  Console::copy(text);
  tell(say("Copied: {}", text::opening_line(text, 200)));
}

void Ui::tell(const std::string& text, Tone tone) {
  messages.push_back({{text::opening_line(text::one_line(text), 600), tone}});
}

void Ui::tell_all(const std::vector<Message>& notices) {
  for (const Message& notice : notices) {
    tell(say(notice), Tone::warning);
  }
}

Layer& Ui::front() {
  const auto open = std::find_if(layers.rbegin(), layers.rend() - 1,
                                 [](const auto& layer) { return !layer->is_closed; });
  return **open;
}

Layer& Ui::view() {
  return **std::find_if(layers.rbegin(), layers.rend() - 1,
                        [](const auto& layer) { return !layer->is_closed && layer->folder(); });
}

void Ui::catch_up(bool anyway) {
  // Read once: a worker that reaches a socket with a long path changes directory for a moment.
  const os::Paths paths = context_ ? context_->paths() : os::Paths::from_environment();
  const os::Path file = paths.config_file();
  std::error_code unreadable;
  auto text = std::filesystem::is_regular_file(file, unreadable)
                  ? os::read_file(file, std::size_t{2} << 20U)
                  : std::nullopt;
  if (!context_ || text != config_text_) {
    context_ = std::make_unique<app::Context>(
        paths,
        context_
            ? context_->caller
            : app::Caller::in(std::filesystem::current_path(unreadable), os::current_environment()),
        [this](const Message& notice) { own_notices_.push_back(notice); });
    config_text_ = std::move(text);
    language_ = language::Language(settings().language);
    anyway = true;
  }
  const std::int64_t revision = app::revision(*context_);
  tell_all(std::exchange(own_notices_, {}));
  if (std::exchange(revision_, revision) != revision || anyway) {
    for (const auto& layer : std::vector(layers)) {
      layer->refresh();
    }
  }
}

}  // namespace cmdq::tui
