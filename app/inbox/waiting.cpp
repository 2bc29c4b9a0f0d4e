#include "app/inbox/waiting.hpp"

#include <csignal>

#include "core/agents/interactive/session_file.hpp"
#include "core/engine/stale_cards.hpp"
#include "core/modes/modes.hpp"
#include "core/os/lock.hpp"
#include "core/os/platform.hpp"
#include "core/os/socket.hpp"

namespace cmdq::app {
namespace {

// Nothing announces that the session's own dialog was answered, or that the screen was closed.
constexpr Millis look_step{250};
constexpr Seconds screen_may_reopen_within{5};
constexpr Seconds longest_hold_on_a_dialog{1};

class CardWait {
 public:
  CardWait(Context& context, Seconds patience)
      : context_(context),
        deadline_(os::awake_time() + patience),
        broker_(os::connect_to(context.paths().socket())) {
    if (broker_) {
      os::send_bytes(broker_.get(), os::watch_request);
    }
  }

  void sleep() {
    os::wait_for_any({signals_.get(), broker_.get()}, look_step);
    if (broker_ && !os::receive(broker_.get())) {
      broker_ = os::Fd();
    }
  }

  // For a background subagent the client opens its dialog only when the hook has returned.
  bool is_holding_back_dialog(const inbox::Card& card) {
    if (card.task || card.subagent.empty() || has_dialog_opened_) {
      return false;
    }
    const auto file = agents::read_session_file(card.home, card.client.pid);
    has_dialog_opened_ = !file || file->status == agents::ProcessStatus::waiting;
    return !has_dialog_opened_ && now() > card.at + longest_hold_on_a_dialog;
  }

  std::optional<Message> why_give_up(const inbox::Card& card) {
    if (auto stale = engine::why_stale(context_.store(), context_.paths(), card, now())) {
      return stale;
    }
    if (os::is_ready(signals_.get())) {
      return inbox::no_longer_awaited();
    }
    const Millis time = os::awake_time();
    if (!card.task) {
      if (!broker_) {
        return phrase("the broker has stopped, so Claude's own dialog decides");
      }
      return time < deadline_
                 ? std::nullopt
                 : std::optional(phrase("its time ran out, so Claude's own dialog decides"));
    }
    screen_seen_at_ = modes::is_screen_open(context_.paths()) ? time : screen_seen_at_;
    if (time > screen_seen_at_ + screen_may_reopen_within) {
      return phrase("the screen was closed, so the tool was denied");
    }
    return time < deadline_ ? std::nullopt
                            : std::optional(phrase("its time ran out, so the tool was denied"));
  }

 private:
  Context& context_;
  Millis deadline_;
  bool has_dialog_opened_ = false;
  Millis screen_seen_at_ = os::awake_time();
  os::Fd signals_ = os::signal_pipe({SIGTERM, SIGINT, SIGHUP});
  os::Fd broker_;
};

}  // namespace

std::optional<inbox::Verdict> await_answer(Context& context, inbox::Card card,
                                           const inbox::Content& content, Seconds patience) {
  CardWait wait(context, patience);
  os::make_private_directory(context.paths().sessions());
  const os::Fd asking =
      card.task ? os::Fd()
                : os::share_lock_file(
                      modes::SessionFiles(context.paths(), card.session_id.value_or("")).asking);
  card.hook = engine::process_with(::getpid());
  context.edit_quietly([&](store::Store& store) { store.insert(card, content); });

  while (const auto current = context.store().find_card(card.id)) {
    if (current->closed || current->is_left_to_dialog()) {
      return current->verdict;
    }
    if (wait.is_holding_back_dialog(card)) {
      context.edit_quietly([&](store::Store& store) { store.leave_to_dialog(card.id, now()); });
    } else if (const auto cause = wait.why_give_up(card)) {
      // An answer that got in first still counts.
      context.edit_quietly([&](store::Store& store) { store.close(card.id, *cause); });
    } else {
      wait.sleep();
    }
  }
  return std::nullopt;
}

}  // namespace cmdq::app
