#include "tui/input.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "core/text/text.hpp"

namespace cmdq::tui {
namespace {

constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";
// Enough for any prompt to be found too long.
constexpr std::size_t max_paste_bytes = std::size_t{4} << 20U;

std::string name_of_character(std::string_view character) {
  const std::map<char, const char*> names{{'\r', "enter"},       {'\t', "tab"},
                                          {' ', "space"},        {'\b', "backspace"},
                                          {'\x7f', "backspace"}, {'\x1b', "esc"}};
  const char first = character.front();
  if (names.contains(first)) {
    return names.at(first);
  }
  if (first >= 0 && first < ' ') {
    return std::string("ctrl+") + static_cast<char>('`' + first);
  }
  return std::string(character);
}

// 0 if it is not all there yet.
std::size_t character_length(std::string_view bytes) {
  const auto length =
      static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(bytes.front())));
  return length > bytes.size() && length <= 4 ? 0 : text::first_character(bytes).size();
}

std::size_t sequence_length(std::string_view bytes) {
  if (bytes.front() != '\x1b') {
    return character_length(bytes);
  }
  if (bytes.size() == 1) {
    return 0;
  }
  if (bytes[1] == '[' || bytes[1] == 'O') {
    const auto* last =
        std::find_if(bytes.begin() + 2, bytes.end(), [](char c) { return c < ' ' || c >= '@'; });
    return last == bytes.end() ? 0 : static_cast<std::size_t>(last - bytes.begin()) + 1;
  }
  const std::size_t length = character_length(bytes.substr(1));
  if (bytes[1] == '\x1b') {
    return 1;
  }
  return length == 0 ? 0 : length + 1;
}

std::optional<Input> mouse_in(std::string_view sequence) {
  std::vector<int> numbers;
  for (const std::string& part : text::split(sequence.substr(3, sequence.size() - 4), ';')) {
    numbers.push_back(text::parse_number<int>(part).value_or(0));
  }
  const std::map<int, Gesture> gestures{
      {0, sequence.ends_with('m') ? Gesture::release : Gesture::press},
      {32, Gesture::drag},
      {64, Gesture::wheel_up},
      {65, Gesture::wheel_down}};
  if (numbers.size() != 3 || !gestures.contains(numbers[0])) {
    return std::nullopt;
  }
  return Mouse{gestures.at(numbers[0]), numbers[1] - 1, numbers[2] - 1};
}

std::optional<Input> decode(std::string_view sequence) {
  static const std::map<std::string_view, const char*> names{{"A", "up"},
                                                             {"B", "down"},
                                                             {"C", "right"},
                                                             {"D", "left"},
                                                             {"H", "home"},
                                                             {"F", "end"},
                                                             {"Z", "shift+tab"},
                                                             {"1~", "home"},
                                                             {"3~", "delete"},
                                                             {"4~", "end"},
                                                             {"5~", "pageup"},
                                                             {"6~", "pagedown"},
                                                             {"7~", "home"},
                                                             {"8~", "end"},
                                                             {"P", "f1"},
                                                             {"Q", "f2"},
                                                             {"R", "f3"},
                                                             {"S", "f4"},
                                                             {"11~", "f1"},
                                                             {"12~", "f2"},
                                                             {"13~", "f3"},
                                                             {"14~", "f4"},
                                                             {"15~", "f5"},
                                                             {"17~", "f6"},
                                                             {"18~", "f7"},
                                                             {"19~", "f8"},
                                                             {"20~", "f9"},
                                                             {"21~", "f10"},
                                                             {"23~", "f11"},
                                                             {"24~", "f12"},
                                                             {"1;5C", "ctrl+right"},
                                                             {"1;5D", "ctrl+left"},
                                                             {"13;3u", "alt+enter"},
                                                             {"27;3;13~", "alt+enter"}};
  if (sequence.front() != '\x1b' || sequence.size() == 1) {
    return text::is_utf8(sequence) ? std::optional(Key{name_of_character(sequence)}) : std::nullopt;
  }
  if (sequence.starts_with("\x1b[<")) {
    return mouse_in(sequence);
  }
  if (sequence.size() == 2 || (sequence[1] != '[' && sequence[1] != 'O')) {
    return Key{"alt+" + name_of_character(sequence.substr(1))};
  }
  const auto found = names.find(sequence.substr(2));
  return found == names.end() ? std::nullopt : std::optional(Key{found->second});
}

}  // namespace

std::string Key::character() const {
  if (name == "space") {
    return " ";
  }
  return text::first_character(name) == name ? name : "";
}

std::vector<Input> Decoder::feed(std::string_view bytes) {
  pending_.append(bytes);
  std::vector<Input> found;
  while (!pending_.empty() && (!pasted_ || continue_paste(found)) && !pending_.empty()) {
    const std::size_t length = sequence_length(pending_);
    if (length == 0) {
      break;
    }
    const std::string sequence = pending_.substr(0, length);
    pending_.erase(0, length);
    if (sequence == paste_start) {
      pasted_.emplace();
    } else if (auto input = decode(sequence)) {
      found.push_back(std::move(*input));
    }
  }
  return found;
}

// True once it has ended.
bool Decoder::continue_paste(std::vector<Input>& found) {
  std::string pasted = std::exchange(pasted_, std::nullopt).value_or("");
  const std::size_t end = pending_.find(paste_end);
  const std::size_t taken = end != std::string::npos
                                ? end
                                : pending_.size() - std::min(pending_.size(), paste_end.size());
  pasted.append(pending_, 0, std::min(taken, max_paste_bytes - pasted.size()));
  pending_.erase(0, taken);
  if (end == std::string::npos) {
    pasted_ = std::move(pasted);
    return false;
  }
  pending_.erase(0, paste_end.size());
  found.emplace_back(Paste{
      text::replace_all(text::replace_all(text::without_bom(pasted), "\r\n", "\n"), "\r", "\n")});
  return true;
}

std::optional<std::chrono::milliseconds> Decoder::pause_that_decides() const {
  if (pasted_) {
    return std::chrono::seconds(5);
  }
  return pending_.empty() ? std::nullopt : std::optional(std::chrono::milliseconds(30));
}

std::vector<Input> Decoder::after_pause() {
  if (pasted_) {
    return feed(paste_end);
  }
  const std::string sequence = std::exchange(pending_, "");
  const auto input = !sequence.empty() && sequence.size() <= 2 ? decode(sequence) : std::nullopt;
  return input ? std::vector{*input} : std::vector<Input>();
}

}  // namespace cmdq::tui
