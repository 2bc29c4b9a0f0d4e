#include "cli/invocation.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {

int notifications_command(Invocation& in) {
  bool all = false;
  in.flag("--all", all, "All that are kept, up to 1000");
  in.parse();
  const std::vector<Event> events = in.call(app::read_notifications, all);
  return in.show(events, [&] {
    const language::Language language(in.context().settings().language, in.out.program());
    Table rows;
    for (const Event& event : events) {
      const notify::Wording wording = notify::wording_of(event, language);
      rows.push_back(
          {{event.read ? " " : "●", Style::red},
           {text::local_time(event.at, now()), Style::dim},
           {wording.title + " · " + wording.message, event.read ? Style::dim : Style::plain}});
    }
    rows.empty() ? in.out.line("No notifications.") : in.out.table(std::move(rows));
  });
}

}  // namespace cmdq::cli
