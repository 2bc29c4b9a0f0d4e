#include "app/queue/broker_link.hpp"
#include "cli/invocation.hpp"
#include "cli/print/print.hpp"

namespace cmdq::cli {

int inbox_command(Invocation& in) {
  std::optional<std::string> typed;
  in.optional("CARD", "", typed, "Show this one in full");
  in.parse();
  if (typed) {
    const app::CardView view = in.call(app::show_card, app::parse_card_id(*typed));
    return in.show(view, [&] { print_card(in.out, view); });
  }
  const std::vector<app::CardView> views = in.call(app::list_cards);
  return in.show(views, [&] {
    print_cards(in.out, views);
    if (!app::broker_pid(in.context().paths())) {
      Printer::note(
          in.out.advice("no broker is running, so prompts stay in their sessions. `cmdq start` "
                        "brings the next ones here."));
    }
  });
}

}  // namespace cmdq::cli
