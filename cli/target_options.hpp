#pragma once

#include "cli/arguments.hpp"
#include "cli/context.hpp"
#include "core/live/targets.hpp"

namespace cmdq::cli {

// The options of `add`, `resume` and `edit` that say where a task runs, and under which account.
class TargetOptions {
 public:
  explicit TargetOptions(Arguments& arguments);

  // Makes --NAME stand for --account NAME. Call it when all else has been declared.
  void accept_account_flags(Context& context, Arguments& arguments);

  bool names_account() const {
    return agent_ || account_ || codex_home_ || !account_flags_.empty();
  }
  bool names_path() const { return directory_.has_value(); }
  bool names_home() const { return codex_home_.has_value(); }
  bool any() const { return names_account() || names_path() || session; }

  // What is not named comes from `base` or, without one, from this shell. It changes nothing.
  live::Target resolve(Context& context, const std::optional<Conversation>& base) const;

  std::optional<std::string> session;

 private:
  std::optional<live::Home> named_home(store::Store& store) const;
  live::Target resolve_session(Context& context, const std::string& id) const;

  std::optional<std::string> directory_;
  std::optional<std::string> agent_;
  std::optional<std::string> account_;
  std::optional<std::string> codex_home_;
  std::vector<std::string> account_flags_;
};

// Throws std::invalid_argument if there is none of that name.
Account named_account(store::Store& store, const std::string& typed);
// For a client's directory as a person typed it.
std::string parse_home(Agent agent, const std::string& word);

}  // namespace cmdq::cli
