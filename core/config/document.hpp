#pragma once

#include <string>
#include <string_view>

#include "core/config/toml.hpp"
#include "core/os/files.hpp"

// Private to this folder, so that toml++ is compiled only here.
namespace cmdq::config {

toml::table parse_document(std::string_view text, const os::Path& file);

// "FILE, line N: ", to begin a message with.
std::string place_in(const os::Path& file, const toml::source_region& region);

// The directory that the key of a [project."…"] table stands for.
std::string project_directory(std::string_view key);

}  // namespace cmdq::config
