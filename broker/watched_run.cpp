#include "broker/watched_run.hpp"

#include "broker/launch.hpp"
#include "broker/stages.hpp"
#include "core/agents/verdict.hpp"
#include "core/audit/trials.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/quoting.hpp"
#include "core/git/run_trees.hpp"
#include "core/os/lifeline.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/survey.hpp"

namespace cmdq::broker {
namespace {

constexpr int blocks_per_pass = 64;
constexpr std::size_t error_output_kept = 65536;

void blame_own_setup(const OwnSetup& own, Ending& ending) {
  if (auto* failure = std::get_if<outcome::Failed>(&ending.outcome);
      failure != nullptr && failure->unexplained && own.env_command && !ending.facts.session_id) {
    ending.outcome = agents::held(
        HoldKind::setup, message("with_env_command", "with run.env_command, {}", failure->reason),
        message("try_env_command",
                "Try it in the project's directory, put it right, then run `cmdq probe`."));
  } else if (failure != nullptr && (own.login || own.network)) {
    failure->unexplained = false;
  }
  const auto* held = std::get_if<outcome::Held>(&ending.outcome);
  if (held == nullptr || held->obstacle.resets()) {
    return;
  }
  const HoldKind kind = held->obstacle.kind;
  ending.facts.is_own_fault =
      held->alone || (kind == HoldKind::setup ? own.sandbox || own.env_command : own.login) ||
      (kind == HoldKind::outage && own.network);
}

}  // namespace

WatchedRun::WatchedRun(const Run& run, const Account& account, os::RunFiles files,
                       const os::GrowthWatch& watch, Now now, std::optional<Outcome> never_started)
    : files_(std::move(files)),
      lifeline_(os::attach_to_lifeline(files_.lifeline)),
      growth_(lifeline_ && asks_a_model(run.stage) ? watch.add(files_.log) : os::Fd()),
      log_(files_.log),
      agent_(account.agent),
      stage_(run.stage),
      reader_(agents::reader_for(account, run.started_at)),
      last_output_(now.awake),
      never_started_(std::move(never_started)) {}

void WatchedRun::catch_up(Now now) {
  // In this order, so that nothing can be written between the last read and the verdict.
  notice_end();
  if (!asks_a_model(stage_)) {
    behind_ = false;
    return;
  }
  const auto read_line = [&](std::string_view line) {
    has_printed_ = has_printed_ || line.starts_with('{');  // A shim's notice is no event.
    reader_->read_line(line, now.wall);
  };
  int blocks = 0;
  while (blocks < blocks_per_pass && (log_.read_some(read_line) || reader_->read_own_files())) {
    last_output_ = now.awake;
    ++blocks;
  }
  behind_ = blocks == blocks_per_pass;
  if (is_over()) {
    log_.finish(read_line);
    reader_->read_exit(exit_.value_or(agents::Exit()));
  }
}

void WatchedRun::set_asking(bool is_asking, Now now) {
  if (std::exchange(is_asking_, is_asking) || is_asking) {
    last_output_ = now.awake;
  }
}

void WatchedRun::notice_end() {
  if (exit_ || (lifeline_ && !os::is_ready(lifeline_.get()))) {
    return;
  }
  lifeline_ = os::Fd();
  const auto code = text::parse_number<int>(os::read_file(files_.exit_status, 16).value_or(""));
  if (!code && !never_started_) {
    end_strays(files_);  // Or the task's next run would be a second agent on its session.
  }
  exit_ = {.code = code, .error_output = os::read_tail(files_.error_log, error_output_kept)};
}

WallTime WatchedRun::ended_at(WallTime now) const {
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(
      exit_ && exit_->code ? files_.exit_status : files_.log, missing);
  return missing ? now
                 : now - std::chrono::floor<Millis>(std::filesystem::file_time_type::clock::now() -
                                                    written);
}

std::optional<Obstacle> WatchedRun::take_new_obstacle() {
  const auto& current = facts().obstacle;
  return std::exchange(obstacle_taken_, current) == current ? std::nullopt : current;
}

Watchdogs WatchedRun::watchdogs_in(const config::Settings& settings) const {
  // An audit times each of its trials itself.
  const std::int64_t checks = stage_ == Stage::audit ? audit::most_trials + 1 : 1;
  return {.silence = Seconds(settings.silence_timeout_secs),
          .duration = Seconds(asks_a_model(stage_) ? settings.max_duration_secs
                                                   : settings.check_timeout_secs * checks),
          .start_up = Seconds(settings.startup_timeout_secs),
          .repeats = static_cast<std::size_t>(settings.max_repeats)};
}

// The client's own edits tell of the files that no snapshot has: ignored ones, and those outside
// git.
Aftermath WatchedRun::aftermath(const Run& run) const {
  Aftermath left =
      git::read_aftermath(files_.trees)
          .value_or(Aftermath{.root = git::working_tree_of(run.path).value_or(run.path)});
  // Merely running the tests can leave caches that git does not ignore.
  std::erase_if(left.files, [&](const std::string& name) {
    return worktrees::generated_part_of(left.root, name).has_value();
  });
  if (left.files.empty()) {
    for (const os::Path file : facts().edited_files) {
      left.files.push_back(is_within(file.native(), left.root) ? file.lexically_relative(left.root)
                                                               : file);
    }
  }
  return left;
}

Footprint WatchedRun::footprint() const {
  const auto trees = git::read_trees(files_.trees);
  const bool is_seen = trees && !trees->after.empty();
  if (!facts().edited_files.empty() || (is_seen && trees->before != trees->after)) {
    return Footprint::some;
  }
  return is_seen || !facts().may_have_written ? Footprint::none : Footprint::unknown;
}

Pulse WatchedRun::pulse(const config::Settings& settings) const {
  return {.last_output = last_output_,
          .activity = facts().activity,
          .watchdogs = watchdogs_in(settings),
          .has_started = has_printed_,
          .repeats = facts().repeats};
}

Ending WatchedRun::ending(const Run& run, const config::Settings& settings, WallTime now) const {
  const agents::Exit exit = exit_.value_or(agents::Exit());
  if (!asks_a_model(stage_)) {
    return {.stage = stage_,
            .outcome = never_started_.value_or(outcome::Interrupted{
                message("stage_cut_off", "its {} was cut off", name_of(stage_))}),
            .stop_reason = run.stop_reason,
            .watchdogs = watchdogs_in(settings),
            .max_attempts = static_cast<int>(settings.max_attempts),
            .at = now,
            .was_manual = run.manual,
            .check_rounds = static_cast<int>(settings.check_rounds),
            .footprint = footprint(),
            .exit = stage_exit(exit.code, files_, exit.error_output)};
  }
  const bool ended_by_cmdq = run.stop_reason && exit.code;
  const bool api_billing = engine::client_policy(settings, agent_).api_billing;
  Ending ending{
      .stage = stage_,
      .outcome =
          never_started_.value_or(ended_by_cmdq ? reader_->outcome_as_printed(exit, api_billing)
                                                : reader_->outcome(exit, api_billing)),
      .facts = facts(),
      .stop_reason = run.stop_reason,
      .warnings = reader_->warnings(exit),
      .watchdogs = watchdogs_in(settings),
      .max_attempts = static_cast<int>(settings.max_attempts),
      .at = now,
      .was_manual = run.manual,
      .footprint = stage_ == Stage::review ? Footprint::none : footprint(),
      .left = aftermath(run),
      .quoted_reply = stage_ == Stage::review
                          ? engine::as_quotation(engine::excerpt_of(facts().response.value_or("")))
                          : ""};
  blame_own_setup(own_setup_, ending);
  return ending;
}

void WatchedRun::stop() {
  if (lifeline_ && !std::exchange(told_to_stop_, true)) {
    os::tug(lifeline_.get());
  }
}

void WatchedRun::remove_scratch_files() const {
  files_.remove_scratch();
  if (exit_ && exit_->error_output.empty()) {
    std::filesystem::remove(files_.error_log);
  }
}

}  // namespace cmdq::broker
