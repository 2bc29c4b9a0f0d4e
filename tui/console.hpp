#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cmdq::tui {

struct Size {
  int width = 0;
  int height = 0;
};

struct Point {
  int x = 0;
  int y = 0;
};

// The terminal, for as long as this lives. It is put back on a crash too.
//
// FTXUI's own loop is not used: it wakes some hundred times a second when idle, and sends the whole
// screen for each key.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  static Size size();
  // Sends only the rows that have changed.
  void show(std::vector<std::string> rows, std::optional<Point> cursor);
  void forget_what_is_shown() { rows_.clear(); }
  // Gives the terminal back for the length of the call.
  void lend(const std::function<void()>& use);
  // By OSC 52, which also works over SSH.
  static void copy(const std::string& text);

 private:
  std::vector<std::string> rows_;
  std::string cursor_;
};

}  // namespace cmdq::tui
