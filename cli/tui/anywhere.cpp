#include "cli/tui/anywhere.hpp"

#include "cli/inbox/turns.hpp"
#include "cli/live/addressee.hpp"
#include "cli/tui/inbox/tour.hpp"
#include "cli/tui/new_sessions.hpp"

namespace cmdq::cli::tui {
namespace {

void next_mode(Desk& desk) {
  using modes::Mode;
  const std::string folder = desk.store().project_of(desk.folder());
  const auto current =
      static_cast<std::size_t>(chosen_mode(desk.context(), folder).value_or(Mode::review));
  const std::size_t next = (current + 1) % names_of(Mode{}).size();
  const std::string name(names_of(Mode{}).at(next));
  const std::array meanings{
      desk.say("each turn's changes come as a diff"), desk.say("each edit waits for your yes"),
      desk.say("each turn's changes come as a quiz"), desk.say("nothing is reviewed")};
  desk.run({.words = {"mode", name, "-C", folder},
            .then = [&desk, said = desk.say("{} is in {} mode: {}.", project_name(folder), name,
                                            meanings.at(next))](const std::string& /*output*/) {
              desk.tell(said);
            }});
}

}  // namespace

Offers offers_anywhere(Desk& desk) {
  return {desk.offer(Action::new_session, [&desk] { ask_for_new_session(desk); }),
          desk.offer(Action::workspace, [&desk] { ask_for_workspace(desk); }),
          desk.offer(Action::mode, [&desk] { next_mode(desk); }),
          desk.offer(Action::theme,
                     [&desk] {
                       desk.run({{"config", "set", "ui.theme",
                                  desk.settings().theme == "dark" ? "light" : "dark"}});
                     }),
          desk.offer(Action::tour, [&desk] { open_tour(desk); })};
}

}  // namespace cmdq::cli::tui
