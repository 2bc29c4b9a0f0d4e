#pragma once

#include "core/text/text.hpp"
#include "tests/e2e/interactive.hpp"

namespace cmdq::test {

// `cmdq` in a window of 80 by 24, in the project "shop", inside a shell that outlives it.
class OnScreen : public Interactive {
 protected:
  void SetUp() override {
    trust("shop");
    set("ui.welcomed", "true");
  }

  void start(const std::string& project = "shop", const std::string& arguments = "") {
    tmux({"kill-server"});
    const std::string line = "before=$(stty -g); " + home.command({}).argv.front() + " " +
                             arguments +
                             R"sh(; [ "$before" = "$(stty -g)" ] && echo restored; exec cat)sh";
    eventually("a window", [&] {
      return tmux({"set", "-s", "set-clipboard", "on", ";", "new-session", "-d", "-x",
                   std::to_string(size.first), "-y", std::to_string(size.second), "-c",
                   home.make_project(project), "/bin/sh", "-c", line})
                 .code == 0;
    });
    see(" cmdq ");
  }

  std::pair<int, int> size{80, 24};

  void keys(const Words& names) {
    for (const std::string& name : names) {
      press(name);
    }
  }

  void write(const std::string& text) { tmux({"send-keys", "-l", "--", text}); }

  // A key that follows at once would be taken for Alt with that key.
  void go_back(const std::string& shown_until_then) {
    see(shown_until_then);
    press("Escape");
    stop_seeing(shown_until_then);
  }

  struct Place {
    std::size_t x = 0;
    std::size_t y = 0;
  };

  Place place_of(const std::string& text) {
    Place place;
    eventually(text + " on the screen", [&] {
      place.y = 0;
      for (const std::string& line : text::split(screen(), '\n')) {
        ++place.y;
        if (const auto at = line.find(text); at != std::string::npos) {
          place.x = text::width(line.substr(0, at)) + 1;
          return true;
        }
      }
      return false;
    });
    return place;
  }

  void drag(Place from, Place to) {
    const auto at = [](Place place) {
      return std::to_string(place.x) + ';' + std::to_string(place.y);
    };
    write("\x1b[<0;" + at(from) + "M\x1b[<32;" + at(to) + "M\x1b[<0;" + at(to) + 'm');
  }

  void click_on(const std::string& text) {
    const Place place = place_of(text);
    drag(place, place);
  }

  void await_task(const std::string& id, const std::string& field, const json& value) {
    eventually("#" + id + " to have " + field + " " + value.dump(), [&] {
      const os::Finished shown = cmdq({"show", id, "--json"});
      return shown.code == 0 && json::parse(shown.out)[field] == value;
    });
  }

  void await_order(const Words& prompts) {
    eventually("the order " + text::join(prompts, ", "), [&] {
      const std::string shown = screen();
      std::size_t at = 0;
      for (const std::string& prompt : prompts) {
        at = at == std::string::npos ? at : shown.find(prompt, at);
      }
      return at != std::string::npos;
    });
  }
};

}  // namespace cmdq::test
