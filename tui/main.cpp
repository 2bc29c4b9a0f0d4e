// cmdq-screen [--demo | --panel NAME TERMINAL]: what `cmdq` alone becomes on a terminal, and what
// some keys of cmdq's own terminals show.

#include <csignal>
#include <cstdlib>

#include "app/accounts/accounts.hpp"
#include "app/landing/landing.hpp"
#include "app/queue/change_watch.hpp"
#include "app/queue/queue.hpp"
#include "core/language/refusal.hpp"
#include "core/modes/modes.hpp"
#include "core/os/platform.hpp"
#include "tui/global_keys.hpp"
#include "tui/main_view.hpp"
#include "tui/settings_panels.hpp"
#include "tui/terminal_panel.hpp"
#include "tui/update_offer.hpp"

namespace cmdq::tui {
namespace {

using namespace std::chrono_literals;

constexpr Size smallest{40, 12};
constexpr Millis pause_in_typing{1000};

class EventLoop {
 public:
  EventLoop(Background& background, const Words& arguments)
      : ui_(console_, background), changes_(ui_.context().paths()) {
    if (arguments.size() == 3 && arguments[0] == "--panel") {
      const auto panel = std::make_shared<TerminalPanel>(ui_, arguments[2]);
      ui_.open(home_ = panel);
      guarded([&] { panel->open(arguments[1]); });
      next_tick_ = os::awake_time() + 24h;
      return;
    }
    ui_.open(home_ = std::make_shared<MainView>(ui_));
    guarded([this] {
      presence_ = modes::announce_screen(ui_.context().paths());
      app::start_broker_for_inbox(ui_.context());
    });
    welcome(ui_);
    if (arguments == Words{"--demo"}) {
      ui_.tell(
          ui_.say("A demo in a throwaway home. Claude Code is real, and the model is simulated."),
          Tone::warning);
    }
  }
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() { ui_.layers.clear(); }

  // Returns what to say once the terminal is back.
  std::string run() {
    try {
      for (draw(); !home_->is_closed; draw()) {
        wait_and_handle();
      }
    } catch (...) {
      home_->is_closed = true;
      home_->save();  // The terminal may be gone, but the draft need not be.
      throw;
    }
    home_->save();
    return ui_.say(joined(
        {verbatim(home_->parting_words()),
         ui_.background.must_be_awaited() ? phrase("Finishing what you have begun…") : Message()},
        "\n"));
  }

 private:
  // The layer in front if it asks to be polled, and otherwise the view under it.
  Layer& polled_layer() { return ui_.front().poll_step() ? ui_.front() : ui_.view(); }

  void guarded(const Handler& action) {
    try {
      action();
    } catch (const std::exception& error) {
      ui_.tell(ui_.say(why(error)), Tone::bad);
    }
    std::erase_if(ui_.layers,
                  [this](const auto& layer) { return layer->is_closed && layer != home_; });
  }

  void wait_and_handle() {
    std::vector<int> fds = ui_.background.fds();
    fds.insert(fds.end(), {STDIN_FILENO, signals_.get(), changes_.fd()});
    std::optional<Millis> deadline = sooner(next_tick_, changes_.next_look());

    deadline = sooner(deadline, sooner(pause_ends_, keep_draft_at_));
    deadline = polled_layer().poll_step() ? sooner(deadline, next_poll_) : deadline;
    const std::vector<int> ready =
        os::wait_for_any(fds, deadline.value_or(next_tick_) - os::awake_time());
    const auto is_ready = [&](int fd) { return std::ranges::count(ready, fd) > 0; };
    const Millis now = os::awake_time();

    if (is_ready(signals_.get())) {
      home_->is_closed = os::read_up_to(signals_.get(), 1) != std::string(1, SIGWINCH);
      console_.forget_what_is_shown();
    }
    if (is_ready(STDIN_FILENO)) {
      read_input();
    } else if (pause_ends_ && now >= *pause_ends_) {
      pause_ends_.reset();
      handle_all(decoder_.after_pause());
    }
    if (is_ready(changes_.fd())) {
      changes_.hear(now);
    }
    guarded([&] { ui_.background.tend(); });
    guarded([&] { keep_time(now); });
  }

  void keep_time(Millis now) {
    if (changes_.is_due(now)) {
      ui_.catch_up();
    }
    if (keep_draft_at_ && now >= *keep_draft_at_) {
      keep_draft_at_.reset();
      home_->save();
    }
    if (const auto step = polled_layer().poll_step(); step && now >= next_poll_) {
      next_poll_ = now + *step;
      polled_layer().poll();
    }
    if (now >= next_tick_) {
      next_tick_ = now + 20s;
      home_->tick();
      update_offer_.tend(ui_, now - last_input_ > 3s);
      ui_.run({.work = app::notice_landings, .wait = Wait::not_at_all, .is_quiet = true});
      ui_.run({.work = app::update_usage,
               .wait = Wait::not_at_all,
               .is_quiet = true,
               .may_be_cut_off = true});
    }
  }

  void read_input() {
    std::array<char, 65536> bytes{};
    const auto got = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (got <= 0) {
      home_->is_closed = true;
      return;
    }
    const std::vector<Input> inputs = decoder_.feed({bytes.data(), static_cast<std::size_t>(got)});
    const auto pause = decoder_.pause_that_decides();
    pause_ends_ = pause ? std::optional(os::awake_time() + *pause) : std::nullopt;
    handle_all(inputs);
  }

  void handle_all(const std::vector<Input>& inputs) {
    last_input_ = os::awake_time();
    keep_draft_at_ = last_input_ + 700ms;
    for (const Input& input : inputs) {
      if (home_->is_closed) {
        return;
      }
      // The mouse acts on what is shown, so that must be up to date.
      if (std::holds_alternative<Mouse>(input) && &input != inputs.data()) {
        draw();
      }
      guarded([&] { std::visit([this](const auto& each) { handle(each); }, input); });
    }
  }

  void handle(const Key& key) {
    ui_.messages.clear();
    if (key.name == "ctrl+c" && ui_.layers.size() == 1) {
      home_->is_closed = true;
    } else if (key.name == "ctrl+z") {
      console_.lend([] { ::kill(0, SIGTSTP); });
    } else if (key.name == "ctrl+l") {
      console_.forget_what_is_shown();
    } else if (!keeps_typing(key)) {
      act_on(key);
    }
  }

  // If what a person is typing into is covered or closed by something else, their next keys are
  // still text, and go there or nowhere until they pause.
  bool keeps_typing(const Key& key) {
    const auto layer = typed_into_.lock();
    if (os::awake_time() >= typing_until_ || key.name == "esc" ||
        (layer.get() == &ui_.front() && layer->takes_text())) {
      typing_until_ = {};
      return false;
    }
    typing_until_ = os::awake_time() + pause_in_typing;
    if (layer && !layer->is_closed && layer->takes_text() && !key.character().empty()) {
      layer->take(key);
    }
    ui_.tell(ui_.say("The view changed while you were typing. Pause, and keys work again."),
             Tone::warning);
    return true;
  }

  void act_on(const Key& key) {
    Offers offers = ui_.front().offers();
    if (!ui_.front().folder() && !ui_.front().takes_text()) {
      std::ranges::move(global_offers(ui_), std::back_inserter(offers));
    }
    if (const auto offer =
            std::ranges::find(offers, key.name == "ctrl+c" ? "esc" : key.name, &Offer::key);
        offer != offers.end()) {
      offer->run();
      return;
    }
    ui_.front().take(key);
    if (!key.character().empty() && ui_.front().takes_text()) {
      typed_into_ = *std::ranges::find(ui_.layers, &ui_.front(), &std::shared_ptr<Layer>::get);
      typing_until_ = os::awake_time() + pause_in_typing;
    }
  }

  void handle(const Paste& paste) {
    ui_.messages.clear();
    ui_.front().paste(paste.text);
  }

  void handle(const Mouse& mouse) {
    typing_until_ = {};
    if (mouse.gesture == Gesture::release) {
      ui_.messages.clear();
    }
    painter_.handle(mouse);
  }

  Lines messages_and_footer(Size size) {
    constexpr std::size_t most_message_rows = 3;
    Lines below;
    for (const Line& message : ui_.messages) {
      std::ranges::move(wrapped(message, size.width - 2), std::back_inserter(below));
    }
    below.erase(below.begin(), below.end() - static_cast<std::ptrdiff_t>(
                                                 std::min(below.size(), most_message_rows)));
    Lines footer = flowed(describe(ui_.front().offers()), size.width - 2);
    footer.resize(ui_.layers.size() > 1 ? std::clamp<std::size_t>(footer.size(), 1, 2) : 1);
    std::ranges::move(footer, std::back_inserter(below));
    for (Line& line : below) {
      line.insert(line.begin(), gap(1));
    }

    return below;
  }

  void draw() {
    const Size size = Console::size();
    painter_.begin_frame(ui_.settings().theme);
    const bool fits = size.width >= smallest.width && size.height >= smallest.height;
    const Element root =
        fits ? compose(size)
             : painter_.lines(
                   wrapped({{ui_.say("The window is too small."), Tone::warning}}, size.width));
    std::vector<std::string> rows = painter_.render(root, size);
    console_.show(std::move(rows), painter_.cursor());
  }

  Element compose(Size size) {
    Lines below = messages_and_footer(size);
    const Size room{size.width, size.height - static_cast<int>(below.size())};
    ftxui::Elements stack;
    const auto view = std::ranges::find(ui_.layers, &ui_.view(), &std::shared_ptr<Layer>::get);
    for (const auto& layer : std::vector(view, ui_.layers.end())) {
      if (layer->is_closed && !stack.empty()) {
        continue;
      }
      painter_.cover();
      if (layer.get() != &ui_.front()) {
        painter_.fade();
      }
      const Element drawn = layer->draw(painter_, room);
      stack.push_back(stack.empty() ? drawn : ftxui::center(painter_.backdrop(drawn)));
    }
    // What a page offers can depend on how much of it has just been shown.
    if (Lines again = messages_and_footer(size); again.size() == below.size()) {
      below = std::move(again);
    }
    return ftxui::vbox(
        {ftxui::dbox(std::move(stack)) | ftxui::size(ftxui::HEIGHT, ftxui::EQUAL, room.height),
         painter_.lines(below)});
  }

  os::Fd signals_ = os::signal_pipe({SIGWINCH, SIGTERM, SIGINT, SIGQUIT, SIGHUP});
  Console console_;
  Ui ui_;
  std::shared_ptr<HomeView> home_;
  app::ChangeWatch changes_;
  Painter painter_;
  Decoder decoder_;
  os::Fd presence_;
  std::optional<Millis> pause_ends_;
  std::optional<Millis> keep_draft_at_;
  UpdateOffer update_offer_;
  Millis last_input_{};
  std::weak_ptr<Layer> typed_into_;
  Millis typing_until_{};
  Millis next_poll_{};
  Millis next_tick_ = os::awake_time() + 100ms;
};

}  // namespace
}  // namespace cmdq::tui

int main(int argc, char** argv) {
  namespace cli = cmdq::cli;
  int code = 0;
  try {
    if (::isatty(STDIN_FILENO) != 1 || ::isatty(STDOUT_FILENO) != 1) {
      throw std::runtime_error("the screen needs a terminal.");
    }
    // It outlives the loop, so that the terminal is given back before anything is waited for.
    cmdq::tui::Background background;
    const std::string parting = cmdq::tui::EventLoop(background, {argv + 1, argv + argc}).run();
    if (!parting.empty()) {
      cli::Printer("cmdq").line(parting, cli::Style::yellow);
    }
  } catch (const std::exception& error) {
    cli::Printer::note(error.what());
    code = 1;
  }
  // An abandoned thread may still be running, so no static object may be destroyed.
  std::_Exit(code);
}
