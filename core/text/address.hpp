#pragma once

#include <optional>
#include <string>

namespace cmdq::text {

// An http or https address with no login in it.
struct Address {
  std::string scheme;
  std::string host;  // In lower case, with its port unless that is the usual one.
  std::string path;  // With any query, and no slash at its end.

  std::string origin() const { return scheme + "://" + host; }
};

std::optional<Address> parse_address(std::string_view typed);

}  // namespace cmdq::text
