#include "app/sessions/naming.hpp"

#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "core/agents/adapter.hpp"
#include "core/engine/decision_input.hpp"
#include "core/language/refusal.hpp"
#include "core/store/bookmarks.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

std::string resume_command(const Caller& caller, const engine::Target& target) {
  const auto [agent, home] = target.home;
  const std::string variable = agents::home_variable(agent);
  const std::string& id = session_id_of(target);
  std::string command = "cd " + text::shell_quoted(target.conversation.path) + " && ";
  // A session resumes only under the home that began it.
  if (!home.empty()) {
    command += variable + "=" + text::shell_quoted(home) + " ";
  } else if (!caller.client_home(agent).empty()) {
    command += "env -u " + variable + " ";
  }
  return command.append(agents::adapter_for(agent).resume_words) + ' ' +
         (text::plain_word(id) == id ? id : text::shell_quoted(id));
}

}  // namespace

NamedSession find_named_session(Context& context, const std::string& typed) {
  store::Store& store = context.store();
  if (!names_a_task(context, text::trim(typed))) {
    return {.target = engine::find_session(
                store, engine::known_homes(store, context.caller.environment), typed)};
  }
  Task task = store.task(parse_task_id(typed));
  return {.target = engine::target_of(store, task.conversation), .task = std::move(task)};
}

bool names_a_task(Context& context, std::string_view word) {
  if (word.starts_with('#')) {
    return !store::find_bookmark(context.store(), std::string(word));
  }
  const auto id = text::parse_number<std::uint32_t>(word);
  return id && !word.starts_with('0') && context.store().has_given_out(TaskId{*id});
}

std::vector<engine::Session> open_sessions(const Context& context) {
  return engine::settle_sessions(engine::read_board(context.paths()), now());
}

std::optional<std::string> holder_of(Context& context, const Conversation& conversation) {
  return engine::session_holder(context.store().account(conversation.account),
                                conversation.session_id.value_or(""),
                                engine::read_board(context.paths()));
}

Conversation stored_conversation(store::Store& store, const engine::Target& target) {
  Conversation conversation = engine::conversation_for(store, target);
  store.save(conversation);
  return conversation;
}

const std::string& session_id_of(const engine::Target& target) {
  if (!target.conversation.session_id) {
    throw BadInput(message("session_not_begun",
                           "that session has not begun. It does when its task first runs."));
  }
  return *target.conversation.session_id;
}

void check_resumable(const engine::Target& target) {
  session_id_of(target);
  std::error_code unreadable;
  // A task's worktree is made again.
  if (!std::filesystem::is_directory(target.conversation.path, unreadable) &&
      target.conversation.task_worktree() == nullptr) {
    throw BadInput(message("session_directory_gone",
                           "a session runs in its own directory, and {} is gone.",
                           target.conversation.path));
  }
}

os::Path transcript_of(store::Store& store, const engine::Target& target) {
  const std::string& id = session_id_of(target);
  if (auto file = engine::find_transcript(target)) {
    return std::move(*file);
  }
  std::vector<Message> logs;
  for (const Task& task : store.tasks_in(target.conversation.id)) {
    if (task.runs > 0) {
      logs.push_back(message("logs_command", "`cmdq logs {}`", number(task.id)));
    }
  }
  throw Refusal(message("transcript_deleted", "{} has deleted the transcript of session {}{}",
                        title_of(target.home.agent), id,
                        logs.empty()
                            ? message("no_log_left", ", and no task is left with a log of it.")
                            : message("logs_left", ". What cmdq ran in it is in its own log: {}.",
                                      joined(logs, ", "))));
}

std::string short_id(Agent agent, const std::string& session_id) {
  return session_id.substr(0, traits_of(agent).short_id_length);
}

std::string project_name(const std::string& path) {
  const std::string name = os::Path(path).filename();
  return name.empty() ? path : name;
}

std::string resume_command_for(Context& context, const Conversation& conversation) {
  return resume_command(context.caller, engine::target_of(context.store(), conversation));
}

ResumeCommand resume_command_of(Context& context, const std::string& typed) {
  const engine::Target target = find_named_session(context, typed).target;
  check_resumable(target);
  transcript_of(context.store(), target);
  if (!context.caller.is_run()) {
    reopen_worktree(context, target.conversation);
  }
  return {session_id_of(target), resume_command(context.caller, target)};
}

}  // namespace cmdq::app
