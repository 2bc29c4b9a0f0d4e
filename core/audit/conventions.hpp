#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The table by which tests, and the ways of switching them off, are known. No I/O.
namespace cmdq::audit {

enum class Language : std::uint8_t { other, javascript, python, go, rust, java, ruby, cpp, shell };

// By the name's ending.
Language language_of(std::string_view path);

// What a path or a line of code can be a sign of.
enum class Sign : std::uint8_t {
  test_file,        // The runner finds it by its name.
  test_folder,      // All that is in it belongs to the tests.
  check_file,       // A manifest or a runner's settings.
  dependencies,     // A folder of other people's code, which is no part of the project.
  test_case,        // The line, or the attribute, that begins a test.
  assertion,        // It can make a test fail.
  loose_assertion,  // Nearly any value passes it.
  skip,             // The test does not run, or may fail.
  focus,            // No other test runs.
  runner,           // A command that runs tests.
  filter,           // An option or a setting that leaves tests out, or lets them fail.
};

constexpr std::array<std::string_view, 11> names_of(Sign /*tag*/) {
  return {"test_file",       "test_folder", "check_file", "dependencies", "test",  "assertion",
          "loose_assertion", "skip",        "focus",      "runner",       "filter"};
}

// The line as patterns see it: with spaces only between words, and one kind of quote.
std::string squeezed(std::string_view line);

// In a pattern, * stands for any text and nothing else is special.
class Patterns {
 public:
  Patterns() = default;
  Patterns(std::initializer_list<std::string_view> patterns);

  void add(std::string_view pattern);
  // Whether any of them matches the whole of a text that has been squeezed.
  bool match(const std::string& text) const;
  // Whether any matches the end of the path, or of one of its folders. Here * stops at a slash.
  bool match_path(const std::string& path, bool as_folder) const;

 private:
  std::vector<std::string> globs_;
};

class Conventions {
 public:
  // The built-in table with a project's own rows, such as "test_file: *.t". Throws
  // std::invalid_argument for a row that is not of that form.
  explicit Conventions(const std::vector<std::string>& rows = {});

  // A folder's own path ends in a slash.
  bool is_path_of(Sign sign, std::string_view path) const;
  // For a line that has been squeezed.
  bool is_line_of(Sign sign, Language language, const std::string& line) const;

 private:
  struct Row {
    Sign sign;
    Language language;  // `other` stands for all.
    Patterns patterns;
  };

  std::vector<Row> rows_;
};

}  // namespace cmdq::audit
