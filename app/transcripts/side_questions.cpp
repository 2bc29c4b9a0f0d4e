#include "app/accounts/accounts.hpp"
#include "app/input.hpp"
#include "app/sessions/live_sessions.hpp"
#include "app/transcripts/transcripts.hpp"
#include "core/agents/interactive/commands.hpp"
#include "core/agents/reader.hpp"
#include "core/engine/board_sync.hpp"
#include "core/engine/policy.hpp"
#include "core/inbox/quiz.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::app {
namespace {

enum class Knowledge : std::uint8_t { question_only, whole_session };

[[noreturn]] void refuse_for(const Obstacle& obstacle) {
  throw Refusal(message(
      "account_is_held", "the account is held ({}{}), so the model cannot be asked now.",
      obstacle.reason,
      obstacle.until ? message("until", ", until {}", text::local_minute(*obstacle.until, now()))
                     : Message()));
}

// Returns the account's name.
std::string require_no_hold(Context& context, const engine::Home& home,
                            const std::optional<std::string>& model) {
  std::string account;
  context.edit_quietly([&](store::Store& store) {
    engine::take_in_usage(store, engine::read_board(context.paths()), context.settings(), now());
    account = store.account_for_home(home.agent, home.directory);
  });
  for (const Hold& hold : context.store().holds()) {
    if (!hold.is_due(now()) &&
        hold.binds(account, model ? model : context.store().account(account).default_model)) {
      refuse_for(hold.obstacle);
    }
  }
  return account;
}

// Only a limit: a login that fails in this shell may well work for the broker.
void record_limit(Context& context, const std::string& account,
                  const std::optional<Obstacle>& obstacle) {
  const config::Settings& settings = context.settings();
  if (obstacle && obstacle->resets() && !(obstacle->paid_overage && settings.allow_overage)) {
    context.edit_quietly([&](store::Store& store) {
      store::record_obstacle(store, *obstacle,
                             {.account = account, .newest_run = store.newest_run(), .at = now()},
                             std::nullopt, Seconds(settings.resume_buffer_secs));
    });
  }
}

// Under the session's account. Returns the reply.
std::string ask_model(Context& context, const engine::Target& session, const std::string& question,
                      Knowledge knowledge) {
  context.caller.require_outside_run();
  context.require_config();
  const bool knows_session = knowledge == Knowledge::whole_session;
  const std::string account = require_no_hold(
      context, session.home, knows_session ? session.conversation.model : std::nullopt);
  // In no project, whose settings could change the login.
  const auto setup = engine::own_client_setup(
      context.settings(), {.home = session.home.directory, .directory = context.paths().state_dir},
      context.caller.environment);
  if (!setup) {
    refuse_for_missing(Agent::claude);
  }
  if (const auto blocker = judge_client(context, *setup)) {
    throw Refusal(blocker->explanation());
  }
  auto [command, input] = agents::ask_side_question(
      text::harmless(question), knows_session ? session.conversation.session_id : std::nullopt,
      *setup);
  command.environment[agents::run_variable] = "aside";
  const auto finished = os::run_within(
      command, input, {.time = std::chrono::minutes(4), .output_bytes = std::size_t{8} << 20U});
  if (!finished) {
    throw Refusal(message("model_too_slow", "the model did not answer within four minutes."));
  }

  const auto reader = agents::reader_for(context.store().account(account), now());
  for (const std::string& line : text::split(finished->out, '\n')) {
    reader->read_line(line, now());
  }
  record_limit(context, account, reader->facts().obstacle);
  const Outcome outcome =
      reader->outcome({finished->code, finished->err}, setup->policy.api_billing);
  if (std::holds_alternative<outcome::Done>(outcome)) {
    return reader->facts().response.value_or("");
  }
  const auto reason_of = [](const auto& trouble) -> Message {
    if constexpr (requires { trouble.obstacle; }) {
      return trouble.obstacle.reason;
    } else if constexpr (requires { trouble.reason.english(); }) {
      return trouble.reason;
    } else {
      return message("client_lost_session", "the client cannot find that session");
    }
  };
  throw Refusal(message("model_not_asked", "the model could not be asked: {}",
                        std::visit(reason_of, outcome)));
}

}  // namespace

QuizStep take_quiz(Context& context, inbox::CardId id, const std::optional<std::string>& answer) {
  context.caller.require_person();
  const inbox::Card card = find_card(context, id);
  if (card.kind != inbox::Kind::quiz) {
    throw BadInput(message("not_a_quiz", "{} is no quiz. {}", label(id), how_to_answer(card)));
  }
  const auto ask = [&](const std::string& question) {
    return ask_model(context, session_of(context, card), question, Knowledge::question_only);
  };
  inbox::Changes changes = edit_changes(context, card, [](inbox::Changes& /*only_read*/) {});
  std::optional<inbox::QuizQuestion> graded;
  if (changes.quiz.empty()) {
    const git::Diff hunks = inbox::hunks_for_quiz(changes.diff);
    const auto quiz = inbox::read_questions(ask(inbox::ask_for_questions(hunks)), hunks);
    changes = edit_changes(context, card, [&](inbox::Changes& current) {
      current.quiz = current.quiz.empty() ? quiz : current.quiz;
    });
  } else if (answer) {
    check_text(*answer);
    const std::size_t index = first_open_question(changes.quiz);
    const std::string reply = ask(ask_for_grade(changes.quiz.at(index), *answer));
    changes = edit_changes(context, card, [&](inbox::Changes& current) {
      if (first_open_question(current.quiz) != index) {
        throw Refusal(message("question_answered", "that question has been answered meanwhile."));
      }
      record_grade(current.quiz[index], *answer, reply);
      if (first_open_question(current.quiz) == current.quiz.size()) {
        context.store().close(id, phrase("the quiz is finished"));
      }
    });
    graded = changes.quiz[index];
  }
  return {{context.store().find_card(id).value_or(card), card.summary, changes}, graded};
}

Progress ask_aside(Context& context, const std::string& session, const std::string& question) {
  check_text(question);
  const auto live = match(context, live_sessions(context), session);
  const engine::Target target = live ? live->target : find_named_session(context, session).target;
  if (!traits_of(target.home.agent).has_terminals) {
    throw Refusal(message("no_side_questions", "only Claude Code answers side questions."));
  }
  if (!engine::find_transcript(target)) {
    throw Refusal(message("nothing_asked_there", "nothing has been asked in that session yet."));
  }
  return {
      session_id_of(target),
      ask_model(context, target, "This is a side question; do not go on with the work. " + question,
                Knowledge::whole_session)};
}

Progress summarize_progress(Context& context, const std::string& session) {
  return ask_aside(context, pick_live_session(context, session).id(),
                   "Summarize the progress of this session in a few lines, in the user's language: "
                   "the goal, what is done, what is under way, and what needs the user.");
}

}  // namespace cmdq::app
