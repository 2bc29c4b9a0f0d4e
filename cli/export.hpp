#pragma once

#include "core/history/history.hpp"

namespace cmdq::cli {

struct Heading {
  std::string title;
  std::string subtitle;
};

struct Exported {
  std::vector<std::string> files;  // A picture that would be too tall goes on in more.
  std::size_t questions = 0;
  std::vector<std::string> warnings;
};

// The file's extension picks the format. A file of that name is replaced only by a whole export.
Exported export_history(const history::History& history, const std::vector<text::Range>& chosen,
                        const Heading& heading, const std::string& name);

}  // namespace cmdq::cli
