#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cmdq::tui {

// A character as it is, or a name as in the settings: "enter", "ctrl+r", "alt+enter", "f1".
struct Key {
  std::string name;

  // Empty unless it types something.
  std::string character() const;
};

struct Paste {
  std::string text;
};

enum class Gesture : std::uint8_t { press, drag, release, wheel_up, wheel_down };

struct Mouse {
  Gesture gesture = Gesture::press;
  int x = 0;
  int y = 0;
};

using Input = std::variant<Key, Paste, Mouse>;

// Turns a terminal's bytes into input. A sequence that it does not know is dropped whole.
class Decoder {
 public:
  std::vector<Input> feed(std::string_view bytes);
  // An Esc by itself is known only by the pause after it, and so is a paste that has broken off.
  // Unset if nothing is undecided.
  std::optional<std::chrono::milliseconds> pause_that_decides() const;
  std::vector<Input> after_pause();

 private:
  bool continue_paste(std::vector<Input>& found);

  std::string pending_;
  std::optional<std::string> pasted_;
};

}  // namespace cmdq::tui
