#include "app/outbox/plugin.hpp"

#include "app/inbox/turns.hpp"
#include "app/outbox/delivery.hpp"
#include "app/queue/broker_link.hpp"
#include "app/terminals/panes.hpp"
#include "app/terminals/terminals.hpp"
#include "app/terminals/unsent_text.hpp"
#include "app/terminals/upkeep.hpp"
#include "core/agents/interactive/transcript_end.hpp"
#include "core/engine/terminals.hpp"
#include "core/os/platform.hpp"
#include "core/os/socket.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::app::plugin {
namespace {

using agents::TurnError;
using outbox::Order;
using outbox::Pause;
using outbox::Verb;

constexpr std::size_t max_title_characters = 80;

struct ApplyToOutbox {
  Reply& reply;
  outbox::Moment& moment;
  TurnError error;

  void operator()(const news::Changed& /*news*/) const {}
  void operator()(const news::Noticed& /*news*/) const {}
  void operator()(const news::Loaded& /*news*/) const { give_up_claims(reply.outbox); }
  void operator()(const news::TurnBegan& /*news*/) const { begin_turn(reply.outbox); }
  void operator()(const news::Delivered& sent) const { confirm(reply.outbox, sent.ids); }

  void operator()(const news::Dropped& dropped) const {
    take_back(reply.outbox, dropped.ids, text::one_line(dropped.reason));
  }

  void operator()(const news::TurnEnded& ended) const {
    Pause trouble = error.is_limit ? Pause::limit : Pause::error;
    if (ended.reason == "answer" || ended.reason == "aborted") {
      trouble = ended.reason == "answer" ? Pause::none : Pause::interrupted;
    }
    end_turn(reply.outbox, trouble, error.resets_at);
  }

  void operator()(const news::Typed& typed) const {
    const Order order = outbox::parse_order(typed.text);
    if (!obey(order)) {
      return;
    }
    if (order.verb == Verb::edit) {
      reply.fill = draft_of(order.rows.front());
      reply.fill->text = "/q " + outbox::as_typed(reply.fill->text);
    } else if (order.verb == Verb::list || order.verb == Verb::status) {
      describe(order.verb);
    } else if (text::contains(order.text, "[Image #")) {
      reply.say.emplace_back("Only text is held, so the image is not sent with it.");
    }
  }

  void operator()(const news::Pressed& pressed) const {
    Order order{.verb = pressed.verb};
    if (pressed.id) {
      const auto number = row_of(reply.outbox, *pressed.id);
      if (!number) {
        return;  // It went just before the press.
      }
      order.rows = {*number};
    }
    if (obey(order) && order.verb == Verb::edit) {
      reply.edit = draft_of(order.rows.front());
    }
  }

  void operator()(const news::Rewrote& edit) const {
    const auto number = row_of(reply.outbox, edit.id);
    if (!number) {
      throw Refusal(message("no_longer_held", "that entry is no longer held."));
    }
    rewrite(reply.outbox, *number, edit.text);
  }

  // Text that cannot be held throws, so that the plugin gives it back.
  bool obey(const Order& order) const {
    try {
      carry_out(reply.outbox, order, now());
      return true;
    } catch (const std::exception& refusal) {
      if (order.verb == Verb::hold) {
        throw;
      }
      reply.say = text::split(refusal.what(), '\n');
      return false;
    }
  }

  Draft draft_of(int number) const {
    const outbox::Entry& entry = row(reply.outbox, number);
    moment.editing = entry.id;
    return {.id = entry.id, .text = entry.text};
  }

  void describe(Verb verb) const {
    const std::size_t count = reply.outbox.entries.size();
    const std::string why = why_waiting(reply.outbox, moment, now()).english();
    reply.say = verb == Verb::list ? describe_rows(reply.outbox) : std::vector<std::string>();
    if (count == 0) {
      reply.say.emplace_back(
          "Nothing is held. /q TEXT holds a prompt until the running turn ends.");
    } else {
      reply.say.push_back(counted(count, "prompt").english() + " held, to go " +
                          (moment.joined ? "as one" : "a turn each") +
                          (why.empty() ? "." : "; " + why + "."));
    }
  }
};

// One report, on its way through the store.
class ReportHandler {
 public:
  ReportHandler(Context& context, Report report, pid_t client)
      : context_(context), store_(context.store()), report_(std::move(report)), client_(client) {
    // Before the store is locked, since this may have to wait.
    if (const auto* ended = std::get_if<news::TurnEnded>(&report_.news);
        ended != nullptr && ended->reason == "error") {
      error_ = agents::error_of_turn(report_.transcript, ended->began_at);
    }
  }

  Reply run() && {
    auto transaction = store_.write();
    target_ = target_for(report_.session_id);
    const std::vector<Terminal> before = store_.terminals();
    reply_.outbox = store_.outbox_of(target_.conversation.id);
    if (!report_.cleared_from.empty() && report_.cleared_from != report_.session_id) {
      follow_clear();
    }
    serve(reply_.outbox, client_);
    std::visit(ApplyToOutbox{reply_, report_.moment, error_}, report_.news);
    const auto relabelled = tend_terminals(before);
    // A new entry needs its id before it can be claimed.
    if (!reply_.outbox.entries.empty() && !is_closing(before)) {
      save_outbox(store_, target_, reply_.outbox);
      reply_.send = claim(reply_.outbox, report_.moment);
    }
    save_outbox(store_, target_, reply_.outbox);
    reply_.waiting = why_waiting(reply_.outbox, report_.moment, now());
    const bool concerns_broker = store_.terminals() != before;
    const bool may_start_broker = !store_.switches().stopped;
    const std::optional<Terminal> own = own_terminal(store_.terminals());
    transaction.commit();

    try {
      carry_unsent_text(own);
      if (concerns_broker && error_.resets_at && may_start_broker) {
        reach_broker(context_);
      } else if (concerns_broker) {
        os::ring(context_.paths().socket());
      }
      if (relabelled) {
        update_bar(context_, *relabelled);
      }
    } catch (const std::exception& error) {
      reply_.say.emplace_back(error.what());  // The claim must reach the plugin all the same.
    }
    return std::move(reply_);
  }

 private:
  engine::Target target_for(const std::string& session_id) {
    return engine::target_of(store_, {Agent::claude, context_.caller.client_home(Agent::claude)},
                             session_id, report_.directory);
  }

  Conversation stored_conversation() {
    target_.conversation = app::stored_conversation(store_, target_);
    return target_.conversation;
  }

  // Tasks and bookmarks stay with the old session.
  void follow_clear() {
    engine::Target old = target_for(report_.cleared_from);
    if (const attachments::List attached = store_.attachments_of(old.conversation.id);
        !attached.empty() && own_terminal(store_.terminals())) {
      store_.save(stored_conversation().id, attached);
    }
    outbox::Outbox carried = store_.outbox_of(old.conversation.id);
    std::ranges::move(reply_.outbox.entries, std::back_inserter(carried.entries));
    reply_.outbox = std::exchange(carried, {});
    save_outbox(store_, old, carried);
  }

  // tmux makes a pane's process a session leader, so this also sees through a wrapper script.
  std::optional<Terminal> own_terminal(const std::vector<Terminal>& terminals) const {
    const auto found = std::ranges::find_if(terminals, [&](const Terminal& each) {
      return engine::is_alive(each) && (each.pid == client_ || each.pid == ::getsid(client_));
    });
    return found == terminals.end() ? std::nullopt : std::optional(*found);
  }

  bool is_closing(const std::vector<Terminal>& terminals) const {
    return own_terminal(terminals).value_or(Terminal()).phase == Phase::closing;
  }

  void carry_unsent_text(const std::optional<Terminal>& own) {
    if (report_.has_restored) {
      forget_unsent_text(context_.paths(), report_.session_id);
    }
    if (own && own->phase == Phase::closing) {
      return;
    }
    reply_.restore = unsent_text(context_.paths(), report_.session_id);
    if (own) {
      note_prompt_box(context_.paths(), *own, report_.prompt_box);
    }
  }

  bool has_declined_wait() const {
    const auto* notice = std::get_if<news::Noticed>(&report_.news);
    return (notice != nullptr && agents::declines_wait(notice->text)) ||
           agents::has_declined_wait(report_.transcript);
  }

  // Returns the session's terminal if its bar is out of date.
  std::optional<Terminal> tend_terminals(const std::vector<Terminal>& terminals) {
    auto terminal = own_terminal(terminals);
    const std::optional<Terminal> before = terminal;
    if (!terminal && std::holds_alternative<news::TurnBegan>(report_.news)) {
      // The person has gone on by hand with a session that was to be reopened.
      for (const Terminal& each : terminals) {
        if (each.phase == Phase::waiting_limit && each.conversation.id == target_.conversation.id) {
          drop_terminal(store_, each);
          target_ = target_for(report_.session_id);
        }
      }
    }
    if (!terminal && error_.resets_at && context_.settings().resume_my_sessions) {
      terminal = adopted();
    }
    if (!terminal || terminal->phase == Phase::closing) {
      return std::nullopt;
    }
    observe(*terminal);
    if (terminal != before) {
      store_.save(*terminal);
    }
    return before && shown_name(*before) != shown_name(*terminal) ? terminal : std::nullopt;
  }

  Terminal adopted() {
    return {.conversation = stored_conversation(),
            .is_adopted = true,
            .title = "Session " + short_id(Agent::claude, report_.session_id),
            .opened_at = now(),
            .search_path = context_.caller.search_path(),
            .phase = Phase::idle,
            .pid = client_,
            .pid_birth = os::process_birth(client_).value_or(0)};
  }

  void observe(Terminal& terminal) {
    if (terminal.conversation.session_id != report_.session_id) {  // After /clear or /resume.
      release_task(store_, terminal);
      terminal.conversation = stored_conversation();
      terminal.title.clear();
      leave_limit(terminal);
      warn_of_run();
    }
    target_.conversation = terminal.conversation;
    if (!report_.permission_mode.empty()) {
      terminal.permission_mode = report_.permission_mode;
    }
    if (const auto* began = std::get_if<news::TurnBegan>(&report_.news)) {
      begin_work(terminal, began->text);
    }
    retitle(terminal);
    enter(terminal, phase_for(terminal), now());
    if (error_.resets_at) {
      meet_limit(terminal, *error_.resets_at, now());
    }
    if (report_.in_menu) {
      see_menu(terminal, now());
    }
    if (terminal.resets_at && has_declined_wait()) {
      leave_limit(terminal);
      terminal.owes_notice = false;
      release_task(store_, terminal);
    }
  }

  void warn_of_run() {
    for (const Run& run : store_.active_runs()) {
      if (run.conversation == target_.conversation.id) {
        reply_.say.push_back(label(run.task) +
                             " is running in this session, and a message from here would branch "
                             "its history. `cmdq park " +
                             std::to_string(number(run.task)) + "` stops it.");
      }
    }
  }

  // The client is also busy for a moment with each slash command, which is no work to tell of.
  Phase phase_for(const Terminal& terminal) const {
    if (report_.moment.in_dialog) {
      return Phase::needs_input;
    }
    return report_.moment.in_turn || (report_.is_busy && terminal.phase == Phase::working)
               ? Phase::working
               : Phase::idle;
  }

  void begin_work(Terminal& terminal, const std::string& prompt) {
    leave_limit(terminal);
    release_task(store_, terminal);
    const Takeover takeover = std::exchange(terminal.takeover, Takeover::none);
    if (auto task = engine::task_of(store_, terminal);
        task && takeover != Takeover::none && takeover_of(*task) == takeover) {
      hand_off(*task, now());
      store_.save(*task);
    }
    if (terminal.title.empty()) {
      terminal.title = text::opening_line(prompt, max_title_characters);
    }
  }

  void retitle(Terminal& terminal) {
    for (const board::Session& session : engine::read_board(context_.paths())) {
      if (const auto& figures = session.figures;
          figures && figures->origin.session_id.view() == report_.session_id &&
          !figures->title.view().empty()) {
        terminal.title = text::opening_line(figures->title.view(), max_title_characters);
      }
    }
  }

  Context& context_;
  store::Store& store_;
  Report report_;
  pid_t client_;
  TurnError error_;
  engine::Target target_;
  Reply reply_;
};

}  // namespace

Reply answer(Context& context, Report report, pid_t client) {
  context.caller.require_person();
  return ReportHandler(context, std::move(report), client).run();
}

}  // namespace cmdq::app::plugin
