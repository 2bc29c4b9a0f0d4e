#include "broker/launch.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <ranges>

#include "broker/stages.hpp"
#include "core/agents/environment.hpp"
#include "core/agents/report.hpp"
#include "core/agents/verdict.hpp"
#include "core/attachments/copies.hpp"
#include "core/engine/leavings.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/stage_order.hpp"
#include "core/engine/task_changes.hpp"
#include "core/os/lifeline.hpp"
#include "core/os/platform.hpp"
#include "core/queue/delivery.hpp"
#include "core/queue/edits.hpp"
#include "core/queue/fallback.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/offering.hpp"

namespace cmdq::broker {
namespace {

// Inherited by all of a run's processes, and different for every run on the machine.

std::optional<outcome::NeedsInput> check(const Briefing& briefing, const Task& task,
                                         const os::Paths& paths) {
  Message problem = briefing.message.problem;
  for (const attachments::Attachment& each : briefing.attachments) {
    if (std::ranges::count(briefing.message.named, each.number) > 0 &&
        !std::filesystem::exists(paths.attachments() / each.copy) && !each.copy.empty()) {
      problem = message("attachment_gone", "the copy of attachment {} is gone", each.number);
    }
  }
  if (problem.empty()) {
    return std::nullopt;
  }
  return outcome::NeedsInput{message("bad_attachment",
                                     "{}; put that right with `cmdq attachment` or `cmdq edit {}`",
                                     problem, number(task.id))};
}

agents::RunInput message_of(const Task& task, const Briefing& briefing, const os::Paths& paths) {
  agents::RunInput message{
      .text = briefing.message.text, .preface = briefing.message.preface, .check = briefing.check};
  // In every run, since an earlier one may have been given the path.
  message.readable = directories_of(briefing.attachments, paths);
  message.plan_file = task.source.place.starts_with('/') ? task.source.place : "";
  if (task.prompt_delivered) {
    return message;
  }
  for (const std::string& name : task.options.images) {
    // Codex would go on without it.
    if (!std::filesystem::exists(message.images.emplace_back(paths.images() / name))) {
      throw std::invalid_argument("its copy of an image is gone: " +
                                  message.images.back().string());
    }
  }
  return message;
}

void start_keeper(os::Command agent, const os::Fd& prompt, const os::RunFiles& files) {
  std::filesystem::remove(files.exit_status);
  const os::Fd log = os::open_file(files.log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  const os::Fd errors = os::open_file(files.error_log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  // Held from before the keeper exists, so that there is no moment when the run looks dead.
  const os::Fd lifeline = os::create_lifeline(files.lifeline);

  agent.argv.insert(agent.argv.begin(), {os::sibling_program("cmdq-keeper"), "run",
                                         files.exit_status, files.trees, agent.directory});
  agent.environment[os::mark_variable] = files.lifeline;
  os::spawn({.argv = std::move(agent.argv),
             .environment = std::move(agent.environment),
             .fds = {prompt.get(), log.get(), errors.get(), lifeline.get()}});
}

void start_run(os::Command command, const std::string& input, const Run& run,
               const os::RunFiles& files) {
  command.environment[agents::run_variable] = std::to_string(number(run.id));
  os::write_file(files.prompt, input);
  start_keeper(std::move(command), os::open_file(files.prompt, O_RDONLY), files);
}

// Otherwise the broker has the system discard its children's exit codes.
struct ChildrenAwaited {
  ChildrenAwaited() { std::signal(SIGCHLD, SIG_DFL); }
  ChildrenAwaited(const ChildrenAwaited&) = delete;
  ChildrenAwaited& operator=(const ChildrenAwaited&) = delete;
  ~ChildrenAwaited() {
    std::signal(SIGCHLD, SIG_IGN);
    while (::waitpid(-1, nullptr, WNOHANG) > 0) {
    }
  }
};

}  // namespace

void add_handover_notes(Briefing& briefing, const Task& task, store::Store& store,
                        const os::Paths& paths) {
  if (!task.is_changing_session && !(task.handover && task.handover->is_pending)) {
    return;
  }
  const Chain chain = store.chain_of(task.id);
  std::string diff;
  // Its own changes come first, as the notes may be cut short.
  for (const Task& step : std::views::reverse(chain)) {
    const bool has_begun = step.id != task.id || task.is_changing_session ||
                           (task.handover && task.handover->had_begun);
    if (!has_begun || step.runs == 0 || (step.id != task.id && !is_in_handover_notes(step, task))) {
      continue;
    }
    try {
      const ChildrenAwaited for_git;
      diff += engine::change_of(store, paths, step).diff.patch + '\n';
    } catch (const std::runtime_error&) {
      diff += "(The changes of " + label(step.id) + " are unknown. Look at the files.)\n";
    }
  }
  briefing.message.preface +=
      text::harmless(handover_notes(chain, task, std::string(text::trim(diff))));
}

std::optional<Outcome> brief_reviewer(Briefing& briefing, const Task& task, store::Store& store,
                                      const os::Paths& paths) {
  constexpr std::size_t most_bytes = 200'000;
  try {
    const ChildrenAwaited for_git;
    const git::Comparison diff = worktrees::offer_of(store, paths, task).diff;
    std::string changes(text::first_bytes(diff.patch, most_bytes));
    if (changes.size() < diff.patch.size()) {
      changes += "\n[The rest is left out. Read these files:]";
      for (const git::FileDiff& file : diff.files) {
        changes += '\n' + file.path;
      }
    }
    briefing.check.clear();
    briefing.message = {
        .text = "Review those changes, and give your verdict.",
        .preface = text::harmless(review_request(task) + "<changes>\n" + changes + "\n</changes>")};
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    return outcome::Failed{.reason = why(error)};
  }
}

void add_news_of_leavings(Briefing& briefing, const Task& task, store::Store& store) {
  const ChildrenAwaited for_git;
  briefing.message.preface += engine::pass_on_leavings(store, task);
}

std::optional<Outcome> launch(const Run& run, const Task& task, const Briefing& briefing,
                              const Account& account, const config::Settings& settings,
                              const os::Paths& paths) {
  const Agent agent = account.agent;
  const std::string name(name_of(agent));
  const agents::Policy policy = engine::client_policy(settings, agent, task.options);
  const std::string directory =
      run.stage == Stage::setup || run.stage == Stage::land ? run.project : run.path;
  if (::access((directory + "/.").c_str(), X_OK) != 0) {
    return outcome::Failed{
        .reason =
            message("directory_gone", "its directory is gone or closed to you: {}", directory)};
  }
  if (run.stage == Stage::agent && policy.permission_mode == engine::unchecked_mode(agent) &&
      !engine::has_consent_to_unchecked(settings, agent)) {
    return outcome::NeedsInput{
        message("mode_needs_consent",
                "{} needs your consent: set {}.bypass_consent, or choose another mode",
                policy.permission_mode, name)};
  }
  try {
    if (!asks_a_model(run.stage)) {
      os::RunFiles files = paths.run(number(run.id));
      // What a check writes in a worktree is committed, so the task's diff must show it.
      if (run.stage != Stage::check || !task.conversation.task_worktree()) {
        files.trees.clear();
      }
      start_run(stage_command(engine::StageOrder::of(run, paths, settings, briefing.at_root), task,
                              settings, briefing.sources),
                "", run, files);
      return std::nullopt;
    }
    if (auto needs = check(briefing, task, paths)) {
      return std::move(*needs);
    }
    const auto setup = engine::client_setup(
        settings,
        {.agent = agent, .home = account.home, .directory = run.path, .wrapped_in = run.project},
        task.options, briefing.sources);
    if (!setup) {
      return agents::client_unusable(
          agent,
          policy.executable.empty()
              ? message("client_not_found", "{} is not on the PATH of {}, or in ~/.local/bin", name,
                        label(task.id))
              : message("executable_not_a_program", "{}.executable is not a program: {}", name,
                        policy.executable));
    }
    if (const auto& blocker = setup->login.blocker) {
      return outcome::Transient{blocker->reason};  // It has come up since the task was admitted.
    }
    os::RunFiles files = paths.run(number(run.id));
    agents::RunInput message = message_of(task, briefing, paths);
    message.schema_file = files.schema;
    message.is_review = run.stage == Stage::review;
    if (message.is_review) {
      files.trees.clear();
    }
    os::write_file(files.schema, agents::report_schema(message));
    auto [command, input] = agents::adapter_for(agent).start_task(task, message, *setup);
    engine::add_port(command.environment, task.conversation);
    start_run(std::move(command), input, run, files);
    return std::nullopt;
  } catch (const std::invalid_argument& error) {
    return outcome::Failed{.reason = why(error)};
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::argument_list_too_long) {
      return outcome::Failed{
          .reason =
              message("rules_too_long", "its permission rules are too long for a command line")};
    }
    if (run.stage > Stage::agent) {
      return outcome::Transient{why(error)};  // No hold binds it, so it needs its own backoff.
    }
    return outcome::Held{
        {.kind = HoldKind::setup,
         .reason = why(error),
         .advice = message("fix_then_probe", "Put that right, then run `cmdq probe`.")}};
  }
}

os::Fd launch_usage_check(const Account& account, const config::Settings& settings,
                          const os::Paths& paths) {
  // In no project, whose settings could change the login.
  const auto setup = engine::own_client_setup(
      settings, {.agent = account.agent, .home = account.home, .directory = paths.state_dir},
      os::current_environment());
  if (!setup) {
    throw std::runtime_error("the broker cannot find " + std::string(name_of(account.agent)));
  }
  const agents::Adapter& adapter = agents::adapter_for(account.agent);
  agents::Invocation question = adapter.ask_for_usage(*setup);
  question.command.environment[agents::run_variable] = "usage";
  os::Fd input = launch_question(std::move(question), paths.usage_check(account.name));
  return adapter.has_answered == nullptr ? os::Fd() : std::move(input);
}

os::Fd launch_question(agents::Invocation question, const os::RunFiles& files) {
  os::Pipe pipe = os::make_pipe();
  os::write_all(pipe.write_end.get(), question.input, "the question for the client");
  start_keeper(std::move(question.command), pipe.read_end, files);
  return std::move(pipe.write_end);
}

void end_strays(const os::RunFiles& files) {
  os::end_processes([&] { return os::processes_marked_with(files.lifeline); },
                    std::chrono::seconds(2));
}

}  // namespace cmdq::broker
