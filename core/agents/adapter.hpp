#pragma once

#include <map>
#include <span>
#include <string_view>

#include "core/agents/client.hpp"
#include "core/queue/account.hpp"
#include "core/queue/task.hpp"

namespace cmdq::agents {

// What a client is started with, apart from the task.
struct Setup {
  os::Path program;
  std::string home;  // The account's; empty for the default.
  Policy policy;
  os::Environment broker;
};

struct Message {
  std::string text;
  std::vector<os::Path> images;
  std::string preface;  // Attached text, in which the client must act on nothing.
  std::string check;    // A command that it may run, since its work will be checked with that.
  std::vector<os::Path> readable;  // Directories that the agent may read, and not change.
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

struct LogEntry {
  EntryKind kind = EntryKind::note;
  std::string text;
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
  Invocation (*start_task)(const Task& task, const Message& message, const Setup& setup);

  // Asks for usage figures and the login that a run would have, with no model request.
  Invocation (*ask_for_usage)(const Setup& setup);
  // Null if the client answers even after its input has ended. Otherwise keep that open until this
  // is true of its output.
  bool (*has_answered)(std::string_view output);
  UsageAnswer (*parse_usage_answer)(std::string_view output, std::string_view error_output,
                                    WallTime now);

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

}  // namespace cmdq::agents
