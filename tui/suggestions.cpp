#include "tui/suggestions.hpp"

#include "core/queue/edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::tui {

void Suggestions::offer(std::vector<Suggestion> all, bool takes_several) {
  all_ = std::move(all);
  takes_several_ = takes_several;
  index_ = 0;
  is_browsed_ = false;
  ticked_.clear();
}

bool Suggestions::take(const Key& key) {
  if (!is_open() || (key.name != "up" && key.name != "down")) {
    return false;
  }
  index_ = (index_ + (key.name == "up" ? all_.size() - 1 : 1)) % all_.size();
  is_browsed_ = true;
  return true;
}

void Suggestions::tick() {
  if (ticked_.erase(index_) == 0) {
    ticked_.insert(index_);
  }
}

std::vector<Suggestion> Suggestions::chosen() const {
  std::vector<Suggestion> found;
  for (const std::size_t index : ticked_.empty() ? std::set{index_} : ticked_) {
    found.push_back(all_.at(index));
  }
  return found;
}

Lines Suggestions::rows(const language::Language& language, int width, const Handler& accept) {
  Lines lines;
  const std::size_t first = index_ < max_rows ? 0 : index_ + 1 - max_rows;
  for (std::size_t index = first; index < std::min(first + max_rows, all_.size()); ++index) {
    const Suggestion& each = all_[index];
    const Handler click = [this, index, accept] {
      index_ = index;
      takes_several_ ? tick() : accept();
    };
    const char* box = ticked_.contains(index) ? "[x] " : "[ ] ";
    lines.push_back(spread({{index == index_ ? "› " : "  ", Tone::accent},
                            {(takes_several_ ? box : "") + text::one_line(each.label),
                             index == index_ ? Tone::accent : Tone::plain,
                             index == index_ ? Face::bold : Face::regular, click},
                            {"  " + text::opening_line(each.detail, 200), Tone::dim}},
                           {{language.say(each.tag), Tone::dim}}, width));
  }
  return lines;
}

}  // namespace cmdq::tui
