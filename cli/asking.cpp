#include "cli/asking.hpp"

#include <iostream>

#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

constexpr std::string_view leeway_question =
    R"(Runs work while you are away, so nobody can approve a tool call.
What may they do?

  1  Edit files in the project, and run the commands that you allow
     (acceptEdits). Any other command is denied, and the task waits
     for you. The safest.
  2  That, and run most other commands inside Claude's sandbox,
     which blocks the network and writing outside the project.
     Needs bubblewrap and socat on Linux.
  3  Everything, unchecked (bypassPermissions). A mistake, or
     instructions hidden in a file or web page, could delete or
     leak anything that you can reach.

With any of these a run can overwrite uncommitted work. You are
asked once; see run.permission_mode and run.sandbox to change it.

)";

// An empty answer is one of them.
std::string ask_for_one_of(const std::string& preamble, const std::string& question,
                           const std::set<std::string>& answers) {
  std::string answer = ask(preamble + question);
  while (!answer.empty() && !answers.contains(answer)) {
    answer = ask(question);
  }
  return answer;
}

}  // namespace

bool can_ask() {
  return ::isatty(STDIN_FILENO) == 1;
}

bool can_show_screen() {
  return can_ask() && ::isatty(STDOUT_FILENO) == 1 && os::env("TERM") != "dumb";
}

std::string ask_for_text(std::string_view question) {
  std::cerr << question;
  std::string answer;
  if (!std::getline(std::cin, answer)) {
    throw Refusal(
        message("not_answered", "the question was not answered, so nothing was changed."));
  }
  return std::string(text::trim(answer));
}

std::string ask(std::string_view question) {
  return text::lower(ask_for_text(question));
}

void ask_for_consent(Invocation& in, const Message& consequence) {
  if (!can_ask()) {
    throw Refusal(
        joined({consequence, message("add_yes", "Nothing was changed; add --yes to go ahead.")},
               text::contains(consequence.english(), "\n") ? "\n" : " "));
  }
  // A stray "y" must not give up every safeguard.
  const bool is_grave = consequence.code() == "unchecked_mode";
  const Message question =
      is_grave ? message("type_yes",
                         "\nIt could, unwatched, delete files outside the project, push, or send "
                         "your secrets away.\nType yes to accept that, for this and later tasks: ")
               : message("go_ahead", " Go ahead? [y/N] ");
  if (const std::string answer = ask(text::harmless(in.out.words(joined({consequence, question}))));
      answer != "yes" && (is_grave || answer != "y")) {
    throw Refusal(message("declined", "nothing was changed."));
  }
  in.context().caller.consents.push_back(consequence);
}

void ask_for_leeway(Invocation& in) {
  const std::map<std::string, app::Leeway> numbered{{"2", app::Leeway::sandbox},
                                                    {"3", app::Leeway::everything}};
  const std::string answer =
      ask_for_one_of(std::string(leeway_question), "Choose 1, 2 or 3 [1]: ", {"1", "2", "3"});
  in.call(app::choose_leeway, numbered.contains(answer) ? numbered.at(answer) : app::Leeway::edits);
}

void ask_about_billing(Invocation& in, const app::BillingIsOpen& question) {
  const std::string preamble =
      in.out.english(question.why()) +
      ".\nRuns work while you are away, and nothing but your provider limits that bill.\nIf you "
      "say no, such tasks wait. You are asked once; see " +
      app::billing_setting(question.agent) + ".\n\n";
  const std::string answer =
      ask_for_one_of(preamble, "Let runs be billed by the token? [y/N]: ", {"y", "yes", "n", "no"});
  app::choose_billing(in.context(), question.agent, answer.starts_with('y'));
}

void ask_about_init(Invocation& in, const app::ProjectIsUnready& offer) {
  Printer::note(in.out.words(offer.why()));
  if (ask_for_one_of("", in.out.words(message("run_init_now", "Do that now? [Y/n]: ")),
                     {"y", "yes", "n", "no"})
          .starts_with('n')) {
    return;
  }
  try {
    Printer::note(in.out.words(
        in.call(app::save_project_setup, in.call(app::try_project_setup, offer.project))
            .outcome()));
  } catch (const Refusal& refusal) {
    Printer::note(in.out.words(refusal.why()));  // The task is added all the same.
  }
}

}  // namespace cmdq::cli
