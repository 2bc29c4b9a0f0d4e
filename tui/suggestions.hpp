#pragma once

#include "tui/input.hpp"
#include "tui/lines.hpp"

namespace cmdq::tui {

struct Suggestion {
  std::string value;
  std::string label;
  std::string detail;
  std::string tag;
};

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
  Lines rows(int width, const Handler& accept);

 private:
  std::vector<Suggestion> all_;
  std::size_t index_ = 0;
  bool takes_several_ = false;
  bool is_browsed_ = false;
  std::set<std::size_t> ticked_;
};

// The ways to go on with a path that is typed from `base`. Folders end in a slash, and come first.
std::vector<Suggestion> complete_path(const os::Path& base, const std::string& typed,
                                      bool only_folders);

}  // namespace cmdq::tui
