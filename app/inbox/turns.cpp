#include "app/inbox/turns.hpp"

#include <ranges>

#include "app/inbox/inbox.hpp"
#include "core/git/snapshots.hpp"
#include "core/inbox/quiz.hpp"
#include "core/inbox/review.hpp"
#include "core/language/refusal.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

using inbox::Card;
using inbox::Changes;
using inbox::Kind;
using modes::Mode;

constexpr Seconds time_for_git{10};

// As in a session's turn file, one on each line.
struct Mark {
  git::Tree tree;         // Empty once cmdq has given up on the session.
  std::string prompt_id;  // Empty if the snapshot is from the end of a turn.
};

class TurnFile {
 public:
  TurnFile(const os::Paths& paths, const Card& session)
      : file_(modes::SessionFiles(paths, session.session_id.value_or("")).turn) {}

  std::optional<Mark> read() const {
    const auto content = os::read_file(file_, 1024);
    std::vector<std::string> lines = text::split(content.value_or(""), '\n');
    lines.resize(2);
    return content ? std::optional(Mark{lines[0], lines[1]}) : std::nullopt;
  }

  void write(const Mark& mark) const {
    os::make_private_directory(file_.parent_path());
    os::replace_file(file_, mark.tree + '\n' + mark.prompt_id, os::Survive::crash);
  }

  [[noreturn]] void give_up(const std::exception& cause) const {
    write({});
    throw NoSnapshot(cause.what());
  }

 private:
  os::Path file_;
};

struct Round {
  Card card;
  Changes changes;
};

// The session's latest, if the person has not begun to read it.
std::optional<Round> unread_round(store::Store& store, const Card& session) {
  const std::vector<Card> cards = store.cards_of_sessions();
  for (const Card& card : std::views::reverse(cards)) {
    if (card.session_id == session.session_id && !card.task &&
        (card.kind == Kind::review || card.kind == Kind::quiz)) {
      auto changes = std::get<Changes>(store.content_of(card));
      return changes.is_read ? std::nullopt : std::optional(Round{card, std::move(changes)});
    }
  }
  return std::nullopt;
}

Round make_round(git::Snapshots& snapshots, Round round, const std::optional<Round>& unread,
                 Mode mode) {
  Changes& changes = round.changes;
  if (unread) {
    changes.before =
        snapshots
            .join({unread->changes.before, unread->changes.after}, {changes.before, changes.after})
            .before;
    changes.rounds += unread->changes.rounds;
    round.card.at = unread->card.at;
  }
  changes.diff = compare(snapshots.git(), {changes.before, changes.after}).files;
  round.card.kind = mode == Mode::quiz && !inbox::hunks_for_quiz(changes.diff).empty()
                        ? Kind::quiz
                        : Kind::review;
  round.card.summary = summarize(changes);
  return round;
}

// A merged round gets a new id, so that an answer to the old card approves nothing unseen. False if
// the person has begun to read that meanwhile.
bool store_round(Context& context, Round round, const std::optional<Round>& unread) {
  bool is_stored = false;
  context.edit_quietly([&](store::Store& store) {
    if (unread) {
      const auto current = unread_round(store, round.card);
      if (!current || current->card.id != unread->card.id) {
        return;
      }
      store.close(unread->card.id, round.changes.diff.empty()
                                       ? phrase("a later round has undone it")
                                       : phrase("it was merged with a later round"));
    }
    if (!round.changes.diff.empty()) {
      store.insert(round.card, round.changes);
    }
    is_stored = true;
  });
  return is_stored;
}

}  // namespace

void begin_turn(Context& context, const Card& session, const std::string& prompt_id,
                bool was_mid_turn) {
  const TurnFile file(context.paths(), session);
  // A prompt that is typed into a running turn has that turn's id, and a subagent may work on after
  // the turn's end.
  if (const auto mark = file.read();
      mark && (mark->tree.empty() ||
               (was_mid_turn && (mark->prompt_id.empty() || mark->prompt_id == prompt_id)))) {
    return;
  }
  try {
    if (const auto root = git::repository_of(session.path)) {
      git::Snapshots snapshots(context.paths(), *root, time_for_git);
      file.write({snapshots.take(), prompt_id});
    } else if (chosen_mode(context, session.path)) {
      throw Refusal(message("folder_not_tracked", "git does not track this folder."));
    }
  } catch (const std::exception& error) {
    file.give_up(error);
  }
}

void end_turn(Context& context, const Card& session) {
  const TurnFile file(context.paths(), session);
  const git::Tree before = file.read().value_or(Mark()).tree;
  const auto root = git::enclosing_repository(session.path);
  if (before.empty() || !root) {
    return;
  }
  // The turn began in review, and closing the screen since must not lose it.
  const Mode mode = chosen_mode(context, session.path).value_or(Mode::review);
  try {
    git::Snapshots snapshots(context.paths(), *root, 2 * time_for_git);
    const Round round{session, {.root = *root, .before = before, .after = snapshots.take()}};
    for (bool is_stored = !takes_snapshots(mode) || round.changes.after == before; !is_stored;) {
      const auto unread = unread_round(context.store(), session);
      is_stored = store_round(context, make_round(snapshots, round, unread, mode), unread);
    }
    // Prompts that were typed meanwhile begin the next turn with no event.
    file.write({.tree = round.changes.after});
  } catch (const std::exception& error) {
    file.give_up(error);
  }
}

}  // namespace cmdq::app
