#pragma once

#include <string>

#include "statusline/payload.hpp"

namespace cmdq::statusline {

struct Look {
  board::Time now{};
  bool colour = true;
};

// "5h 78% (2h 10m) · 7d 13% (3d 4h) · 1 running, 3 queued", less whatever is unknown or zero.
std::string draw_segment(const Payload& payload, const board::Summary& queue, Look look);
// The model and the context used, then the segment.
std::string draw_line(const Payload& payload, const board::Summary& queue, Look look);
// "1 running, 3 queued".
std::string draw_counts(const board::Summary& queue);

}  // namespace cmdq::statusline
