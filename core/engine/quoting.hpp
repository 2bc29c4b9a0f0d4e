#pragma once

#include <string>

// Passing another program's or person's words on to an agent.
namespace cmdq::engine {

// Its start and its end, where a failure is mostly named or summed up, and safe to print.
std::string excerpt_of(const std::string& output);

// Neither cmdq nor the client may take a part of it for an order to bring in a file.
std::string as_quotation(const std::string& words);

}  // namespace cmdq::engine
