// cmdq-screen [--demo]: what `cmdq` alone becomes on a terminal.

#include <algorithm>
#include <csignal>

#include "cli/broker_link.hpp"
#include "cli/terminal.hpp"
#include "cli/tui/anywhere.hpp"
#include "cli/tui/home.hpp"
#include "cli/tui/settings_panels.hpp"
#include "cli/tui/update_offer.hpp"
#include "core/os/lock.hpp"
#include "core/os/platform.hpp"

namespace cmdq::cli::tui {
namespace {

using namespace std::chrono_literals;

constexpr Size smallest{40, 12};

// Hears of writes to the store and the settings, with or without a broker.
class ChangeWatch {
 public:
  explicit ChangeWatch(const os::Paths& paths) {
    std::filesystem::create_directories(paths.config_dir);
    watched_ = {watch_.add(paths.store().string() + "-wal"), watch_.add(paths.config_file())};
  }

  int fd() const { return watch_.fd(); }

  // A write is seen before its commit has reached the disk, so it is looked for a few times.
  void hear(Millis now) {
    watch_.clear_events();
    looks_ = {now + 3s, now + 600ms, now + 120ms,
              std::min(next_look().value_or(now + 15ms), now + 15ms)};
  }

  std::optional<Millis> next_look() const {
    return looks_.empty() ? std::nullopt : std::optional(looks_.back());
  }

  bool is_due(Millis now) {
    return std::erase_if(looks_, [now](Millis time) { return time <= now; }) > 0;
  }

 private:
  os::GrowthWatch watch_;
  std::array<os::Fd, 2> watched_;
  std::vector<Millis> looks_;
};

class Screen {
 public:
  explicit Screen(bool is_demo)
      : home_(std::make_shared<Home>(desk_)), changes_(desk_.context().paths()) {
    desk_.open(home_);
    guarded([this] { open_for_cards(); });
    welcome(desk_);
    if (is_demo) {
      desk_.tell(
          desk_.say("A demo in a throwaway home. Claude Code is real, and the model is simulated."),
          Tone::warning);
    }
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() { desk_.layers.clear(); }

  // Returns what to say once the terminal is back.
  std::string run() {
    try {
      while (!home_->is_closed) {
        draw();
        wait_and_handle();
      }
    } catch (...) {
      home_->save();  // The terminal may be gone, but the draft need not be.
      throw;
    }
    home_->save();
    return home_->parting_words();
  }

 private:
  // Prompts become cards only while the broker runs. With tasks waiting, starting it is the
  // person's decision.
  void open_for_cards() {
    const os::Paths& paths = desk_.context().paths();
    presence_ = os::share_lock_file(paths.screen_lock());
    if (!inside_a_run() && !desk_.store().switches().stopped &&
        std::ranges::none_of(desk_.store().counts(),
                             [](const auto& count) { return is_waiting(count.first); })) {
      desk_.context().require_config();
      reach_broker(paths);
    }
  }

  void guarded(const Handler& action) {
    try {
      action();
    } catch (const std::exception& error) {
      desk_.tell(desk_.language().say(why(error)), Tone::bad);
    }
    std::erase_if(desk_.layers,
                  [this](const auto& layer) { return layer->is_closed && layer != home_; });
  }

  void wait_and_handle() {
    std::vector<int> fds = desk_.jobs.fds();
    fds.insert(fds.end(), {STDIN_FILENO, signals_.get(), changes_.fd()});
    std::optional<Millis> deadline = sooner(next_tick_, changes_.next_look());
    deadline = home_->shows_a_run() ? sooner(deadline, next_pulse_) : deadline;
    deadline = sooner(deadline, sooner(pause_ends_, keep_draft_at_));
    deadline = desk_.view().is_polled() ? sooner(deadline, next_poll_) : deadline;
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
    guarded([&] { desk_.jobs.tend(); });
    guarded([&] { keep_time(now); });
  }

  void keep_time(Millis now) {
    if (changes_.is_due(now)) {
      desk_.catch_up();
    }
    if (keep_draft_at_ && now >= *keep_draft_at_) {
      keep_draft_at_.reset();
      home_->keep_draft();
    }
    if (desk_.view().is_polled() && now >= next_poll_) {
      next_poll_ = now + 1s;
      desk_.view().refresh();
    }
    if (now >= next_pulse_) {
      next_pulse_ = now + 600ms;
      home_->pulse();
    }
    if (now >= next_tick_) {
      next_tick_ = now + 20s;
      home_->tick();
      update_offer_.tend(desk_, now - last_input_ > 3s);
      // That takes in live sessions' figures, and has old ones checked.
      desk_.jobs.run({"status", "--json"}, "", 0ms, [](const os::Finished& /*unread*/) {});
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
    desk_.messages.clear();
    if (key.name == "ctrl+c" && desk_.layers.size() == 1) {
      home_->is_closed = true;
    } else if (key.name == "ctrl+z") {
      console_.lend([] { ::kill(0, SIGTSTP); });
    } else if (key.name == "ctrl+l") {
      console_.forget_what_is_shown();
    } else {
      Offers offers = desk_.front().offers();
      if (!desk_.front().folder() && !desk_.front().takes_text()) {
        std::ranges::move(offers_anywhere(desk_), std::back_inserter(offers));
      }

      const auto offer =
          std::ranges::find(offers, key.name == "ctrl+c" ? "esc" : key.name, &Offer::key);
      offer == offers.end() ? desk_.front().take(key) : offer->run();
    }
  }

  void handle(const Paste& paste) {
    desk_.messages.clear();
    desk_.front().paste(paste.text);
  }

  void handle(const Mouse& mouse) {
    if (mouse.gesture == Gesture::release) {
      desk_.messages.clear();
    }
    painter_.handle(mouse);
  }

  Lines messages_and_footer(Size size) {
    constexpr std::size_t most_message_rows = 3;
    Lines below;
    for (const Line& message : desk_.messages) {
      std::ranges::move(wrapped(message, size.width - 2), std::back_inserter(below));
    }
    below.erase(below.begin(), below.end() - static_cast<std::ptrdiff_t>(
                                                 std::min(below.size(), most_message_rows)));
    Lines footer = flowed(describe(desk_.front().offers()), size.width - 2);
    footer.resize(desk_.layers.size() > 1 ? std::clamp<std::size_t>(footer.size(), 1, 2) : 1);
    std::ranges::move(footer, std::back_inserter(below));
    for (Line& line : below) {
      line.insert(line.begin(), gap(1));
    }

    return below;
  }

  void draw() {
    const Size size = Console::size();
    painter_.begin_frame(desk_.settings().theme);
    const bool fits = size.width >= smallest.width && size.height >= smallest.height;
    const Element root =
        fits ? compose(size)
             : painter_.lines(
                   wrapped({{desk_.say("The window is too small."), Tone::warning}}, size.width));
    std::vector<std::string> rows = painter_.render(root, size);
    console_.show(std::move(rows), painter_.cursor());
  }

  Element compose(Size size) {
    Lines below = messages_and_footer(size);
    const Size room{size.width, size.height - static_cast<int>(below.size())};
    const bool has_panel = &desk_.front() != &desk_.view();
    if (has_panel) {
      painter_.fade();
    }
    ftxui::Elements stack{desk_.view().draw(painter_, room)};
    if (has_panel) {
      painter_.cover();
      stack.push_back(ftxui::center(painter_.backdrop(desk_.front().draw(painter_, room))));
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
  Desk desk_{console_};
  std::shared_ptr<Home> home_;
  ChangeWatch changes_;
  Painter painter_;
  Decoder decoder_;
  os::Fd presence_;
  std::optional<Millis> pause_ends_;
  std::optional<Millis> keep_draft_at_;
  UpdateOffer update_offer_;
  Millis last_input_{};
  Millis next_pulse_{};
  Millis next_poll_{};
  Millis next_tick_ = os::awake_time() + 100ms;
};

}  // namespace
}  // namespace cmdq::cli::tui

int main(int argc, char** argv) {
  namespace cli = cmdq::cli;
  try {
    if (!cli::can_show_screen()) {
      throw std::runtime_error("the screen needs a terminal.");
    }
    const std::string parting =
        cli::tui::Screen(argc > 1 && std::string_view(argv[1]) == "--demo").run();
    if (!parting.empty()) {
      cli::print(parting, cli::Style::yellow);
    }
    return 0;
  } catch (const std::exception& error) {
    cli::note(error.what());
    return 1;
  }
}
