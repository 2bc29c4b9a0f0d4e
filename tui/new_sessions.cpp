#include "tui/new_sessions.hpp"

#include "app/input.hpp"
#include "core/queue/chain.hpp"
#include "core/queue/edits.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"
#include "tui/list_panel.hpp"
#include "tui/session_panels.hpp"
#include "tui/text_editor.hpp"

namespace cmdq::tui {
namespace {

namespace fs = std::filesystem;

void ask_for_folder(Ui& ui, const std::string& title, const std::string& start,
                    const std::function<void(const std::string&)>& accept) {
  const std::string shown = os::short_path(start);
  ask_for(ui,
          {.title = title,
           .initial = shown.ends_with('/') ? shown : shown + '/',
           .kind = Answer::folder},
          [&ui, accept](const std::string& typed) {
            accept(app::parse_directory(ui.context().caller, std::string(text::trim(typed)), {}));
          });
}

class NewSession : public Layer, public std::enable_shared_from_this<NewSession> {
 public:
  explicit NewSession(Ui& ui) : ui_(ui), folder_(ui.folder()) {}

  bool takes_text() const override { return true; }
  void take(const Key& key) override { prompt_.take(key); }
  void paste(const std::string& text) override { prompt_.insert(text); }

  Offers offers() override {
    const Handler pick_folder = [this] {
      ask_for_folder(ui_, ui_.say("Folder"), os::Path(folder_).parent_path(),
                     [this](const std::string& folder) { folder_ = folder; });
    };
    return {{"enter", ui_.say("Start"), [this] { start(); }},
            {"tab", ui_.say("Worktree"), [this] { in_worktree_ = !in_worktree_; }},
            {"ctrl+o", ui_.say("Folder"), pick_folder},
            {"alt+enter", ui_.say("New line"), [this] { prompt_.insert("\n"); }},
            {"esc", ui_.say("Back"), [this] { leave(); }}};
  }

  Element draw(Painter& painter, Size room) override {
    const int width = std::min(room.width - 8, 90);
    Lines lines = wrapped({{os::short_path(folder_) + '\n', Tone::plain, Face::bold},
                           {(in_worktree_ ? "[x] " : "[ ] ") +
                                ui_.say("In a git worktree, on a branch of its own") + '\n',
                            in_worktree_ ? Tone::accent : Tone::dim}},
                          width - 4);
    std::ranges::move(prompt_.rows(width - 4, std::max(room.height - 12, 1), true),
                      std::back_inserter(lines));
    std::ranges::move(
        wrapped(
            {{'\n' +
                  ui_.say(
                      "With a first prompt it works in the background. With none, you go there."),
              Tone::dim}},
            width - 4),
        std::back_inserter(lines));
    ftxui::Elements rows;
    for (const Line& line : lines) {
      rows.push_back(painter.line(Line{gap(1)} + line));
    }
    return painter.box({{ui_.say("New session"), Tone::accent, Face::bold}}, std::move(rows),
                       {width, static_cast<int>(lines.size()) + 2}, true);
  }

 private:
  void leave() {
    const Handler close = [this] { is_closed = true; };
    prompt_.text().empty() ? close()
                           : ask_yes_or_no(ui_, ui_.say("Discard what you have typed?"), close);
  }

  void start() {
    app::TerminalSpec spec{.target = {.directory = folder_}, .in_worktree = in_worktree_};
    const Handler close = [self = shared_from_this()] { self->is_closed = true; };
    if (text::is_blank(prompt_.text())) {
      open_terminal(ui_, spec, close);
    } else {
      spec.prompt = prompt_.text();
      start_in_background(ui_, spec, Wait::until_done, close);
    }
  }

  Ui& ui_;
  std::string folder_;
  bool in_worktree_ = false;
  TextEditor prompt_;
};

// The folder itself, and those up to two levels below it.
Words repositories_in(const os::Path& folder) {
  constexpr int most_entries = 20000;
  std::error_code unreadable;
  Words found = fs::exists(folder / ".git", unreadable) ? Words{folder} : Words();
  fs::recursive_directory_iterator each(folder, fs::directory_options::skip_permission_denied,
                                        unreadable);
  for (int seen = 0; each != fs::end(each) && seen < most_entries;
       each.increment(unreadable), ++seen) {
    const bool is_hidden = each->path().filename().native().starts_with('.');
    const bool is_repository = !is_hidden && fs::exists(each->path() / ".git", unreadable);
    if (is_repository) {
      found.push_back(each->path());
    }
    if (is_hidden || is_repository || each.depth() > 0) {
      each.disable_recursion_pending();
    }
  }
  std::ranges::sort(found);
  return found;
}

void start_workspace(Ui& ui, const std::set<std::string>& chosen) {
  if (chosen.empty()) {
    throw std::runtime_error(ui.say("Choose at least one."));
  }
  ui.close_front();
  for (const std::string& path : chosen) {
    app::TerminalSpec spec{.target = {.directory = path},
                           .neighbours = {chosen.begin(), chosen.end()}};
    std::erase(spec.neighbours, path);
    start_in_background(ui, spec, Wait::briefly);
  }
}

void choose_repositories(Ui& ui, const std::string& folder) {
  const Words repositories = repositories_in(folder);
  if (repositories.empty()) {
    throw std::runtime_error(ui.say("{} has no git repository.", os::short_path(folder)));
  }
  const auto chosen = std::make_shared<std::set<std::string>>();
  const auto load = [&ui, repositories, chosen] {
    std::vector<Row> rows;
    for (const std::string& path : repositories) {
      const Handler toggle = [&ui, chosen, path] {
        chosen->contains(path) ? void(chosen->erase(path)) : void(chosen->insert(path));
        ui.front().refresh();
      };
      rows.push_back({.id = path,
                      .left = {{chosen->contains(path) ? "[x] " : "[ ] ", Tone::accent},
                               text::one_line(os::short_path(path))},
                      .offers = {{"space", ui.say("Select"), toggle}}});
    }
    return rows;
  };
  const Handler select_all = [&ui, repositories, chosen] {
    chosen->insert(repositories.begin(), repositories.end());
    ui.front().refresh();
  };
  open_list(ui, {.title = ui.say("Workspace"),
                 .intro = ui.say("Each gets a session that knows of the others."),
                 .load = load,
                 .offers = {
                     {"a", ui.say("Select all"), select_all},
                     {"enter", ui.say("Start"), [&ui, chosen] { start_workspace(ui, *chosen); }}}});
}

}  // namespace

void ask_for_new_session(Ui& ui) {
  ui.open(std::make_shared<NewSession>(ui));
}

void ask_for_workspace(Ui& ui) {
  const os::Path folder = ui.folder();
  std::error_code unreadable;
  ask_for_folder(ui, ui.say("Workspace"),
                 fs::exists(folder / ".git", unreadable) ? folder.parent_path() : folder,
                 [&ui](const std::string& chosen) { choose_repositories(ui, chosen); });
}

}  // namespace cmdq::tui
