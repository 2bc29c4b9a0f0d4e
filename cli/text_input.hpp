#pragma once

#include "cli/invocation.hpp"

// Text from the command line, standard input, a file or the person's editor.
namespace cmdq::cli {

// For the agent: an argument, "-" for standard input, or a file.
class TextInput {
 public:
  TextInput(Arguments& arguments, const std::string& name);

  bool is_given() const { return argument_ || file_; }
  // For a word that was parsed as an earlier argument, and has turned out to be the text.
  void take(const std::optional<std::string>& word);
  // Call these after parsing. The first throws if no text is given.
  std::string read() const;
  std::optional<std::string> read_if_given() const {
    return is_given() ? std::optional(read()) : std::nullopt;
  }

 private:
  std::optional<std::string> argument_;
  std::optional<std::string> file_;
};

// The text of a file, or of standard input for "-". It may be cut a little past `max_bytes`.
std::string read_text_of(const std::string& name, std::size_t max_bytes);
// Replaces each memo that is "-" with standard input.
void read_memos(std::vector<app::NewAttachment>& given);

// $VISUAL or $EDITOR is set, or there is a terminal for vi.
bool has_editor();
// Waits until the editor exits, and returns its exit code.
int run_editor(const Invocation& in, const os::Path& file);
// Has the person edit a text, and passes the result to `save`. If anything fails, the file is kept
// and the error names it.
void edit_text(Invocation& in, const std::string& name, const std::string& text,
               const std::function<void(const std::string&)>& save);

}  // namespace cmdq::cli
