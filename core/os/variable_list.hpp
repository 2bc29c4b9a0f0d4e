#pragma once

#include <string>
#include <string_view>

#include "core/os/process.hpp"

// An environment as bytes, in the form that `env -0` prints. Unlike JSON it takes any value.
namespace cmdq::os {

std::string to_variable_list(const Environment& environment);
Environment from_variable_list(std::string_view bytes);

}  // namespace cmdq::os
