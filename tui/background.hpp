#pragma once

#include <thread>

#include "core/queue/forecast.hpp"
#include "tui/lines.hpp"

namespace cmdq::tui {

using Work = std::function<void(app::Context&)>;

// How long the screen takes no key for a call's sake.
enum class Wait : std::uint8_t { not_at_all, briefly, until_done };

// An operation, and what the screen does afterwards. Only `work` runs on another thread, so it must
// touch nothing of the screen's.
struct Call {
  Work work;
  Handler then;  // If it has succeeded.
  Wait wait = Wait::briefly;
  Handler if_refused;
  bool is_quiet =
      false;  // Nobody has asked for it, so neither its notices nor its failure are shown.
  bool may_be_cut_off = false;  // The screen can end without waiting for it.
  std::vector<Message> consents;
};

// A Call whose result can be used.
template <class Result>
struct TypedCall {
  std::function<Result(app::Context&)> work;

  operator Call() const { return {work}; }

  template <class Use>
  Call then(const Use& use, Wait wait = Wait::briefly) const {
    const auto result = std::make_shared<Result>();
    return {[result, make = work](app::Context& context) { *result = make(context); },
            [result, use] { use(*result); }, wait};
  }
};

// As in call(app::promote_task, id). It keeps copies of the values.
template <class Operation, class... Values>
auto call(const Operation& named, const Values&... values) {
  using Result = std::invoke_result_t<const Operation&, app::Context&, const Values&...>;
  return TypedCall<Result>{[operation = std::decay_t<Operation>(named), values...](
                               app::Context& context) { return operation(context, values...); }};
}

// Runs work on threads of its own, so that git or a client never freezes the screen.
class Background {
 public:
  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  // Waits for the work that must not be cut off, and abandons the rest.
  ~Background();

  // Quick work ends within this call, so that the next key sees its effect. `on_end` is called on
  // this thread, here or in tend().
  void run(Handler work, Millis patience, bool may_be_cut_off, Handler on_end);

  // One becomes readable when its work has ended.
  std::vector<int> fds() const;
  void tend();
  bool must_be_awaited() const;

 private:
  struct Job {
    os::Fd ended;
    bool may_be_cut_off = false;
    Handler on_end;
    std::thread thread;
  };

  void conclude(std::list<Job>::iterator job);

  std::list<Job> jobs_;
};

}  // namespace cmdq::tui
