#pragma once

#include "app/tasks/completion.hpp"
#include "core/language/language.hpp"
#include "tui/input.hpp"
#include "tui/lines.hpp"

namespace cmdq::tui {

using app::complete_path;
using app::Suggestion;

// A short list under an editor. It takes only the arrows; accepting is its owner's part.
class Suggestions {
 public:
  static constexpr std::size_t max_rows = 6;

  void offer(std::vector<Suggestion> all, bool takes_several = false);
  bool is_open() const { return !all_.empty(); }
  bool takes_several() const { return takes_several_ && is_open(); }

  bool is_browsed() const { return is_browsed_; }

  // False if the key is not for it.
  bool take(const Key& key);
  void tick();
  // Those that are ticked, or else the one that is highlighted.
  std::vector<Suggestion> chosen() const;
  Lines rows(const language::Language& language, int width, const Handler& accept);

 private:
  std::vector<Suggestion> all_;
  std::size_t index_ = 0;
  bool takes_several_ = false;
  bool is_browsed_ = false;
  std::set<std::size_t> ticked_;
};

}  // namespace cmdq::tui
