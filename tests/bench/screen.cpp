// bench-screen CMDQ: times the screen on a terminal of 160 by 48, with 10,000 tasks in the current
// directory. It fills the store of the CMDQ_HOME that it is given.

#include <fcntl.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "core/os/process.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::bench {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

void fill_store() {
  store::Store store(os::Paths::from_environment());
  auto transaction = store.write();
  store.save(Switches{.stopped = true});
  for (int number = 0; number < 10'000; ++number) {
    Task task{.prompt = "Task " + std::to_string(number) +
                        ": fix the failing tests, 그리고 문서도 고쳐 줘",
              .conversation = {.account = store.account_for_home(Agent::claude, ""),
                               .path = std::filesystem::current_path()},
              .status = number % 2 == 0 ? Status::queued : Status::todo,
              .created_at = std::chrono::floor<Millis>(std::chrono::system_clock::now() - 25h)};
    store.insert(task);
  }
  transaction.commit();
}

class Session {
 public:
  explicit Session(const std::string& program) : master_(::posix_openpt(O_RDWR | O_NOCTTY)) {
    const winsize size{.ws_row = 48, .ws_col = 160};
    if (!master_ || ::grantpt(master_.get()) != 0 || ::unlockpt(master_.get()) != 0 ||
        ::ioctl(master_.get(), TIOCSWINSZ, &size) != 0) {
      os::fail("open", "a terminal");
    }
    const os::Fd slave = os::open_file(::ptsname(master_.get()), O_RDWR | O_NOCTTY);
    process_ = os::spawn({.argv = {program},
                          .environment = os::current_environment(),
                          .directory = ".",
                          .fds = {slave.get(), slave.get(), slave.get()}});
    await("Quit");
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    ::kill(process_, SIGKILL);
    os::wait_for_exit(process_);
  }

  std::optional<std::string> read(Millis patience) const {
    std::array<char, 65536> bytes{};
    const auto got = os::wait_for_any({master_.get()}, patience).empty()
                         ? 0
                         : ::read(master_.get(), bytes.data(), bytes.size());
    return got > 0 ? std::optional(std::string(bytes.data(), static_cast<std::size_t>(got)))
                   : std::nullopt;
  }

  void await(const std::string& words) const {
    for (std::string seen; !text::contains(seen, words);) {
      const auto more = read(10s);
      if (!more) {
        throw std::runtime_error(
            ("the screen did not show \"" + words).append("\": ").append(seen));
      }
      seen += *more;
    }
  }

  // Of the screen and of the programs that it has run, in seconds.
  double cpu_time() const {
    const auto fields = text::split(
        os::read_file("/proc/" + std::to_string(process_) + "/stat", 4096).value_or(""), ' ');
    double ticks = 0;
    for (const std::size_t field : {13U, 14U, 15U, 16U}) {
      ticks += std::stod(fields.at(field));
    }
    return ticks / static_cast<double>(::sysconf(_SC_CLK_TCK));
  }

  // Until the last byte of what it draws, which has no pause of that length in it.
  Clock::duration press(const std::string& key, Millis pause = 40ms) const {
    const auto began = Clock::now();
    os::write_all(master_.get(), key, "the terminal");
    std::optional<Clock::time_point> last;
    for (Millis patience = 2s; read(patience); patience = pause) {
      last = Clock::now();
    }
    if (!last) {
      throw std::runtime_error("a key drew nothing");
    }
    return *last - began;
  }

 private:
  os::Fd master_;
  pid_t process_ = 0;
};

void report(const char* name, int rounds, const std::function<Clock::duration(int)>& measure) {
  std::vector<double> millis;
  millis.reserve(static_cast<std::size_t>(rounds));
  for (int round = 0; round < rounds; ++round) {
    millis.push_back(std::chrono::duration<double, std::milli>(measure(round)).count());
  }
  std::ranges::sort(millis);
  std::printf("%-28s median %5.1f ms, worst %5.1f ms\n", name, millis[millis.size() / 2],
              millis.back());
}

// From starting the hook until its card is drawn in the open inbox.
void time_cards(const std::string& program) {
  const os::Environment environment = os::current_environment();
  const auto cmdq = [&](const std::string& word) {
    os::run({.argv = {program, word}, .environment = environment});
  };
  store::Store(os::Paths::from_environment()).save_screen_state("toured", "yes");
  cmdq("pause");
  cmdq("start");
  const Session session(program);
  session.press("i");
  report("A card, from its hook", 51, [&](int round) {
    const std::string command = "make round" + std::to_string(round);
    const os::Fd payload =
        os::file_holding(R"({"hook_event_name":"PermissionRequest","session_id":"bench","cwd":"/",)"
                         R"("tool_name":"Bash","tool_input":{"command":")" +
                         command + R"("}})");
    const auto began = Clock::now();
    const pid_t hook =
        os::spawn({.argv = {os::Path(program).replace_filename("cmdq-hook"), "event"},
                   .environment = environment,
                   .fds = {payload.get(), STDERR_FILENO, STDERR_FILENO}});
    session.await(command);
    const auto taken = Clock::now() - began;
    ::kill(hook, SIGTERM);
    os::wait_for_exit(hook);
    while (session.read(100ms)) {
    }
    return taken;
  });
  cmdq("stop");
}

void time_busy_runs(const std::string& program) {
  const auto cmdq = [&](std::vector<std::string> words) {
    words.insert(words.begin(), program);
    if (const auto ended =
            os::run({.argv = words, .environment = os::current_environment(), .directory = "."});
        ended.code != 0) {
      throw std::runtime_error(ended.err);
    }
  };
  cmdq({"start"});
  for (int each = 0; each < 10; ++each) {
    cmdq({"add", "busy", "-C", "busy" + std::to_string(each)});
    cmdq({"run", std::to_string(10'001 + each)});
  }
  {
    const Session session(program);
    session.press("0");
    session.await("▸ Bash: make");
    const double before = session.cpu_time();
    for (const auto end = Clock::now() + 30s; Clock::now() < end;) {
      session.read(1s);
    }
    std::printf("With 10 busy runs: %.1f %% of a core\n", (session.cpu_time() - before) / 30 * 100);
    report("Next task, among them", 101, [&](int round) {
      while (session.read(20ms)) {
      }
      return session.press(round / 9 % 2 == 0 ? "j" : "k", 3ms);
    });
  }
  cmdq({"stop"});
}

void time_keys(const std::string& program) {
  report("First frame", 21, [&](int /*round*/) {
    const auto began = Clock::now();
    const Session session(program);
    return Clock::now() - began;
  });
  const Session session(program);
  session.read(1s);
  report("Next task", 101, [&](int /*round*/) { return session.press("j"); });
  report("End and Home", 51,
         [&](int round) { return session.press(round % 2 == 0 ? "\x1b[F" : "\x1b[H"); });
  report("Switching tabs", 50, [&](int /*round*/) { return session.press("]"); });
  report("Moving a task (durable)", 21, [&](int /*round*/) { return session.press("J"); });
  session.press("a");
  report("Typing", 101, [&](int /*round*/) { return session.press("x"); });
  std::size_t bytes = 0;
  for (const auto end = Clock::now() + 45s; Clock::now() < end;) {
    bytes += session.read(1s).value_or("").size();
  }
  std::printf("Idle for 45 s, with no countdown: %zu bytes drawn\n", bytes);
}

}  // namespace
}  // namespace cmdq::bench

int main(int argc, char** argv) {
  try {
    const std::string program = argc == 2 ? argv[1] : "";
    cmdq::bench::fill_store();
    cmdq::bench::time_cards(program);
    cmdq::bench::time_keys(program);
    cmdq::bench::time_busy_runs(program);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-screen: %s\n", error.what());
    return 1;
  }
}
