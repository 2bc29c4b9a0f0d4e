#pragma once

#include <map>
#include <variant>

#include "core/git/diff.hpp"
#include "core/language/message.hpp"
#include "core/queue/task.hpp"

namespace cmdq::inbox {

// What needs a person, and what a person may say to it. No I/O.

enum class CardId : std::int64_t {};  // NOLINT(performance-enum-size): it holds a row id.

enum class Kind : std::uint8_t { permission, edit, question, plan, review, quiz, tell, task };
constexpr std::array<std::string_view, 8> names_of(Kind /*tag*/) {
  return {"permission", "edit", "question", "plan", "review", "quiz", "tell", "task"};
}

// A hook waits for its answer, and the agent with it.
constexpr bool is_prompt(Kind kind) {
  return kind <= Kind::plan;
}

inline Message no_longer_awaited() {
  return phrase("its session has stopped waiting for it");
}

struct Process {
  std::int32_t pid = 0;
  std::int64_t birth = 0;  // Tells it from a later process with that id.
};

// What goes back through a waiting hook.
struct Verdict {
  bool allows = false;
  std::string message;
  std::map<std::string, std::string> answers;  // By the question's text.
  std::vector<std::string> rules;              // They are allowed from now on.
};

// The store makes and closes the cards of tasks and proposals by itself, with those rows.
struct Card {
  CardId id{};
  Kind kind = Kind::permission;
  WallTime at{};
  std::optional<std::string> session_id;
  std::string home;  // The client's directory; empty for the default.
  std::string path;
  std::optional<TaskId> task;
  std::optional<std::int64_t> proposal;
  Process client;
  Process hook;
  std::string call;               // A digest of the tool call that it asks about.
  std::string subagent;           // Empty for the session's own.
  std::optional<Message> closed;  // Why.
  std::optional<Verdict> verdict;
  Message summary;

  // Its hook has stepped aside, so the card only says where the person is needed.
  bool is_left_to_dialog() const { return is_prompt(kind) && hook.pid == 0; }
};

// A plan, or what else a tool call has beside its subject.
struct Text {
  std::string text;
  std::vector<std::string> rules;  // For a permission, those that would allow that call.
  std::string turn;                // And the turn or the run that has asked for it.
};

struct Option {
  std::string label;
  std::string description;
};

struct Question {
  std::string text;
  std::vector<Option> options;
  bool takes_several = false;
};
using Questions = std::vector<Question>;

struct Comment {
  std::string path;
  int first = 0;  // 0 for the file as a whole.
  int last = 0;
  bool is_on_removed = false;  // Then the numbers are those of the old file.
  std::string text;
};

// The store holds these as numbers.
enum class Grade : std::uint8_t { right, partly_right, wrong };
constexpr std::array<std::string_view, 3> names_of(Grade /*tag*/) {
  return {"right", "partly_right", "wrong"};
}

struct Attempt {
  std::string answer;
  Grade grade = Grade::wrong;
  std::string reason;
};

struct QuizQuestion {
  git::FileDiff hunk;
  std::string text;
  std::vector<Attempt> attempts;
  std::string explanation;
};

// What an agent has changed, and how far the person has got with it.
struct Changes {
  std::string root;
  std::string before;  // Snapshots.
  std::string after;
  git::Diff diff;
  int rounds = 1;
  bool is_read = false;  // No later round is merged into it.
  std::vector<Comment> comments;
  std::vector<std::string> ticked;
  std::vector<QuizQuestion> quiz;
};

// It may be large, and is loaded for one card at a time.
using Content = std::variant<Text, git::FileDiff, Questions, Changes>;

// "c7", which nobody takes for a task's "#7".
inline std::string label(CardId id) {
  return 'c' + std::to_string(number(id));
}

}  // namespace cmdq::inbox
