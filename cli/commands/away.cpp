#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int away_command(Invocation& in) {
  std::vector<std::string> words;
  in.rest("TIME", words, "How long, such as 3d, or `until mon 09:00`");
  in.parse();
  return show_queue(in, in.call(app::go_away, text::join(words, " ")));
}

}  // namespace cmdq::cli
