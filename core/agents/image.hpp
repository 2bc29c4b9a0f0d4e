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

// As after a download that broke off. Both clients would go on without such an image.
constexpr bool is_cut_short(std::string_view bytes) {
  const auto format = image_format(bytes);
  if (format == "webp") {
    std::size_t declared = 0;
    for (std::size_t index = 7; index >= 4; --index) {
      declared = (declared << 8U) | static_cast<unsigned char>(bytes[index]);
    }
    return bytes.size() < declared + 8;
  }
  if (format == "jpeg") {
    return bytes.rfind("\xff\xd9") == std::string_view::npos;
  }
  return format == "png" ? bytes.rfind("IEND") == std::string_view::npos : !bytes.ends_with(';');
}

}  // namespace cmdq::agents
