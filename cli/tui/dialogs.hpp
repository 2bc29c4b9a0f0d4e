#pragma once

#include "cli/tui/desk.hpp"

namespace cmdq::cli::tui {

struct Choice {
  std::string label;
  Handler run;
  std::string note;
};

// The menu closes before the choice runs.
void choose(Desk& desk, const std::string& title, std::vector<Choice> choices,
            const std::string& intro = "", const std::string& selected = "");
void ask_yes_or_no(Desk& desk, const std::string& question, Handler if_yes, Handler if_no = {});

enum class Answer : std::uint8_t { line, text, folder, file };

struct Request {
  std::string title;
  std::string hint;
  std::string initial;
  Answer kind = Answer::line;
  os::Path base = ".";  // Where a relative path starts.
};

// The dialog stays, with what was typed, if `accept` throws.
void ask_for(Desk& desk, const Request& request, std::function<void(const std::string&)> accept);
// The same, and also if the command is refused.
void ask_and_run(Desk& desk, const Request& request,
                 std::function<Call(const std::string&)> call_for);
// Takes the next key, whichever it is but Esc.
void ask_for_key(Desk& desk, const std::string& title,
                 std::function<void(const std::string&)> accept);

}  // namespace cmdq::cli::tui
