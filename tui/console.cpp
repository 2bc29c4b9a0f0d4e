#include "tui/console.hpp"

#include <sys/ioctl.h>
#include <termios.h>

#include <csignal>

#include "core/os/files.hpp"
#include "core/queue/task.hpp"
#include "core/text/base64.hpp"

namespace cmdq::tui {
namespace {

// The other screen, no wrapping, mouse clicks and drags, and marked pastes.
constexpr std::string_view enter_modes = "\x1b[?1049h\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[?2004h";
constexpr std::string_view leave_modes =
    "\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l";

termios settings_before{};

void send(std::string_view bytes) {
  os::write_all(STDOUT_FILENO, bytes, "the terminal");
}

void take_terminal() {
  if (::tcgetattr(STDIN_FILENO, &settings_before) != 0) {
    os::fail("use", "the terminal");
  }
  termios raw = settings_before;
  ::cfmakeraw(&raw);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  send(enter_modes);
}

// Safe in a signal handler.
void restore_terminal() {
  [[maybe_unused]] const auto written =
      ::write(STDOUT_FILENO, leave_modes.data(), leave_modes.size());
  ::tcsetattr(STDIN_FILENO, TCSANOW, &settings_before);
}

void restore_and_die(int signal) {
  restore_terminal();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::string move_to(int x, int y) {
  return "\x1b[" + std::to_string(y + 1) + ';' + std::to_string(x + 1) + 'H';
}

}  // namespace

Console::Console() {
  take_terminal();
  for (const int fault : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL}) {
    std::signal(fault, restore_and_die);
  }
}

Console::~Console() {
  restore_terminal();
}

Size Console::size() {
  winsize size{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 0 && size.ws_row > 0 ? Size{size.ws_col, size.ws_row} : Size{80, 24};
}

void Console::show(std::vector<std::string> rows, std::optional<Point> cursor) {
  std::string bytes;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    if (rows.size() != rows_.size() || rows[y] != rows_[y]) {
      bytes.append(move_to(0, static_cast<int>(y))).append(rows[y]);
    }
  }
  // The real cursor, since an input method composes Korean where that is.
  std::string placed = cursor ? move_to(cursor->x, cursor->y) + "\x1b[?25h" : "";
  if (!bytes.empty() || placed != cursor_) {
    send("\x1b[?25l" + bytes + placed);
  }
  rows_ = std::move(rows);
  cursor_ = std::move(placed);
}

void Console::lend(const std::function<void()>& use) {
  restore_terminal();
  forget_what_is_shown();
  try {
    use();
  } catch (...) {
    take_terminal();
    throw;
  }
  take_terminal();
}

void Console::copy(const std::string& text) {
  send("\x1b]52;c;" + text::to_base64(text) + '\a');
}

}  // namespace cmdq::tui
