#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/queue/task.hpp"

// The prompts that wait to enter one live session, and the rules for letting them go. No I/O. Only
// the plugin delivers them: it claims, submits and confirms.
namespace cmdq::outbox {

constexpr std::size_t max_entries = 100;

enum class Source : std::uint8_t {
  typed,  // By the person. Only such an entry may be a slash command.
  told,
  continuation,
};
constexpr std::array<std::string_view, 3> names_of(Source /*tag*/) {
  return {"typed", "told", "continuation"};
}

enum class Timing : std::uint8_t {
  in_order,
  next,  // By itself once the session is idle, even if the rest is paused.
  now,   // The same, or into a turn that is running.
};
constexpr std::array<std::string_view, 3> names_of(Timing /*tag*/) {
  return {"in_order", "next", "now"};
}

enum class Delivery : std::uint8_t {
  waiting,
  sending,
  unconfirmed,  // Whoever claimed it is gone. Only a person sends it again.
};
constexpr std::array<std::string_view, 3> names_of(Delivery /*tag*/) {
  return {"waiting", "sending", "unconfirmed"};
}

// The next turn that is answered lifts any of these.
enum class Pause : std::uint8_t { none, interrupted, error, limit, refused, reopened };
constexpr std::array<std::string_view, 6> names_of(Pause /*tag*/) {
  return {"none", "interrupted", "error", "limit", "refused", "reopened"};
}

using EntryId = std::int64_t;

struct Entry {
  EntryId id = 0;  // Zero until it is stored.
  std::string text;
  Source source = Source::typed;
  Timing timing = Timing::in_order;
  Delivery delivery = Delivery::waiting;
  WallTime held_at{};

  bool operator==(const Entry&) const = default;
};

struct Outbox {
  std::vector<Entry> entries;
  Pause pause = Pause::none;
  std::string refusal;                    // The client's words, while the pause is `refused`.
  std::optional<WallTime> limited_until;  // Kept with no entries too, for those that come later.
  pid_t client = 0;                       // The process that last served it.

  bool operator==(const Outbox&) const = default;
};

// A message from an agent. It enters an outbox only when a person approves it.
struct Proposal {
  std::int64_t id = 0;
  Conversation conversation;
  std::string sender;
  WallTime at{};
  std::string text;
};

// A saved prompt.
struct Snippet {
  std::string name;
  std::optional<std::string> path;  // Unset if every project shares it.
  std::string text;
};

// Throws std::runtime_error, naming the limit, if there is no room for it.
void add_entry(Outbox& outbox, Entry entry);

// These take a row's number, counted from 1. For a wrong one they throw std::invalid_argument,
// which lists the rows, and for an entry that is on its way std::runtime_error.
Entry& row(Outbox& outbox, int number);
void move(Outbox& outbox, int from, int to);
void push(Outbox& outbox, int number);
void rewrite(Outbox& outbox, int number, const std::string& text);
void remove(Outbox& outbox, int number);
// Unset if it has gone.
std::optional<int> row_of(const Outbox& outbox, EntryId id);
// "2. Add a test (+3 lines)", one for each.
std::vector<std::string> describe_rows(const Outbox& outbox);

void clear(Outbox& outbox);
// The person's word to go on, whatever stood in the way.
void send(Outbox& outbox);

// What happens in the session.
void serve(Outbox& outbox, pid_t client);
void give_up_claims(Outbox& outbox);
void begin_turn(Outbox& outbox);
void end_turn(Outbox& outbox, Pause trouble, std::optional<WallTime> limited_until);
void confirm(Outbox& outbox, const std::vector<EntryId>& ids);
void take_back(Outbox& outbox, const std::vector<EntryId>& ids, std::string refusal);

struct Moment {
  bool in_turn = false;  // A subagent's does not count.
  bool in_dialog = false;
  bool joined = false;  // The person wants the whole stack as one prompt.
  std::optional<EntryId> editing;
};

struct SlashCommand {
  std::string name;
  std::string arguments;
};

struct Dispatch {
  std::vector<EntryId> ids;
  std::string text;  // Safe to submit as a message.
  bool into_turn = false;
  std::optional<SlashCommand> command;  // To be run in its place, if the session has it.
};

// Marks what may go now as being sent.
//
// Nothing goes while a dialog is open, and into a running turn goes only what was pushed.
// Otherwise the first entry goes, unless another is on its way, it is unconfirmed or being edited,
// or the outbox is paused. With `joined` those behind it go too, up to a slash command.
std::optional<Dispatch> claim(Outbox& outbox, const Moment& moment);

// Its text, in a form that a client takes for a slash command only if the person typed one.
std::string as_prompt(const Entry& entry);

// Why the first entry has not gone. Empty if there is none, or nothing is in its way.
Message why_waiting(const Outbox& outbox, const Moment& moment, WallTime now);

}  // namespace cmdq::outbox
