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

Lines Suggestions::rows(int width, const Handler& accept) {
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
                           {{each.tag, Tone::dim}}, width));
  }
  return lines;
}

std::vector<Suggestion> complete_path(const os::Path& base, const std::string& typed,
                                      bool only_folders) {
  constexpr std::size_t most = 2000;
  const std::string folder = typed.substr(0, typed.rfind('/') + 1);
  const std::string start = text::folded(typed.substr(folder.size()));
  std::vector<Suggestion> found;
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(base / os::expand_home(folder), unreadable)) {
    const bool is_folder = entry.is_directory(unreadable);
    const std::string name = entry.path().filename().string() + (is_folder ? "/" : "");
    if ((is_folder || !only_folders) && (!name.starts_with('.') || start.starts_with('.')) &&
        text::is_utf8(name) && text::folded(name).starts_with(start)) {
      found.push_back({.value = folder + name, .label = name});
    }
    if (found.size() == most) {
      break;
    }
  }
  std::ranges::sort(found, [](const Suggestion& a, const Suggestion& b) {
    return a.label.ends_with('/') != b.label.ends_with('/') ? a.label.ends_with('/')
                                                            : a.label < b.label;
  });
  return found;
}

}  // namespace cmdq::tui
