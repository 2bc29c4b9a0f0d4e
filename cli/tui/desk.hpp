#pragma once

#include <memory>

#include "cli/context.hpp"
#include "cli/tui/jobs.hpp"
#include "cli/tui/painter.hpp"
#include "core/language/language.hpp"

namespace cmdq::cli::tui {

using config::Action;

// Something that can be done now. The footer or a card shows it, and its key or a click does it.
struct Offer {
  std::string key;
  std::string label;
  Handler run;
  bool is_listed = true;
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
  // A key that no offer has.
  virtual void take(const Key& /*key*/) {}
  virtual void paste(const std::string& /*text*/) {}
  // The store or the settings have changed.
  virtual void refresh() {}
  // It shows things that change with no write to the store, and is refreshed every second.
  virtual bool is_polled() const { return false; }
  // The keys that work anywhere do not work here.
  virtual bool takes_text() const { return false; }
  // Only a view has one: the project at hand. A view fills the screen.
  virtual std::optional<std::string> folder() const { return std::nullopt; }

  bool is_closed = false;
};

struct Call {
  Words words;
  std::string input;
  std::function<void(const std::string& output)> then;  // If it has succeeded.
  bool must_finish = false;                             // Before the next key is taken.
  Handler if_refused;
};

// What every view works with.
class Desk {
 public:
  explicit Desk(Console& terminal);

  Context& context() { return *context_; }
  store::Store& store() { return context_->store(); }
  const config::Settings& settings() { return context_->config().global; }
  const language::Language& language() const { return language_; }
  template <class... Values>
  std::string say(std::string_view english, const Values&... values) const {
    return language_.say(english, {std::string(values)...});
  }
  // With the key that the action has now.
  Offer offer(Action action, Handler run, const std::string& label = "");
  std::string key_of(Action action);
  // "17:44", with the day if that is not today.
  std::string time_of(WallTime time) const;

  // What the command notes or refuses is shown. If it wants --yes, the person is asked.
  void run(Call call);
  // With the terminal, as for attaching to a session.
  void run_in_front(const Words& words);
  void copy(const std::string& text);
  // Above the footer, until the next key.
  void tell(const std::string& text, Tone tone = Tone::good);

  void open(std::shared_ptr<Layer> layer) { layers.push_back(std::move(layer)); }
  void close_front() { front().is_closed = true; }
  Layer& front();
  // The one that is in front, or under the panels that are.
  Layer& view();
  std::string folder() { return view().folder().value_or(""); }
  // Refreshes the layers if anything has changed, or if `anyway`.
  void catch_up(bool anyway = false);

  Console& console;
  Jobs jobs;
  std::vector<std::shared_ptr<Layer>> layers;
  Lines messages;
  // While it is set, it gets each call and nothing is run.
  std::function<void(const Call&)> rehearsal;

 private:
  void conclude(const Call& call, const os::Finished& finished);
  void tell_notes(const std::string& error_output, Tone tone);

  std::unique_ptr<Context> context_;
  language::Language language_{"auto"};
  std::optional<std::string> config_text_;
  std::int64_t revision_ = 0;
};

}  // namespace cmdq::cli::tui
