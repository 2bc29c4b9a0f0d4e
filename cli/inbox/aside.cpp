#include "cli/inbox/aside.hpp"

#include "cli/billing.hpp"
#include "cli/client.hpp"
#include "core/agents/claude/command.hpp"
#include "core/agents/claude/stream.hpp"
#include "core/agents/environment.hpp"
#include "core/language/refusal.hpp"
#include "core/live/exchange.hpp"
#include "core/live/policy.hpp"
#include "core/live/sessions.hpp"
#include "core/store/operations.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

[[noreturn]] void refuse_for(const Obstacle& obstacle) {
  throw Refusal(message(
      "account_is_held", "the account is held ({}{}), so the model cannot be asked now.",
      obstacle.reason,
      obstacle.until ? message("until", ", until {}", text::local_minute(*obstacle.until, now()))
                     : Message()));
}

// Returns the account's name.
std::string require_no_hold(Context& context, const live::Home& home,
                            const std::optional<std::string>& model) {
  std::string account;
  context.edit_quietly([&](store::Store& store) {
    live::take_in_usage(store, live::read_board(context.paths()), context.config().global, now());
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
  const config::Settings& settings = context.config().global;
  if (obstacle && obstacle->resets() && !(obstacle->paid_overage && settings.allow_overage)) {
    context.edit_quietly([&](store::Store& store) {
      store::record_obstacle(store, *obstacle,
                             {.account = account, .newest_run = store.newest_run(), .at = now()},
                             std::nullopt, Seconds(settings.resume_buffer_secs));
    });
  }
}

}  // namespace

std::string ask_aside(Context& context, const live::Target& session, const std::string& question,
                      Knowledge knowledge) {
  refuse_inside_a_run();
  context.require_config();
  const bool knows_session = knowledge == Knowledge::whole_session;
  const std::string account = require_no_hold(
      context, session.home, knows_session ? session.conversation.model : std::nullopt);
  // In no project, whose settings could change the login.
  const auto setup = live::own_client_setup(
      context.config().global,
      {.home = session.home.directory, .directory = context.paths().state_dir});
  if (!setup) {
    throw Refusal(message("client_missing", "{} was not found. {}.", title_of(Agent::claude),
                          agents::how_to_install(Agent::claude)));
  }
  require_fit_client(context, *setup);

  auto [command, input] = agents::claude::ask_aside(
      text::harmless(question), knows_session ? session.conversation.session_id : std::nullopt,
      *setup);
  command.environment[agents::run_variable] = "aside";
  const auto finished = os::run_within(
      command, input, {.time = std::chrono::minutes(4), .output_bytes = std::size_t{8} << 20U});
  if (!finished) {
    throw Refusal(message("model_too_slow", "the model did not answer within four minutes."));
  }

  agents::claude::Stream stream;
  for (const std::string& line : text::split(finished->out, '\n')) {
    stream.read_line(line, now());
  }
  record_limit(context, account, stream.facts().obstacle);
  const Outcome outcome =
      stream.outcome({finished->code, finished->err}, setup->policy.api_billing);
  if (std::holds_alternative<outcome::Done>(outcome)) {
    return stream.facts().response.value_or("");
  }
  const auto reason_of = [](const auto& trouble) -> std::string {
    if constexpr (requires { trouble.obstacle; }) {
      return trouble.obstacle.reason.english();
    } else if constexpr (requires { trouble.reason.english(); }) {
      return trouble.reason.english();
    } else {
      return "the client cannot find that session";
    }
  };
  throw Refusal(message("model_not_asked", "the model could not be asked: {}",
                        std::visit(reason_of, outcome)));
}

}  // namespace cmdq::cli
