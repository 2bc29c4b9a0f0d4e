#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/os/files.hpp"

// The stand-in's script is a JSON object. Each key is a phrase, and its value lists the answers
// to conversations in which the user has said that phrase. The last answer repeats. A request
// with no tools, such as a side question, goes only by the keys that begin with "aside:".
//
//   {"Fix the tests": [{"tool": "Bash", "input": {"command": "make test"}},
//                      {"limit": "five_hour", "reset_in": 5},
//                      {"text": "Fixed."}]}
namespace cmdq::standin {

struct Step {
  std::string text = "Done.";
  // Where the client asks for a report, `text` is its reply, unless the answer is to be prose.
  std::string outcome = "done";
  std::string summary;  // The text's first line, if the script has none.
  bool prose = false;
  std::string tool;
  std::string input;            // As JSON.
  std::string limit;            // five_hour, seven_day, seven_day_opus, overage…
  std::optional<int> reset_in;  // Seconds. Without it a limit names no time.
  bool overage = false;         // Answer all the same, as paid overage.
  std::optional<int> used;      // Percent of the 5-hour window, which then resets in `reset_in`.
  int status = 200;             // Any other makes `text` an error message.
  std::chrono::milliseconds delay{};
  std::string wait_for;  // A file that must exist before the answer is sent.
};

// The step as an answer to a request for a report. Claude takes that as the input of a tool, and
// Codex, for which `tool` is empty, as the text.
Step as_report(Step step, const std::string& tool);

class Script {
 public:
  explicit Script(os::Path file) : file_(std::move(file)) {}

  // Reads the file anew each time, so that a test can change it.
  Step next_step(const std::vector<std::string>& user_texts, bool has_tools);

 private:
  os::Path file_;
  std::map<std::string, std::size_t> steps_taken_;
};

}  // namespace cmdq::standin
