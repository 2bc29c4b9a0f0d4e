#pragma once

#include "core/language/language.hpp"
#include "core/outbox/order.hpp"
#include "core/queue/settle.hpp"
#include "tui/background.hpp"
#include "tui/painter.hpp"

namespace cmdq::tui {

using config::Action;

// Something that can be done now. The footer or a card shows it, and its key or a click does it.
struct Offer {
  std::string key;
  std::string label;
  Handler run;
  bool is_listed = true;
  std::string_view help;  // In English, for the palette.
};
using Offers = std::vector<Offer>;

// "^R Queue", for each that is listed.
Lines describe(const Offers& offers);
std::string key_label(const std::string& key);
Offer unlisted(Offer offer);

// A view, or a panel over one. Only the one in front gets input.
class Layer {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  virtual Element draw(Painter& painter, Size room) = 0;
  virtual Offers offers() = 0;
  // Those that have no key, and that only the palette lists.
  virtual Offers rare_offers() { return {}; }
  // A key that no offer has.
  virtual void take(const Key& /*key*/) {}
  virtual void paste(const std::string& /*text*/) {}
  // The store or the settings have changed.
  virtual void refresh() {}
  // Set while it shows things that change with no write to the store. It is polled that often.
  virtual std::optional<Millis> poll_step() const { return std::nullopt; }
  virtual void poll() { refresh(); }
  // The keys that work anywhere do not work here.
  virtual bool takes_text() const { return false; }
  // Only a view has one: the project at hand. A view fills the screen.
  virtual std::optional<std::string> folder() const { return std::nullopt; }

  bool is_closed = false;
};

// The layer under all the others. When it closes, the screen ends.
class HomeView : public Layer {
 public:
  // Every few seconds, for what changes with time alone.
  virtual void tick() {}
  // Shortly after a key, and at the end.
  virtual void save() {}
  // What to say on leaving; often nothing.
  virtual std::string parting_words() { return ""; }
};

// The stack of views and panels, and all that they share: the settings, the language, the messages,
// and the way to call operations.
class Ui {
 public:
  Ui(Console& terminal, Background& workers);

  // For operations that only read, or only keep the screen's own state.
  app::Context& context() { return *context_; }
  const config::Settings& settings() { return context_->settings(); }
  const language::Language& language() const { return language_; }
  std::string say(const Message& words) const { return language_.say(words); }
  template <class... Values>
  std::string say(std::string_view english, const Values&... values) const {
    return language_.say(english, {std::string(values)...});
  }
  // With the key that the action has now.
  Offer offer(Action action, Handler run, const std::string& label = "");
  std::string key_of(Action action);
  // "17:44", with the day if that is not today.
  std::string time_of(WallTime time) const;

  // Its notices or its refusal are shown. If it needs consent, the person is asked.
  void run(Call call);
  // The same, and the sentence that it returns is shown too.
  template <class Result>
  Call telling(const TypedCall<Result>& typed) {
    return typed.then([this](const Result& result) { tell(say(result.outcome())); });
  }
  // On this thread, and a refusal is thrown.
  void run_now(const Work& work);
  // The same with the terminal, as for attaching to a session.
  void run_in_front(const Work& work);
  void copy(const std::string& text);
  // Above the footer, until the next key.
  void tell(const std::string& text, Tone tone = Tone::good);

  void tell_all(const std::vector<Message>& notices);

  void open(std::shared_ptr<Layer> layer) { layers.push_back(std::move(layer)); }
  void close_front() { front().is_closed = true; }
  Layer& front();
  // The one that is in front, or under the panels that are.
  Layer& view();
  std::string folder() { return view().folder().value_or(""); }
  // Refreshes the layers if anything has changed, or if `anyway`.
  void catch_up(bool anyway = false);

  Console& console;
  Background& background;
  std::vector<std::shared_ptr<Layer>> layers;
  Lines messages;

 private:
  struct Ending {
    std::vector<Message> notices;
    std::exception_ptr failure;
  };

  static Ending carry_out(const os::Paths& paths, const app::Caller& caller, const Work& work);
  void conclude(Call call, const Ending& ending);

  std::unique_ptr<app::Context> context_;
  std::vector<Message> own_notices_;
  language::Language language_{"auto"};
  std::optional<std::string> config_text_;
  std::int64_t revision_ = 0;
};

}  // namespace cmdq::tui
