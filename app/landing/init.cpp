#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "app/landing/landing.hpp"
#include "app/tasks/preparing.hpp"
#include "core/engine/policy.hpp"
#include "core/engine/quoting.hpp"
#include "core/landing/toolchains.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/creation.hpp"

namespace cmdq::app {
namespace {

std::string mark_of_offer(const std::string& project) {
  return "init-offered " + project;
}

// What the person has set already stays.
ProjectSetup propose_setup(Context& context, const std::string& project) {
  const config::Settings& settings = context.config().for_path(project);
  const landing::Recipe recipe = landing::recipe_for(project);
  if (!recipe.broken_manifest.empty()) {
    throw Refusal(message("manifest_broken",
                          "{} is not valid JSON, so cmdq cannot tell how to test this project.",
                          os::short_path(os::Path(project) / recipe.broken_manifest)));
  }
  ProjectSetup setup{
      .project = project,
      .toolchains = recipe.toolchains,
      .set_up = text::is_blank(settings.worktree_setup) ? recipe.set_up : settings.worktree_setup,
      .check = text::is_blank(settings.check) ? recipe.check : settings.check,
      .allow = settings.allow};
  std::ranges::copy_if(recipe.allow, std::back_inserter(setup.allow), [&](const std::string& rule) {
    return std::ranges::count(settings.allow, rule) == 0;
  });
  return setup;
}

std::vector<config::Change> changes_for(Context& context, const ProjectSetup& setup) {
  const config::Settings& settings = context.config().for_path(setup.project);
  std::vector<config::Change> changes;
  const auto add = [&](std::string_view key, const config::Value& value) {
    if (const config::Setting& setting = config::require_setting(key);
        setting.get(settings) != value) {
      changes.push_back({&setting, value, setup.project});
    }
  };
  add("run.worktree_setup", setup.set_up);
  if (setup.failure.empty()) {
    add("run.check", setup.check);
  }
  add("run.allow", setup.allow);
  return changes;
}

landing::Verdict try_setup(Context& context, const ProjectSetup& setup,
                           const os::Path& repository) {
  Task task{.conversation = {.path = setup.project}};
  record_search_path(context.caller, task);
  landing::Job job = job_for(context, task);
  job.workshop.order.set_up = setup.set_up;
  job.workshop.environment["CMDQ_PORT"] =
      std::to_string(port_of({.owner = os::one_spelling(context.paths().state_dir)}));
  const landing::Gate gate(job,
                           {.root = repository,
                            .project_root = repository,
                            .directory = os::Path(setup.project).lexically_relative(repository),
                            .is_bare = true});
  return gate.try_out(git::Git(repository).commit_named("HEAD").value_or(""), "HEAD",
                      setup.check.empty() ? git::Words() : git::Words{setup.check});
}

}  // namespace

ProjectSetup try_project_setup(Context& context, const std::optional<std::string>& directory) {
  context.caller.require_outside_run();
  context.require_config();
  const std::string project =
      context.store().project_of(parse_project(context.caller, directory.value_or(".")));
  const os::Path repository = worktrees::require_repository(project);
  ProjectSetup setup = propose_setup(context, project);
  if (setup.set_up.empty() && setup.check.empty()) {
    throw Refusal(message("nothing_to_propose",
                          "cmdq knows no way to test what is in {}. `cmdq config set -C {} "
                          "run.check COMMAND` names one.",
                          os::short_path(project), os::short_path(project)));
  }
  remember(context, mark_of_offer(project), "yes");
  context.notice(message("trying_setup", "trying this in a scratch copy of the last commit: {}",
                         joined({verbatim(setup.set_up), verbatim(setup.check)}, "; ")));
  const landing::Verdict verdict = try_setup(context, setup, repository);
  if (!verdict.trial.has_passed) {
    context.notice(
        message("trial_output", "it printed:\n{}", engine::excerpt_of(verdict.trial.output)));
    setup.failure = verdict.summary();
  }
  if (!verdict.trial.has_passed && verdict.is_of_set_up) {
    throw Refusal(message("proposed_setup_fails", "the set-up fails, in {} Nothing was saved.",
                          setup.failure.as_sentence()));
  }
  if (!verdict.written.empty()) {
    context.notice(message(
        "check_writes_files",
        "the check writes {}, which would be committed with each task. Add that to .gitignore.",
        first_few(verdict.written)));
  }
  return setup;
}

ProjectSetup save_project_setup(Context& context, ProjectSetup setup) {
  const std::vector<config::Change> changes = changes_for(context, setup);
  std::vector<Message> lines;
  lines.reserve(changes.size());
  for (const config::Change& change : changes) {
    lines.push_back(verbatim("\n  " + std::string(change.setting->key) + " = " +
                             config::to_toml(change.value)));
  }
  if (!changes.empty()) {
    const Message trial = setup.failure.empty()
                              ? message("trial_passes", "That passes.")
                              : message("trial_fails", "The check fails, so it is left out.");
    context.caller.require_consent(message("will_save_setup", "{} This saves for {}:{}\n", trial,
                                           os::short_path(setup.project), joined(lines)));
    context.change_config(changes);
    setup.is_saved = true;
  }
  return setup;
}

ProjectSetup init_project(Context& context, const std::optional<std::string>& directory) {
  return save_project_setup(context, try_project_setup(context, directory));
}

Message ProjectSetup::outcome() const {
  const std::string place = os::short_path(project);
  if (!failure.empty()) {
    return message(
        "ready_but_red",
        "{} is not ready, since its check fails in {} Mend that, and run `cmdq init` again.", place,
        failure.as_sentence());
  }
  return check.empty()
             ? message(
                   "ready_unchecked",
                   "{} is ready for worktrees, but has no check. Set run.check once it has tests.",
                   place)
             : message("project_ready", "{} is ready: `cmdq add --merge` lands what passes `{}`.",
                       place, check);
}

void offer_init(Context& context, const Task& task) {
  const std::string project = task.conversation.project();
  const config::Settings& settings = context.config().for_path(project);
  if (context.caller.is_run() || !text::is_blank(settings.worktree_setup) ||
      !remembered(context, mark_of_offer(project)).empty()) {
    return;
  }
  const landing::Recipe recipe = landing::recipe_for(project);
  if (recipe.set_up.empty() &&
      (recipe.check.empty() || !engine::check_for(task, settings).empty())) {
    return;
  }
  const Message offer = message("project_unready",
                                "a new worktree has none of your dependencies. `cmdq init` sets up "
                                "and checks this {} project for that.",
                                text::join(recipe.toolchains, ", "));
  if (!context.caller.takes_questions()) {
    context.notice(offer);
    return;
  }
  remember(context, mark_of_offer(project), "yes");
  throw ProjectIsUnready(offer, project);
}

}  // namespace cmdq::app
