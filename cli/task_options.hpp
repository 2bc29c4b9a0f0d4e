#pragma once

#include "cli/arguments.hpp"
#include "cli/context.hpp"

namespace cmdq::cli {

constexpr std::string_view start_time_help =
    "Not before 23:30, 7am, 'tomorrow 9:00', +2h or a date; now clears it";

// Unset for "now".
std::optional<WallTime> parse_start(const std::string& word);
// For --since.
WallTime parse_since(const std::optional<std::string>& typed, Millis by_default);

// The options of `add`, `resume` and `edit` that say how and when a task runs.
class TaskOptions {
 public:
  enum class EmptyValue : std::uint8_t { is_an_error, clears };

  TaskOptions(Arguments& arguments, EmptyValue empty);

  bool any() const;
  bool grants_rights() const { return permission_mode_ || !allow_.empty() || check_ || no_check_; }
  bool refreshes_env() const { return refreshes_env_; }
  const std::vector<std::string>& images() const { return images_; }

  // Sets those that were given, except the images. What is valid depends on the task's agent.
  // Throws std::invalid_argument.
  void apply_to(Task& task) const;
  // The rest, which needs the task's id and a write transaction.
  bool needs_store() const { return worktree_ || fallback_; }
  void apply_in_store(Context& context, Task& task, bool was_in_worktree = false) const;
  // Throws std::invalid_argument if its check or its fallback agent could not start.
  void check_can_run(Context& context, const Task& task) const;

 private:
  void apply_unattended(Task& task) const;

  EmptyValue empty_;
  std::optional<std::string> model_;
  std::optional<std::string> effort_;
  std::optional<std::string> permission_mode_;
  std::optional<std::string> priority_;
  std::optional<std::string> at_;
  std::optional<std::string> key_;
  std::vector<std::string> allow_;
  std::vector<std::string> images_;
  std::optional<std::string> check_;
  std::optional<std::string> fallback_;
  bool no_check_ = false;
  bool worktree_ = false;
  bool no_worktree_ = false;
  bool spare_ = false;
  bool no_spare_ = false;
  bool refreshes_env_ = false;
};

// Has the task's client looked for as this shell would.
void record_shell(Task& task);

// These throw std::invalid_argument, saying what is expected.
std::string checked_model(Agent agent, const std::string& word);
std::string checked_mode(Agent agent, const std::string& word);

}  // namespace cmdq::cli
