#include "statusline/line.hpp"

#include <vector>

#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::statusline {
namespace {

std::string joined(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return text::join(parts, separator);
}

std::string draw_percent(const std::string& name, double percent, Look look) {
  if (percent < 0) {
    return "";
  }
  std::string drawn = name + ' ' + text::percent(percent);
  if (!look.colour || percent < 80) {
    return drawn;
  }
  return (percent < 100 ? "\x1b[33m" : "\x1b[31m") + drawn + "\x1b[0m";
}

std::string draw_window(const std::string& name, const board::Window& window, Look look) {
  if (!window.is_known() || window.resets_at == board::Time()) {
    return draw_percent(name, window.used_percent, look);
  }
  if (window.resets_at <= look.now) {
    return "";
  }
  return draw_percent(name, window.used_percent, look) + " (" +
         text::span(std::chrono::ceil<std::chrono::minutes>(window.resets_at - look.now)) + ')';
}

std::string draw_count(std::uint64_t count, const char* what) {
  return count == 0 ? "" : std::to_string(count) + what;
}

}  // namespace

std::string draw_counts(const board::Summary& queue) {
  return joined(
      {draw_count(queue.running, " running"), draw_count(queue.queued, " queued"),
       draw_count(queue.waiting_limit, " waiting for reset"),
       draw_count(queue.needs_input, queue.needs_input == 1 ? " needs you" : " need you")},
      ", ");
}

std::string draw_segment(const Payload& payload, const board::Summary& queue, Look look) {
  return joined({draw_window("5h", payload.five_hour, look),
                 draw_window("7d", payload.seven_day, look), draw_counts(queue)},
                " · ");
}

std::string draw_line(const Payload& payload, const board::Summary& queue, Look look) {
  return joined(
      {text::one_line(payload.model.substr(0, 80)),
       draw_percent("ctx", payload.context_percent, look), draw_segment(payload, queue, look)},
      " · ");
}

}  // namespace cmdq::statusline
