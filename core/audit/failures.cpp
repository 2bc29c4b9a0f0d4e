#include "core/audit/failures.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/audit/conventions.hpp"
#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

using Lines = std::vector<std::string>;

struct Phrases {
  Patterns failed_test{"not ok*",
                       "✖*",
                       "✕*",
                       "×*",
                       "✗*",  // Node, TAP
                       "●*",
                       "FAIL *>*",  // Jest
                       "FAILED *::*",
                       "ERROR *.py*",
                       "FAIL:*",
                       "ERROR:test*",  // Python
                       "---FAIL:*",
                       "test *...FAILED",  // Go, Rust
                       "*<<<FAILURE!",
                       "*<<<ERROR!",
                       "*>*FAILED",  // Java
                       "rspec./*",
                       "*#test_*:",
                       "Failure:test*",
                       "Error:test*",  // Ruby
                       "[FAILED]*.*",
                       "*Test#*Failed*",
                       "*Test#*Exception*",
                       "*:FAILED:"};  // C++
  Patterns compiler_error{
      "*:error:*",        "*:fatal error:*",         "error[E*", "*error TS*", "*.go:*:*:*",
      "[ERROR]*.java:[*", "*undefined reference to*"};
  Patterns other_error{"*Error:*",   "*Error[*", "*Error",  "*Exception:*", "*error:*",
                       "ERROR*",     "panic:*",  "fatal:*", "FAIL*",        "*Assertion*failed*",
                       "*not found*"};
  // A test that passes may have any words in its name, and a summary names nothing.
  Patterns harmless{"ok *",
                    "✔*",
                    "✓*",
                    "PASS*",
                    "---PASS*",
                    "*...ok",
                    "*PASSED*",
                    "#Subtest*",
                    "[RUN]*",
                    "[OK]*",
                    "*#TODO*",
                    "*#SKIP*",
                    "●Console",
                    "✖failing tests:",
                    "✖ failing tests:",
                    "*Tests run:*",
                    ">Task*FAILED",
                    "FAIL",
                    "*problem*(*error*"};
  Patterns epilogue{"npm ERR!*",   "npm error*",    "make:*Error*",
                    "make[*]:*",   "*ELIFECYCLE*",  "error Command failed*",
                    "info Visit*", "exit status *", "ninja:build stopped*"};
};

const Phrases& phrases() {
  static const Phrases all;
  return all;
}

// Without the codes that colour it.
std::string plain(std::string_view line) {
  std::string shown;
  for (std::size_t code = line.find("\x1b["); code != std::string_view::npos;
       code = line.find("\x1b[")) {
    shown += line.substr(0, code);
    line.remove_prefix(std::min(line.find_first_not_of("0123456789;?", code + 2), line.size() - 1) +
                       1);
  }
  return std::string(text::trim(shown.append(line)));
}

Lines lines_in(std::string_view output) {
  constexpr std::size_t enough_bytes = 1000;
  Lines lines;
  for (const std::string& whole : text::split(output, '\n')) {
    std::string line = plain(text::first_bytes(whole, enough_bytes));
    if (!line.empty() && !phrases().epilogue.match(squeezed(line))) {
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

// Digits stay where they are a part of a name, as in test_2.
std::string without_numbers(const std::string& line) {
  std::string shape;
  for (const char each : line) {
    const bool is_in_name =
        !shape.empty() &&
        (std::isalnum(static_cast<unsigned char>(shape.back())) != 0 || shape.back() == '_');
    if (is_in_name || each < '0' || each > '9') {
      shape += each;
    }
  }
  return shape;
}

// Mocha numbers its failures, as in "1) adds up".
bool is_numbered_failure(const std::string& line) {
  const std::size_t end = line.find_first_not_of("0123456789");
  return end > 0 && end != std::string::npos && line.substr(end).starts_with(") ") &&
         !line.ends_with(':');
}

}  // namespace

std::vector<std::string> failure_lines(std::string_view output) {
  Lines named;
  Lines numbered;
  Lines others;
  for (const std::string& line : lines_in(output)) {
    const std::string shape = squeezed(line);
    if (phrases().harmless.match(shape)) {
      continue;
    }
    if (phrases().failed_test.match(shape) || phrases().compiler_error.match(shape)) {
      named.push_back(line);
    } else if (is_numbered_failure(line)) {
      numbered.push_back(line);
    } else if (phrases().other_error.match(shape)) {
      others.push_back(line);
    }
  }
  const Lines& tests = named.empty() ? numbered : named;
  return tests.empty() ? others : tests;
}

bool has_no_other_failure(std::string_view output, std::string_view other) {
  const auto failures_in = [](std::string_view each) {
    const Lines named = failure_lines(each);
    std::multiset<std::string> shapes;
    for (const std::string& line : named.empty() ? lines_in(each) : named) {
      shapes.insert(without_numbers(line));
    }
    return shapes;
  };
  const auto own = failures_in(output);
  const auto others = failures_in(other);
  return own.empty() ? others.empty() : std::ranges::includes(others, own);
}

std::string telling_line(std::string_view output, std::size_t max_characters) {
  if (const Lines failures = failure_lines(output); !failures.empty()) {
    return text::opening_line(failures.front(), max_characters);
  }
  const Lines lines = lines_in(output);
  return text::closing_line(lines.empty() ? output : lines.back(), max_characters);
}

}  // namespace cmdq::audit
