#include <algorithm>

#include "cli/attaching.hpp"
#include "cli/billing.hpp"
#include "cli/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/images.hpp"
#include "cli/permissions.hpp"
#include "cli/prompt_input.hpp"
#include "cli/shell.hpp"
#include "cli/target_options.hpp"
#include "cli/task_log.hpp"
#include "cli/task_options.hpp"
#include "cli/watcher.hpp"
#include "core/store/arrange.hpp"

namespace cmdq::cli {
namespace {

void warn_of_settings_above(Context& context, const Task& task) {
  const config::Config& config = context.config();
  const std::string project = task.conversation.project();
  if (&config.for_path(task.conversation.project()) != &config.global) {
    return;
  }
  for (const auto& [directory, settings] : config.projects) {
    if (project.starts_with(directory + '/')) {
      note("the settings of " + short_path(directory) +
           (settings.check == config.global.check ? "" : ", with its check,") +
           " do not apply in " + short_path(project) + ". `-C " + short_path(directory) +
           "` runs a task there.");
    }
  }
}

struct AddOptions {
  explicit AddOptions(Arguments& arguments)
      : prompt(arguments, "PROMPT"),
        target(arguments),
        task(arguments, TaskOptions::EmptyValue::is_an_error),
        attachments(arguments) {
    arguments.optional("--under", "ID", under, "Run it after this task, in the same session");
    arguments.flag("--todo", todo, "Put it in To Do, where it never runs by itself");
    arguments.flag("--follow", follows, "Show its log until it ends; exit 0 if it is Done");
  }

  PromptInput prompt;
  TargetOptions target;
  TaskOptions task;
  AttachmentOptions attachments;
  std::optional<std::string> under;
  bool todo = false;
  bool follows = false;
};

int follow(Context& context, TaskId id) {
  if (context.json) {
    for (Watcher watcher(context); advances_alone(context, id);) {
      watcher.sleep();
    }
  } else {
    TaskLog(context, id, false).follow();
  }
  report(context, id);
  return context.store().status_of(id) == Status::done ? exit_ok : exit_failed;
}

std::string describe_addition(const TaskView& view, bool is_new) {
  const Task& task = view.task;
  if (!is_new) {
    return "Added nothing: " + label(task.id) + " has that key, and is " + view.headline();
  }
  const Worktree* tree = task.conversation.task_worktree();
  const std::string where = label(task.id) + " in " + short_path(task.conversation.project()) +
                            (tree ? " on " + tree->branch : "") +
                            (task.parent ? " under " + label(*task.parent) : "");
  return task.status == Status::todo
             ? "Added " + where + " to To Do. " + view.next_step.advice.english()
             : "Queued " + where + ": " + view.explanation();
}

int add(Context& context, const AddOptions& options,
        const std::optional<std::string>& usual_prompt) {
  // An agent may propose work, but not the rights that it would run with, nor hide it in a chain.
  if (!options.todo || options.task.grants_rights() || options.target.names_home() ||
      options.under) {
    refuse_inside_a_run();
  }
  if (options.todo && options.follows) {
    throw BadInput(message("nothing_to_follow",
                           "a task in To Do does not run, so there is nothing to --follow."));
  }
  Task task{
      .prompt = usual_prompt && !options.prompt.is_given() ? *usual_prompt : options.prompt.read(),
      .targets_session = options.target.session.has_value(),
      .status = options.todo ? Status::todo : Status::queued};
  const auto under = options.under ? std::optional(parse_task_id(*options.under)) : std::nullopt;
  std::optional<Conversation> base;
  if (under) {
    const Chain chain = context.store().chain_of(*under);
    base = chain.back().conversation;
    task.priority = chain.front().priority;
  }
  const live::Target target = options.target.resolve(context, base);
  task.conversation = target.conversation;
  options.task.apply_to(task);
  record_shell(task);
  context.require_config();
  options.task.check_can_run(context, task);
  ImageCopies images(context, options.task.images());
  task.options.images = images.names();
  agree_on_permissions(context, task);
  agree_on_billing(context, task, target.home.directory);
  const auto shell = this_shell(context, task.conversation.path);

  store::Added added;
  attachments::List attached;
  TaskView view;
  options.attachments.edit(
      context,
      [&](store::Store& store, const attachments::List& given) {
        // Again, as the store may have changed while a question was open.
        task.conversation = live::conversation_for(store, options.target.resolve(context, base));
        task.created_at = now();
        added = add_task(store, task, under);
        if (added.is_new) {
          give_shell(store, store.task(added.id), shell);
        }
        if (Task stored = store.task(added.id); added.is_new && options.task.needs_store()) {
          options.task.apply_in_store(context, stored);
          store.save(stored);
        }
        view = explain(context, {store.task(added.id)}, BrokerState::running).front();
        if (added.is_new) {
          attached = attach(store, view.task.conversation.id, given, added.id);
          check_markers(context, view.task);
          note_prompts_that_get_them(store, view.task.conversation.id, attached, added.id);
          view.task.left_out = expansion_for(context, view.task).left_out;
        }
      },
      options.todo ? Allowed::also_inside_a_run : Allowed::outside_runs);
  if (added.is_new) {
    images.keep();
    warn_of_what_will_delay(context, view.task);
    warn_of_settings_above(context, view.task);
    warn_of_unusable(context, view.task, attached);
  }

  if (!context.json) {
    print(describe_addition(view, added.is_new));
    for (const attachments::Attachment& each : attached) {
      print_quoted("  [attach:" + std::to_string(each.number) + "] " + each.name);
    }
  } else if (!options.follows) {
    json::print_task(view);
  }
  return options.follows ? follow(context, added.id) : exit_ok;
}

}  // namespace

int add_command(Context& context, Arguments& arguments) {
  AddOptions options(arguments);
  options.target.accept_account_flags(context, arguments);
  arguments.parse();
  return add(context, options, std::nullopt);
}

int resume_command(Context& context, Arguments& arguments) {
  std::string session;
  arguments.required("SESSION", session, "Its id, the start of that, or a bookmark");
  AddOptions options(arguments);
  options.target.accept_account_flags(context, arguments);
  arguments.parse();
  if (options.target.session) {
    throw BadInput(
        message("session_named_twice", "name the session once. Leave out --session-id."));
  }
  options.target.session = session;
  return add(context, options, "Continue where you left off.");
}

bool is_an_option_of_add(const std::string& name) {
  // Those of every command, and of `edit`.
  constexpr std::array<std::string_view, 7> reserved{
      "json", "yes", "refresh-env", "version", "prompt", "no-worktree", "no-spare"};
  Arguments arguments("add", "", "", {});
  const AddOptions options(arguments);
  return arguments.declares("--" + name) || std::ranges::count(reserved, name) > 0;
}

}  // namespace cmdq::cli
