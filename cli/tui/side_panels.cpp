#include "cli/tui/side_panels.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "cli/attaching.hpp"
#include "cli/broker_link.hpp"
#include "cli/live/addressee.hpp"
#include "cli/live/snippets.hpp"
#include "cli/named_session.hpp"
#include "cli/opener.hpp"
#include "cli/tui/dialogs.hpp"
#include "cli/tui/list_panel.hpp"
#include "cli/tui/reader.hpp"
#include "core/attachments/copies.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

using attachments::Attachment;
using attachments::Kind;

void preview(Desk& desk, const std::string& session, const Attachment& attachment) {
  const std::string number = std::to_string(attachment.number);
  const bool is_markdown =
      attachment.kind == Kind::memo || text::lower(attachment.name).ends_with(".md");
  desk.run({.words = {"attachment", "show", "--json", "--", session, number},
            .then = [&desk, is_markdown, name = attachment.name](const std::string& output) {
              const nlohmann::json text = nlohmann::json::parse(output).at("text");
              if (text.is_string()) {
                open_reader(desk, name, text, is_markdown ? Format::markdown : Format::raw);
              } else {
                desk.tell(desk.say("That has no text to preview."), Tone::warning);
              }
            }});
}

Row attachment_row(Desk& desk, const std::string& session, const attachments::List& list,
                   std::size_t index) {
  const Attachment& attachment = list[index];
  const std::string number = std::to_string(attachment.number);
  const auto run = [&desk, session, number](const std::string& action,
                                            Words options = {}) -> Handler {
    options.insert(options.begin(), {"attachment", action});
    options.insert(options.end(), {"--", session, number});
    return [&desk, options] { desk.run({options}); };
  };
  Offers offers{{"enter", desk.say("Preview"),
                 [&desk, session, attachment] { preview(desk, session, attachment); }}};
  const os::Paths& paths = desk.context().paths();
  if (attachment.kind == Kind::link ||
      (attachment.kind == Kind::file && is_safe_to_open(paths.attachments() / attachment.copy))) {
    offers.push_back(desk.offer(Action::terminal, run("show", {"--open"}), desk.say("Open")));
  }
  if (attachment.kind != Kind::file) {
    const bool is_memo = attachment.kind == Kind::memo;
    const std::string title = is_memo ? desk.say("Edit") : desk.say("Save the page's text");
    offers.push_back(desk.offer(
        Action::edit,
        [=, &desk] {
          ask_and_run(desk, {.title = title, .initial = attachment.text, .kind = Answer::text},
                      [=](const std::string& text) {
                        return Call{
                            is_memo ? Words{"attachment", "edit", "--memo=-", "--", session, number}
                                    : Words{"attachment", "save-text", "--", session, number},
                            text};
                      });
        },
        title));
  }
  if (index > 0) {
    offers.push_back(desk.offer(Action::move_up,
                                run("move", {"--before", std::to_string(list[index - 1].number)})));
  }
  if (index + 1 < list.size()) {
    offers.push_back(desk.offer(Action::move_down,
                                run("move", {"--after", std::to_string(list[index + 1].number)})));
  }
  offers.push_back(desk.offer(Action::remove, [&desk, remove = run("rm"), name = attachment.name] {
    ask_yes_or_no(desk, desk.say("Delete {}?", name), remove);
  }));
  const auto size = size_of(attachment, paths);
  return {.id = number,
          .left = {{"[attach:" + number + "] ", Tone::accent}, text::one_line(attachment.name)},
          .right = {{desk.language().retell(describe_kind(attachment)) +
                         (size ? "  " + text::size_of(*size) : ""),
                     Tone::dim}},
          .offers = std::move(offers)};
}

Call save_snippet(const outbox::Snippet& snippet, bool replaces) {
  Words words{"snippet", "add"};
  if (replaces) {
    words.emplace_back("--yes");
  }
  if (snippet.path) {
    words.insert(words.end(), {"-C", *snippet.path});
  }
  words.insert(words.end(), {"--", snippet.name, "-"});
  return {words, snippet.text};
}

void write_snippet(Desk& desk, const outbox::Snippet& snippet) {
  ask_and_run(desk, {.title = snippet.name, .initial = snippet.text, .kind = Answer::text},
              [snippet](const std::string& text) {
                return save_snippet({snippet.name, snippet.path, text}, !snippet.text.empty());
              });
}

void add_snippet(Desk& desk, const std::string& path) {
  const auto with_scope = [&desk](const std::optional<std::string>& scope) {
    return [&desk, scope] {
      ask_for(desk, {.title = desk.say("Name")},
              [&desk, scope](const std::string& name) { write_snippet(desk, {name, scope, ""}); });
    };
  };
  choose(desk, desk.say("New snippet"),
         {{desk.say("For every project"), with_scope(std::nullopt)},
          {desk.say("Only for {}", short_path(path)), with_scope(path)}});
}

void run_snippet(Desk& desk, const outbox::Snippet& snippet, const std::string& path) {
  std::vector<Choice> choices;
  for (const Addressee& each : live_sessions(desk.context())) {
    if (each.target.conversation.path == path) {
      const std::string id = session_id_of(each.target);
      choices.push_back(
          {short_id(Agent::claude, id) + "  " + each.title, [&desk, id, name = snippet.name] {
             desk.run({.words = {"snippet", "apply", "--", name, id},
                       .then = [&desk](const std::string& output) {
                         desk.tell(desk.language().retell(text::trim(output)));
                       }});
           }});
    }
  }
  if (choices.empty()) {
    throw std::runtime_error(desk.say("No session is open in {}.", short_path(path)));
  }
  choose(desk, desk.say("Run in a live session"), std::move(choices));
}

Row snippet_row(Desk& desk, const outbox::Snippet& snippet, const std::string& path,
                const Handler& insert) {
  return {.id = snippet.name,
          .left = {{snippet.name + "  ", Tone::plain, Face::bold},
                   {text::opening_line(snippet.text, 200), Tone::dim}},
          .right = {{snippet.path ? project_name(*snippet.path) : desk.say("shared"), Tone::dim}},
          .offers = {{"enter", desk.say("Into the add bar"), insert},
                     desk.offer(
                         Action::run, [&desk, snippet, path] { run_snippet(desk, snippet, path); },
                         desk.say("Run in a live session")),
                     desk.offer(Action::edit, [&desk, snippet] { write_snippet(desk, snippet); }),
                     desk.offer(Action::remove, [&desk, name = snippet.name, path] {
                       ask_yes_or_no(desk, desk.say("Delete {}?", name), [&desk, name, path] {
                         desk.run({{"snippet", "rm", "-C", path, "--", name}});
                       });
                     })}};
}

}  // namespace

void ask_for_attachment(
    Desk& desk, const std::string& folder,
    const std::function<void(const std::string& option, const std::string& value)>& accept) {
  const auto kind = [&](const std::string& title, Answer answer, const std::string& option) {
    return Choice{title, [=, &desk] {
                    ask_for(desk, {.title = title, .kind = answer, .base = folder},
                            [=](const std::string& value) {
                              accept(option, answer == Answer::file
                                                 ? (folder / os::expand_home(value)).string()
                                                 : value);
                            });
                  }};
  };
  choose(desk, desk.say("Attach"),
         {kind(desk.say("File"), Answer::file, "--attach"),
          kind(desk.say("Link"), Answer::line, "--link"),
          kind(desk.say("Memo"), Answer::text, "--memo")});
}

void open_attachments(Desk& desk, const std::string& session) {
  const auto load = [&desk, session]() -> std::vector<Row> {
    attachments::List list;
    try {
      list = desk.store().attachments_of(
          find_named_session(desk.store(), session).target.conversation.id);
    } catch (const std::invalid_argument&) {
      return {};  // Its task has been deleted meanwhile.
    }
    std::vector<Row> rows;
    rows.reserve(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
      rows.push_back(attachment_row(desk, session, list, index));
    }
    return rows;
  };
  const Handler add = [&desk, session] {
    ask_for_attachment(
        desk, find_named_session(desk.store(), session).target.conversation.path,
        [session](const std::string& option, const std::string& value) {
          // Not as a job: a refusal must keep the dialog, with what was typed.
          if (const os::Finished finished =
                  os::run(cmdq_command({"attachment", "add", option + '=' + value, "--", session}));
              finished.code != 0) {
            throw std::runtime_error(text::replace_all(finished.err, "cmdq: ", ""));
          }
        });
  };
  open_list(desk, {.title = desk.say("Attachments"),
                   .when_empty = desk.say("No attachments."),
                   .load = load,
                   .offers = {desk.offer(Action::add, add)}});
}

void open_snippets(Desk& desk, const std::string& path,
                   const std::function<void(const std::string&)>& insert) {
  const auto load = [&desk, path, insert] {
    std::vector<Row> rows;
    for (const outbox::Snippet& snippet : snippets_for(desk.store(), path)) {
      rows.push_back(snippet_row(desk, snippet, path, [&desk, insert, text = snippet.text] {
        desk.close_front();
        insert(text);
      }));
    }
    return rows;
  };
  open_list(desk,
            {.title = desk.say("Snippets"),
             .when_empty = desk.say("A snippet is a saved prompt. {} adds one.",
                                    key_label(desk.key_of(Action::add))),
             .load = load,
             .offers = {desk.offer(Action::add, [&desk, path] { add_snippet(desk, path); })}});
}

void open_notifications(Desk& desk, const std::function<void(TaskId)>& show) {
  const std::vector<Event> before = desk.store().events();
  const auto first_unread = std::ranges::find(before, false, &Event::read);
  const std::int64_t new_from =
      first_unread == before.end() ? std::numeric_limits<std::int64_t>::max() : first_unread->id;
  const auto load = [&desk, show, new_from] {
    std::vector<Row> rows;
    for (const Event& event : desk.store().events()) {
      const notify::Wording wording = notify::wording_of(event, desk.language());
      const bool is_new = !event.read || event.id >= new_from;
      Row& row =
          rows.emplace_back(Row{.id = std::to_string(event.id),
                                .left = {{is_new ? "● " : "  ", Tone::bad},
                                         {text::one_line(wording.title), Tone::plain,
                                          is_new ? Face::bold : Face::regular},
                                         {"  " + text::one_line(wording.message), Tone::dim}},
                                .right = {{desk.time_of(event.at), Tone::dim}},
                                .note = text::one_line(wording.message)});
      if (event.task) {
        row.offers.push_back({"enter", desk.say("Go to the task"), [&desk, show, id = *event.task] {
                                desk.close_front();
                                show(id);
                              }});
      }
    }
    std::ranges::reverse(rows);
    return rows;
  };
  open_list(desk, {.title = desk.say("Notifications"),
                   .when_empty = desk.say("No notifications."),
                   .load = load});
  desk.run({{"notifications"}});
}

void open_queue_controls(Desk& desk) {
  const auto command = [&desk](const std::string& label, const Words& words) {
    return Choice{label, [&desk, words] { desk.run({words}); }};
  };
  const Switches switches = desk.store().switches();
  std::vector<Choice> choices;
  if (switches.stopped || !broker_pid(desk.context().paths())) {
    choices.push_back(command(desk.say("Start the queue"), {"start"}));
  }
  choices.push_back(
      switches.paused ? command(desk.say("Unpause"), {"unpause"})
                      : command(desk.say("Pause: let runs finish, and start no more"), {"pause"}));
  if (!desk.store().holds().empty()) {
    choices.push_back(command(desk.say("Try the held account now"), {"probe"}));
  }
  choices.push_back(command(desk.say("Refresh the usage figures"), {"usage", "--refresh"}));
  choices.push_back({desk.say("Delete the finished tasks"), [&desk] {
                       ask_yes_or_no(
                           desk,
                           desk.say("Delete the finished tasks of every project, with their logs?"),
                           [&desk] { desk.run({{"clean"}}); });
                     }});
  if (!switches.stopped) {
    choices.push_back(command(desk.say("Stop: end the runs and the broker"), {"stop"}));
  }
  choose(desk, desk.say("Queue controls"), std::move(choices));
}

}  // namespace cmdq::cli::tui
