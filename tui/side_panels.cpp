#include "tui/side_panels.hpp"

#include <fcntl.h>

#include <limits>

#include "app/accounts/accounts.hpp"
#include "app/outbox/outbox.hpp"
#include "app/queue/queue.hpp"
#include "app/reports/reports.hpp"
#include "app/sessions/attachments.hpp"
#include "app/sessions/live_sessions.hpp"
#include "app/tasks/tasks.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"
#include "tui/landing_actions.hpp"
#include "tui/list_panel.hpp"
#include "tui/reader.hpp"

namespace cmdq::tui {
namespace {

void preview(Ui& ui, const std::string& session, const std::string& which) {
  ui.run(
      call(app::read_attachment, session, which).then([&ui](const app::AttachmentContent& content) {
        const attachments::Attachment& attachment = content.view.attachment;
        const bool is_markdown = attachment.kind == attachments::Kind::memo ||
                                 text::lower(attachment.name).ends_with(".md");
        content.text ? open_reader(ui, attachment.name, *content.text,
                                   is_markdown ? Format::markdown : Format::raw)
                     : ui.tell(ui.say("That has no text to preview."), Tone::warning);
      }));
}

void open_outside(app::Context& context, const app::AttachmentView& view) {
  const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
  app::open_attachment(context, view, {nothing.get(), nothing.get(), nothing.get()});
}

Row attachment_row(Ui& ui, const std::string& session, const app::AttachmentViews& views,
                   std::size_t index) {
  const app::AttachmentView& view = views[index];
  const attachments::Attachment& attachment = view.attachment;
  const std::string which = std::to_string(attachment.number);
  const auto running = [&ui](const Call& what) -> Handler { return [&ui, what] { ui.run(what); }; };
  const auto moving = [&](Side side, const app::AttachmentView& other) {
    return running(
        call(app::move_attachment, session, which, side, std::to_string(other.attachment.number)));
  };
  Offers offers{
      {"enter", ui.say("Preview"), [&ui, session, which] { preview(ui, session, which); }}};
  if (view.can_open) {
    offers.push_back(ui.offer(
        Action::terminal, running({.work = call(open_outside, view).work, .may_be_cut_off = true}),
        ui.say("Open")));
  }
  if (!view.file) {
    const bool is_memo = attachment.kind == attachments::Kind::memo;
    const Request request{.title = is_memo ? ui.say("Edit") : ui.say("Save the page's text"),
                          .initial = attachment.text,
                          .kind = Answer::text};
    const auto saving = [=](const std::string& words) {
      return is_memo ? call(app::rewrite_memo, session, attachment, words)
                     : call(app::save_page_text, session, which, words);
    };
    offers.push_back(ui.offer(
        Action::edit, [&ui, request, saving] { ask_and_run(ui, request, saving); }, request.title));
  }
  if (index > 0) {
    offers.push_back(ui.offer(Action::move_up, moving(Side::before, views[index - 1])));
  }
  if (index + 1 < views.size()) {
    offers.push_back(ui.offer(Action::move_down, moving(Side::after, views[index + 1])));
  }
  offers.push_back(ui.offer(
      Action::remove,
      [&ui, remove = running(call(app::remove_attachment, session, which)),
       name = attachment.name] { ask_yes_or_no(ui, ui.say("Delete {}?", name), remove); }));
  return {.id = which,
          .left = {{"[attach:" + which + "] ", Tone::accent}, text::one_line(attachment.name)},
          .right = {{ui.say(app::describe_kind(attachment)) +
                         (view.bytes ? "  " + text::size_of(*view.bytes) : ""),
                     Tone::dim}},
          .offers = std::move(offers)};
}

void write_snippet(Ui& ui, const outbox::Snippet& snippet) {
  ask_and_run(ui, {.title = snippet.name, .initial = snippet.text, .kind = Answer::text},
              [snippet](const std::string& text) {
                return call(app::save_snippet, outbox::Snippet{snippet.name, snippet.path, text},
                            !snippet.text.empty());
              });
}

void add_snippet(Ui& ui, const std::string& path) {
  const auto with_scope = [&ui](const std::optional<std::string>& scope) {
    return [&ui, scope] {
      ask_for(ui, {.title = ui.say("Name")},
              [&ui, scope](const std::string& name) { write_snippet(ui, {name, scope, ""}); });
    };
  };
  choose(ui, ui.say("New snippet"),
         {{ui.say("For every project"), with_scope(std::nullopt)},
          {ui.say("Only for {}", os::short_path(path)), with_scope(path)}});
}

void run_snippet(Ui& ui, const outbox::Snippet& snippet, const std::string& path) {
  std::vector<Choice> choices;
  for (const app::LiveSession& each : app::live_sessions(ui.context())) {
    if (each.target.conversation.path == path) {
      choices.push_back({app::short_id(each.target.home.agent, each.id()) + "  " + each.title,
                         [&ui, sending = ui.telling(call(app::send_snippet, each.target,
                                                         snippet.text))] { ui.run(sending); }});
    }
  }
  if (choices.empty()) {
    throw std::runtime_error(ui.say("No session is open in {}.", os::short_path(path)));
  }
  choose(ui, ui.say("Run in a live session"), std::move(choices));
}

Row snippet_row(Ui& ui, const outbox::Snippet& snippet, const std::string& path,
                const Offers& uses) {
  Row row{
      .id = snippet.name,
      .left = {{snippet.name + "  ", Tone::plain, Face::bold},
               {text::opening_line(snippet.text, 200), Tone::dim}},
      .right = {{snippet.path ? app::project_name(*snippet.path) : ui.say("shared"), Tone::dim}},
      .offers = {ui.offer(
                     Action::run, [&ui, snippet, path] { run_snippet(ui, snippet, path); },
                     ui.say("Run in a live session")),
                 ui.offer(Action::edit, [&ui, snippet] { write_snippet(ui, snippet); }),
                 ui.offer(Action::remove, [&ui, name = snippet.name, path] {
                   ask_yes_or_no(ui, ui.say("Delete {}?", name), [&ui, name, path] {
                     ui.run(call(app::remove_snippet, path, name));
                   });
                 })}};
  row.offers.insert(row.offers.begin(), uses.begin(), uses.end());
  return row;
}

}  // namespace

void ask_for_attachment(Ui& ui, const std::string& folder,
                        const std::function<void(const app::NewAttachment&)>& accept) {
  const auto choice = [&](const std::string& title, Answer answer, attachments::Kind kind) {
    const auto take = [=](const std::string& value) {
      accept({kind, answer == Answer::file ? (folder / os::expand_home(value)).string() : value});
    };
    return Choice{
        title, [=, &ui] { ask_for(ui, {.title = title, .kind = answer, .base = folder}, take); }};
  };
  choose(ui, ui.say("Attach"),
         {choice(ui.say("File"), Answer::file, attachments::Kind::file),
          choice(ui.say("Link"), Answer::line, attachments::Kind::link),
          choice(ui.say("Memo"), Answer::text, attachments::Kind::memo)});
}

void open_attachments(Ui& ui, const std::string& session,
                      const std::function<void(const std::string&)>& paste) {
  const auto load = [&ui, session, paste]() -> std::vector<Row> {
    try {
      const app::AttachmentViews views = app::list_attachments(ui.context(), session);
      std::vector<Row> rows;
      rows.reserve(views.size());
      for (std::size_t index = 0; index < views.size(); ++index) {
        Row& row = rows.emplace_back(attachment_row(ui, session, views, index));
        if (paste) {
          row.offers.insert(row.offers.begin(),
                            {{"p", ui.say("Paste"), [paste, number = row.id] { paste(number); }},
                             {"P", ui.say("Paste all"), [paste] { paste(""); }}});
        }
      }
      return rows;
    } catch (const std::invalid_argument&) {
      return {};  // Its task has been deleted meanwhile.
    }
  };
  const Handler add = [&ui, session] {
    // At once, since a refusal must keep the dialog open with what was typed.
    ask_for_attachment(ui, app::find_named_session(ui.context(), session).target.conversation.path,
                       [&ui, session](const app::NewAttachment& given) {
                         ui.run_now(call(app::add_attachments, session, std::vector{given}).work);
                       });
  };
  open_list(ui, {.title = ui.say("Attachments"),
                 .when_empty = ui.say("No attachments."),
                 .load = load,
                 .offers = {ui.offer(Action::add, add)}});
}

void open_snippets(Ui& ui, const std::string& path,
                   const std::function<Offers(const std::string&)>& uses) {
  const auto load = [&ui, path, uses] {
    std::vector<Row> rows;
    for (const outbox::Snippet& snippet : app::list_snippets(ui.context(), path)) {
      rows.push_back(snippet_row(ui, snippet, path, uses(snippet.text)));
    }
    return rows;
  };
  open_list(ui, {.title = ui.say("Snippets"),
                 .when_empty = ui.say("A snippet is a saved prompt. {} adds one.",
                                      key_label(ui.key_of(Action::add))),
                 .load = load,
                 .offers = {ui.offer(Action::add, [&ui, path] { add_snippet(ui, path); })}});
}

void open_notifications(Ui& ui, const std::function<void(TaskId)>& show) {
  const std::vector<Event> before = app::list_notifications(ui.context());
  const auto first_unread = std::ranges::find(before, false, &Event::read);
  const std::int64_t new_from =
      first_unread == before.end() ? std::numeric_limits<std::int64_t>::max() : first_unread->id;
  const auto load = [&ui, show, new_from] {
    std::vector<Row> rows;
    for (const Event& event : app::list_notifications(ui.context())) {
      const notify::Wording wording = notify::wording_of(event, ui.language());
      const bool is_new = !event.read || event.id >= new_from;
      Row& row =
          rows.emplace_back(Row{.id = std::to_string(event.id),
                                .left = {{is_new ? "● " : "  ", Tone::bad},
                                         {text::one_line(wording.title), Tone::plain,
                                          is_new ? Face::bold : Face::regular},
                                         {"  " + text::one_line(wording.message), Tone::dim}},
                                .right = {{ui.time_of(event.at), Tone::dim}},
                                .note = text::one_line(wording.message)});
      if (event.task) {
        row.offers.push_back({"enter", ui.say("Go to the task"), [&ui, show, id = *event.task] {
                                ui.close_front();
                                show(id);
                              }});
      }
    }
    std::ranges::reverse(rows);
    return rows;
  };
  open_list(
      ui,
      {.title = ui.say("Notifications"), .when_empty = ui.say("No notifications."), .load = load});
  ui.run(call(app::read_notifications, false));
}

std::vector<Choice> queue_controls(Ui& ui, const std::optional<std::string>& project) {
  std::vector<Choice> choices;
  const auto add = [&](bool applies, const std::string& title, const Call& what) {
    if (applies) {
      choices.push_back({title, [&ui, what] { ui.run(what); }});
    }
  };
  const app::Overview overview = app::overview(ui.context());
  const Switches switches = overview.switches;
  add(switches.stopped || !overview.broker, ui.say("Start the queue"), call(app::start_queue));
  add(switches.paused, ui.say("Unpause"), call(app::unpause_queue));
  add(!switches.paused, ui.say("Pause: let runs finish, and start no more"),
      call(app::pause_queue));
  add(!overview.holds.empty(), ui.say("Try the held account now"), call(app::probe_accounts));
  add(switches.away_until.has_value(), ui.say("I am back"), call(app::come_back));
  choices.push_back({ui.say("I am away: the queue may use my share"), [&ui] {
                       ask_and_run(
                           ui,
                           {.title = ui.say("Away for how long?"),
                            .hint = ui.say("Such as 3d, or until mon 09:00.")},
                           [](const std::string& until) { return call(app::go_away, until); });
                     }});
  choices.push_back({ui.say("Show my habits"), [&ui] { open_habits(ui); }});
  add(true, ui.say("Refresh the usage figures"),
      {.work = app::refresh_usage, .may_be_cut_off = true});
  choices.push_back(
      {ui.say("Delete the finished tasks"), [&ui] {
         ask_yes_or_no(ui, ui.say("Delete the finished tasks of every project, with their logs?"),
                       [&ui] { ui.run(call(app::remove_finished_tasks, std::nullopt, false)); });
       }});
  std::ranges::move(landing_controls(ui, project), std::back_inserter(choices));
  add(!switches.stopped, ui.say("Stop: end the runs and the broker"), call(app::stop_queue));
  return choices;
}

void open_queue_controls(Ui& ui, const std::optional<std::string>& project) {
  choose(ui, ui.say("Queue controls"), queue_controls(ui, project));
}

}  // namespace cmdq::tui
