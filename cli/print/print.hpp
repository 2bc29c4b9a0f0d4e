#pragma once

#include "app/inbox/inbox.hpp"
#include "app/reports/reports.hpp"
#include "app/sessions/attachments.hpp"
#include "app/sessions/live_sessions.hpp"
#include "app/tasks/log.hpp"
#include "app/tasks/tasks.hpp"
#include "cli/print/printer.hpp"
#include "core/history/catalog.hpp"

// Operations' results as text. The comments name the file that has each.
namespace cmdq::cli {

// tasks.cpp
Style style_of(Status status);
// A line with its status, then its denials, warnings and next step.
void print_outcome(const Printer& out, const app::TaskView& view);
void print_list(const Printer& out, const std::vector<app::TaskView>& views);
void print_tree(const Printer& out, const std::vector<app::TaskView>& views);
void print_details(const Printer& out, const app::TaskDetails& details);

// log.cpp
app::LogListener log_printer(const Printer& out);

// digest.cpp and plan.cpp
void print_digest(const Printer& out, const app::Digest& digest);
// Two parts of that: what else needs a person, and what was used and is left to do.
void print_digest_alerts(const Printer& out, const app::Digest& digest);
void print_digest_totals(const Printer& out, const app::Digest& digest);
// Each account's week, as a heat map.
void print_habits(const Printer& out, const std::vector<app::AccountsHabits>& all);
void print_plan(const Printer& out, const app::Plan& plan);

// usage.cpp. Each account with its plan, its two bars and its holds.
void print_accounts(const Printer& out, const app::Overview& overview);
// "42%", or else "N/A" for a window that the plan lacks, "Unreadable" or "unknown".
Message describe_figure(const Account& account, const std::optional<UsageWindow>& window);
// Where a bar of that length has its mark; unset if no budget applies.
std::optional<long> cell_of(const Ceiling& ceiling, long cells);

// bar_item.cpp. `cmdq status --format`. Only cmdq's own words and numbers go in, since each bar
// reads markup.
void print_bar_item(const Printer& out, const std::string& bar, const app::Overview& overview,
                    const app::Context& context);

// spending.cpp. "12% of a 5-hour window, 1.5% of the week, 48k tokens, 14m 3s".
Message describe_spending(const Spending& spending);
// "12%", or "~12%" for an estimate.
std::string describe_share(double percent, bool is_estimate);
void print_spending(const Printer& out, const std::vector<app::SpendingRow>& rows, Grouping by,
                    WallTime since);

// cards.cpp
void print_cards(const Printer& out, const std::vector<app::CardView>& views);
void print_card(const Printer& out, const app::CardView& view);
void print_file_diff(const Printer& out, const git::FileDiff& file);

// sessions.cpp
Style style_of(app::Activity state);
void print_sessions(const Printer& out, const std::vector<history::Listed>& sessions,
                    const history::Query& query);
void print_attachments(const Printer& out, const app::AttachmentViews& views);

}  // namespace cmdq::cli
