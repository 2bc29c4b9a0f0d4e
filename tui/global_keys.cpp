#include "tui/global_keys.hpp"

#include "app/inbox/inbox.hpp"
#include "app/sessions/naming.hpp"
#include "tui/inbox/tour.hpp"
#include "tui/list_panel.hpp"
#include "tui/new_sessions.hpp"
#include "tui/settings_panels.hpp"

namespace cmdq::tui {
namespace {

void next_mode(Ui& ui) {
  using modes::Mode;
  const std::string folder = app::project_of(ui.context(), ui.folder());
  const auto current =
      static_cast<std::size_t>(app::chosen_mode(ui.context(), folder).value_or(Mode::review));
  const std::size_t next = (current + 1) % names_of(Mode{}).size();
  const std::string name(names_of(Mode{}).at(next));
  const std::array meanings{
      ui.say("each turn's changes come as a diff"), ui.say("each edit waits for your yes"),
      ui.say("each turn's changes come as a quiz"), ui.say("nothing is reviewed")};
  ui.run(call(app::project_mode, folder, name)
             .then([&ui, name, meaning = meanings.at(next)](const app::ProjectMode& mode) {
               ui.tell(
                   ui.say("{} is in {} mode: {}.", app::project_name(mode.project), name, meaning));
             }));
}

void open_palette(Ui& ui) {
  Offers offers = ui.front().offers();
  std::ranges::move(ui.front().rare_offers(), std::back_inserter(offers));
  std::ranges::move(global_offers(ui), std::back_inserter(offers));
  std::vector<Row> rows;
  std::set<std::string> seen{"", ui.say(config::shortcut_for(Action::palette).label)};
  for (const Offer& offer : offers) {
    if (seen.insert(offer.label).second) {
      rows.push_back({.id = offer.label,
                      .left = {offer.label, {"  " + ui.say(offer.help), Tone::dim}},
                      .right = {{key_label(offer.key), Tone::accent, Face::bold}},
                      .offers = {{"enter", ui.say("Choose"), [&ui, run = offer.run] {
                                    ui.close_front();
                                    run();
                                  }}}});
    }
  }
  open_list(ui, {.title = ui.say("Actions"),
                 .load = [rows] { return rows; },
                 .is_a_finder = true,
                 .is_live = false});
}

}  // namespace

Offers global_offers(Ui& ui) {
  return {
      ui.offer(Action::palette, [&ui] { open_palette(ui); }),
      ui.offer(Action::new_session, [&ui] { ask_for_new_session(ui); }),
      ui.offer(Action::workspace, [&ui] { ask_for_workspace(ui); }),
      ui.offer(Action::mode, [&ui] { next_mode(ui); }),
      ui.offer(Action::theme,
               [&ui] {
                 ui.run(set_setting("ui.theme", ui.settings().theme == "dark" ? "light" : "dark"));
               }),
      ui.offer(Action::tour, [&ui] { open_tour(ui); })};
}

}  // namespace cmdq::tui
