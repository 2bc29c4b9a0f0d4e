#include "cli/text_input.hpp"

#include <fcntl.h>

#include "cli/asking.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// Enough to tell that a text is over its limit even after its line endings are halved.
constexpr std::size_t enough_for(std::size_t max_bytes) {
  return (2 * max_bytes) + 8;
}

// A byte order mark and CRLF are how an editor saved the file, and no part of what it says.
std::string read_prompt_file(const std::string& name) {
  try {
    if (const auto content = os::read_file(os::expand_home(name), enough_for(max_prompt_bytes))) {
      return text::replace_all(text::without_bom(*content), "\r\n", "\n");
    }
  } catch (const std::system_error& error) {
    throw BadInput(message("cannot_read", "cannot read {}: {}.", name, error.code().message()));
  }
  throw BadInput(
      message("no_such_prompt_file", "there is no file {}. Check the name after -f.", name));
}

}  // namespace

TextInput::TextInput(Arguments& arguments, const std::string& name) {
  arguments.optional(name, name.starts_with('-') ? "TEXT" : "", argument_,
                     "What to tell the agent, or - to read standard input");
  arguments.optional("-f,--file", "FILE", file_, "Read the text from a file");
}

void TextInput::take(const std::optional<std::string>& word) {
  if (word && argument_) {
    throw BadInput(message("text_not_quoted",
                           "\"{}\" names no session. Put all of the text in one pair of quotes.",
                           text::opening_line(*word, 60)));
  }
  argument_ = word;
}

std::string TextInput::read() const {
  if (argument_.has_value() == file_.has_value()) {
    throw BadInput(
        message("text_given_twice",
                "give the text in one way: in quotes, as - for standard input, or with -f FILE."));
  }
  if (argument_ == "-" || file_ == "-") {
    return std::string(text::without_bom(read_text_of("-", max_prompt_bytes)));
  }
  return file_ ? read_prompt_file(*file_) : argument_.value_or("");
}

std::string read_text_of(const std::string& name, std::size_t max_bytes) {
  try {
    return os::read_up_to(
        name == "-" ? STDIN_FILENO : os::open_file(os::expand_home(name), O_RDONLY).get(),
        enough_for(max_bytes));
  } catch (const std::system_error& error) {
    throw BadInput(message("cannot_read", "cannot read {}: {}.", name, error.code().message()));
  }
}

void read_memos(std::vector<app::NewAttachment>& given) {
  for (auto& [kind, value] : given) {
    if (kind == attachments::Kind::memo && value == "-") {
      value = read_text_of("-", attachments::max_memo_bytes_per_task);
    }
  }
}

bool has_editor() {
  return os::env("VISUAL") || os::env("EDITOR") || can_ask();
}

int run_editor(const Invocation& in, const os::Path& file) {
  const std::string editor = os::env("VISUAL").value_or(os::env("EDITOR").value_or("vi"));
  // An editor is a shell command by convention, as in "code --wait". The path stays an argument.
  return os::run_in_foreground(
      {.argv = {"/bin/sh", "-c", editor + " \"$1\"", "sh", file},
       .environment = os::current_environment(),
       .directory = ".",
       .fds = {STDIN_FILENO, in.json ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO}});
}

void edit_text(Invocation& in, const std::string& name, const std::string& text,
               const std::function<void(const std::string&)>& save) {
  const os::Path file =
      in.context().paths().state_dir / (name + "-" + std::to_string(::getpid()) + ".md");
  // Editors end the last line, which is no change to the text.
  const bool lacks_newline = !text.ends_with('\n');
  os::write_file(file, text + (lacks_newline ? "\n" : ""));
  const Message kept =
      message("text_is_kept", " Nothing was changed; your text is in {}", file.string());
  try {
    if (const int code = run_editor(in, file); code != 0) {
      throw Refusal(message("editor_failed", "the editor exited with code {}.", code));
    }
    std::string edited = read_prompt_file(file);
    if (lacks_newline && edited.ends_with('\n')) {
      edited.pop_back();
    }
    save(edited);
  } catch (const std::invalid_argument& error) {
    throw BadInput(joined({why(error), kept}));
  } catch (const std::runtime_error& error) {
    throw Refusal(joined({why(error), kept}));
  }
  std::filesystem::remove(file);
}

}  // namespace cmdq::cli
