#pragma once

#include <boost/beast/core/detail/base64.hpp>
#include <optional>
#include <string>

namespace cmdq::text {

inline std::string to_base64(std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string encoded(base64::encoded_size(bytes.size()), '\0');
  base64::encode(encoded.data(), bytes.data(), bytes.size());
  return encoded;
}

inline std::optional<std::string> from_base64(std::string_view encoded) {
  namespace base64 = boost::beast::detail::base64;
  std::string bytes(base64::decoded_size(encoded.size() + 3), '\0');
  const auto [written, read] = base64::decode(bytes.data(), encoded.data(), encoded.size());
  bytes.resize(written);
  return encoded.find_first_not_of('=', read) == std::string_view::npos ? std::optional(bytes)
                                                                        : std::nullopt;
}

}  // namespace cmdq::text
