#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/os/paths.hpp"
#include "core/queue/account.hpp"
#include "core/queue/decide.hpp"
#include "core/queue/event.hpp"
#include "core/store/sqlite.hpp"

namespace cmdq::store {

struct TaskFilter {
  std::vector<Status> statuses;  // Empty for any.
  std::optional<std::string> path;
  std::optional<std::size_t> newest;  // At most this many, counted from the last added.
};

struct PastRun {
  RunId id{};
  WallTime started_at{};
  bool alive = false;
};

// The queue's one source of truth. All SQL is behind this class, in a source file for each table.
class Store {
 public:
  explicit Store(const os::Paths& paths);

  // Rolls back unless committed. What a commit acknowledges survives a power cut.
  class Transaction {
   public:
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();
    void commit();

   private:
    friend class Store;
    Transaction(Database& database, const char* begin);
    Database* open_on_;
  };
  [[nodiscard]] Transaction write();
  // One consistent view across several queries.
  [[nodiscard]] Transaction read();

  // Reads all of it, and throws if any part is damaged.
  void verify();

  // Goes up whenever this or any other process has changed something.
  std::int64_t revision();
  void release_memory() { database_.release_memory(); }

  Switches switches();
  void save(Switches switches);
  // Everything that decide() takes from the store.
  Situation situation();

  // Gives the task its id and a conversation of its own.
  void insert(Task& task);
  void save(const Task& task);
  void move_to_end(TaskId id);
  // Ends the backoff of tasks that an obstacle holds alone.
  void release_tasks_held_alone();
  void erase(const Task& task);
  std::optional<Task> find_task(TaskId id);
  // Throws std::invalid_argument if there is no such task.
  Task task(TaskId id);
  std::optional<Status> status_of(TaskId id);
  // Both are in the order added.
  std::vector<Task> tasks(const TaskFilter& filter);
  std::vector<Task> open_and_recent_tasks(std::size_t finished);
  // Those in the queue, and so not To Do.
  std::vector<TaskId> open_task_ids();
  std::map<Status, std::size_t> counts();
  // The next task of each path, without reading the backlog behind it.
  std::vector<Candidate> first_in_each_path();
  Candidate candidate(TaskId id);

  void insert(Run& run);
  void save(const Run& run);
  void end_run(RunId id, WallTime at);
  void erase(RunId id);
  std::vector<Run> live_runs();
  std::vector<PastRun> runs_of(TaskId task);
  RunId newest_run();

  // The account that uses this client directory, created if it is new.
  std::string account_for_home(const std::string& home);
  Account account(const std::string& name);
  std::vector<Account> accounts();
  void save(const Account& account);
  std::vector<Hold> holds();
  void save(const std::vector<Hold>& holds);

  // The newest 1000 are kept.
  void insert(const Event& event);
  std::vector<Event> events();
  // Those that no broker has taken yet.
  std::vector<Event> take_unsent_events();
  std::size_t unread_events();
  void mark_events_read();

 private:
  std::int64_t next_position();

  Database database_;
};

}  // namespace cmdq::store
