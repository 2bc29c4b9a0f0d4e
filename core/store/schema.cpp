#include "core/store/schema.hpp"

#include <array>

#include "core/os/lock.hpp"
#include "core/os/paths.hpp"
#include "core/store/adopt_worktrees.hpp"

namespace cmdq::store {
namespace fs = std::filesystem;
namespace {

// Step N takes the store from version N to N + 1. A released step is never edited: add another,
// and keep a store from each release in tests/fixtures/releases.
// Times are milliseconds since 1970, and lists are JSON.
constexpr std::array migrations{R"sql(
CREATE TABLE switches (paused INTEGER NOT NULL, stopped INTEGER NOT NULL);
INSERT INTO switches VALUES (0, 0);

CREATE TABLE counters (
  last_position INTEGER NOT NULL,
  sent_up_to INTEGER NOT NULL,
  read_up_to INTEGER NOT NULL
);
INSERT INTO counters VALUES (0, 0, 0);

CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  task INTEGER,
  path TEXT NOT NULL,
  title TEXT NOT NULL,
  detail TEXT NOT NULL,
  until INTEGER
);

CREATE TABLE accounts (
  name TEXT PRIMARY KEY,
  agent TEXT NOT NULL,
  home TEXT NOT NULL,
  default_model TEXT,
  unexplained_failures INTEGER NOT NULL DEFAULT 0,
  check_wanted INTEGER NOT NULL DEFAULT 0,
  check_result TEXT NOT NULL DEFAULT 'none',
  checked_at INTEGER,
  plan TEXT NOT NULL DEFAULT '',
  login TEXT,
  check_error TEXT NOT NULL DEFAULT '',
  check_figures TEXT NOT NULL DEFAULT ''
);

CREATE TABLE usage (
  account TEXT NOT NULL,
  period TEXT NOT NULL,
  used_percent REAL NOT NULL,
  resets_at INTEGER,
  seen_at INTEGER NOT NULL,
  PRIMARY KEY (account, period)
) WITHOUT ROWID;

CREATE TABLE holds (
  account TEXT NOT NULL,
  kind TEXT NOT NULL,
  model_family TEXT NOT NULL,
  reason TEXT NOT NULL,
  advice TEXT NOT NULL,
  until INTEGER,
  paid_overage INTEGER NOT NULL,
  foreseen INTEGER NOT NULL,
  raised_at INTEGER NOT NULL,
  next_try INTEGER NOT NULL,
  failed_tries INTEGER NOT NULL,
  newest_run INTEGER NOT NULL
);

CREATE TABLE conversations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  account TEXT NOT NULL,
  path TEXT NOT NULL,
  session_id TEXT,
  model TEXT
);
CREATE INDEX conversations_by_session ON conversations (session_id) WHERE session_id IS NOT NULL;

-- Long text comes last, where SQLite need not read past it to reach the other columns.
CREATE TABLE tasks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation INTEGER NOT NULL,
  path TEXT NOT NULL,
  status TEXT NOT NULL,
  priority INTEGER NOT NULL,
  position INTEGER NOT NULL,
  parent INTEGER,
  step INTEGER NOT NULL,
  start_at INTEGER,
  run_now INTEGER NOT NULL,
  owns_path INTEGER NOT NULL,
  targets_session INTEGER NOT NULL,
  key TEXT,
  retry_at INTEGER,
  failed_attempts INTEGER NOT NULL,
  times_held INTEGER NOT NULL,
  runs INTEGER NOT NULL,
  has_failed INTEGER NOT NULL,
  handed_off INTEGER NOT NULL,
  prompt_delivered INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  parked_at INTEGER,
  started_at INTEGER,
  finished_at INTEGER,
  model TEXT,
  effort TEXT,
  permission_mode TEXT,
  executable TEXT,
  search_path TEXT NOT NULL,
  allow TEXT NOT NULL,
  images TEXT NOT NULL,
  reason TEXT NOT NULL,
  warnings TEXT NOT NULL,
  denials TEXT NOT NULL,
  left_out TEXT NOT NULL,
  follow_up TEXT,
  response TEXT,
  prompt TEXT NOT NULL
);
CREATE INDEX tasks_by_status ON tasks (status);
CREATE INDEX tasks_in_turn
  ON tasks (path, owns_path DESC, parent IS NULL, priority, position, start_at, parent, conversation)
  WHERE status IN ('queued', 'waiting_limit', 'interrupted');
CREATE INDEX tasks_to_run_now ON tasks (id) WHERE run_now;
CREATE INDEX tasks_by_start ON tasks (start_at) WHERE start_at IS NOT NULL;
CREATE INDEX tasks_by_parent ON tasks (parent, step) WHERE parent IS NOT NULL;
CREATE INDEX tasks_by_key ON tasks (key) WHERE key IS NOT NULL AND finished_at IS NULL;
CREATE INDEX tasks_by_conversation ON tasks (conversation);
CREATE INDEX tasks_by_finish ON tasks (finished_at) WHERE finished_at IS NOT NULL;

-- Kept by triggers, so that `status` costs the same however long the history is.
CREATE TABLE status_counts (status TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
CREATE TRIGGER count_added AFTER INSERT ON tasks BEGIN
  INSERT INTO status_counts VALUES (new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER count_changed AFTER UPDATE OF status ON tasks WHEN old.status != new.status BEGIN
  UPDATE status_counts SET count = count - 1 WHERE status = old.status;
  INSERT INTO status_counts VALUES (new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER count_deleted AFTER DELETE ON tasks BEGIN
  UPDATE status_counts SET count = count - 1 WHERE status = old.status;
END;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task INTEGER NOT NULL,
  conversation INTEGER NOT NULL,
  agent TEXT NOT NULL,
  account TEXT NOT NULL,
  path TEXT NOT NULL,
  model TEXT,
  stop_reason TEXT,
  manual INTEGER NOT NULL,
  background_tasks INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER NOT NULL,
  started_awake INTEGER NOT NULL,
  ended_at INTEGER
);
CREATE INDEX runs_by_task ON runs (task);
CREATE INDEX runs_alive ON runs (id) WHERE ended_at IS NULL;

CREATE TABLE bookmarks (
  name TEXT NOT NULL PRIMARY KEY,
  conversation INTEGER NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX bookmarks_by_conversation ON bookmarks (conversation);

-- A conversation's rows are in the order of their ids. Several may share one copy of a file.
CREATE TABLE attachments (
  id INTEGER PRIMARY KEY,
  conversation INTEGER NOT NULL,
  number INTEGER NOT NULL,
  kind TEXT NOT NULL,
  task INTEGER,
  name TEXT NOT NULL,
  copy TEXT NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX attachments_by_conversation ON attachments (conversation);

-- A conversation has a row here only while it has held prompts, or is at a limit.
CREATE TABLE outboxes (
  conversation INTEGER PRIMARY KEY,
  pause TEXT NOT NULL,
  refusal TEXT NOT NULL,
  limited_until INTEGER,
  client INTEGER NOT NULL
);

CREATE TABLE held (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation INTEGER NOT NULL,
  position INTEGER NOT NULL,
  source TEXT NOT NULL,
  timing TEXT NOT NULL,
  delivery TEXT NOT NULL,
  held_at INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX held_by_conversation ON held (conversation, position);

CREATE TABLE proposals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation INTEGER NOT NULL,
  sender TEXT NOT NULL,
  at INTEGER NOT NULL,
  text TEXT NOT NULL
);

CREATE TABLE snippets (name TEXT NOT NULL, path TEXT, text TEXT NOT NULL);

CREATE TABLE terminals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation INTEGER NOT NULL,
  task INTEGER,
  takeover TEXT NOT NULL,
  has_task_waiting INTEGER NOT NULL,
  is_adopted INTEGER NOT NULL,
  name TEXT NOT NULL,
  title TEXT NOT NULL,
  opened_at INTEGER NOT NULL,
  model TEXT,
  permission_mode TEXT,
  search_path TEXT NOT NULL,
  phase TEXT NOT NULL,
  since INTEGER NOT NULL,
  owes_notice INTEGER NOT NULL,
  pid INTEGER NOT NULL,
  pid_birth INTEGER NOT NULL,
  resets_at INTEGER,
  limited_at INTEGER NOT NULL,
  must_close INTEGER NOT NULL,
  continued_for INTEGER,
  first_prompt TEXT
);

-- What a closed terminal had been renamed to, for when its session is opened again.
CREATE TABLE terminal_names (session_id TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;

-- "tabs" has folders that each end in a zero byte; "tab" is the one in front, and "draft" its text.
CREATE TABLE screen_state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
)sql",
                                R"sql(
-- A card is open until `closed` says why it is not.
CREATE TABLE cards (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  session_id TEXT,
  home TEXT NOT NULL DEFAULT '',
  path TEXT NOT NULL,
  task INTEGER,
  proposal INTEGER,
  client INTEGER NOT NULL DEFAULT 0,
  client_birth INTEGER NOT NULL DEFAULT 0,
  hook INTEGER NOT NULL DEFAULT 0,
  hook_birth INTEGER NOT NULL DEFAULT 0,
  call TEXT NOT NULL DEFAULT '',
  subagent TEXT NOT NULL DEFAULT '',
  closed TEXT,
  verdict TEXT,
  summary TEXT NOT NULL DEFAULT '',
  content TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX cards_open ON cards (id) WHERE closed IS NULL;
CREATE INDEX cards_of_sessions ON cards (at) WHERE closed IS NULL AND kind != 'task';
CREATE INDEX cards_by_task ON cards (task) WHERE task IS NOT NULL;

-- Triggers, so that no way to change a task or a proposal can leave its card behind.
CREATE TRIGGER task_card AFTER UPDATE OF status ON tasks WHEN old.status != new.status BEGIN
  DELETE FROM cards WHERE task = old.id AND kind = 'task' AND closed IS NOT NULL;
  UPDATE cards SET closed = 'its task has moved on'
    WHERE task = old.id AND kind = 'task' AND closed IS NULL;
  INSERT INTO cards (kind, at, path, task)
    SELECT 'task', strftime('%s') * 1000, new.path, new.id
    WHERE new.status IN ('failed', 'needs_input');
END;
CREATE TRIGGER task_cards_deleted AFTER DELETE ON tasks BEGIN
  DELETE FROM cards WHERE task = old.id;
END;
CREATE TRIGGER proposal_card AFTER INSERT ON proposals BEGIN
  INSERT INTO cards (kind, at, session_id, path, proposal, summary, content)
    SELECT 'tell', new.at, session_id, path, new.id, 'From ' || new.sender,
      json_object('text', new.text)
    FROM conversations WHERE id = new.conversation;
END;
CREATE TRIGGER proposal_card_closed AFTER DELETE ON proposals BEGIN
  UPDATE cards SET closed = 'it has been sent or dropped' WHERE proposal = old.id AND closed IS NULL;
END;

INSERT INTO cards (kind, at, path, task)
  SELECT 'task', coalesce(finished_at, created_at), path, id FROM tasks
  WHERE status IN ('failed', 'needs_input');
INSERT INTO cards (kind, at, session_id, path, proposal, summary, content)
  SELECT 'tell', at, session_id, path, p.id, 'From ' || sender, json_object('text', text)
  FROM proposals p JOIN conversations c ON c.id = conversation;
)sql",
                                R"sql(
ALTER TABLE tasks ADD COLUMN project TEXT;  -- Only for a task in a worktree.
ALTER TABLE tasks ADD COLUMN stage TEXT NOT NULL DEFAULT 'agent';
ALTER TABLE tasks ADD COLUMN spare INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN fallback_agent TEXT;
ALTER TABLE tasks ADD COLUMN fallback_account TEXT;
ALTER TABLE tasks ADD COLUMN footprint TEXT NOT NULL DEFAULT 'unknown';
ALTER TABLE tasks ADD COLUMN own_check TEXT;
ALTER TABLE tasks ADD COLUMN last_check TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN check_passed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN check_rounds INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN handover TEXT;
ALTER TABLE tasks ADD COLUMN last_follow_up TEXT;
ALTER TABLE tasks ADD COLUMN last_words TEXT NOT NULL DEFAULT '';
CREATE INDEX tasks_in_worktrees ON tasks (path) WHERE project IS NOT NULL;

ALTER TABLE runs ADD COLUMN stage TEXT NOT NULL DEFAULT 'agent';
ALTER TABLE runs ADD COLUMN spare INTEGER NOT NULL DEFAULT 0;

ALTER TABLE counters ADD COLUMN digested_up_to INTEGER NOT NULL DEFAULT 0;
UPDATE counters SET digested_up_to = (SELECT coalesce(max(id), 0) FROM events);

-- A row for each run, which stays when its task is deleted. The last six columns are the figures
-- up to which its shares have been counted.
CREATE TABLE ledger (
  run INTEGER PRIMARY KEY,
  task INTEGER NOT NULL,
  project TEXT NOT NULL,
  account TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER NOT NULL,
  input_tokens INTEGER,
  cached_tokens INTEGER,
  output_tokens INTEGER,
  five_hour REAL,
  seven_day REAL,
  is_estimate INTEGER,
  five_hour_used REAL,
  five_hour_resets_at INTEGER,
  five_hour_seen_at INTEGER,
  seven_day_used REAL,
  seven_day_resets_at INTEGER,
  seven_day_seen_at INTEGER
);
CREATE INDEX ledger_by_task ON ledger (task);
CREATE INDEX ledger_by_end ON ledger (ended_at);
)sql",
                                R"sql(
CREATE TABLE worktrees (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  owner TEXT NOT NULL,
  repository TEXT NOT NULL,
  root TEXT NOT NULL UNIQUE,
  branch TEXT NOT NULL,
  is_for_tasks INTEGER NOT NULL,
  state TEXT NOT NULL,
  base TEXT NOT NULL DEFAULT '',
  target TEXT,
  worker INTEGER,
  has_deleted_work INTEGER NOT NULL DEFAULT 0,
  is_doomed INTEGER NOT NULL DEFAULT 0,
  seen TEXT NOT NULL DEFAULT ''
);
CREATE INDEX worktrees_on_disk ON worktrees (id) WHERE state != 'planned';

CREATE TABLE worktree_steps (
  id INTEGER PRIMARY KEY,
  worktree INTEGER NOT NULL,
  task INTEGER,
  start_commit TEXT NOT NULL,
  end_commit TEXT NOT NULL,
  base TEXT NOT NULL,
  is_finished INTEGER NOT NULL,
  landed_as TEXT,
  is_discarded INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX steps_by_worktree ON worktree_steps (worktree);

ALTER TABLE conversations ADD COLUMN worktree INTEGER;
CREATE INDEX conversations_by_worktree ON conversations (worktree) WHERE worktree IS NOT NULL;
DROP INDEX tasks_in_worktrees;

-- It has all that the screen needs to put the open tasks in order.
DROP INDEX tasks_by_status;
CREATE INDEX tasks_by_status
  ON tasks (status, id, parent, step, position, owns_path, priority, project, path);

-- A task's row has only the first 1,024 bytes of its prompt, so that a list need not read the rest.
CREATE TABLE prompt_tails (task INTEGER PRIMARY KEY, tail TEXT NOT NULL);
INSERT INTO prompt_tails SELECT id, CAST(substr(CAST(prompt AS BLOB), 1025) AS TEXT) FROM tasks
  WHERE length(CAST(prompt AS BLOB)) > 1024;
UPDATE tasks SET prompt = CAST(substr(CAST(prompt AS BLOB), 1, 1024) AS TEXT)
  WHERE id IN (SELECT task FROM prompt_tails);

-- The latest changes, so that neither a screen nor the broker need read all tasks again after each.
CREATE TABLE task_changes (id INTEGER PRIMARY KEY, task INTEGER NOT NULL);
CREATE TRIGGER change_noted AFTER INSERT ON task_changes BEGIN
  DELETE FROM task_changes WHERE id <= new.id - 200;
END;
CREATE TRIGGER note_added AFTER INSERT ON tasks BEGIN
  INSERT INTO task_changes (task) VALUES (new.id);
END;
CREATE TRIGGER note_changed AFTER UPDATE ON tasks BEGIN
  INSERT INTO task_changes (task) VALUES (new.id);
END;
CREATE TRIGGER note_deleted AFTER DELETE ON tasks BEGIN
  INSERT INTO task_changes (task) VALUES (old.id);
END;

ALTER TABLE runs ADD COLUMN project TEXT NOT NULL DEFAULT '';
UPDATE runs SET project = coalesce((SELECT project FROM tasks WHERE id = task), path);

ALTER TABLE tasks ADD COLUMN is_changing_session INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN answered_replies TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN findings TEXT NOT NULL DEFAULT '{}';
ALTER TABLE tasks ADD COLUMN delivery TEXT NOT NULL DEFAULT 'keep';
ALTER TABLE tasks ADD COLUMN reviewer_agent TEXT;
ALTER TABLE tasks ADD COLUMN reviewer_account TEXT;
ALTER TABLE tasks ADD COLUMN landing TEXT NOT NULL DEFAULT '{}';
ALTER TABLE tasks ADD COLUMN merged_as TEXT;
CREATE INDEX tasks_merged ON tasks (id) WHERE merged_as IS NOT NULL;
ALTER TABLE tasks ADD COLUMN left_in TEXT;
ALTER TABLE tasks ADD COLUMN max_time INTEGER;
ALTER TABLE tasks ADD COLUMN max_quota INTEGER;
ALTER TABLE tasks ADD COLUMN millis_before INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN quota_before REAL NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN tags TEXT NOT NULL DEFAULT '[]';
ALTER TABLE tasks ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN source_note TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN is_foreign INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN routine INTEGER;
ALTER TABLE tasks ADD COLUMN comes_after TEXT NOT NULL DEFAULT '[]';
ALTER TABLE tasks ADD COLUMN releases INTEGER NOT NULL DEFAULT 0;
UPDATE tasks SET releases = 1 WHERE status = 'done';

-- `unmet` counts a task's links to those that do not release it. The broker's index leaves such a task
-- out, so a backlog costs it nothing.
ALTER TABLE tasks ADD COLUMN unmet INTEGER NOT NULL DEFAULT 0;
CREATE TABLE links (task INTEGER NOT NULL, earlier INTEGER NOT NULL, PRIMARY KEY (task, earlier)) WITHOUT ROWID;
CREATE INDEX links_by_earlier ON links (earlier);
CREATE TRIGGER release_changed AFTER UPDATE OF releases ON tasks WHEN old.releases != new.releases BEGIN
  UPDATE tasks SET unmet = unmet + old.releases - new.releases
    WHERE id IN (SELECT task FROM links WHERE earlier = new.id);
END;
DROP INDEX tasks_in_turn;
CREATE INDEX tasks_in_turn
  ON tasks (path, owns_path DESC, parent IS NULL, priority, position, start_at, parent, conversation)
  WHERE status IN ('queued', 'waiting_limit', 'interrupted') AND (unmet = 0 OR runs > 0);

-- An item stays here after its task has been Done and deleted, so that it is not imported again.
CREATE TABLE imports (item TEXT PRIMARY KEY, task INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX imports_by_task ON imports (task);

CREATE TABLE routines (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  next_at INTEGER NOT NULL,
  is_paused INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  last_task INTEGER,
  shell INTEGER,
  every TEXT NOT NULL,
  -- The rest of it, as JSON.
  pattern TEXT NOT NULL
);

-- What habits are learnt from, and what has been. None of it is text of the person's.
CREATE TABLE past_windows (
  account TEXT NOT NULL,
  is_weekly INTEGER NOT NULL,
  resets_at INTEGER NOT NULL,
  used REAL NOT NULL,
  seen_at INTEGER NOT NULL,
  was_met INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (account, resets_at, is_weekly)
) WITHOUT ROWID;
CREATE TABLE own_tokens (
  account TEXT NOT NULL,
  half_hour INTEGER NOT NULL,
  tokens REAL NOT NULL,
  PRIMARY KEY (account, half_hour)
) WITHOUT ROWID;
CREATE TABLE habits (
  account TEXT PRIMARY KEY,
  learnt_at INTEGER NOT NULL,
  had_figures INTEGER NOT NULL,
  first_slot INTEGER NOT NULL,
  utc_offset INTEGER NOT NULL,
  week_per_window REAL NOT NULL,
  -- Hundredths of a percent for each half hour, each followed by a space.
  use TEXT NOT NULL
);
ALTER TABLE switches ADD COLUMN away_until INTEGER;

CREATE TABLE web_keys (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  secret TEXT NOT NULL,
  name TEXT NOT NULL,
  created_at INTEGER NOT NULL
);

CREATE INDEX tasks_with_leavings ON tasks (left_in) WHERE left_in IS NOT NULL;
ALTER TABLE tasks ADD COLUMN unanswered_reply TEXT;
-- Every other follow-up is in cmdq's own words.
UPDATE tasks SET unanswered_reply = coalesce(follow_up, last_follow_up) WHERE status != 'done'
  AND coalesce(follow_up, last_follow_up) NOT GLOB 'The check `*'
  AND coalesce(follow_up, last_follow_up) NOT GLOB 'The tool calls that were denied*';

-- Each NAME=value in `variables`, and each name in `secrets`, ends in a zero byte.
CREATE TABLE shells (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  receipt TEXT NOT NULL,
  secrets TEXT NOT NULL,
  variables TEXT NOT NULL
);
CREATE INDEX shells_by_content ON shells (variables);
CREATE TABLE task_shells (task INTEGER PRIMARY KEY, shell INTEGER NOT NULL);
CREATE TABLE terminal_shells (terminal INTEGER PRIMARY KEY, shell INTEGER NOT NULL);
CREATE TABLE project_shells (project TEXT PRIMARY KEY, shell INTEGER NOT NULL) WITHOUT ROWID;

ALTER TABLE switches ADD COLUMN brokers_address TEXT NOT NULL DEFAULT '';

-- The broker looks only at the `sample`, and what it finds applies to all rows that name it.
CREATE TABLE blockers (
  task INTEGER PRIMARY KEY,
  sample INTEGER NOT NULL,
  is_fallback INTEGER NOT NULL,
  reason TEXT NOT NULL,
  advice TEXT NOT NULL,
  may_pass INTEGER NOT NULL
);
CREATE INDEX blockers_by_sample ON blockers (sample);
CREATE TRIGGER note_blocked AFTER INSERT ON blockers BEGIN
  INSERT INTO task_changes (task) VALUES (new.task);
END;
CREATE TRIGGER note_unblocked AFTER DELETE ON blockers BEGIN
  INSERT INTO task_changes (task) VALUES (old.task);
END;
CREATE TRIGGER task_unblocked AFTER UPDATE OF status ON tasks BEGIN
  DELETE FROM blockers WHERE task = old.id OR sample = old.id;
END;
CREATE TRIGGER task_shell_deleted AFTER DELETE ON tasks BEGIN
  DELETE FROM blockers WHERE task = old.id OR sample = old.id;
  DELETE FROM task_shells WHERE task = old.id;
END;
CREATE TRIGGER terminal_shell_deleted AFTER DELETE ON terminals BEGIN
  DELETE FROM terminal_shells WHERE terminal = old.id;
END;

CREATE TABLE client_reports (
  fingerprint TEXT PRIMARY KEY,
  at INTEGER NOT NULL,
  version TEXT NOT NULL,
  login TEXT,
  is_billed INTEGER NOT NULL,
  key_variable TEXT NOT NULL,
  withheld TEXT NOT NULL,
  troubles_in_a_row INTEGER NOT NULL,
  trouble TEXT,
  advice TEXT NOT NULL,
  may_pass INTEGER NOT NULL
) WITHOUT ROWID;
)sql"};

// The step after which the worktrees of 0.1.0 get their rows.
constexpr std::size_t step_that_adds_worktrees = 3;

os::Path journal_of(const os::Path& file) {
  return file.string() + "-wal";
}

std::size_t version_of(Database& database) {
  return database.value<std::size_t>("PRAGMA user_version");
}

void migrate(Database& database, const os::Path& file) {
  database.run_script("BEGIN IMMEDIATE");
  check_version(database);
  for (std::size_t step = version_of(database); step < migrations.size(); ++step) {
    database.run_script(migrations.at(step));
    if (step == step_that_adds_worktrees) {
      adopt_worktrees(database, os::one_spelling(file.parent_path()));
    }
  }
  database.run_script("PRAGMA user_version = " + std::to_string(migrations.size()) + "; COMMIT");
}

// The store appears whole or not at all, so one that lacks its tables can only be damaged.
void create(const os::Path& file) {
  const os::Fd lock = os::lock_file(file.parent_path() / "create.lock");
  if (fs::exists(file)) {
    return;
  }
  if (fs::exists(journal_of(file))) {
    report_damage(file, "it is missing, but its journal is still there");
  }
  const os::Path draft = file.string() + ".new";
  os::write_file(draft, "");
  {
    Database database(draft);
    database.run_script("PRAGMA page_size = 4096; PRAGMA journal_mode = MEMORY");
    migrate(database, file);
    database.run_script("PRAGMA journal_mode = WAL");
  }
  fs::rename(draft, file);
  os::sync_directory(file.parent_path());
}

}  // namespace

Database open_database(const os::Path& file, const std::function<void()>& before_migrating) {
  if (!fs::exists(file)) {
    create(file);
  }
  // SQLite would take an empty file for a new database, and pad a cut-off last page with zeros.
  // Only while there is a journal can a part of a page be an unfinished write.
  constexpr std::uintmax_t page_bytes = 4096;
  const std::uintmax_t size = fs::file_size(file);
  if (size < page_bytes || (size % page_bytes != 0 && !fs::exists(journal_of(file)))) {
    report_damage(file, "it is cut short");
  }
  Database database(file);
  database.run_script(
      "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 4194304");
  const std::size_t version = version_of(database);
  if (version == 0) {
    report_damage(file, "it is not a cmdq store");
  }
  if (version != migrations.size()) {
    check_version(database);
    if (before_migrating) {
      before_migrating();
    }
    migrate(database, file);
  }
  return database;
}

void check_version(Database& database) {
  if (version_of(database) > migrations.size()) {
    throw NewerStore(message(
        "newer_store", "the store belongs to a newer cmdq than this one. Use that, or upgrade."));
  }
}

}  // namespace cmdq::store
