#include "core/audit/commands.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

using Words = std::vector<std::string>;

struct Piece {
  Words words;      // Without their quotes.
  std::string end;  // The operator that follows, or a newline.
};

// A shell's text, cut into simple commands.
std::vector<Piece> pieces_of(std::string_view script) {
  std::vector<Piece> pieces(1);
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) {
      pieces.back().words.push_back(std::exchange(word, ""));
    }
  };
  for (std::size_t at = 0; at < script.size(); ++at) {
    const std::string_view rest = script.substr(at);
    const char letter = rest.front();
    if (letter == '"' || letter == '\'') {
      const std::size_t length = std::min(rest.find(letter, 1), rest.size());
      word += rest.substr(1, length - 1);
      at += length;
    } else if (letter == '#' && word.empty()) {
      at += std::min(rest.find('\n'), rest.size()) - 1;
    } else if (letter == ' ' || letter == '\t' || rest.starts_with("\\\n")) {
      end_word();
      at += letter == '\\' ? 1 : 0;
    } else if (rest.starts_with("&&") || letter == '|' || letter == ';' || letter == '\n') {
      end_word();
      const std::size_t length = rest.starts_with("&&") || rest.starts_with("||") ? 2 : 1;
      at += length - 1;
      if (!pieces.back().words.empty()) {
        pieces.back().end = rest.substr(0, length);
        pieces.emplace_back();
      }
    } else {
      word += letter;
    }
  }
  end_word();
  std::erase_if(pieces, [](const Piece& piece) { return piece.words.empty(); });
  return pieces;
}

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool exits_well(const Piece& piece) {
  return piece.words == Words{"exit", "0"};
}

bool always_succeeds(const Piece& piece) {
  return exits_well(piece) || is_one_of(piece.words.front(), {"true", ":", "echo", "printf"});
}

// Whether the shell goes on to succeed when the first of these has failed.
bool is_forgiven(std::span<const Piece> pieces, bool stops_at_errors, bool minds_pipes) {
  if (pieces.front().words.front() == "if") {
    const auto end = std::ranges::find(pieces, Words{"fi"}, &Piece::words);
    return std::none_of(pieces.begin(), end, [](const Piece& piece) {
      return std::ranges::any_of(piece.words, [](const std::string& word) {
        return is_one_of(word, {"exit", "return", "false"}) || word.ends_with("=1");
      });
    });
  }
  if (pieces.size() > 1 && pieces.front().end == "|" && !minds_pipes &&
      is_one_of(pieces[1].words.front(), {"cat", "tee", "tail", "head"})) {
    return true;
  }
  const auto last = std::ranges::find_if(
      pieces, [](const Piece& piece) { return piece.end != "&&" && piece.end != "|"; });
  if (last == pieces.end() || last + 1 == pieces.end()) {
    return false;
  }
  return last->end == "||" ? always_succeeds(*(last + 1))
                           : !stops_at_errors && always_succeeds(pieces.back());
}

// Without the variables that it sets, and the programs that only start another.
Words bare(Words words) {
  words.erase(words.begin(), std::ranges::find_if(words, [](const std::string& word) {
                return !text::contains(word, "=") && !word.starts_with('-') &&
                       !is_one_of(word, {"env", "exec", "time", "cross-env", "npx", "sh", "bash",
                                         "source", ".", "c8", "nyc", "then", "do", "else"});
              }));
  return words;
}

using Variables =
    std::vector<std::pair<std::string, std::string>>;  // As in $(NAME), and its value.

std::string expanded(std::string line, const Variables& variables) {
  constexpr std::size_t long_enough = 10'000;
  for (const auto& [use, value] : variables) {
    line = line.size() < long_enough ? text::replace_all(line, use, value) : line;
  }
  return line;
}

// The prerequisites, and then the lines of the recipe.
std::optional<std::pair<Words, Words>> rule_in(const std::string& makefile, std::string target) {
  std::optional<std::pair<Words, Words>> rule;
  Variables variables;
  bool is_inside = false;
  for (const std::string& written : text::split(text::replace_all(makefile, "\\\n", " "), '\n')) {
    const std::string line = expanded(written, variables);
    const std::size_t colon = line.find(':');
    if (text::is_blank(line) || line.starts_with('#')) {
      continue;
    }
    if (line.starts_with('\t') || line.starts_with(' ')) {
      if (is_inside && rule) {
        rule->second.emplace_back(text::trim(line));
      }
    } else if (const std::size_t equals = line.find('=');
               equals != std::string::npos && (colon == std::string::npos || equals <= colon + 1)) {
      variables.emplace_back("$(" + line.substr(0, line.find_first_of(" :?+=")) + ')',
                             text::trim(line.substr(equals + 1)));
    } else if (colon != std::string::npos) {
      const Words names = text::split(line.substr(0, colon), ' ');
      if (target.empty() && !line.starts_with('.') && !names.empty()) {
        target = names.front();
      }
      is_inside = std::ranges::count(names, target) > 0;
      if (is_inside && !rule) {
        rule = {text::split(text::one_line(line.substr(colon + 1)), ' '), {}};
      }
    }
  }
  return rule;
}

// NOLINTBEGIN(misc-no-recursion): scripts call scripts, and each is followed only once.
class Follower {
 public:
  explicit Follower(const ReadFile& read) : read_(read) {}

  Commands follow(const Check& check) && {
    take_script("", check.command, check.directory);
    return std::move(commands_);
  }

 private:
  void take_script(const std::string& file, const std::string& script, os::Path directory) {
    const std::vector<Piece> pieces = pieces_of(script);
    bool stops_at_errors = text::contains(script.substr(0, script.find('\n')), "sh -e");
    int depth = 0;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      const Words& words = pieces[index].words;
      const std::string& first = words.front();
      depth += is_one_of(first, {"if", "case", "while", "for"}) || words.back() == "{" ? 1 : 0;
      depth -= is_one_of(first, {"fi", "esac", "done", "}"}) ? 1 : 0;
      const bool is_optional = index > 0 && pieces[index - 1].end.size() == 2;
      if (first == "set" && words.size() > 1 && text::contains(words[1], "e")) {
        stops_at_errors = words[1].starts_with('-');
      } else if (first == "cd" && words.size() == 2 && !text::contains(words[1], "$")) {
        directory /= words[1];
      } else if (exits_well(pieces[index]) && depth <= 0 && !is_optional) {
        return;
      } else if (!always_succeeds(pieces[index]) &&
                 !is_forgiven(std::span(pieces).subspan(index), stops_at_errors,
                              text::contains(script, "pipefail"))) {
        take_command(file, words, directory);
      }
    }
  }

  void take_command(const std::string& file, const Words& whole, const os::Path& directory) {
    const Words words = bare(whole);
    if (words.empty() || is_one_of(words.front(), {"set", "cd", "export", "exit", "fi", "done",
                                                   "esac", "}", "cat", "tee", "tail", "head"})) {
      return;
    }
    Words operands(words.begin() + 1, words.end());
    std::erase_if(operands, [](const std::string& word) {
      return word.starts_with('-') || is_one_of(word, {"run", "run-script"});
    });
    const std::string& program = words.front();
    bool is_followed = false;
    if (is_one_of(program, {"npm", "yarn", "pnpm", "bun"}) && !operands.empty()) {
      const std::string passed =
          text::join(Words(std::ranges::find(words, "--"), words.end()), " ");
      is_followed =
          take_package_script(directory, operands.front() == "t" ? "test" : operands.front(),
                              passed.substr(std::min<std::size_t>(2, passed.size())));
    } else if (is_one_of(program, {"npm-run-all", "run-s", "run-p"})) {
      for (const std::string& name : operands) {
        is_followed = take_package_script(directory, name, "") || is_followed;
      }
    } else if (is_one_of(program, {"make", "$(MAKE)", "just"})) {
      for (const std::string& target : operands.empty() ? Words{""} : operands) {
        is_followed = take_target(directory, program == "just", target) || is_followed;
      }
    } else {
      is_followed = take_shell_script(directory, program);
    }
    if (!is_followed) {
      commands_.steps.push_back({file, text::join(words, " ")});
    }
  }

  bool take_package_script(const os::Path& directory, const std::string& name,
                           const std::string& arguments) {
    const std::string file = name_in(directory, "package.json");
    const auto manifest = nlohmann::json::parse(read_(file).value_or(""), nullptr, false);
    const auto script = [&](const std::string& key) {
      const bool exists = manifest.contains("scripts") && manifest["scripts"].contains(key) &&
                          manifest["scripts"][key].is_string();
      return exists ? Content(manifest["scripts"][key].get<std::string>()) : Content();
    };
    if (script(name) && is_new(file, name)) {
      take_script(file, script("pre" + name).value_or(""), directory);
      take_script(file, script(name).value_or("") + arguments, directory);
      take_script(file, script("post" + name).value_or(""), directory);
    }
    return script(name).has_value();
  }

  bool take_target(const os::Path& directory, bool is_just, const std::string& target) {
    for (const std::string& name :
         is_just ? Words{"justfile", "Justfile"} : Words{"GNUmakefile", "makefile", "Makefile"}) {
      const std::string file = name_in(directory, name);
      const auto rule = rule_in(read_(file).value_or(""), target);
      if (rule && is_new(file, target)) {
        for (const std::string& prerequisite : rule->first) {
          if (!prerequisite.empty()) {
            take_target(directory, is_just, prerequisite);
          }
        }
        for (const std::string& line : rule->second) {
          const std::size_t start = std::min(line.find_first_not_of("@+-"), line.size());
          if (!text::contains(line.substr(0, start), "-")) {
            take_script(file, line.substr(start), directory);
          }
        }
      }
      if (rule) {
        return true;
      }
    }
    return false;
  }

  bool take_shell_script(const os::Path& directory, const std::string& program) {
    const std::string file = name_in(directory, program);
    const Content script = read_(file);
    const bool is_shell =
        script &&
        (language_of(file) == Language::shell ||
         (script->starts_with("#!") && text::contains(text::opening_line(*script, 80), "sh")));
    if (is_shell && is_new(file, "")) {
      take_script(file, *script, directory);
    }
    return is_shell;
  }

  static std::string name_in(const os::Path& directory, const std::string& name) {
    return (directory / name).lexically_normal();
  }

  bool is_new(const std::string& file, const std::string& part) {
    constexpr std::size_t most_followed = 200;
    commands_.files.insert(file);
    return seen_.size() < most_followed && seen_.emplace(file, part).second;
  }

  const ReadFile& read_;
  Commands commands_;
  std::set<std::pair<std::string, std::string>> seen_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Commands commands_of(const Check& check, const ReadFile& read) {
  return Follower(read).follow(check);
}

}  // namespace cmdq::audit
