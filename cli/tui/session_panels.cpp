#include "cli/tui/session_panels.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/live/addressee.hpp"
#include "cli/named_session.hpp"
#include "cli/tui/cards.hpp"
#include "cli/tui/dialogs.hpp"
#include "cli/tui/list_panel.hpp"
#include "cli/tui/reader.hpp"
#include "cli/tui/side_panels.hpp"
#include "core/agents/client.hpp"
#include "core/history/history.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

Span star(bool is_set, Handler toggle) {
  return {is_set ? "★ " : "☆ ", is_set ? Tone::warning : Tone::dim, Face::regular,
          std::move(toggle)};
}

// What a row of the bookmarks and of the terminals both offer.
Offers session_offers(Desk& desk, const std::string& session, ConversationId conversation) {
  return {desk.offer(Action::history, [&desk, session] { open_history(desk, session); }),
          desk.offer(Action::attachments, [&desk, session] { open_attachments(desk, session); }),
          desk.offer(
              Action::bookmark,
              [&desk, session, conversation] { toggle_bookmark(desk, session, conversation); },
              desk.say("Star"))};
}

class Transcript {
 public:
  Transcript(Desk& desk, const std::string& session)
      : desk_(desk),
        target_(find_named_session(desk.store(), session).target),
        file_(transcript_of(desk.store(), target_)),
        reader_(agents::transcripts_in(
            target_.home.agent,
            agents::client_directory(target_.home.agent, target_.home.directory))) {
    history().read({.on_question = [this](const history::Question& question) {
      questions.push_back(
          {question.at ? desk_.time_of(*question.at) : "", history::preview(question.text)});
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
    history().read(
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

  const std::string& id() const { return session_id_of(target_); }

  std::string short_name() const { return short_id(target_.home.agent, id()); }

  struct Asked {
    std::string time;
    std::string preview;
  };
  std::vector<Asked> questions;
  std::set<int> ticked;
  Handler redraw;

 private:
  history::History history() const { return {*reader_, file_, desk_.settings()}; }

  Desk& desk_;
  live::Target target_;
  os::Path file_;
  std::unique_ptr<agents::Transcripts> reader_;
};

void export_questions(Desk& desk, const Transcript& transcript) {
  const std::string which = transcript.ticked.empty() ? "all" : transcript.numbers(0);
  ask_and_run(
      desk,
      {.title = transcript.ticked.empty() ? desk.say("Export all questions")
                                          : desk.say("Export questions {}", which),
       .hint = desk.say("End the name in .md, .pdf or .png. A file of that name is replaced."),
       .initial = "session-" + transcript.short_name() + ".md"},
      [&desk, which, id = transcript.id()](const std::string& file) {
        return Call{.words = {"history", id, "--questions=" + which, "--export=" + file},
                    .then = [&desk, file](const std::string& /*output*/) {
                      desk.tell(desk.say(
                          "Wrote {}", std::filesystem::absolute(os::expand_home(file)).string()));
                    }};
      });
}

Row question_row(Desk& desk, const std::shared_ptr<Transcript>& transcript, int number) {
  const Transcript::Asked& asked = transcript->questions.at(static_cast<std::size_t>(number) - 1);
  const Handler tick = [transcript, number] {
    if (transcript->ticked.erase(number) == 0) {
      transcript->ticked.insert(number);
    }
    transcript->redraw();
  };
  const Handler read = [&desk, transcript, number] {
    open_reader(desk, desk.say("Question {}", transcript->numbers(number)),
                transcript->markdown(number), Format::markdown);
  };
  return {
      .id = std::to_string(number),
      .left = {{transcript->ticked.contains(number) ? "[x] " : "[ ] ", Tone::accent, Face::regular,
                tick},
               {std::to_string(number) + "  ", Tone::dim},
               asked.preview},
      .right = {{asked.time, Tone::dim}},
      .offers = {{"enter", desk.say("Read"), read},
                 {"space", desk.say("Select"), tick},
                 desk.offer(Action::copy, [&desk, transcript,
                                           number] { desk.copy(transcript->markdown(number)); }),
                 desk.offer(Action::export_to,
                            [&desk, transcript] { export_questions(desk, *transcript); })}};
}

Row bookmark_row(Desk& desk, const Bookmark& bookmark) {
  const std::string name = bookmark.name;
  const Conversation& conversation = bookmark.conversation;
  Offers offers{
      {"enter", desk.say("Open"), [&desk, name] { open_terminal(desk, {"--session-id=" + name}); }},
      desk.offer(
          Action::edit,
          [&desk, name] {
            ask_and_run(desk, {.title = desk.say("Rename"), .initial = name},
                        [name](const std::string& typed) {
                          return Call{{"bookmark", "rename", "--", name, typed}};
                        });
          },
          desk.say("Rename"))};
  std::ranges::move(session_offers(desk, name, conversation.id), std::back_inserter(offers));
  offers.back().run = [&desk, name] { desk.run({{"bookmark", "rm", "--", name}}); };
  return {.id = name + ' ' + conversation.path,
          .left = {star(true, offers.back().run), name},
          .right = {{std::string(name_of(conversation.agent)) + "  " +
                         short_id(conversation.agent, conversation.session_id.value_or("")),
                     Tone::dim}},
          .offers = std::move(offers)};
}

Row terminal_row(Desk& desk, const Addressee& view, const Terminal& terminal) {
  const std::string id = label(terminal.id);
  const std::string session = terminal.conversation.session_id.value_or("");
  Offers offers;
  if (terminal.phase == Phase::waiting_limit) {
    offers.push_back({"enter", desk.say("Past conversation"),
                      [&desk, session] { open_history(desk, session); }});
    offers.push_back(
        desk.offer(Action::terminal, [&desk, id] { open_terminal(desk, {id}); }, desk.say("Open")));
  } else if (!terminal.is_adopted) {
    offers.push_back({"enter", desk.say("Attach to it"),
                      [&desk, id] { desk.run_in_front({"term", "open", id}); }});
  }
  offers.push_back(desk.offer(
      Action::edit,
      [&desk, id, name = terminal.name] {
        ask_and_run(
            desk,
            {.title = desk.say("Rename"),
             .hint = desk.say("An empty name shows the title again."),
             .initial = name},
            [id](const std::string& typed) { return Call{{"term", "rename", id, "--", typed}}; });
      },
      desk.say("Rename")));
  if (terminal.resets_at) {
    offers.push_back(desk.offer(
        Action::cancel, [&desk, id] { desk.run({{"term", "cancel-resume", id}}); },
        desk.say("Do not resume")));
  }
  if (terminal.has_process() && !terminal.is_adopted) {
    offers.push_back(desk.offer(
        Action::remove,
        [&desk, id, name = mention(terminal)] {
          ask_yes_or_no(desk, desk.say("End {}, and the work in it?", name),
                        [&desk, id] { desk.run({{"term", "kill", id}}); });
        },
        desk.say("Terminate")));
  }
  std::ranges::move(session_offers(desk, session, terminal.conversation.id),
                    std::back_inserter(offers));
  const Styled state = view.describe_state();
  return {.id = id,
          .left = {star(is_bookmarked(desk, terminal.conversation.id), offers.back().run),
                   {id + "  ", Tone::dim},
                   terminal.name.empty() && terminal.title.empty() ? desk.say("New session")
                                                                   : view.title},
          .right = {{view.project() + "  ", Tone::dim},
                    {desk.language().retell(state.text), tone_of(state.style)}},
          .note = desk.language().retell(view.reason),
          .offers = std::move(offers)};
}

Row session_row(Desk& desk, const history::Listed& listed, const Handler& pick) {
  const live::Session& session = listed.session;
  const std::string id = session.id;
  const std::string context =
      session.context_percent ? text::percent(*session.context_percent) : "-";
  Row row{.id = id,
          .left = {session.title.empty() ? id : session.title},
          .offers = {{"enter", desk.say("Choose"), pick},
                     desk.offer(Action::history, [&desk, id] { open_history(desk, id); })}};
  if (traits_of(listed.home.agent).has_terminals) {
    row.offers.push_back(
        desk.offer(Action::terminal, [&desk, id] { open_terminal(desk, {"--session-id", id}); }));
  }
  if (listed.is_in_use()) {
    row.right.emplace_back(desk.say("In use") + ' ', Tone::good);
  }
  if (listed.is_interactive) {
    row.right.emplace_back(' ' + desk.say("Interactive") + ' ', Tone::accent, Face::chip);
  }
  row.right = std::move(row.right) + spread({}, {{name_of(listed.home.agent), Tone::dim}}, 7) +
              spread({}, {{desk.say("ctx {}", context), Tone::dim}}, 11) +
              spread({}, {{short_span(desk, now() - session.updated_at, 1), Tone::dim}}, 8);
  return row;
}

}  // namespace

void open_terminal(Desk& desk, Words words, std::string input, Handler once_started) {
  words.insert(words.begin(), {"term", "open", "--json"});
  desk.run({.words = std::move(words),
            .input = std::move(input),
            .then =
                [&desk, once_started = std::move(once_started)](const std::string& output) {
                  if (once_started) {
                    once_started();
                  }

                  desk.run_in_front({"term", "open", nlohmann::json::parse(output).at("id")});
                },
            .must_finish = true});
}

bool is_bookmarked(Desk& desk, ConversationId conversation) {
  return std::ranges::any_of(desk.store().bookmarks(), [&](const Bookmark& each) {
    return each.conversation.id == conversation;
  });
}

void toggle_bookmark(Desk& desk, const std::string& session, ConversationId conversation) {
  if (!is_bookmarked(desk, conversation)) {
    desk.run({{"bookmark", "add", session}});
    return;
  }
  for (const Bookmark& bookmark : desk.store().bookmarks()) {
    if (bookmark.conversation.id == conversation) {
      desk.run({{"bookmark", "rm", "--", bookmark.name}});
    }
  }
}

void pick_session(Desk& desk, const std::string& path,
                  const std::function<void(const history::Listed&)>& on_pick) {
  const auto load = [&desk, path, on_pick] {
    std::vector<Row> rows;
    for (const history::Listed& listed : history::list_sessions(
             live::known_homes(desk.store()),
             live::settle_sessions(live::read_board(desk.context().paths()), now()),
             desk.settings(), {.path = path})) {
      rows.push_back(session_row(desk, listed, [&desk, listed, on_pick] {
        desk.close_front();
        on_pick(listed);
      }));
    }
    return rows;
  };
  open_list(desk, {.title = desk.say("Sessions in {}", short_path(path)),
                   .when_empty = desk.say("This project has no session yet."),
                   .load = load,
                   .is_live = false});
}

void open_history(Desk& desk, const std::string& session) {
  const auto transcript = std::make_shared<Transcript>(desk, session);
  const auto load = [&desk, transcript] {
    std::vector<Row> rows;
    for (int number = 1; number <= std::ssize(transcript->questions); ++number) {
      rows.push_back(question_row(desk, transcript, number));
    }
    return rows;
  };
  transcript->redraw =
      open_list(desk, {.title = desk.say("History of {}", transcript->short_name()),
                       .when_empty = desk.say("Nothing has been asked in this session."),
                       .load = load,
                       .selected = std::to_string(transcript->questions.size()),
                       .is_live = false});
}

void open_bookmarks(Desk& desk) {
  const auto load = [&desk] {
    std::vector<Row> rows;
    std::string path;
    for (const Bookmark& bookmark : desk.store().bookmarks()) {
      if (std::exchange(path, bookmark.conversation.path) != bookmark.conversation.path) {
        rows.push_back({.left = {{short_path(path), Tone::dim, Face::bold}}, .is_heading = true});
      }
      rows.push_back(bookmark_row(desk, bookmark));
    }
    return rows;
  };
  open_list(desk, {.title = desk.say("Bookmarks"),
                   .when_empty = desk.say("No bookmarks. {} on a card sets one.",
                                          key_label(desk.key_of(Action::bookmark))),
                   .load = load});
}

void open_terminals(Desk& desk) {
  const auto load = [&desk] {
    std::vector<Row> rows;
    for (const Terminal& terminal : current_terminals(desk)) {
      rows.push_back(terminal_row(desk, describe(desk.context(), terminal), terminal));
    }
    return rows;
  };
  open_list(desk, {.title = desk.say("Terminals"),
                   .when_empty = desk.say(
                       "No terminals. {} on a card opens one, and so does the Interactive target.",
                       key_label(desk.key_of(Action::terminal))),
                   .load = load});
}

}  // namespace cmdq::cli::tui
