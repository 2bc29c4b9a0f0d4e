#include "cli/prompt_input.hpp"

#include "core/language/refusal.hpp"
#include "core/os/paths.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// Enough to tell that a prompt is over the limit even after its line endings are halved.
constexpr std::size_t read_limit = (2 * max_prompt_bytes) + 8;

// A byte order mark and CRLF are how an editor saved the file, and no part of what it says.
std::string read_prompt_file(const std::string& name) {
  try {
    if (const auto content = os::read_file(os::expand_home(name), read_limit)) {
      return text::replace_all(text::without_bom(*content), "\r\n", "\n");
    }
  } catch (const std::system_error& error) {
    throw BadInput(message("cannot_read", "cannot read {}: {}.", name, error.code().message()));
  }
  throw BadInput(
      message("no_such_prompt_file", "there is no file {}. Check the name after -f.", name));
}

void check(const std::string& prompt) {
  if (prompt.size() > max_prompt_bytes) {
    throw BadInput(message("prompt_too_large",
                           "the text is over the limit of 1 MiB. Put the bulk in a file and tell "
                           "the agent to read it."));
  }
  // The client would replace such bytes, and so run something other than what was written.
  if (!text::is_utf8(prompt) || prompt.find('\0') != std::string::npos) {
    throw BadInput(message(
        "prompt_not_utf8",
        "the text is not UTF-8; it may be UTF-16, a legacy encoding or binary. Save it as UTF-8."));
  }
  if (text::is_blank(prompt)) {
    throw BadInput(message("prompt_is_empty", "the text is empty. Say what the agent should do."));
  }
}

}  // namespace

PromptInput::PromptInput(Arguments& arguments, const std::string& name) {
  arguments.optional(name, name.starts_with('-') ? "TEXT" : "", argument_,
                     "What to tell the agent, or - to read standard input");
  arguments.optional("-f,--file", "FILE", file_, "Read the text from a file");
}

void PromptInput::take(const std::optional<std::string>& word) {
  if (word && argument_) {
    throw BadInput(message("text_not_quoted",
                           "\"{}\" names no session. Put all of the text in one pair of quotes.",
                           text::opening_line(*word, 60)));
  }
  argument_ = word;
}

std::string PromptInput::read() const {
  if (argument_.has_value() == file_.has_value()) {
    throw BadInput(
        message("text_given_twice",
                "give the text in one way: in quotes, as - for standard input, or with -f FILE."));
  }
  std::string prompt = argument_.value_or("");
  if (argument_ == "-" || file_ == "-") {
    prompt = text::without_bom(os::read_up_to(STDIN_FILENO, read_limit));
  } else if (file_) {
    prompt = read_prompt_file(*file_);
  }
  check(prompt);
  return prompt;
}

std::string prompt_from_file(const std::string& name) {
  std::string prompt = read_prompt_file(name);
  check(prompt);
  return prompt;
}

}  // namespace cmdq::cli
