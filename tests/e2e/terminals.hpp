#pragma once

#include "core/text/text.hpp"
#include "tests/e2e/interactive.hpp"

namespace cmdq::test {

// Without `cmdq setup`, since a terminal brings the plugin along.
class WithTerminals : public Interactive {
 protected:
  void SetUp() override {
    trust("shop");
    trust("blog");
  }

  json open(Words words) {
    words.insert(words.begin(), {"term", "open", "--background"});
    return query(words);
  }

  json await_terminal(const json& id, const std::string& state) {
    json found;
    eventually(id.dump() + " to be " + state, [&] {
      for (const json& terminal : query({"term", "list"})) {
        found = terminal["id"] == id ? terminal : found;
      }
      return found.is_object() && found["state"] == state;
    });
    return found;
  }

  Words notices(const std::string& kind) {
    Words found;
    for (const json& event : query({"notifications"})) {
      if (event["kind"] == kind) {
        found.push_back(event["title"].get<std::string>() + " / " +
                        event["message"].get<std::string>());
      }
    }
    return found;
  }

  void await_notice(const std::string& kind) {
    eventually("a notice of " + kind, [&] { return !notices(kind).empty(); });
  }

  static std::string command_line_of(const json& process) {
    return os::run({.argv = {"/bin/ps", "-ww", "-o", "args=", "-p", process.dump()}}).out;
  }

  static std::size_t processes_on(const json& session) {
    const std::string all = os::run({.argv = {"/bin/ps", "-eww", "-o", "args="}}).out;
    return static_cast<std::size_t>(
        std::ranges::count_if(text::split(all, '\n'), [&](const auto& line) {
          return text::contains(line, session.get<std::string>()) &&
                 text::contains(line, "bin/claude");
        }));
  }
};

}  // namespace cmdq::test
