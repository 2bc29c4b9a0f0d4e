#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/attachments/attachment.hpp"
#include "core/inbox/card.hpp"
#include "core/os/paths.hpp"
#include "core/outbox/outbox.hpp"
#include "core/queue/account.hpp"
#include "core/queue/bookmark.hpp"
#include "core/queue/chain.hpp"
#include "core/queue/decide.hpp"
#include "core/queue/event.hpp"
#include "core/queue/learning.hpp"
#include "core/queue/routine.hpp"
#include "core/queue/shell.hpp"
#include "core/queue/terminal.hpp"
#include "core/queue/web_key.hpp"
#include "core/store/sqlite.hpp"

namespace cmdq::store {

struct TaskFilter {
  std::vector<Status> statuses;       // Empty for any.
  std::optional<std::string> path;    // With its worktrees.
  std::optional<std::size_t> newest;  // At most this many, counted from the last added.
  std::optional<std::string> tag;
  std::optional<std::string> words;  // In its prompt, its response or a reply to it.
};

// A brief task has what a row of a list shows and what a Candidate is made of. It has only the
// start of its prompt and, unless it has begun, not all of its options.
enum class Extent : std::uint8_t { whole, brief };

// What has happened to the tasks since some earlier look.
struct TaskNews {
  std::int64_t last_change = 0;
  TaskId last_task{};
  std::set<std::string> added_in;  // The paths of new tasks.
  bool has_more = false;           // Some older task that is not running has changed too.
};

// Unset for all.
using SomePaths = std::optional<std::set<std::string>>;

struct PastRun {
  RunId id{};
  Agent agent = Agent::claude;
  Stage stage = Stage::agent;
  WallTime started_at{};
  bool alive = false;
};

// The queue's one source of truth. All SQL is behind this class, in a source file for each table.
class Store {
 public:
  explicit Store(const os::Paths& paths, const std::function<void()>& before_migrating = {});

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
  // Gives the task its id and the last position. Both store a conversation that has no id yet, and
  // the later steps of a chain follow their predecessor into it. A task that changes its
  // conversation takes its attachments along.
  void insert(Task& task);
  void save(Task& task);
  void save(Chain& chain);
  // In a transaction of its own. It does nothing if the task has been deleted.
  void change_task(TaskId id, const std::function<void(Task&)>& change);
  // Ends the backoff of tasks that an obstacle holds alone.
  void release_tasks_held_alone();
  // Returns how many attachments went with it.
  std::size_t erase(const Task& task);
  // Even if that task has been deleted since.
  bool has_given_out(TaskId id);
  std::optional<Task> find_task(TaskId id, Extent extent = Extent::whole);
  // Throws std::invalid_argument if there is no such task.
  Task task(TaskId id, Extent extent = Extent::whole);
  std::optional<Status> status_of(TaskId id);
  // Of any of its steps.
  Chain chain_of(TaskId id);
  // The first child that has failed and not been Done since, or else one that was cancelled.
  std::optional<OpenStep> troubled_child(TaskId parent);
  // Those whose edits, branch or half-done merge may still be in that checkout.
  std::vector<Task> tasks_with_leavings_in(const std::string& root);
  std::optional<TaskId> unfinished_with_key(const std::string& key);
  // Except those of a chain with an open step, or with a failed child that awaits its retry, and
  // those that an unfinished task comes after.
  std::vector<TaskId> finished_task_ids(const std::optional<std::string>& path);
  // These four are in the order added.
  std::vector<Task> tasks_in(ConversationId id);
  std::vector<Task> tasks(const TaskFilter& filter);
  std::vector<TaskId> task_ids(const TaskFilter& filter);
  // With the parents of any children among them.
  std::vector<TaskId> open_and_recent_ids(std::size_t finished);
  // Reads each, in the order added, into the task that `place` gives. That spares a long list a
  // copy.
  void read_tasks(const std::vector<TaskId>& ids, Extent extent,
                  const std::function<Task&()>& place);
  // In the order that they did.
  std::vector<Task> tasks_finished_since(WallTime since);
  std::vector<Task> tasks_in(WorktreeId id);
  // The same with their parents, in no order.
  std::vector<TaskOutline> outlines(std::size_t finished);
  std::int64_t last_task_change();
  TaskNews task_news_since(const TaskNews& earlier);
  // Those that have changed since then go to the end. False if that is too long ago to tell.
  bool update_outlines(std::vector<TaskOutline>& known, std::int64_t since_change);
  // Those in the queue, and so not To Do.
  std::vector<TaskId> open_task_ids();
  std::map<Status, std::size_t> counts();
  // The waiting tasks that could start next, and the next to be due, without the backlog behind
  // them. `inspect` says whether a session is open elsewhere.
  std::vector<Candidate> contenders(WallTime now, const std::function<void(Candidate&)>& inspect,
                                    const SomePaths& only_in = {});
  Candidate candidate(TaskId id);
  std::vector<Candidate> candidates(const std::vector<const Task*>& tasks);

  // Has a stored task come after just these, and saves it. Throws if one is unknown.
  void link(Task& task, const std::vector<TaskId>& earlier);
  // Throws a Refusal, which names the cycle, if it would wait for itself.
  void require_no_cycle(TaskId id, const std::function<std::string(TaskId)>& name = {});
  // Those that it still waits for. None once it has begun.
  std::vector<OpenStep> open_links(TaskId id);
  std::vector<TaskId> existing_between(TaskId first, TaskId last);
  // The task that an item of a plan has become, even if that has been Done and deleted.
  // Those whose names begin so, by name.
  std::map<std::string, TaskId> imported_as(const std::string& start);
  std::vector<TaskId> followers_of(TaskId id);
  void note_import(const std::string& item, TaskId task);

  // Gives a new one its id.
  void save(Routine& routine);
  void save_shell(RoutineId routine, const Shell& shell);
  void give_shell_of(RoutineId routine, TaskId task);
  void erase(RoutineId id);
  std::optional<Routine> find_routine(RoutineId id);
  std::vector<Routine> routines();
  // Of those that are not paused.
  std::optional<WallTime> next_routine_time();
  // Of its agent and its reviewer, with or without the time of a run that is alive.
  Consumption consumption_of(TaskId task, std::optional<RunId> without_time_of = {});

  // The first also makes it the project's last shell.
  void save_shell(TaskId task, const std::string& project, const Shell& shell);
  void save_shell(TerminalId terminal, const Shell& shell);
  // Gives a task that has no shell behind it the project's last one, if there is any.
  void inherit_shell(TaskId task, const std::string& project);
  // Its own, or else the project's last.
  std::optional<Shell> shell_of(TaskId task, const std::string& project);
  std::optional<Shell> shell_of(TerminalId terminal, const std::string& project);
  // Changes each stored shell for which `change` returns true.
  void change_shells(const std::function<bool(Shell&)>& change);
  void erase_unused_shells();
  // Notes the address that this broker has for Claude, and returns that of the broker before it.
  std::string replace_brokers_address(const std::string& address);

  // Blocks it along with the waiting tasks that have the same directory, account and shell. Any
  // change to a task unblocks it.
  void block(const BlockedTask& task);
  // Takes one of those that blocked_tasks() returns, and unblocks all that it stands for.
  void unblock(TaskId id);
  std::vector<BlockedTask> blocked_tasks();
  std::optional<ClientReport> client_report(const std::string& fingerprint);
  void save(const std::string& fingerprint, const ClientReport& report);
  // Has the broker look at every blocked task again, and ask the clients anew.
  void forget_blockers();

  std::int64_t new_first_position();
  std::int64_t new_last_position();
  // Frees a position by moving all from there on back by one, as far as one that is being vacated.
  // Load tasks again after this.
  void make_room_at(std::int64_t position, std::optional<std::int64_t> vacated = {});

  // Gives it its id.
  void insert(Worktree& tree);
  void save(const Worktree& tree);
  // With its steps. While a conversation is still in it, it only goes back to being planned.
  void erase(const Worktree& tree);
  void erase_steps_of(WorktreeId id);
  std::optional<Worktree> find_worktree(WorktreeId id);
  // The one whose root is the directory or lies above it.
  std::optional<Worktree> worktree_at(const std::string& directory);
  // What a directory in a worktree stands for; otherwise itself.
  std::string project_of(const std::string& directory);
  // Those that are for tasks.
  std::vector<Worktree> task_worktrees();
  std::vector<Worktree> task_worktrees_on_disk();
  // Of the newest tasks that are merged or undone: by repository and branch, the tasks of each
  // commit.
  using MergeCommits =
      std::map<std::pair<std::string, std::string>, std::multimap<std::string, TaskId>>;
  MergeCommits merge_commits(std::size_t tasks);
  // For a commit that names no task: whose run was under way there in that second, or else had been
  // last. Of a deleted task only the repository is still known.
  std::optional<TaskId> task_at_work_in(const Worktree& tree, WallTime second);
  // In the order that they were made.
  std::vector<WorktreeStep> steps_of(WorktreeId id);
  // Gives it an id if it has none.
  void save(WorktreeId id, WorktreeStep& step);

  // Gives it an id if it has none, and then the worktree that its path is in.
  void save(Conversation& conversation);
  std::vector<Conversation> conversations_starting_with(const std::string& session_prefix);
  Conversation conversation(ConversationId id);
  // Whether a task, a bookmark, a terminal or a waiting message refers to it.
  bool is_in_use(ConversationId id);
  // Returns how many attachments went with it.
  std::size_t erase_if_unused(ConversationId id);
  std::vector<ConversationId> unused_conversations(const std::optional<std::string>& path);

  attachments::List attachments_of(ConversationId id);
  void save(ConversationId id, const attachments::List& list);
  std::vector<std::string> attached_copies();

  // By project, and then the newest first.
  std::vector<Bookmark> bookmarks();
  void insert(const Bookmark& bookmark);
  void rename_bookmark(const std::string& from, const std::string& to);
  // Returns how many attachments went with it.
  std::size_t erase(const Bookmark& bookmark);

  outbox::Outbox outbox_of(ConversationId id);
  // Gives new entries their ids. An entry may come from another conversation's.
  void save(ConversationId id, outbox::Outbox& outbox);
  std::vector<Conversation> conversations_with_outboxes();

  std::vector<outbox::Proposal> proposals();
  void insert(outbox::Proposal& proposal);
  void erase(const outbox::Proposal& proposal);

  // The shared ones first, and then by path.
  std::vector<outbox::Snippet> snippets();
  void insert(const outbox::Snippet& snippet);
  void erase(const outbox::Snippet& snippet);

  // Gives it its id, and forgets old cards that are closed.
  void insert(inbox::Card& card, const inbox::Content& content);
  void save(inbox::CardId id, const inbox::Content& content);
  // The first reason stands.
  void close(inbox::CardId id, const Message& why,
             const std::optional<inbox::Verdict>& verdict = {});
  void leave_to_dialog(inbox::CardId id, WallTime now);
  std::optional<inbox::Card> find_card(inbox::CardId id);
  bool has_given_out(inbox::CardId id);
  inbox::Content content_of(const inbox::Card& card);
  // Those that an agent waits for come first, and then the oldest.
  std::vector<inbox::Card> open_cards();
  // The same, less those of tasks that have failed or need input, which may be many.
  std::vector<inbox::Card> cards_of_sessions();
  // Of the closed cards that are still kept.
  std::vector<inbox::Card> refused_permissions(const std::string& session);
  // When the last review of it was made that has been answered.
  std::optional<WallTime> last_review_of(TaskId task);
  std::size_t count_open_cards();

  std::vector<Terminal> terminals();
  std::optional<Terminal> find_terminal(TerminalId id);
  // Gives it an id if it has none, and then the name that its session last had.
  void save(Terminal& terminal);
  // Returns how many attachments went with it.
  std::size_t erase(const Terminal& terminal);

  void insert(Run& run);
  void save(const Run& run);
  void end_run(RunId id, WallTime at);
  void erase(RunId id);
  std::vector<Run> active_runs();
  std::vector<RunId> all_run_ids();
  std::vector<PastRun> runs_of(TaskId task);
  std::optional<std::string> model_of_last_run(TaskId task);
  RunId newest_run();

  void insert(const Run& run, const Expense& expense);
  Expense expense_of(RunId run);
  void save(RunId run, const Expense& expense, WallTime up_to);
  // All three are apart by account. Here the costliest come first.
  std::vector<Spending> spending(Grouping by, WallTime since);
  std::vector<Spending> spending_of(TaskId task);
  // By task. One that has been deleted counts as Done.
  std::vector<Spending> spending_of_last_done(std::size_t count);

  // habits.cpp. Each is of one account.
  void note_window(const std::string& account, const UsageWindow& window, bool is_weekly);
  // Marks the windows that were full when the person sent a prompt.
  void note_prompt(const std::string& account, WallTime at);
  void add(const std::string& account, const TokenCounts& tokens);
  Evidence evidence(const std::string& account, WallTime since);
  // The times during which the queue had each session, by the session's id.
  std::multimap<std::string, std::pair<WallTime, WallTime>> queues_turns(WallTime since);
  const Learnt& learnt(const std::string& account);
  // It also forgets what is too old to learn from.
  void save(const std::string& account, const Learnt& learnt);

  // The account that uses this client directory, created if it is new.
  std::string account_for_home(Agent agent, const std::string& home);
  std::optional<std::string> find_account(Agent agent, const std::string& home);
  bool has_account(const std::string& name);
  // "codex", or else "codex-2" and so on.
  std::string unused_account_name(Agent agent);
  bool is_account_in_use(const std::string& name);
  void rename_account(const std::string& from, const std::string& to);
  void erase_account(const std::string& name);
  Account account(const std::string& name);
  std::vector<Account> accounts();
  void save(const Account& account);
  std::vector<Hold> holds();
  void save(const std::vector<Hold>& holds);

  // What the screen keeps between its runs. Empty if it has never been set.
  std::string screen_state(const std::string& name);
  void save_screen_state(const std::string& name, const std::string& value);

  // The newest 1000 are kept.
  void insert(const Event& event);
  std::vector<Event> events();
  bool has_event_since(WallTime since, const Message& title);
  // Those that no broker has taken yet.
  std::vector<Event> take_unsent_events();
  std::size_t unread_events();
  void mark_events_read();
  // Of the tasks that have ended or come to need a person since the last digest.
  std::optional<WallTime> oldest_undigested_end();
  std::vector<Task> take_undigested_tasks();

  // web_keys.cpp
  std::vector<WebKey> web_keys();
  void insert(WebKey& key);
  void erase(const WebKey& key);

 private:
  void write_row(const Task& task);
  void write_prompt_tail(const Task& task);
  std::optional<std::string> own_model_of(const Task& task);
  Candidate candidate_without_blocker(const Task& task);
  // Before it is deleted.
  void unlink(const Task& task);
  void rename_account_in_routines(const std::string& from, const std::string& to);
  void read_columns(Rows& row, Extent selected, Task& task);
  void read_task(Rows& row, Extent extent, Task& task);
  std::vector<Task> read_tasks(Rows rows);
  Conversation read_conversation(Rows& row);
  std::optional<Worktree> read_worktree_of_conversation(Rows& row);
  std::int64_t id_of(const Shell& shell);
  void add_blocker_to(Candidate& task);
  void take_belongings_along(Task& task, ConversationId from);

  Database database_;
  std::map<std::string, Learnt> learnt_;  // Spares each pass the parsing.
};

}  // namespace cmdq::store
