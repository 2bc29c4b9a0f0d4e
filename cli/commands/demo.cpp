#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "cli/commands/commands.hpp"
#include "cli/json_output.hpp"
#include "cli/task_log.hpp"
#include "core/agents/client.hpp"
#include "core/os/socket.hpp"
#include "core/text/text.hpp"
#include "standin/sealed_home.hpp"

namespace cmdq::cli {
namespace {

constexpr TaskId limited_task{1};
constexpr Seconds time_allowed{90};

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
  "Suggest a title for the next post": [{"text": "Work that waits for nobody", "delay_ms": 800}]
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
  throw std::runtime_error(
      "the demo runs the real Claude Code, and there is none on your PATH. Install it, or run "
      "`scripts/run demo` in cmdq's source.");
}

class Demo {
 public:
  explicit Demo(bool quiet)
      : quiet_(quiet), home_(os::sibling_program("cmdq"), demo_client()), context_(home_.paths()) {
    ::setenv("HOME", home_.root().c_str(), 1);  // Where this process looks for open sessions.
  }

  std::vector<TaskView> run() {
    say("This is the real Claude Code in a throwaway home, but the model is simulated: a script on "
        "this\nmachine plays its part. No account is used and nothing is billed.\n",
        Style::bold);
    const os::Path greeting = home_.make_project("shop") / "greeting.txt";
    home_.make_project("blog");
    os::write_file(greeting, "Helo, world\n");
    home_.set_script(script);
    cmdq({"config", "set", "limits.resume_buffer_secs", "1"});
    cmdq({"config", "set", "notify.desktop", "false"});

    add("shop", "Fix the typo in greeting.txt");
    add("shop", "Write a release note");
    add("blog", "Suggest a title for the next post");
    say("");
    std::vector<TaskView> views = narrate();

    say("\n$ cmdq logs 1", Style::bold);
    if (!quiet_) {
      TaskLog(context_, limited_task, false).print_so_far();
    }
    say("\n$ cat shop/greeting.txt", Style::bold);
    say(os::read_file(greeting, 1024).value_or(""));
    return views;
  }

 private:
  void say(const std::string& line, Style style = Style::plain) const {
    if (!quiet_) {
      print(line, style);
    }
  }

  void cmdq(const std::vector<std::string>& arguments) const {
    if (const os::Finished finished = home_.cmdq(arguments); finished.code != 0) {
      throw std::runtime_error("the demo failed: " + finished.err);
    }
  }

  void add(const std::string& project, const std::string& prompt) const {
    say("$ cmdq add -C " + project + " \"" + prompt + '"', Style::bold);
    cmdq({"add", "-C", project, prompt});
  }

  std::vector<TaskView> all_tasks() {
    const auto snapshot = context_.store().read();
    return explain(context_, context_.store().tasks({}));
  }

  // Prints each change of status until nothing is left to happen.
  std::vector<TaskView> narrate() {
    // Not a Watcher: that could start a broker, which would have this shell's environment.
    const os::Fd broker = os::connect_to(home_.paths().socket());
    os::send_bytes(broker.get(), os::watch_request);
    std::map<TaskId, Status> shown;
    while (true) {
      std::vector<TaskView> views = all_tasks();
      for (const TaskView& view : views) {
        const auto [last, is_new] = shown.try_emplace(view.task.id, view.task.status);
        if (std::exchange(last->second, view.task.status) != view.task.status || is_new) {
          say(label(view.task.id) + " " +
                  os::Path(view.task.conversation.path).filename().string() + "  " +
                  view.headline() +
                  (view.task.runs > 1 && view.task.status == Status::running ? " again" : ""),
              style_of(view.task.status));
        }
      }
      if (std::ranges::none_of(views, &TaskView::advances_alone)) {
        return views;
      }
      const auto ready = os::wait_for_any({broker.get(), interrupts_.get()}, deadline_ - now());
      if (ready != std::vector{broker.get()} || !os::receive(broker.get())) {
        throw std::runtime_error("the demo was cut short. Its files are being removed.");
      }
    }
  }

  bool quiet_;
  WallTime deadline_ = now() + time_allowed;
  // Caught, so that the throwaway home and its broker are cleared up after Ctrl-C too.
  os::Fd interrupts_ = os::signal_pipe({SIGINT, SIGTERM, SIGHUP, SIGPIPE});
  standin::SealedHome home_;
  Context context_;
};

}  // namespace

int demo_command(Context& context, Arguments& arguments) {
  arguments.parse();
  const std::vector<TaskView> views = Demo(context.json).run();
  if (std::ranges::any_of(views,
                          [](const TaskView& view) { return view.task.status != Status::done; })) {
    throw std::runtime_error("the demo's tasks did not all finish.");
  }
  if (context.json) {
    note("the model was simulated; no account was used.");
    json::print_tasks(views);
  } else {
    print(text::count_of(views.size(), "task") + " done; " + label(limited_task) + " took " +
          text::count_of(static_cast<std::size_t>(views.front().task.runs), "run") +
          " in one session. The throwaway home is gone.\nWith your own login: cmdq add \"Fix the "
          "tests\"");
  }
  return exit_ok;
}

}  // namespace cmdq::cli
