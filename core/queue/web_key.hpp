#pragma once

#include "core/queue/names.hpp"
#include "core/queue/time.hpp"

namespace cmdq {

// What opens the web server's API. A code opens nothing, and can once be exchanged for a key.
struct WebKey {
  // All but a device's end when the server does.
  enum class Kind : std::uint8_t { token, browser, device, browser_code, device_code };

  std::int64_t id = 0;
  Kind kind = Kind::token;
  std::string secret;
  std::string name;
  WallTime created_at{};

  bool is_code() const { return kind >= Kind::browser_code; }
};

constexpr std::array<std::string_view, 5> names_of(WebKey::Kind /*tag*/) {
  return {"token", "browser", "device", "browser_code", "device_code"};
}

}  // namespace cmdq
