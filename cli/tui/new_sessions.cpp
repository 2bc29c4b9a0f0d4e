#include "cli/tui/new_sessions.hpp"

#include <algorithm>
#include <set>

#include "cli/arguments.hpp"
#include "cli/live/addressee.hpp"
#include "cli/tui/dialogs.hpp"
#include "cli/tui/list_panel.hpp"
#include "cli/tui/session_panels.hpp"
#include "cli/tui/text_editor.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

namespace fs = std::filesystem;

void ask_for_folder(Desk& desk, const std::string& title, const std::string& start,
                    const std::function<void(const std::string&)>& accept) {
  const std::string shown = short_path(start);
  ask_for(desk,
          {.title = title,
           .initial = shown.ends_with('/') ? shown : shown + '/',
           .kind = Answer::folder},
          [accept](const std::string& typed) {
            accept(parse_directory(std::string(text::trim(typed)), {}));
          });
}

class NewSession : public Layer {
 public:
  explicit NewSession(Desk& desk) : desk_(desk), folder_(desk.folder()) {}

  bool takes_text() const override { return true; }
  void take(const Key& key) override { prompt_.take(key); }
  void paste(const std::string& text) override { prompt_.insert(text); }

  Offers offers() override {
    const Handler pick_folder = [this] {
      ask_for_folder(desk_, desk_.say("Folder"), os::Path(folder_).parent_path(),
                     [this](const std::string& folder) { folder_ = folder; });
    };
    return {{"enter", desk_.say("Start"), [this] { start(); }},
            {"tab", desk_.say("Worktree"), [this] { in_worktree_ = !in_worktree_; }},
            {"ctrl+o", desk_.say("Folder"), pick_folder},
            {"alt+enter", desk_.say("New line"), [this] { prompt_.insert("\n"); }},
            {"esc", desk_.say("Back"), [this] { leave(); }}};
  }

  Element draw(Painter& painter, Size room) override {
    const int width = std::min(room.width - 8, 90);
    Lines lines = wrapped({{short_path(folder_) + '\n', Tone::plain, Face::bold},
                           {(in_worktree_ ? "[x] " : "[ ] ") +
                                desk_.say("In a git worktree, on a branch of its own") + '\n',
                            in_worktree_ ? Tone::accent : Tone::dim}},
                          width - 4);
    std::ranges::move(prompt_.rows(width - 4, std::max(room.height - 12, 1), true),
                      std::back_inserter(lines));
    std::ranges::move(
        wrapped(
            {{'\n' +
                  desk_.say(
                      "With a first prompt it works in the background. With none, you go there."),
              Tone::dim}},
            width - 4),
        std::back_inserter(lines));
    ftxui::Elements rows;
    for (const Line& line : lines) {
      rows.push_back(painter.line(Line{gap(1)} + line));
    }
    return painter.box({{desk_.say("New session"), Tone::accent, Face::bold}}, std::move(rows),
                       {width, static_cast<int>(lines.size()) + 2}, true);
  }

 private:
  void leave() {
    const Handler close = [this] { is_closed = true; };
    prompt_.text().empty() ? close()
                           : ask_yes_or_no(desk_, desk_.say("Discard what you have typed?"), close);
  }

  void start() {
    Words words{"-C", folder_};
    if (in_worktree_) {
      words.emplace_back("--worktree");
    }
    if (text::is_blank(prompt_.text())) {
      open_terminal(desk_, words, "", [this] { is_closed = true; });
      return;
    }
    words.insert(words.begin(), {"term", "open", "--background", "-"});
    desk_.run({.words = words,
               .input = prompt_.text(),
               .then =
                   [this](const std::string& output) {
                     is_closed = true;
                     desk_.tell(output);
                   },
               .must_finish = true});
  }

  Desk& desk_;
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

void start_workspace(Desk& desk, const std::set<std::string>& chosen) {
  if (chosen.empty()) {
    throw std::runtime_error(desk.say("Choose at least one."));
  }
  desk.close_front();
  for (const std::string& path : chosen) {
    Words words{"term", "open", "--background", "-C", path};
    for (const std::string& other : chosen) {
      if (other != path) {
        words.insert(words.end(), {"--with", other});
      }
    }
    desk.run({.words = words, .then = [&desk](const std::string& output) { desk.tell(output); }});
  }
}

void choose_repositories(Desk& desk, const std::string& folder) {
  const Words repositories = repositories_in(folder);
  if (repositories.empty()) {
    throw std::runtime_error(desk.say("{} has no git repository.", short_path(folder)));
  }
  const auto chosen = std::make_shared<std::set<std::string>>();
  const auto load = [&desk, repositories, chosen] {
    std::vector<Row> rows;
    for (const std::string& path : repositories) {
      const Handler toggle = [&desk, chosen, path] {
        chosen->contains(path) ? void(chosen->erase(path)) : void(chosen->insert(path));
        desk.front().refresh();
      };
      rows.push_back({.id = path,
                      .left = {{chosen->contains(path) ? "[x] " : "[ ] ", Tone::accent},
                               text::one_line(short_path(path))},
                      .offers = {{"space", desk.say("Select"), toggle}}});
    }
    return rows;
  };
  const Handler select_all = [&desk, repositories, chosen] {
    chosen->insert(repositories.begin(), repositories.end());
    desk.front().refresh();
  };
  open_list(desk, {.title = desk.say("Workspace"),
                   .intro = desk.say("Each gets a session that knows of the others."),
                   .load = load,
                   .offers = {{"a", desk.say("Select all"), select_all},
                              {"enter", desk.say("Start"),
                               [&desk, chosen] { start_workspace(desk, *chosen); }}}});
}

}  // namespace

void ask_for_new_session(Desk& desk) {
  desk.open(std::make_shared<NewSession>(desk));
}

void ask_for_workspace(Desk& desk) {
  const os::Path folder = desk.folder();
  std::error_code unreadable;
  ask_for_folder(desk, desk.say("Workspace"),
                 fs::exists(folder / ".git", unreadable) ? folder.parent_path() : folder,
                 [&desk](const std::string& chosen) { choose_repositories(desk, chosen); });
}

}  // namespace cmdq::cli::tui
