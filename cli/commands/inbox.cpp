#include "cli/broker_link.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inbox/answering.hpp"
#include "cli/inbox/card_view.hpp"
#include "cli/inbox/named_card.hpp"
#include "cli/inbox/turns.hpp"
#include "cli/json_parts.hpp"
#include "cli/terminal.hpp"
#include "core/config/edit.hpp"
#include "core/git/git.hpp"
#include "core/live/cards.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using inbox::Kind;
using modes::Mode;

[[noreturn]] void become_quiz(const Context& context, const inbox::Card& card,
                              const std::string& answer) {
  const os::Path program = os::sibling_program("cmdq-browse");
  std::vector<std::string> words{context.command_line.front(), "quiz",
                                 std::to_string(number(card.id)), "--", answer};
  if (context.json) {
    words.insert(words.begin() + 2, "--json");
  }
  os::become(program, words);
  os::fail("run", program);
}

std::string_view meaning_of(std::optional<Mode> mode) {
  if (!mode) {
    return "its sessions are in review while the screen is open, and unchecked otherwise";
  }
  return std::array<std::string_view, 4>{
      "a turn that changes files yields a card with its diff", "no file is edited without your yes",
      "a turn that changes files yields questions about its diff",
      "nothing is reviewed, and Claude's own prompts still come as cards"}
      .at(static_cast<std::size_t>(*mode));
}

}  // namespace

int inbox_command(Context& context, Arguments& arguments) {
  std::optional<std::string> typed;
  arguments.optional("CARD", "", typed, "Show this one in full");
  arguments.parse();
  if (!typed) {
    live::close_stale_cards(context.store(), context.paths(), now());
    print_cards(context, context.store().open_cards());
    if (!context.json && !broker_pid(context.paths())) {
      note(
          "no broker is running, so prompts stay in their sessions. `cmdq start` brings the next "
          "ones here.");
    }
    return exit_ok;
  }

  const inbox::Card card = named_card(context, *typed);
  const bool is_being_read = card.kind == Kind::review && !card.closed && !inside_an_agent();
  print_card(context, card,
             is_being_read ? edit_changes(context, card, [](inbox::Changes& /*only_read*/) {})
                           : context.store().content_of(card));
  return exit_ok;
}

int answer_command(Context& context, Arguments& arguments) {
  std::string typed;
  Response response;
  arguments.required("CARD", typed, card_help);
  arguments.flag("--allow", response.allows, "Allow, approve, send or retry");
  arguments.flag("--deny", response.denies,
                 "Refuse, drop or dismiss; for a review, send its comments");
  arguments.each(
      "--choose", "LABEL",
      [&](const std::string& label) { response.replies.push_back({label, true}); },
      "An option, by its label or number");
  arguments.each(
      "--text", "TEXT", [&](const std::string& text) { response.replies.push_back({text, false}); },
      "Your own words, or the reason for a refusal");
  arguments.parse();
  refuse_inside_an_agent();
  std::erase_if(response.replies,
                [](const inbox::Reply& reply) { return text::is_blank(reply.text); });
  if (!std::ranges::all_of(response.replies, text::is_utf8, &inbox::Reply::text)) {
    throw BadInput(message("answer_not_utf8", "the answer is not UTF-8 text."));
  }

  const inbox::Card card = named_card(context, typed);
  if ((response.allows && response.denies) ||
      (!response.allows && !response.denies && response.replies.empty())) {
    throw BadInput(message("one_answer", "give one answer. {}", how_to_answer(card)));
  }
  if (card.kind == Kind::quiz && response.replies.size() == 1 &&
      !response.replies.front().is_choice) {
    become_quiz(context, card, response.replies.front().text);
  }
  print_answered(context, card, answer_card(context, card, response));
  return exit_ok;
}

int mode_command(Context& context, Arguments& arguments) {
  std::optional<std::string> typed;
  std::optional<std::string> directory;
  arguments.optional("MODE", "", typed, "review, step, quiz or vibe; auto for none");
  arguments.optional("-C,--repo", "DIR", directory,
                     "The project; by default, the working directory");
  arguments.parse();
  const std::string project = parse_directory(directory.value_or("."));
  if (typed) {
    refuse_inside_an_agent();
    context.change_config({config::parse_change(config::mode_key, {*typed}, project)});
    if (!context.store().switches().stopped) {
      reach_broker(context.paths());  // Prompts become cards only while it runs.
    }
  }

  const auto mode = chosen_mode(context, project);
  if (context.json) {
    const bool is_reviewed = !mode && modes::is_screen_open(context.paths());
    json::print_document(
        {{"path", project},
         {"mode", mode ? json::Json(name_of(*mode)) : json::Json()},
         {"in_force",
          mode || is_reviewed ? json::Json(name_of(mode.value_or(Mode::review))) : json::Json()}});
  } else {
    print(std::string(mode ? name_of(*mode) : "auto") + " in " + short_path(project) + ": " +
          std::string(meaning_of(mode)) + ".");
  }
  if (mode && takes_snapshots(*mode) && !git::repository_of(project)) {
    note("this folder is not in git, so cmdq cannot see what changes there. `git init` would do.");
  }
  return exit_ok;
}

}  // namespace cmdq::cli
