#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/message.hpp"
#include "core/queue/ids.hpp"

// What is known of a task's work: what its agent says, and what cmdq has seen for itself.
namespace cmdq {

enum class Claim : std::uint8_t { done, question, blocked };

constexpr std::array<std::string_view, 3> names_of(Claim /*tag*/) {
  return {"done", "question", "blocked"};
}

// The agent's own account of a run. Its reply is the task's response.
struct AgentReport {
  Claim claim = Claim::done;
  std::string summary;
  std::string cause;  // The question or the obstacle, in one line. Empty if it is done.
};

// A reason why a check that passes may no longer mean what it meant.
struct Objection {
  std::string file;
  Message what;  // As in: deletes the test "adds up".

  bool operator==(const Objection&) const = default;
};

// What the extra checks in a scratch copy have found. See core/audit/.
struct Audit {
  bool is_due = false;             // The check has passed, and they have yet to run.
  std::vector<std::string> files;  // The tests and the check's own files that the task changed.
  std::vector<Objection> objections;
  std::optional<bool> proven;  // Whether its tests fail on the old code.
  std::vector<Message> notes;  // A sentence for each doubt, and for what could not be tried.
};

constexpr std::size_t max_files_left = 200;

// The state in which runs have left their working tree. See core/engine/leavings.hpp.
struct Aftermath {
  std::string root;                // Of the working tree, or outside git the task's directory.
  std::vector<std::string> files;  // From the root: those changed since the task was last Done.
  std::string commit;              // Where HEAD was left, if they moved it.
  std::string branch_before;       // This and the next are the same unless they switched branches.
  std::string branch;              // Empty for a detached HEAD.
  std::string operation;           // "a merge", if they began one and left it half done.
  std::string operation_mark;      // Of whichever is half done. It tells one from another.
};

// What a task found in its working tree that another had left there.
struct Inheritance {
  TaskId from{};
  std::vector<std::string> files;
  bool has_branch = false;  // The one that the other task had left checked out.
  std::string branch;

  bool operator==(const Inheritance&) const = default;
};

struct Findings {
  std::optional<AgentReport> report;  // Of the latest run.
  std::vector<std::string> failed_servers;

  Message trouble;  // Why a set-up, a check or a commit could not be done.
  Audit audit;
  std::vector<Objection> accepted;  // A person has let these stand.
  // The agent hears of each once, and the second time the task needs a person.
  bool was_told_of_objections = false;
  bool was_told_of_loop = false;

  bool has_new_edits = false;  // Since a person last queued it, as with a reply.
  Aftermath left;
  bool is_cleared_away = false;  // Nothing of `left` concerns later tasks any more.
  std::vector<TaskId> heirs;     // The tasks that began on it.
  std::vector<Inheritance> inherited;
};

// Adds what one more run has left.
void take_in(Findings& findings, const Aftermath& run);

// "branch main", or "a detached HEAD" for no name.
Message describe_branch(const std::string& name);

// "… (and 2 more)".
Message with_more(const Message& named, std::size_t others);

// "tests/a.js deletes the test "adds up"; package.json rewrites the command (and 2 more)".
Message describe(const std::vector<Objection>& objections, std::size_t at_most);

}  // namespace cmdq
