#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cmdq::text {

// Values that are nested deeper than this in a client's JSON are not read.
constexpr std::size_t max_json_depth = 512;

// Returns JSON that a client wrote in a form that both of cmdq's JSON libraries accept, so that one
// odd value does not cost the whole record. JavaScript and serde write things that they refuse:
//
//   half of a surrogate pair, as from text cut inside an emoji   becomes U+FFFD
//   an integer that does not fit in 64 bits                      becomes a floating-point number
//   a number that does not fit in a double                       becomes null
//   a value below `max_json_depth`                               becomes "(nested too deeply)"
//
// A BOM is dropped, and a byte that is not UTF-8 becomes U+FFFD. Everything else is kept as it is,
// so a record that was cut short is still not JSON.
std::string mended_json(std::string_view json);

// The length of the string at the start of `json`, with its quotes. One that is never closed takes
// all the rest.
std::size_t json_string_length(std::string_view json);

}  // namespace cmdq::text
