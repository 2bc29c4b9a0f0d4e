#include "cli/named_session.hpp"

#include "cli/arguments.hpp"
#include "cli/client.hpp"
#include "core/language/refusal.hpp"
#include "core/queue/edits.hpp"
#include "core/store/bookmarks.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

bool names_a_task(store::Store& store, std::string_view word) {
  if (word.starts_with('#')) {
    return !store::find_bookmark(store, std::string(word));
  }
  const auto id = text::parse_number<std::uint32_t>(word);
  return id && !word.starts_with('0') && store.has_given_out(TaskId{*id});
}

NamedSession find_named_session(store::Store& store, const std::string& typed) {
  if (!names_a_task(store, text::trim(typed))) {
    return {.target = live::find_session(store, live::known_homes(store), typed)};
  }
  Task task = store.task(parse_task_id(typed));
  return {.target = live::target_of(store, task.conversation), .task = std::move(task)};
}

Conversation stored_conversation(store::Store& store, const live::Target& target) {
  Conversation conversation = live::conversation_for(store, target);
  store.save(conversation);
  return conversation;
}

const std::string& session_id_of(const live::Target& target) {
  if (!target.conversation.session_id) {
    throw BadInput(message("session_not_begun",
                           "that session has not begun. It does when its task first runs."));
  }
  return *target.conversation.session_id;
}

void check_resumable(const live::Target& target) {
  session_id_of(target);
  std::error_code unreadable;
  if (!std::filesystem::is_directory(target.conversation.path, unreadable)) {
    throw BadInput(message("session_directory_gone",
                           "a session runs in its own directory, and {} is gone.",
                           target.conversation.path));
  }
}

os::Path transcript_of(store::Store& store, const live::Target& target) {
  const std::string& id = session_id_of(target);
  if (auto file = live::find_transcript(target)) {
    return std::move(*file);
  }
  std::vector<std::string> logs;
  for (const Task& task : store.tasks_in(target.conversation.id)) {
    if (task.runs > 0) {
      logs.push_back("`cmdq logs " + std::to_string(number(task.id)) + "`");
    }
  }
  throw Refusal(message("transcript_deleted", "{} has deleted the transcript of session {}{}",
                        title_of(target.home.agent), id,
                        logs.empty()
                            ? message("no_log_left", ", and no task is left with a log of it.")
                            : message("logs_left", ". What cmdq ran in it is in its own log: {}.",
                                      text::join(logs, ", "))));
}

std::string resume_command_for(const live::Target& target) {
  const auto [agent, home] = target.home;
  const std::string variable = agents::home_variable(agent);
  const std::string& id = session_id_of(target);
  std::string command = "cd " + text::shell_quoted(target.conversation.path) + " && ";
  // A session resumes only under the home that began it.
  if (!home.empty()) {
    command += variable + "=" + text::shell_quoted(home) + " ";
  } else if (!client_home(agent).empty()) {
    command += "env -u " + variable + " ";
  }
  command.append(agents::adapter_for(agent).resume_words)
      .append(" ")
      .append(text::plain_word(id) == id ? id : text::shell_quoted(id));
  return command;
}

std::string short_id(Agent agent, const std::string& session_id) {
  return session_id.substr(0, traits_of(agent).short_id_length);
}

}  // namespace cmdq::cli
