#pragma once

#include "app/tasks/spec.hpp"
#include "tui/text_editor.hpp"

namespace cmdq::tui {

// A prompt that is being written, with the images and attachments that will go with it.
class Draft {
 public:
  struct Item {
    int token = 0;
    std::optional<attachments::Kind> kind;  // Unset for an image.
    std::string value;

    std::string name() const;
  };

  TextEditor editor;
  // The highest number among the attachments that the target session has already.
  int numbers_taken = 0;

  // Each puts its token at the cursor. Throws std::invalid_argument for a bad file, link or memo.
  void add(std::optional<attachments::Kind> kind, const std::string& value);
  // A path or link that a terminal has pasted for a drop. False if the text is anything else.
  bool take_drop(const std::string& pasted);
  void remove(int token);
  void clear();

  std::vector<Item> attachments() const;
  int number_of(int token) const;
  // "[IMAGE]", or the marker of an attachment with the number that it will get.
  std::string label(int token) const;
  bool has_more_than_text() const;

  std::string prompt() const;
  // With each link, memo and file's path written out, so that none is lost when only text is kept.
  std::string as_plain_text() const;
  // Its prompt, images and attachments. An image whose token has been deleted is left out.
  app::TaskSpec spec() const;

 private:
  std::vector<Item> items_;
  int last_token_ = 0;
};

// Writes it to a file in that directory. Throws std::runtime_error if there is none to be had.
os::Path save_clipboard_image(const os::Path& directory);

}  // namespace cmdq::tui
