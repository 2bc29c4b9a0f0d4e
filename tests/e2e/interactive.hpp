#pragma once

#include "tests/e2e/fixture.hpp"

namespace cmdq::test {

// The real client on a terminal, in a tmux server of this test's own.
class Interactive : public EndToEnd {
 protected:
  void TearDown() override;

  // Marks it as trusted, so that a client starts there with no dialog.
  os::Path trust(const std::string& project);
  // Runs a command in the window that the rest of these look at and type into.
  void open_window(const Words& command, const std::string& project);
  // Returns once the plugin has reported it. `arguments` go to the client.
  void open_session(const std::string& project, const Words& arguments = {});

  os::Finished tmux(Words words);
  // cmdq's own server.
  os::Finished terminals_tmux(Words words);
  std::string screen() { return tmux({"capture-pane", "-p"}).out; }
  void see(const std::string& text);
  void stop_seeing(const std::string& text);
  void paste(const std::string& text);
  // A short line, and Enter.
  void type(const std::string& line);
  void press(const std::string& key) { tmux({"send-keys", key}); }
  // On the label, in the line that holds `row`, until that line has changed.
  void click(const std::string& row, const std::string& label);

  json await_state(const std::string& state);
  // The requests of turns, without those for a title.
  std::vector<json> turns();
  // The first whose last prompt holds the text.
  json await_prompt(const std::string& text);
  // The last prompt of each request.
  Words prompts();

 private:
  json trusted_ = json::object();
  std::vector<pid_t> clients_;
};

}  // namespace cmdq::test
