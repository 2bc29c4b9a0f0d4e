#pragma once

// toml++ 3.3 asserts, or with NDEBUG assumes, what a malformed file can make false, such as that a
// key follows "[". With neither, it reports the error.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <string>
#include <string_view>

#include "core/os/files.hpp"

// Private to this folder, so that toml++ is compiled only here.
namespace cmdq::config {

toml::table parse_document(std::string_view text, const os::Path& file);

// The directory that the key of a [project."…"] table stands for.
std::string project_directory(std::string_view key);

}  // namespace cmdq::config
