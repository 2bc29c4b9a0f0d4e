#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "standin/sealed_home.hpp"

namespace cmdq::test {

using nlohmann::json;
using Words = std::vector<std::string>;
using ::testing::HasSubstr;
using ::testing::Not;

// Throws if the condition does not come true within a generous time.
void eventually(const std::string& what, const std::function<bool()>& condition);
bool is_alive(pid_t process);
std::string contents(const os::Path& file);
// Seconds since 1970.
double parse_time(const std::string& rfc3339);

// The built executables in a sealed home. By default the client is the pinned real one.
class EndToEnd : public ::testing::Test {
 protected:
  EndToEnd();
  explicit EndToEnd(const os::Path& client);
  void TearDown() override;

  os::Finished cmdq(const Words& words, std::string_view input = {});
  // These throw unless the command succeeds.
  std::string succeed(const Words& words, std::string_view input = {});
  json query(Words words);
  // Starts a command that appends all of its output to a file in the home.
  pid_t in_background(const Words& words, const std::string& output);
  // Expects the exit code and the cause, and that no task has changed.
  void expect_refusal(const Words& words, int code, const std::string& cause);
  void set(const std::string& key, const std::string& value);
  std::string add(const std::string& project, const std::string& prompt, Words options = {});
  // Runs it on a terminal of its own, with `typed` waiting as input. All output is in `out`.
  os::Finished on_terminal(const Words& words, const std::string& typed,
                           unsigned short columns = 80);

  json show(const std::string& id) { return query({"show", id}); }
  std::string reason(const std::string& id) { return show(id).at("reason").dump(); }
  json await_status(const std::string& id, const std::string& status);
  // Waits until the task cannot advance by itself.
  json settled(const std::string& id);
  // Adds a task, and returns its session's id once it has ended.
  std::string session_of(const std::string& project, const std::string& prompt, Words options = {});
  json holds();
  pid_t broker_pid();

  void script(const std::string& text) { home.set_script(text); }
  std::vector<json> requests();
  void await_requests(std::size_t count);

  // Runs cmdq-hook as the Claude session with this process id would; by default, a living one.
  os::Finished hook(const Words& words, const std::string& payload, pid_t claude = ::getpid());
  void send_event(const std::string& session, const std::string& project, const std::string& event,
                  pid_t claude = ::getpid());

  // Puts the pinned Codex on the PATH, with a made-up login to the stand-in in this directory.
  std::string set_up_codex(const std::string& directory = ".codex");
  // Installs copies of the programs in the home, over any that are there, and returns their
  // directory.
  os::Path install_copies();
  // A picture of one pixel in the home.
  std::string make_image(const std::string& name);

  // A file in the home that scripts wait for.
  std::string gate(const std::string& name) { return home.root() / name; }
  void open_gate(const std::string& name);
  // The process id that a script has written to a file in the home.
  pid_t await_pid(const std::string& name);

  standin::SealedHome home;
};

// With the client in tests/e2e/fake-claude, whose prompts are shell scripts.
class WithFakeClient : public EndToEnd {
 protected:
  WithFakeClient();
};

}  // namespace cmdq::test
