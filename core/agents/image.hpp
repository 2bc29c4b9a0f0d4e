#pragma once

#include <optional>
#include <string_view>

namespace cmdq::agents {

// "png", "jpeg", "gif" or "webp", which both clients take, from the first bytes of a file.
constexpr std::optional<std::string_view> image_format(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1a\n")) {
    return "png";
  }
  if (bytes.starts_with("\xff\xd8\xff")) {
    return "jpeg";
  }
  if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a")) {
    return "gif";
  }
  if (bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") {
    return "webp";
  }
  return std::nullopt;
}

}  // namespace cmdq::agents
