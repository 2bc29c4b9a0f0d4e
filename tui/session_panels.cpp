#include "tui/session_panels.hpp"

#include "app/outbox/outbox.hpp"
#include "app/terminals/panes.hpp"
#include "app/transcripts/transcripts.hpp"
#include "cli/print/print.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"
#include "tui/list_panel.hpp"
#include "tui/reader.hpp"
#include "tui/side_panels.hpp"
#include "tui/task_entry.hpp"

namespace cmdq::tui {
namespace {

Span star(bool is_set, Handler toggle) {
  return {is_set ? "★ " : "☆ ", is_set ? Tone::warning : Tone::dim, Face::regular,
          std::move(toggle)};
}

// What a row of the bookmarks and of the terminals both offer.
Offers session_offers(Ui& ui, const std::string& session, ConversationId conversation) {
  return {ui.offer(Action::history, [&ui, session] { open_history(ui, session); }),
          ui.offer(Action::attachments, [&ui, session] { open_attachments(ui, session); }),
          ui.offer(
              Action::bookmark,
              [&ui, session, conversation] { toggle_bookmark(ui, session, conversation); },
              ui.say("Star"))};
}

class Transcript {
 public:
  Transcript(Ui& ui, const std::string& session) : saved_(ui.context(), session) {
    saved_.history().read({.on_question = [&](const history::Question& question) {
      questions.push_back(
          {question.at ? ui.time_of(*question.at) : "", history::preview(question.text)});
      return true;
    }});
  }

  // Those that are ticked, or else the one that is selected.
  std::string numbers(int selected) const {
    Words words;
    for (const int number : ticked.empty() ? std::set{selected} : ticked) {
      words.push_back(std::to_string(number));
    }
    return text::join(words, ",");
  }

  std::string markdown(int selected) const {
    constexpr std::size_t max_bytes = std::size_t{2} << 20U;
    std::string whole;
    const auto add = [&](std::string_view part) {
      whole += text::first_bytes(part, max_bytes - std::min(max_bytes, whole.size()));
    };
    saved_.history().read(
        text::parse_ranges(numbers(selected)).value_or(std::vector<text::Range>()),
        {.on_question =
             [&](const history::Question& question) {
               add("> " +
                   text::replace_all(text::first_bytes(question.text, max_bytes), "\n", "\n> ") +
                   "\n\n");
               return true;
             },
         .on_reply =
             [&](std::string_view part) {
               add(part);
               add("\n\n");
             }});
    return whole;
  }

  const std::string& id() const { return app::session_id_of(saved_.target()); }

  std::string short_name() const { return app::short_id(saved_.target().home.agent, id()); }

  struct Asked {
    std::string time;
    std::string preview;
  };
  std::vector<Asked> questions;
  std::set<int> ticked;
  Handler redraw;

 private:
  app::Transcript saved_;
};

void export_questions(Ui& ui, const Transcript& transcript) {
  const std::string which = transcript.ticked.empty() ? "all" : transcript.numbers(0);
  ask_and_run(ui,
              {.title = transcript.ticked.empty() ? ui.say("Export all questions")
                                                  : ui.say("Export questions {}", which),
               .hint = ui.say("End the name in .md, .pdf or .png."),
               .initial = "session-" + transcript.short_name() + ".md"},
              [&ui, which, id = transcript.id()](const std::string& file) {
                return call(app::export_history, id, which, file)
                    .then([&ui, file](const app::Exported& /*files*/) {
                      ui.tell(ui.say("Wrote {}", ui.context().caller.path_to(file).string()));
                    });
              });
}

Row question_row(Ui& ui, const std::shared_ptr<Transcript>& transcript, int number) {
  const Transcript::Asked& asked = transcript->questions.at(static_cast<std::size_t>(number) - 1);
  const Handler tick = [transcript, number] {
    if (transcript->ticked.erase(number) == 0) {
      transcript->ticked.insert(number);
    }
    transcript->redraw();
  };
  const Handler read = [&ui, transcript, number] {
    open_reader(ui, ui.say("Question {}", transcript->numbers(number)),
                transcript->markdown(number), Format::markdown);
  };
  return {.id = std::to_string(number),
          .left = {{transcript->ticked.contains(number) ? "[x] " : "[ ] ", Tone::accent,
                    Face::regular, tick},
                   {std::to_string(number) + "  ", Tone::dim},
                   asked.preview},
          .right = {{asked.time, Tone::dim}},
          .offers = {{"enter", ui.say("Read"), read},
                     {"space", ui.say("Select"), tick},
                     ui.offer(Action::copy,
                              [&ui, transcript, number] { ui.copy(transcript->markdown(number)); }),
                     ui.offer(Action::export_to,
                              [&ui, transcript] { export_questions(ui, *transcript); })}};
}

Row bookmark_row(Ui& ui, const Bookmark& bookmark) {
  const std::string name = bookmark.name;
  const Conversation& conversation = bookmark.conversation;
  Offers offers{
      {"enter", ui.say("Open"), [&ui, name] { open_terminal(ui, {.target = {.session = name}}); }},
      ui.offer(
          Action::edit,
          [&ui, name] {
            ask_and_run(ui, {.title = ui.say("Rename"), .initial = name},
                        [name](const std::string& typed) {
                          return call(app::rename_bookmark, name, typed);
                        });
          },
          ui.say("Rename"))};
  std::ranges::move(session_offers(ui, name, conversation.id), std::back_inserter(offers));
  offers.back().run = [&ui, name] { ui.run(call(app::remove_bookmark, name)); };
  return {.id = name + ' ' + conversation.path,
          .left = {star(true, offers.back().run), name},
          .right = {{std::string(name_of(conversation.agent)) + "  " +
                         app::short_id(conversation.agent, conversation.session_id.value_or("")),
                     Tone::dim}},
          .offers = std::move(offers)};
}

Row terminal_row(Ui& ui, const app::LiveSession& view, const Terminal& terminal) {
  const std::string id = label(terminal.id);
  const std::string session = terminal.conversation.session_id.value_or("");
  Offers offers;
  if (terminal.phase == Phase::waiting_limit) {
    offers.push_back(
        {"enter", ui.say("Past conversation"), [&ui, session] { open_history(ui, session); }});
    offers.push_back(ui.offer(
        Action::terminal, [&ui, id] { open_terminal(ui, {.session = id}); }, ui.say("Open")));
  } else if (!terminal.is_adopted) {
    offers.push_back(
        {"enter", ui.say("Attach to it"), [&ui, which = terminal.id] { attach_to(ui, which); }});
  }
  offers.push_back(ui.offer(
      Action::edit,
      [&ui, id, name = terminal.name] {
        ask_and_run(
            ui,
            {.title = ui.say("Rename"),
             .hint = ui.say("An empty name shows the title again."),
             .initial = name},
            [id](const std::string& typed) { return call(app::rename_terminal, id, typed); });
      },
      ui.say("Rename")));
  if (terminal.resets_at) {
    offers.push_back(ui.offer(
        Action::cancel, [&ui, id] { ui.run(call(app::cancel_resuming, id)); },
        ui.say("Do not resume")));
  }
  if (terminal.has_process() && !terminal.is_adopted) {
    offers.push_back(ui.offer(
        Action::remove,
        [&ui, id, name = app::mention(terminal)] {
          ask_yes_or_no(ui, ui.say("End {}, and the work in it?", name),
                        [&ui, id] { ui.run(call(app::kill_terminals, id)); });
        },
        ui.say("Terminate")));
  }
  std::ranges::move(session_offers(ui, session, terminal.conversation.id),
                    std::back_inserter(offers));

  return {.id = id,
          .left = {star(is_bookmarked(ui, terminal.conversation.id), offers.back().run),
                   {id + "  ", Tone::dim},
                   terminal.name.empty() && terminal.title.empty() ? ui.say("New session")
                                                                   : view.title},
          .right = {{view.project() + "  ", Tone::dim},
                    {ui.say(view.describe_state()), tone_of(cli::style_of(view.state))}},
          .note = ui.say(view.reason),
          .offers = std::move(offers)};
}

Row session_row(Ui& ui, const history::Listed& listed, const Handler& pick) {
  const engine::Session& session = listed.session;
  const std::string id = session.id;
  const std::string context =
      session.context_percent ? text::percent(*session.context_percent) : "-";
  Row row{.id = id,
          .left = {session.title.empty() ? id : session.title},
          .offers = {{"enter", ui.say("Choose"), pick},
                     ui.offer(Action::history, [&ui, id] { open_history(ui, id); })}};
  if (traits_of(listed.home.agent).has_terminals) {
    row.offers.push_back(
        ui.offer(Action::terminal, [&ui, id] { open_terminal(ui, {.target = {.session = id}}); }));
  }
  if (listed.is_in_use()) {
    row.right.emplace_back(ui.say("In use") + ' ', Tone::good);
  }
  if (listed.is_interactive) {
    row.right.emplace_back(' ' + ui.say("Interactive") + ' ', Tone::accent, Face::chip);
  }
  row.right = std::move(row.right) + spread({}, {{name_of(listed.home.agent), Tone::dim}}, 7) +
              spread({}, {{ui.say("ctx {}", context), Tone::dim}}, 11) +
              spread({}, {{short_span(ui, now() - session.updated_at, 1), Tone::dim}}, 8);
  return row;
}

app::LiveSession open_and_await(app::Context& context, const app::TerminalSpec& spec) {
  return app::await_start(context, app::open_terminal(context, spec));
}

}  // namespace

void open_terminal(Ui& ui, const app::TerminalSpec& spec, Handler once_started) {
  ui.run(call(open_and_await, spec)
             .then(
                 [&ui, once_started = std::move(once_started)](const app::LiveSession& started) {
                   if (once_started) {
                     once_started();
                   }
                   attach_to(ui, started.terminal.value_or(Terminal()).id);
                 },
                 Wait::until_done));
}

void attach_to(Ui& ui, TerminalId id) {
  // Opening it again revives one that is closed until a reset.
  ui.run_in_front([id](app::Context& context) {
    app::attach_terminal(context, app::open_terminal(context, {.session = label(id)}));
  });
}

void go_to_session(Ui& ui, const app::LiveSession& session) {
  session.terminal && !session.terminal->is_adopted
      ? attach_to(ui, session.terminal->id)
      : ui.run_in_front(
            [id = session.id()](app::Context& context) { app::jump_to_session(context, id); });
}

void write_to_session(Ui& ui, const app::LiveSession& session) {
  ask_and_run(ui, {.title = ui.say("Message to {}", session.project()), .kind = Answer::text},
              [&ui, id = session.id()](const std::string& typed) {
                return ui.telling(call(app::tell_session, id, typed));
              });
}

void start_in_background(Ui& ui, const app::TerminalSpec& spec, Wait wait, Handler once_started) {
  ui.run(call(open_and_await, spec)
             .then(
                 [&ui, once_started = std::move(once_started)](const app::LiveSession& started) {
                   if (once_started) {
                     once_started();
                   }
                   ui.tell(
                       ui.say(joined({app::describe_background(started), started.reason}, " ")));
                 },
                 wait));
}

bool is_bookmarked(Ui& ui, ConversationId conversation) {
  return std::ranges::any_of(app::list_bookmarks(ui.context()), [&](const Bookmark& each) {
    return each.conversation.id == conversation;
  });
}

void toggle_bookmark(Ui& ui, const std::string& session, ConversationId conversation) {
  if (!is_bookmarked(ui, conversation)) {
    ui.run(call(app::add_bookmark, session, std::nullopt));
    return;
  }
  for (const Bookmark& bookmark : app::list_bookmarks(ui.context())) {
    if (bookmark.conversation.id == conversation) {
      ui.run(call(app::remove_bookmark, bookmark.name));
    }
  }
}

void pick_session(Ui& ui, const std::string& path,
                  const std::function<void(const history::Listed&)>& on_pick) {
  const auto load = [&ui, path, on_pick] {
    std::vector<Row> rows;
    for (const history::Listed& listed : app::list_sessions(ui.context(), {.path = path})) {
      rows.push_back(session_row(ui, listed, [&ui, listed, on_pick] {
        ui.close_front();
        on_pick(listed);
      }));
    }
    return rows;
  };
  open_list(ui, {.title = ui.say("Sessions in {}", os::short_path(path)),
                 .when_empty = ui.say("This project has no session yet."),
                 .load = load,
                 .is_live = false});
}

void open_history(Ui& ui, const std::string& session) {
  const auto transcript = std::make_shared<Transcript>(ui, session);
  const auto load = [&ui, transcript] {
    std::vector<Row> rows;
    for (int number = 1; number <= std::ssize(transcript->questions); ++number) {
      rows.push_back(question_row(ui, transcript, number));
    }
    return rows;
  };
  transcript->redraw =
      open_list(ui, {.title = ui.say("History of {}", transcript->short_name()),
                     .when_empty = ui.say("Nothing has been asked in this session."),
                     .load = load,
                     .selected = std::to_string(transcript->questions.size()),
                     .is_live = false});
}

void open_bookmarks(Ui& ui) {
  const auto load = [&ui] {
    std::vector<Row> rows;
    std::string path;
    for (const Bookmark& bookmark : app::list_bookmarks(ui.context())) {
      if (std::exchange(path, bookmark.conversation.path) != bookmark.conversation.path) {
        rows.push_back(
            {.left = {{os::short_path(path), Tone::dim, Face::bold}}, .is_heading = true});
      }
      rows.push_back(bookmark_row(ui, bookmark));
    }
    return rows;
  };
  open_list(ui, {.title = ui.say("Bookmarks"),
                 .when_empty = ui.say("No bookmarks. {} on a task sets one.",
                                      key_label(ui.key_of(Action::bookmark))),
                 .load = load});
}

void open_terminals(Ui& ui) {
  const auto load = [&ui] {
    std::vector<Row> rows;
    for (const Terminal& terminal : app::surviving_terminals(ui.context())) {
      rows.push_back(terminal_row(ui, app::describe_terminal(ui.context(), terminal), terminal));
    }
    return rows;
  };
  open_list(
      ui, {.title = ui.say("Terminals"),
           .when_empty =
               ui.say("No terminals. {} on a task opens one, and so does the Interactive target.",
                      key_label(ui.key_of(Action::terminal))),
           .load = load,
           .offers = {{"D", ui.say("Terminate all"), [&ui] {
                         ask_yes_or_no(ui, ui.say("End every terminal, and the work in them?"),
                                       [&ui] { ui.run(call(app::kill_terminals, std::nullopt)); });
                       }}}});
}

}  // namespace cmdq::tui
