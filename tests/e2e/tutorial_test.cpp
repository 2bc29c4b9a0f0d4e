// Follows the tutorial command by command, and expects each line of output that it shows.

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

struct TutorialStep {
  std::string command;
  Words shown;
};

std::vector<TutorialStep> steps_of_tutorial() {
  std::vector<TutorialStep> steps;
  bool is_in_console = false;
  for (const std::string& line :
       text::split(contents(CMDQ_TESTS_DIR "/../docs/tutorial/your-first-night.md"), '\n')) {
    if (line.starts_with("```")) {
      is_in_console = line == "```console";
    } else if (is_in_console && line.starts_with("$ ")) {
      steps.push_back({.command = line.substr(2)});
    } else if (is_in_console) {
      steps.back().shown.push_back(line);
    }
  }
  return steps;
}

// In order, whatever the spacing. "…" stands for any text.
void expect_shown(const TutorialStep& step, const std::string& output) {
  const std::string printed = text::one_line(output);
  std::size_t place = 0;
  for (const std::string& part :
       text::split(text::replace_all(text::join(step.shown, "\n"), "…", "\n"), '\n')) {
    place = printed.find(text::one_line(part), place);
    ASSERT_NE(place, std::string::npos) << "$ " << step.command << "\nlacks \"" << part << "\":\n"
                                        << output;
  }
}

using Tutorial = EndToEnd;

TEST_F(Tutorial, EveryCommandPrintsWhatThePageShows) {
  const std::vector<TutorialStep> steps = steps_of_tutorial();
  ASSERT_GT(steps.size(), 10);
  ASSERT_EQ(steps.front().command, "cmdq demo --shell");
  std::string typed;
  for (std::size_t index = 1; index < steps.size(); ++index) {
    typed += "echo '\f'; { " + steps[index].command + "; } </dev/null 2>&1\n";
  }
  const Words outputs = text::split(cmdq({"demo", "--shell"}, typed).out, '\f');
  ASSERT_EQ(outputs.size(), steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    expect_shown(steps[index], outputs[index]);
  }
}

}  // namespace
}  // namespace cmdq::test
