#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// Something slow that goes with the selection. One is read at a time, so a key that is held down
// starts no pile of workers.
template <class Value>
class Fetched {
 public:
  // Null until the one for that key has come. If `reading` fails, that is an empty value.
  const Value* get(Ui& ui, const std::string& key, const TypedCall<Value>& reading) {
    if (state_->key != key && !std::exchange(state_->is_reading, true)) {
      const auto keep = [state = state_, key](const Value& value) { *state = {key, value}; };
      Call fetch = reading.then(keep, Wait::not_at_all);
      fetch.if_refused = [keep] { keep({}); };
      fetch.is_quiet = fetch.may_be_cut_off = true;
      ui.run(fetch);
    }
    return state_->key == key ? &state_->value : nullptr;
  }

 private:
  struct State {
    std::optional<std::string> key;
    Value value;
    bool is_reading = false;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace cmdq::tui
