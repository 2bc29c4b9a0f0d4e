#include "core/outbox/outbox.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"

namespace cmdq::outbox {
namespace {

// The client refuses a message that begins with a slash, so a space of no width goes before it.
std::string as_message(const std::string& text) {
  const auto start = text.find_first_not_of(" \t\r\n");
  const bool looks_like_a_command = start != std::string::npos && text[start] == '/';
  return (looks_like_a_command ? "\u200b" : "") + text;
}

std::string checked(const std::string& typed) {
  std::string text = text::harmless(text::replace_all(typed, "\r\n", "\n"));
  if (text::is_blank(text)) {
    throw BadInput(message("text_is_empty", "the text is empty."));
  }
  if (text.size() > max_prompt_bytes) {
    throw BadInput(message("text_over_limit", "the text is over the limit of 1 MiB."));
  }
  return text;
}

std::optional<SlashCommand> command_in(const Entry& entry) {
  const std::string_view text = text::trim(entry.text);
  if (entry.source != Source::typed || !text.starts_with('/')) {
    return std::nullopt;
  }
  const std::size_t end = std::min(text.find_first_of(" \t\n"), text.size());
  const std::string name(text.substr(1, end - 1));
  if (name.empty() || text::contains(name, "/")) {
    return std::nullopt;  // It is a path.
  }
  return SlashCommand{.name = name, .arguments = std::string(text::trim(text.substr(end)))};
}

void check_row(const Outbox& outbox, int number) {
  if (number < 1 || number > std::ssize(outbox.entries)) {
    throw BadInput(message("no_such_row", "there is no row {}{}", number,
                           outbox.entries.empty()
                               ? message("nothing_is_held", ": nothing is held.")
                               : message("these_are_held", ". These are held:\n{}",
                                         text::join(describe_rows(outbox), "\n"))));
  }
}

void erase_where(Outbox& outbox, const std::function<bool(const Entry&)>& is_to_go) {
  std::erase_if(outbox.entries, is_to_go);
  if (outbox.entries.empty()) {
    outbox.pause = Pause::none;
  }
}

bool is_being_sent(const Entry& entry) {
  return entry.delivery == Delivery::sending;
}

std::optional<Dispatch> claim_pushed(Outbox& outbox, const Moment& moment) {
  const auto pushed = std::ranges::find_if(outbox.entries, [&](const Entry& entry) {
    return entry.timing == Timing::now && entry.delivery == Delivery::waiting &&
           entry.id != moment.editing && !command_in(entry);
  });
  if (pushed == outbox.entries.end()) {
    return std::nullopt;
  }
  pushed->delivery = Delivery::sending;
  return Dispatch{.ids = {pushed->id}, .text = as_message(pushed->text), .into_turn = true};
}

// How many of the first entries make up the next prompt.
std::size_t batch_size(const Outbox& outbox, bool joined) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (const Entry& entry : outbox.entries) {
    bytes += entry.text.size() + 2;
    if (!joined || entry.timing != Timing::in_order || entry.delivery != Delivery::waiting ||
        command_in(entry) || bytes > max_prompt_bytes) {
      break;
    }
    ++count;
  }
  return std::max<std::size_t>(count, 1);
}

bool is_batch_being_edited(const Outbox& outbox, const Moment& moment) {
  const auto edited = moment.editing ? row_of(outbox, *moment.editing) : std::nullopt;
  return edited && static_cast<std::size_t>(*edited) <= batch_size(outbox, moment.joined);
}

bool is_paused(const Outbox& outbox) {
  return outbox.pause != Pause::none && outbox.entries.front().timing == Timing::in_order;
}

Message describe_pause(const Outbox& outbox, WallTime now) {
  switch (outbox.pause) {
    case Pause::interrupted:
      return message("turn_interrupted", "the turn was interrupted");
    case Pause::error:
      return message("turn_failed", "the turn ended in an error");
    case Pause::limit:
      return outbox.limited_until > now
                 ? message("limit_resets", "usage limit, resets {}",
                           text::local_minute(outbox.limited_until.value_or(now), now))
                 : message("turn_met_limit", "the turn met a usage limit");
    case Pause::refused:
      return verbatim(outbox.refusal);
    case Pause::reopened:
      return message("held_before_closing", "held before this session was last closed");
    case Pause::none:
      break;
  }
  return {};
}

}  // namespace

void add_entry(Outbox& outbox, Entry entry) {
  if (outbox.entries.size() >= max_entries) {
    throw Refusal(message("outbox_full", "a session holds at most {} prompts.", max_entries));
  }
  entry.text = checked(entry.text);
  if (outbox.limited_until > entry.held_at) {
    outbox.pause = Pause::limit;
  }
  const auto place = entry.timing == Timing::in_order
                         ? outbox.entries.end()
                         : std::ranges::find(outbox.entries, Timing::in_order, &Entry::timing);
  outbox.entries.insert(place, std::move(entry));
}

Entry& row(Outbox& outbox, int number) {
  check_row(outbox, number);
  Entry& entry = outbox.entries[static_cast<std::size_t>(number) - 1];
  if (is_being_sent(entry)) {
    throw Refusal(message("row_on_its_way", "row {} is on its way already.", number));
  }
  return entry;
}

void move(Outbox& outbox, int from, int to) {
  Entry entry = row(outbox, from);
  check_row(outbox, to);
  outbox.entries.erase(outbox.entries.begin() + from - 1);
  outbox.entries.insert(outbox.entries.begin() + to - 1, std::move(entry));
}

void push(Outbox& outbox, int number) {
  Entry& entry = row(outbox, number);
  entry.timing = Timing::now;
  entry.delivery = Delivery::waiting;
  move(outbox, number, 1);
}

void rewrite(Outbox& outbox, int number, const std::string& text) {
  row(outbox, number).text = checked(text);
}

void remove(Outbox& outbox, int number) {
  erase_where(outbox, [id = row(outbox, number).id](const Entry& entry) { return entry.id == id; });
}

std::optional<int> row_of(const Outbox& outbox, EntryId id) {
  const auto found = std::ranges::find(outbox.entries, id, &Entry::id);
  return found == outbox.entries.end()
             ? std::nullopt
             : std::optional(static_cast<int>(found - outbox.entries.begin()) + 1);
}

std::vector<std::string> describe_rows(const Outbox& outbox) {
  std::vector<std::string> rows;
  for (const Entry& entry : outbox.entries) {
    std::string& line = rows.emplace_back(std::to_string(rows.size() + 1) + ". ");
    if (entry.delivery != Delivery::waiting) {
      line.append("(").append(name_of(entry.delivery)).append(") ");
    } else if (entry.source != Source::typed) {
      line.append("(").append(name_of(entry.source)).append(") ");
    }
    line += text::fit(text::opening_line(entry.text, 200), 100);
    if (const auto more = std::ranges::count(text::trim(entry.text), '\n'); more > 0) {
      line.append(" (+")
          .append(counted(static_cast<std::size_t>(more), "line").english())
          .append(")");
    }
  }
  return rows;
}

void clear(Outbox& outbox) {
  erase_where(outbox, std::not_fn(is_being_sent));
}

void send(Outbox& outbox) {
  outbox.pause = Pause::none;
  outbox.limited_until.reset();
  for (Entry& entry : outbox.entries) {
    if (entry.delivery == Delivery::unconfirmed) {
      entry.delivery = Delivery::waiting;
    }
  }
}

void serve(Outbox& outbox, pid_t client) {
  if (outbox.client != 0 && outbox.client != client && !outbox.entries.empty()) {
    give_up_claims(outbox);
    outbox.pause = outbox.pause == Pause::none ? Pause::reopened : outbox.pause;
  }
  outbox.client = client;
}

void give_up_claims(Outbox& outbox) {
  for (Entry& entry : outbox.entries) {
    if (is_being_sent(entry)) {
      entry.delivery = Delivery::unconfirmed;
    }
  }
}

void begin_turn(Outbox& outbox) {
  erase_where(outbox, [](const Entry& entry) {
    return entry.source == Source::continuation && !is_being_sent(entry);
  });
}

void end_turn(Outbox& outbox, Pause trouble, std::optional<WallTime> limited_until) {
  outbox.pause = outbox.entries.empty() ? Pause::none : trouble;
  outbox.limited_until = limited_until;
  if (trouble != Pause::none) {
    for (Entry& entry : outbox.entries) {
      entry.timing = Timing::in_order;
    }
  }
}

void confirm(Outbox& outbox, const std::vector<EntryId>& ids) {
  const auto is_confirmed = [&](const Entry& entry) {
    return std::ranges::count(ids, entry.id) > 0;
  };
  for (const Entry& entry : outbox.entries) {
    // The next entry would be claimed by a client that is on its way out.
    if (const auto command = is_confirmed(entry) ? command_in(entry) : std::nullopt;
        command && (command->name == "exit" || command->name == "quit")) {
      outbox.pause = Pause::reopened;
    }
  }
  erase_where(outbox, is_confirmed);
}

void take_back(Outbox& outbox, const std::vector<EntryId>& ids, std::string refusal) {
  for (Entry& entry : outbox.entries) {
    if (std::ranges::count(ids, entry.id) > 0) {
      entry.delivery = Delivery::waiting;
      entry.timing = Timing::in_order;
    }
  }
  if (outbox.pause == Pause::none && !outbox.entries.empty()) {
    outbox.pause = Pause::refused;
    outbox.refusal = std::move(refusal);
  }
}

std::optional<Dispatch> claim(Outbox& outbox, const Moment& moment) {
  if (outbox.entries.empty() || moment.in_dialog) {
    return std::nullopt;
  }
  if (moment.in_turn) {
    return claim_pushed(outbox, moment);
  }
  const Entry& first = outbox.entries.front();
  if (std::ranges::any_of(outbox.entries, is_being_sent) || first.delivery != Delivery::waiting ||
      is_paused(outbox) || is_batch_being_edited(outbox, moment)) {
    return std::nullopt;
  }
  Dispatch dispatch{.command = command_in(first)};
  for (Entry& entry : std::span(outbox.entries).first(batch_size(outbox, moment.joined))) {
    entry.delivery = Delivery::sending;
    dispatch.ids.push_back(entry.id);
    dispatch.text.append(dispatch.text.empty() ? "" : "\n\n").append(entry.text);
  }
  dispatch.text = as_message(dispatch.text);
  return dispatch;
}

std::string as_prompt(const Entry& entry) {
  return command_in(entry) ? entry.text : as_message(entry.text);
}

Message why_waiting(const Outbox& outbox, const Moment& moment, WallTime now) {
  if (outbox.entries.empty()) {
    return {};
  }
  if (outbox.entries.front().delivery == Delivery::unconfirmed) {
    return message("maybe_sent",
                   "paused: row 1 may have been sent already; send it again, or remove it");
  }
  if (moment.in_dialog) {
    return message("awaiting_dialog", "waiting for the dialog to close");
  }
  if (moment.in_turn) {
    return message("awaiting_turn", "waiting for this turn to end");
  }
  if (is_paused(outbox)) {
    return message("outbox_paused", "paused: {}", describe_pause(outbox, now));
  }
  return is_batch_being_edited(outbox, moment) ? message("awaiting_edit", "waiting for your edit")
                                               : Message();
}

}  // namespace cmdq::outbox
