#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {

int notifications_command(Context& context, Arguments& arguments) {
  constexpr std::size_t listed_at_least = 20;
  bool all = false;
  arguments.flag("--all", all, "All that are kept, up to 1000");
  arguments.parse();

  auto transaction = context.store().write();
  std::vector<Event> events = context.store().events();
  const std::size_t listed =
      all ? events.size() : std::max(context.store().unread_events(), listed_at_least);
  events.erase(events.begin(),
               events.end() - static_cast<std::ptrdiff_t>(std::min(listed, events.size())));
  if (!inside_a_run()) {
    context.store().mark_events_read();
  }
  transaction.commit();

  if (context.json) {
    json::print_events(events);
    return exit_ok;
  }
  std::vector<std::vector<Styled>> rows;
  rows.reserve(events.size());
  const language::Language language(context.config().global.language);
  for (const Event& event : events) {
    const notify::Wording wording = notify::wording_of(event, language);
    rows.push_back(
        {{event.read ? " " : "●", Style::red},
         {text::local_time(event.at, now()), Style::dim},
         {wording.title + " · " + wording.message, event.read ? Style::dim : Style::plain}});
  }
  rows.empty() ? print("No notifications.") : print_table(rows);
  return exit_ok;
}

}  // namespace cmdq::cli
