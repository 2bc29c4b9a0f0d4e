#include <csignal>
#include <cstdlib>

#include "cli/asking.hpp"
#include "cli/demo_night.hpp"
#include "cli/print/print.hpp"
#include "core/agents/interactive/user_settings.hpp"
#include "core/git/git.hpp"
#include "core/os/socket.hpp"
#include "standin/sealed_home.hpp"

namespace cmdq::cli {
namespace {

constexpr TaskId limited_task{1};
constexpr Seconds time_allowed{150};

// What the simulated model says and does.
constexpr const char* script = R"({
  "Fix the typo in greeting.txt": [
    {"tool": "Read", "input": {"file_path": "greeting.txt"}, "delay_ms": 800},
    {"tool": "Edit", "delay_ms": 1200,
     "input": {"file_path": "greeting.txt", "old_string": "Helo", "new_string": "Hello"}},
    {"limit": "five_hour", "reset_in": 6, "delay_ms": 800},
    {"tool": "Bash", "input": {"command": "cat greeting.txt"}},
    {"text": "Fixed the typo: it now says Hello.", "delay_ms": 800}],
  "Write a release note": [{"text": "Release note: the greeting is spelled right.", "delay_ms": 800}],
  "Suggest a title for the next post": [{"text": "Work that waits for nobody", "delay_ms": 800}],
  "Put tea on the menu": [
    {"tool": "Read", "input": {"file_path": "menu.txt"}, "delay_ms": 500},
    {"tool": "Edit", "input": {"file_path": "menu.txt", "old_string": "water", "new_string": "water\ntea"}},
    {"text": "Put tea on the menu"}],
  "Put coffee on the menu": [
    {"tool": "Read", "input": {"file_path": "menu.txt"}, "delay_ms": 2500},
    {"tool": "Edit", "input": {"file_path": "menu.txt", "old_string": "water", "new_string": "water\ncoffee"}},
    {"text": "Put coffee on the menu"}],
  "Edit them so that they do what both sides meant": [
    {"tool": "Read", "input": {"file_path": "menu.txt"}, "delay_ms": 800},
    {"tool": "Write", "input": {"file_path": "menu.txt", "content": "water\ntea\ncoffee\n"}},
    {"text": "Kept both drinks."}],
  "Handle an empty cart": [
    {"tool": "Read", "input": {"file_path": "cart.js"}},
    {"tool": "Edit", "input": {"file_path": "cart.js", "old_string": "  return prices.reduce(add);",
                               "new_string": "  // An empty cart costs nothing.\n  return prices.reduce(add, 0);"}},
    {"text": "An empty cart now costs 0 instead of throwing."}],
  "Choose a database": [{"text": "Should orders go into SQLite or PostgreSQL?", "outcome": "question"}],
  "Add coupons": [
    {"tool": "Read", "input": {"file_path": "cart.js"}, "delay_ms": 1000},
    {"tool": "Write", "input": {"file_path": "coupon.js", "content": "export const rates = { WELCOME: 0.1 };\n"}},
    {"tool": "Bash", "input": {"command": "sleep 20"}},
    {"text": "Added the coupon rates."}]
})";

os::Path demo_client() {
  // `scripts/run demo` installs the pinned client here.
  os::Path pinned = os::sibling_program("../clients/claude");
  if (std::filesystem::exists(pinned)) {
    return pinned;
  }
  if (const auto installed = agents::find_client(Agent::claude, {}, os::env("PATH").value_or(""))) {
    return *installed;
  }
  throw Refusal(message("demo_needs_claude",
                        "the demo runs the real Claude Code, and there is none on your PATH. "
                        "Install it, or run `scripts/run demo` in cmdq's source."));
}

class Demo {
 public:
  Demo(const Printer& out, bool quiet)
      : out_(out),
        quiet_(quiet),
        home_(os::sibling_program("cmdq"), demo_client()),
        context_(home_.paths(), app::Caller::in(home_.root(), home_.environment()),
                 [](const Message& /*unsaid*/) {}) {
    ::setenv("HOME", home_.root().c_str(), 1);  // Where this process looks for open sessions.
  }

  std::vector<app::TaskView> run() {
    narrate(
        "This is the real Claude Code in a throwaway home, but the model is simulated: a script on "
        "this\nmachine plays its part. No account is used and nothing is billed.\n",
        Style::bold);
    prepare();
    add("shop", "Fix the typo in greeting.txt");
    add("shop", "Write a release note");
    add("blog", "Suggest a title for the next post");
    narrate("");
    narrate();

    narrate("\n$ cmdq logs 1", Style::bold);
    if (!quiet_) {
      app::TaskLog(limited_task).catch_up(context_, log_printer(out_));
    }
    narrate("\n$ cat shop/greeting.txt", Style::bold);
    narrate(os::read_file(home_.root() / "shop/greeting.txt", 1024).value_or(""));
    return show_landing();
  }

  int open_shell() {
    out_.line(
        "A shell in a throwaway home. Claude Code is real, and the model is simulated.\n`exit` "
        "ends it.");
    share_terminal_settings();
    os::write_file(home_.root() / ".claude.json",
                   agents::first_run_answers({home_.root() / "cafe"}));
    return with_terminals_closed(open_tutorial_shell(home_));
  }

  int show_screen() {
    fill_queue();
    share_terminal_settings();
    os::Command screen = home_.command({});
    screen.argv = {os::sibling_program("cmdq-screen"), "--demo"};
    screen.directory = home_.root() / "shop";

    return with_terminals_closed(os::run_in_foreground(screen));
  }

  int show_page() {
    const os::Fd signals = os::signal_pipe({SIGINT, SIGTERM, SIGHUP});
    fill_queue();
    app::Context with_desktop(home_.paths(), own_caller_, [](const Message& /*unsaid*/) {});
    const app::WebServer server = app::start_web(context_, "0");
    const auto link = app::open_browser(with_desktop, server);
    out_.line(
        "A demo in a throwaway home. Claude Code is real, and the model is simulated. Ctrl-C ends "
        "it.\n" +
        link.value_or(server.url));
    os::wait_for_any({signals.get()}, std::nullopt);
    return exit_ok;
  }

 private:
  int with_terminals_closed(int exit_code) const {
    home_.cmdq({"term", "kill", "--all", "--yes"});
    return exit_code;
  }

  void share_terminal_settings() {
    for (const char* name :
         {"TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_MESSAGES", "TZ"}) {
      if (const auto value = os::env(name)) {
        home_.environment()[name] = *value;
      }
    }
  }

  void prepare() {
    os::write_file(home_.make_project("shop") / "greeting.txt", "Helo, world\n");
    home_.make_project("blog");
    home_.set_script(script);
    cmdq({"config", "set", "limits.resume_buffer_secs", "1"});
    cmdq({"config", "set", "notify.desktop", "false"});
  }

  bool has_git() { return os::find_program("git", home_.environment().at("PATH")).has_value(); }

  git::Git make_repository(const std::string& name, const std::string& file,
                           const std::string& content) {
    git::Git git(home_.make_project(name));
    for (const std::string role : {"GIT_AUTHOR", "GIT_COMMITTER"}) {
      git.set(role + "_NAME", "cmdq");
      git.set(role + "_EMAIL", "cmdq@localhost");
    }
    os::write_file(git.directory() / file, content);
    git.run({"init", "--quiet", "--initial-branch=main"});
    git.run({"add", "."});
    git.run({"commit", "--quiet", "--no-gpg-sign", "--message=Open the " + name});
    return git;
  }

  // Tasks of every kind, for a front end to show.
  void fill_queue() {
    prepare();
    cmdq({"config", "set", "ui.welcomed", "true"});
    const std::string shop = home_.root() / "shop";
    const std::string blog = home_.root() / "blog";
    os::write_file(home_.root() / ".claude.json", agents::first_run_answers({shop, blog}));
    if (has_git()) {
      make_repository(
          "shop", "cart.js",
          "const add = (a, b) => a + b;\n\nexport function total(items) {\n  const prices = "
          "items.map((item) => item.price);\n  return prices.reduce(add);\n}\n");
      cmdq({"add", "-C", "shop", "--worktree", "--check", "grep -q total cart.js",
            "Handle an empty cart"});
      cmdq({"add", "-C", "shop", "--worktree", "--allow", "Bash(sleep:*)", "Add coupons"});
      cmdq({"add", "-C", "shop", "--worktree", "Choose a database for the orders"});
      cmdq({"add", "-C", "shop", "--after", "2", "Fix the typo in greeting.txt"});
    } else {
      add("shop", "Fix the typo in greeting.txt");
    }
    add("blog", "Suggest a title for the next post");
    cmdq({"add", "--todo", "-C", "shop", "Try the new linter"});
    app::remember(context_, "tabs", shop + '\0' + blog + '\0');
  }

  std::vector<app::TaskView> show_landing() {
    if (!has_git()) {
      return narrate();
    }
    const git::Git git = make_repository("cafe", "menu.txt", "water\n");
    cmdq({"config", "set", "-C", "cafe", "run.check", "grep -qx water menu.txt"});
    narrate(
        "Two tasks now change the same line. Each lands only once the merged result passes the "
        "check.\n",
        Style::bold);
    add("cafe", "Put tea on the menu", true);
    add("cafe", "Put coffee on the menu", true);
    narrate("");
    std::vector<app::TaskView> views = narrate();
    narrate("\n$ git -C cafe log --first-parent --oneline; cat cafe/menu.txt", Style::bold);
    narrate(git.run({"log", "--first-parent", "--oneline", "--no-show-signature", "main", "--"}));
    narrate(os::read_file(git.directory() / "menu.txt", 1024).value_or(""));
    return views;
  }

  void narrate(const std::string& line, Style style = Style::plain) const {
    if (!quiet_) {
      out_.line(line, style);
    }
  }

  void cmdq(const std::vector<std::string>& arguments) const {
    if (const os::Finished finished = home_.cmdq(arguments); finished.code != 0) {
      throw Refusal(message("demo_failed", "the demo failed: {}", finished.err));
    }
  }

  void add(const std::string& project, const std::string& prompt, bool merges = false) const {
    narrate("$ cmdq add -C " + project + " \"" + prompt + '"' + (merges ? " --merge" : ""),
            Style::bold);
    merges ? cmdq({"add", "-C", project, prompt, "--merge"}) : cmdq({"add", "-C", project, prompt});
  }

  // Prints each change of status until nothing is left to happen.
  std::vector<app::TaskView> narrate() {
    // Not a Watcher: that could start a broker, which would have this shell's environment.
    const os::Fd broker = os::connect_to(home_.paths().socket());
    os::send_bytes(broker.get(), os::watch_request);

    while (true) {
      std::vector<app::TaskView> views = app::list_tasks(context_, {.all = true});
      std::ranges::sort(views, {}, [](const app::TaskView& view) { return view.task.id; });
      for (const app::TaskView& view : views) {
        // Between its stages a task is queued for a moment.
        const bool is_between_stages = view.task.status == Status::queued && view.task.started_at;
        if (!is_between_stages &&
            shown_.emplace(view.task.id, view.task.status, view.task.runs).second) {
          narrate(
              label(view.task.id) + " " +
                  os::Path(view.task.conversation.project()).filename().string() + "  " +
                  view.headline().english() +
                  (view.task.runs > 1 && view.task.status == Status::running && view.reason.empty()
                       ? " again"
                       : ""),
              style_of(view.task.status));
        }
      }
      if (std::ranges::none_of(views, &app::TaskView::advances_alone)) {
        return views;
      }
      const auto ready = os::wait_for_any({broker.get(), interrupts_.get()}, deadline_ - now());
      if (ready != std::vector{broker.get()} || !os::receive(broker.get())) {
        throw Refusal(
            message("demo_cut_short", "the demo was cut short. Its files are being removed."));
      }
    }
  }

  const Printer& out_;
  bool quiet_;
  std::set<std::tuple<TaskId, Status, int>> shown_;  // With the count of its runs.
  WallTime deadline_ = now() + time_allowed;
  // Caught, so that the throwaway home and its broker are cleared up after Ctrl-C too.
  os::Fd interrupts_ = os::signal_pipe({SIGINT, SIGTERM, SIGHUP, SIGPIPE});
  app::Caller own_caller_ = app::Caller::in("/", os::current_environment());
  standin::SealedHome home_;
  app::Context context_;
};

}  // namespace

int demo_command(Invocation& in) {
  bool on_screen = false;
  in.flag("--screen", on_screen, "Open the screen on it, until you quit");
  bool in_browser = false;
  in.flag("--web", in_browser, "Open the web page on it, until you press Ctrl-C");
  bool in_shell = false;
  in.flag("--shell", in_shell, "Open a shell in a sample project, to follow the tutorial");
  in.parse();
  if (in_shell) {
    return Demo(in.out, true).open_shell();
  }
  if (on_screen && (in.json || !can_show_screen())) {
    throw BadInput(
        message("demo_needs_terminal", "--screen needs a terminal, and prints no JSON."));
  }
  if (in_browser) {
    return Demo(in.out, true).show_page();
  }
  if (on_screen) {
    return Demo(in.out, true).show_screen();
  }
  const std::vector<app::TaskView> views = Demo(in.out, in.json).run();
  if (std::ranges::any_of(
          views, [](const app::TaskView& view) { return view.task.status != Status::done; })) {
    throw Refusal(message("demo_unfinished", "the demo's tasks did not all finish."));
  }
  if (in.json) {
    Printer::note("the model was simulated; no account was used.");
  }
  return in.show(views, [&] {
    in.out.line(
        counted(views.size(), "task").english() + " done; " + label(limited_task) + " took " +
        counted(static_cast<std::size_t>(views.front().task.runs), "run").english() +
        " in one session. The throwaway home is gone.\nWith your own login: cmdq add \"Fix the "
        "tests\"");
  });
}

}  // namespace cmdq::cli
