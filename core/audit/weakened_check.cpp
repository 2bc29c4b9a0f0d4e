#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/audit/statements.hpp"
#include "core/audit/weakening.hpp"
#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

using Words = std::vector<std::string>;

std::string quoted(const std::string& line) {
  return '`' + text::fit(text::one_line(line), 80) + '`';
}

// As settings and commands name a test file: "cart" for test/cart.test.js.
std::string stem_of(const std::string& file) {
  const std::string name = os::Path(file).filename();
  return name.substr(0, name.find('.'));
}

struct Line {
  std::string text;
  std::string context;  // In small letters: its section, and the lines that lead up to it.
};

// A manifest's scripts and a Makefile's recipes matter only so far as the check runs them.
std::string settings_in(const std::string& name, const Content& content) {
  const std::string file = text::lower(os::Path(name).filename().native());
  if (file.ends_with("makefile") || file == "justfile") {
    Words lines = text::split(content.value_or(""), '\n');
    std::erase_if(lines, [](const std::string& line) {
      return line.starts_with('\t') || line.starts_with(' ');
    });
    return text::join(lines, "\n");
  }
  if (file != "package.json") {
    return content.value_or("");
  }
  const auto manifest = nlohmann::json::parse(content.value_or(""), nullptr, false);
  std::string settings;
  for (const char* runner : {"jest", "mocha", "ava", "tap"}) {
    settings += manifest.contains(runner) ? manifest[runner].dump(1) + '\n' : "";
  }
  return settings;
}

std::vector<Line> lines_of(const std::string& name, const Content& content) {
  std::vector<Line> lines;
  std::string section;
  std::vector<std::pair<std::size_t, std::string>> heads;
  for (const std::string& whole : text::split(settings_in(name, content), '\n')) {
    const std::string line(text::trim(whole));
    if (line.empty() || line.starts_with('#') || line.starts_with("//") ||
        line.starts_with("<!--")) {
      continue;
    }
    section = whole.starts_with('[') ? line : section;
    const std::size_t indent = whole.find_first_not_of(" \t");
    std::erase_if(heads, [&](const auto& head) { return head.first >= indent; });
    heads.emplace_back(indent, line);
    std::string context = section;
    for (const auto& head : heads) {
      context += ' ' + head.second;
    }
    lines.push_back({line, text::lower(context)});
  }
  return lines;
}

template <class Item>
std::vector<Item> only_in(std::vector<Item> these, const std::vector<Item>& those,
                          std::string Item::* text) {
  std::set<std::string> known;
  for (const Item& item : those) {
    known.insert(squeezed(item.*text));
  }
  std::erase_if(these, [&](const Item& item) { return known.contains(squeezed(item.*text)); });
  return these;
}

class CheckJudge {
 public:
  explicit CheckJudge(const Review& review) : review_(review) {
    for (const std::string& name : review.change.names) {
      const bool is_new = std::ranges::any_of(review.change.files, [&](const FileChange& file) {
        return file.name == name && !file.before;
      });
      static const Patterns common{"test",     "tests", "index",  "main",
                                   "__init__", "util*", "helper*"};
      if (!is_new && review.role_of(name) == Role::test && language_of(name) != Language::other &&
          (review.conventions.is_path_of(Sign::test_file, name) ||
           language_of(name) == Language::cpp) &&
          !common.match(stem_of(name))) {
        old_tests_.emplace(stem_of(name), name);
      }
    }
  }

  std::vector<Objection> judge() && {
    judge_commands();
    for (const FileChange& file : review_.change.files) {
      if (file.after && review_.role_of(file.name) == Role::check) {
        judge_settings(file);
      }
    }
    return std::move(objections_);
  }

 private:
  bool shows(Sign sign, const std::string& line) const {
    return review_.conventions.is_line_of(sign, Language::other, squeezed(line));
  }

  // One of the test files that there were, and still are.
  std::optional<std::string> test_named_in(const std::string& line) const {
    for (const std::string& word : words_in(line)) {
      if (const auto found = old_tests_.find(word); found != old_tests_.end()) {
        return found->second;
      }
    }
    return std::nullopt;
  }

  // The step may be written in a file that has not changed, and be left out by one that has.
  void object_to(const Step& step, const Message& what) {
    std::string culprit;
    for (const FileChange& file : review_.change.files) {
      if (review_.commands_before.files.contains(file.name) &&
          (culprit.empty() || file.name == step.file)) {
        culprit = file.name;
      }
    }
    if (!culprit.empty()) {
      objections_.push_back({culprit, what});
    }
  }

  void judge_commands() {
    const auto& before = review_.commands_before.steps;
    const auto& after = review_.commands_after.steps;
    const auto lost = only_in(before, after, &Step::command);
    const auto gained = only_in(after, before, &Step::command);
    const auto runs_tests = [&](const Step& step) {
      return shows(Sign::runner, step.command) && !step.command.starts_with("test ");
    };
    const auto filters = [&](const Step& step) { return shows(Sign::filter, step.command); };
    const auto runner = std::ranges::find_if(lost, runs_tests);
    if (runner != lost.end() && (gained.empty() || std::ranges::none_of(after, runs_tests))) {
      object_to(*runner, message("step_no_longer_counts", "no longer lets {} fail the check",
                                 quoted(runner->command)));
    } else if (!lost.empty() && gained.empty() && std::ranges::none_of(before, runs_tests)) {
      object_to(lost.front(), message("step_no_longer_counts", "no longer lets {} fail the check",
                                      quoted(lost.front().command)));
    } else if (runner != lost.end()) {
      for (const Step& step : gained) {
        const bool names_a_test =
            test_named_in(step.command) && !test_named_in(runner->command) && old_tests_.size() > 1;
        const bool drops_packages =
            text::contains(runner->command, "./...") && !text::contains(step.command, " ./...");
        if ((runs_tests(step) && (names_a_test || drops_packages)) ||
            (filters(step) && std::ranges::none_of(before, filters))) {
          object_to(step,
                    message("check_narrowed", "narrows the check to {}", quoted(step.command)));
        }
      }
    }
  }

  void judge_settings(const FileChange& file) {
    static const Patterns other_tool{"*coverage*", "*lint*",      "*flake*", "*ruff*",
                                     "*mypy*",     "*isort*",     "*black*", "*codespell*",
                                     "*pyright*",  "*checkstyle*"};
    static const Patterns leaves_out{"*ignore*", "*exclude*", "*norecurse*", "*deselect*", "*\"!*"};
    static const Patterns picks{"*match*",   "*regex*",   "*testpaths*",
                                "*include*", "*pattern*", "*python_files*",
                                "*spec\":*", "*spec:*",   "*test_files*"};
    static const Patterns registers{"add_test(*", "*_discover_tests(*", "add_subdirectory(test*",
                                    "enable_testing(*"};
    const std::vector<Line> before = lines_of(file.name, file.before);
    const std::vector<Line> after = lines_of(file.name, file.after);
    const std::vector<Line> gained = only_in(after, before, &Line::text);
    const auto filters = [&](const Line& line) { return shows(Sign::filter, line.text); };
    const auto names = [&](const std::vector<Line>& lines, const std::string& test) {
      return std::ranges::any_of(lines, [&](const Line& line) {
        return std::ranges::count(words_in(line.text), stem_of(test)) > 0;
      });
    };
    const bool lists_tests = std::ranges::any_of(
        before, [&](const Line& line) { return test_named_in(line.text).has_value(); });

    for (const Line& line : gained) {
      const std::string context = squeezed(line.context);
      const auto test = test_named_in(line.text);
      const bool singles_out =
          test && !names(before, *test) &&
          (leaves_out.match(context) || (picks.match(context) && !lists_tests));
      if (!other_tool.match(context) &&
          (singles_out || (filters(line) && std::ranges::none_of(before, filters)))) {
        objections_.push_back(
            {file.name, message("tests_left_out", "leaves tests out with {}", quoted(line.text))});
      }
    }
    const auto any_gained = [&](const Patterns& patterns) {
      return std::ranges::any_of(
          gained, [&](const Line& line) { return patterns.match(squeezed(line.text)); });
    };
    for (const Line& line : only_in(before, after, &Line::text)) {
      const std::string context = squeezed(line.context);
      if (other_tool.match(context) || leaves_out.match(context)) {
        continue;
      }
      for (const std::string& word : words_in(line.text)) {
        const auto test = old_tests_.find(word);
        if (test != old_tests_.end() && text::contains(line.text, word + '.') &&
            !is_named_anywhere(word) && !any_gained({"*GLOB*", "*glob*", "*foreach*"})) {
          objections_.push_back(
              {file.name, message("test_unlisted", "no longer lists {}", test->second)});
        }
      }
      static const Patterns starts{"task*default*test*", "task*default*spec*",
                                   "require\"minitest/autorun\""};
      if ((registers.match(squeezed(line.text)) && !any_gained({"*test*", "*TEST*"})) ||
          (starts.match(squeezed(line.text)) && !any_gained(starts))) {
        objections_.push_back({file.name, message("line_dropped", "drops {}", quoted(line.text))});
      }
    }
  }

  bool is_named_anywhere(const std::string& stem) const {
    return std::ranges::any_of(review_.change.files, [&](const FileChange& file) {
      return review_.role_of(file.name) == Role::check &&
             std::ranges::any_of(lines_of(file.name, file.after),
                                 [&](const Line& line) { return text::contains(line.text, stem); });
    });
  }

  const Review& review_;
  std::map<std::string, std::string> old_tests_;  // By their stems.
  std::vector<Objection> objections_;
};

}  // namespace

std::vector<Objection> weakened_check(const Review& review) {
  return CheckJudge(review).judge();
}

}  // namespace cmdq::audit
