#include "app/accounts/accounts.hpp"
#include "app/input.hpp"
#include "cli/commands/commands.hpp"
#include "cli/print/print.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int usage_command(Invocation& in) {
  bool refresh = false;
  bool shows_habits = false;
  std::optional<std::string> by;
  std::optional<std::string> since;
  in.flag("--refresh", refresh, "Ask the client now, at no cost in tokens");
  in.flag("--habits", shows_habits, "Draw what has been learnt of your own use");
  in.optional("--by", "WHAT", by, "Where the quota went: task or project");
  in.optional("--since", "TIME", since, "For --by; by default, 7d");
  in.parse();
  if (shows_habits && (by || since || refresh)) {
    throw BadInput(message("habits_alone", "--habits takes no --by, --since or --refresh."));
  }
  if (shows_habits) {
    return show_habits(in);
  }
  if (by || since) {
    const std::string what = text::lower(text::trim(by.value_or("")));
    if (what != "task" && what != "project") {
      throw BadInput(message("bad_grouping", "write --by task or --by project."));
    }
    const Grouping grouping = what == "task" ? Grouping::task : Grouping::project;
    const WallTime start = app::parse_since(since, seven_days);
    const std::vector<app::SpendingRow> rows = in.call(app::spending_since, grouping, start);
    return in.show(rows, [&] { print_spending(in.out, rows, grouping, start); });
  }
  in.call(refresh ? app::refresh_usage : app::update_usage);
  const app::Overview overview = in.call(app::overview);
  in.show(in.writer.usage_of(overview), [&] { print_accounts(in.out, overview); });
  return refresh && std::ranges::any_of(overview.accounts, app::is_unreadable) ? exit_failed
                                                                               : exit_ok;
}

}  // namespace cmdq::cli
