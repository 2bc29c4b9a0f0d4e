#include "core/text/address.hpp"

#include <algorithm>

#include "core/text/text.hpp"

namespace cmdq::text {

std::optional<Address> parse_address(std::string_view typed) {
  const std::string_view whole = trim(typed);
  const std::size_t colon = whole.find("://");
  if (colon == std::string_view::npos || std::ranges::any_of(whole, [](char each) {
        return each <= ' ' || each > '~' || each == '#';
      })) {
    return std::nullopt;
  }
  const std::string_view rest = whole.substr(colon + 3);
  const std::size_t slash = std::min(rest.find('/'), rest.size());
  Address address{lower(whole.substr(0, colon)), lower(rest.substr(0, slash)),
                  std::string(rest.substr(slash))};
  address.path.erase(address.path.find_last_not_of('/') + 1);
  if (address.host.ends_with(address.scheme == "https" ? ":443" : ":80")) {
    address.host.erase(address.host.rfind(':'));
  }
  const bool is_valid = (address.scheme == "http" || address.scheme == "https") &&
                        !address.host.empty() &&
                        address.host.find_first_of("@?\\") == std::string::npos;
  return is_valid ? std::optional(address) : std::nullopt;
}

}  // namespace cmdq::text
