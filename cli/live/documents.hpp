#pragma once

#include "cli/live/addressee.hpp"
#include "cli/live/snippets.hpp"

// What --json prints of live sessions. Scripts depend on these: add fields, and change none.
namespace cmdq::cli::json {

struct HeldIn {
  Conversation conversation;
  outbox::Outbox outbox;
  std::string waiting;
};

void print_terminal(const Addressee& terminal);
void print_terminals(const std::vector<Addressee>& terminals);
void print_live_sessions(const std::vector<Addressee>& sessions);
void print_sent(const Conversation& to, const Sent& sent);
void print_proposed(const outbox::Proposal& proposal);
void print_proposals(const std::vector<outbox::Proposal>& proposals);
void print_held(const std::vector<HeldIn>& outboxes);
void print_snippet(const outbox::Snippet& snippet);
void print_snippets(const Snippets& snippets);

}  // namespace cmdq::cli::json
