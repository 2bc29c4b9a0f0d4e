#pragma once

#include <map>
#include <span>
#include <string_view>

#include "core/agents/client.hpp"
#include "core/agents/login.hpp"
#include "core/queue/account.hpp"
#include "core/queue/task.hpp"

namespace cmdq::agents {

// What a client is started with, apart from the task.
struct Setup {
  os::Path program;
  Policy policy;
  LoginRequest request;
  os::Environment environment;
  Login login;  // Unknown while run.env_command has yet to run; see env_command.hpp.
  // The words that go before the client's command line, to have it started by run.env_command.
  std::vector<std::string> wrapper;

  // The client with these arguments. Throws std::runtime_error if its login has a blocker.
  os::Command command(const std::vector<std::string>& arguments) const;
};

struct RunInput {
  std::string text;
  std::vector<os::Path> images;
  std::string preface;  // Attached text, in which the client must act on nothing.
  std::string check;    // A command that it may run, since its work will be checked with that.
  std::vector<os::Path> readable;  // Directories that the agent may read, and not change.
  std::string plan_file;           // It may read this too, if there is one.
  os::Path schema_file;            // It holds the report_schema() for this run.
  bool is_review = false;          // It may only read, and gives a verdict on another's work.
};

struct Invocation {
  os::Command command;
  std::string input;
};

struct UsageAnswer {
  UsageCheck check;
  Usage usage;
};

enum class EntryKind : std::uint8_t { note, text, tool, output, error };

constexpr std::array<std::string_view, 5> names_of(EntryKind /*tag*/) {
  return {"note", "text", "tool", "output", "error"};
}

enum class TodoState : std::uint8_t { open, done, dropped };

// What a call does to the agent's own to-do list.
struct TodoChange {
  std::optional<std::vector<TodoState>> whole_list;
  std::optional<std::size_t> item;  // From 1. With neither of these, one is added.
  TodoState state = TodoState::open;
};

struct LogEntry {
  EntryKind kind = EntryKind::note;
  std::string text;
  std::optional<TodoChange> todo;
};

// A session in the client's own files.
struct SavedSession {
  std::string id;
  std::string path;
  std::optional<std::string> model;
};

// What has a session open.
struct Holder {
  pid_t pid = 0;  // 0 if it is unknown.
  bool is_working = false;
};

// All that differs between the clients, except for following a run (reader.hpp) and reading a
// transcript through (transcripts.hpp).
struct Adapter {
  // A client does not refuse another value, so cmdq checks on adding.
  std::span<const std::string_view> efforts;

  // Resumes the task's session, or begins one. Throws std::invalid_argument if it cannot be sent.
  Invocation (*start_task)(const Task& task, const RunInput& input, const Setup& setup);

  // Asks for usage figures and the login that a run would have, with no model request.
  Invocation (*ask_for_usage)(const Setup& setup);
  // Null if the client answers even after its input has ended. Otherwise keep that open until this
  // is true of its output.
  bool (*has_answered)(std::string_view output);
  UsageAnswer (*parse_usage_answer)(std::string_view output, std::string_view error_output,
                                    WallTime now);

  // The oldest version that the tests run, and so the oldest that cmdq starts.
  std::string_view oldest_version;
  // The arguments and the input that have it say which login it would use, with no model request.
  std::vector<std::string> (*login_arguments)(const Policy& policy);
  std::string_view login_question;
  // As `has_answered`.
  bool (*has_told_login)(std::string_view output);
  // Fills in the login, and any trouble with it. `report` has the keys that were withheld.
  void (*read_login)(std::string_view output, ClientReport& report);
  // Changes when the client's own files change in a way that may change that answer.
  std::string (*login_fingerprint)(const LoginRequest& request);
  // Whether this directory has settings of its own for the client.
  bool (*has_project_settings)(const os::Path& directory);

  // Where its settings files have something that is billed by the token, as in "X in your
  // settings".
  // Null if they cannot.
  std::vector<std::string> (*keys_in_settings)(const std::string& home, const os::Path& project);

  // What a person would want to see of one line of a run's output; often nothing.
  std::vector<LogEntry> (*readable_entries)(std::string_view line);
  // Whether it fills its error output with warnings even when all goes well.
  bool is_noisy;

  // These take the client's directory, and the maps are by session id.
  std::map<std::string, os::Path> (*find_transcripts)(const os::Path& directory,
                                                      const std::string& prefix);
  std::vector<SavedSession> (*find_sessions)(const os::Path& directory, const std::string& prefix);
  std::map<std::string, Holder> (*open_sessions)(const os::Path& directory);
  // What a person types, before a session's id, to go on with it in a terminal.
  std::string_view resume_words;
};

const Adapter& adapter_for(Agent agent);

// For an agent with Traits::has_permission_rules. Checks rules that a person typed, since the
// client silently ignores a malformed one, and corrects the letter case of a built-in tool's name.
std::vector<std::string> checked_rules(const std::vector<std::string>& typed);

}  // namespace cmdq::agents
