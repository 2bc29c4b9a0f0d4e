#include "tui/tabs.hpp"

#include "app/input.hpp"
#include "app/sessions/naming.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"

namespace cmdq::tui {

Tabs::Tabs(Ui& ui, Handler on_switch)
    : ui_(ui), paths_(text::split(app::remembered(ui.context(), "tabs"), '\0')) {
  std::error_code gone;
  const os::Path here = std::filesystem::current_path(gone);
  folder_ = gone ? os::home_directory() : here;
  const std::string last = app::remembered(ui.context(), "tab");
  const bool is_first_start = paths_.empty() && last.empty();
  if (is_first_start || std::ranges::count(paths_, folder_) > 0 ||
      std::filesystem::exists(os::Path(folder_) / ".git", gone)) {
    open(std::string(folder_));
  } else if (std::ranges::count(paths_, last) > 0) {
    open(last);
  }
  on_switch_ = std::move(on_switch);
}

std::optional<std::string> Tabs::project() const {
  return index_ < 0 ? std::nullopt : std::optional(folder_);
}

void Tabs::open(const std::string& path) {
  if (std::ranges::count(paths_, path) == 0) {
    paths_.push_back(path);
    save();
  }
  go_to(index_of(path));
}

void Tabs::go_to(int index) {
  index_ = index;
  folder_ = index < 0 ? folder_ : path_at(index);
  if (on_switch_) {
    on_switch_();
  }
}

void Tabs::move(int from, int to) {
  if (from < 0 || to < 0 || to >= count()) {
    return;
  }
  const std::string path = path_at(from);
  paths_.erase(paths_.begin() + from);
  paths_.insert(paths_.begin() + to, path);
  index_ = index_ < 0 ? index_ : index_of(folder_);
  save();
}

void Tabs::close(int index) {
  ui_.tell(ui_.say("Closed {}. Nothing was deleted, and its tasks run on.", name_of(index)));
  paths_.erase(paths_.begin() + index);
  save();
  go_to(std::min(index, count() - 1));
}

void Tabs::ask_for_folder() {
  const std::string parent = os::short_path(os::Path(folder_).parent_path());
  ask_for(ui_,
          {.title = ui_.say("Open a folder"),
           .initial = parent.ends_with('/') ? parent : parent + '/',
           .kind = Answer::folder},
          [this](const std::string& typed) {
            open(app::parse_directory(ui_.context().caller, std::string(text::trim(typed)), {}));
          });
}

void Tabs::save() {
  std::string all;
  for (const std::string& path : paths_) {
    all.append(path).push_back('\0');
  }
  app::remember(ui_.context(), "tabs", all);
}

void Tabs::refresh() {
  paths_ = text::split(app::remembered(ui_.context(), "tabs"), '\0');
  if (index_ >= 0 && index_of(folder_) < 0) {
    paths_.push_back(folder_);
  }
  index_ = index_ < 0 ? index_ : index_of(folder_);
}

int Tabs::index_of(const std::string& path) const {
  const auto found = std::ranges::find(paths_, path);
  return found == paths_.end() ? -1 : static_cast<int>(found - paths_.begin());
}

void Tabs::remember_front() {
  app::remember(ui_.context(), "tab", project().value_or("all"));
}

Offers Tabs::offers() {
  const auto turn = [this](int by) {
    return [this, by] { go_to(((index_ + 1 + by + count() + 1) % (count() + 1)) - 1); };
  };
  Offers all{ui_.offer(Action::next_tab, turn(1)),
             ui_.offer(Action::previous_tab, turn(-1)),
             {"right", "", turn(1)},
             {"left", "", turn(-1)},
             ui_.offer(Action::show_all, [this] { go_to(-1); }),
             ui_.offer(Action::open_tab, [this] { ask_for_folder(); })};
  if (index_ >= 0) {
    all.push_back(ui_.offer(Action::close_tab, [this] { close(index_); }));
    all.push_back(ui_.offer(Action::tab_left, [this] { move(index_, index_ - 1); }));
    all.push_back(ui_.offer(Action::tab_right, [this] { move(index_, index_ + 1); }));
  }
  std::ranges::transform(all, all.begin(), unlisted);
  return all;
}

// With its parent folder, if another tab has the same name.
std::string Tabs::name_of(int index) const {
  const os::Path path = path_at(index);
  const std::string name = app::project_name(path);
  const bool has_twin = std::ranges::count(paths_, name, app::project_name) > 1;
  return text::fit(
      text::one_line(has_twin ? path.parent_path().filename().string() + '/' + name : name), 24);
}

Line Tabs::line_for(int index, const std::set<std::string>& needing_person) {
  const bool is_front = index == index_;
  // Show all speaks for the projects that have no tab.
  const bool needs_person = index >= 0
                                ? needing_person.contains(path_at(index))
                                : std::ranges::any_of(needing_person, [&](const std::string& path) {
                                    return std::ranges::count(paths_, path) == 0;
                                  });
  const Face face = is_front ? Face::marked : Face::regular;
  Line line{{' ' + (index < 0 ? ui_.say("Show all") : name_of(index)) + ' ',
             is_front ? Tone::accent : Tone::plain, face},
            {needs_person ? "! " : "", is_front ? Tone::accent : Tone::warning,
             is_front ? face : Face::bold}};
  if (is_front && index >= 0) {
    line.emplace_back("× ", Tone::accent, face, [this, index] { close(index); });
  }
  return line + Line{{"│", Tone::dim}};
}

Element Tabs::draw(Painter& painter, int width, const std::set<std::string>& needing_person) {
  const auto tab = [&](int index) { return line_for(index, needing_person); };
  constexpr int ends = 7;
  int room = width - ends - cells(tab(-1));
  int first = std::max(index_, 0);
  for (int used = first < count() ? cells(tab(first)) : 0;
       first > 0 && (used += cells(tab(first - 1))) <= room;) {
    --first;
  }
  ftxui::Elements parts;
  const auto add = [&](int index) {
    parts.push_back(painter.with(
        painter.line(tab(index)),
        {.click = [this, index] { go_to(index); },
         .cargo = index < 0 ? "" : path_at(index),
         .drop = [this, index](const std::string& cargo,
                               int /*moved_right*/) { move(index_of(cargo), index); }}));
  };
  add(-1);
  parts.push_back(painter.line({{first > 0 ? "‹" : "", Tone::dim}}));
  int index = first;
  for (; index < count() && (room -= cells(tab(index))) >= 0; ++index) {
    add(index);
  }
  parts.push_back(painter.line({{index < count() ? "›" : "", Tone::dim},
                                {" + ", Tone::accent, Face::bold, [this] { ask_for_folder(); }}}));
  return ftxui::hbox(std::move(parts));
}

}  // namespace cmdq::tui
