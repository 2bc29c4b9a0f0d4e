#pragma once

#include <map>
#include <string_view>

namespace cmdq::web {

// The bytes of each, by its path.
const std::map<std::string_view, std::string_view>& page_files();

}  // namespace cmdq::web
