#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

struct Choice {
  std::string label;
  Handler run;
  std::string note;
};

// The menu closes before the choice runs.
void choose(Ui& ui, const std::string& title, std::vector<Choice> choices,
            const std::string& intro = "", const std::string& selected = "");
void ask_yes_or_no(Ui& ui, const std::string& question, Handler if_yes, Handler if_no = {});

enum class Answer : std::uint8_t { line, text, folder, file };

struct Request {
  std::string title;
  std::string hint;
  std::string initial;
  Answer kind = Answer::line;
  os::Path base = ".";  // Where a relative path starts.
};

// The dialog stays, with what was typed, if `accept` throws.
void ask_for(Ui& ui, const Request& request, std::function<void(const std::string&)> accept);
// The same, and also if the operation is refused.
void ask_and_run(Ui& ui, const Request& request, std::function<Call(const std::string&)> call_for);
// Takes the next key, whichever it is but Esc.
void ask_for_key(Ui& ui, const std::string& title, std::function<void(const std::string&)> accept);

}  // namespace cmdq::tui
