#pragma once

#include <memory>

#include "cli/tui/desk.hpp"
#include "cli/tui/dialogs.hpp"
#include "core/inbox/card.hpp"

namespace cmdq::cli::tui {

struct Shown {
  inbox::Card card;
  inbox::Content content;  // It may be loaded again while a page shows it.

  std::string id() const { return std::to_string(number(card.id)); }
};

// The inside of a card. Each of its offers names the card by its id, so none can answer another.
class Page {
 public:
  Page(Desk& desk, const Shown& shown) : desk_(desk), shown_(shown) {}
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page() = default;

  // At most `room.height` rows.
  virtual ftxui::Elements rows(Painter& painter, Size room) = 0;
  virtual Offers offers() = 0;
  // For the keys that move.
  virtual void take(const Key& key) = 0;
  // "12/40", if not all of it is in view.
  virtual std::string position() const { return ""; }

 protected:
  Desk& desk() const { return desk_; }
  const Shown& shown() const { return shown_; }

  Call answer(Words options) const;
  Offer answering(const std::string& key, const std::string& label, const Words& options) const;
  // Asks for text, which goes along as --text.
  Offer writing(const std::string& key, const Request& request, const Words& options) const;
  Offer refusing() const;

 private:
  Desk& desk_;
  const Shown& shown_;
};

std::unique_ptr<Page> page_for(Desk& desk, const Shown& shown);

// Each is in the file of its name.
std::unique_ptr<Page> text_page(Desk& desk, const Shown& shown);
std::unique_ptr<Page> question_page(Desk& desk, const Shown& shown);
std::unique_ptr<Page> review_page(Desk& desk, const Shown& shown);
std::unique_ptr<Page> quiz_page(Desk& desk, const Shown& shown);

// "Permission · shop".
std::string title_of(Desk& desk, const inbox::Card& card);
Element draw_card(Painter& painter, const Line& title, Page& page, Size size);

// With its number, and wrapped.
Lines diff_row_lines(const git::DiffRow& row, int width);
Lines file_diff_lines(Desk& desk, const git::FileDiff& file, int width);
Line file_heading(Desk& desk, const git::FileDiff& file);

void append(Lines& lines, const Lines& more);
// Those in view, for a `top` that it keeps within bounds.
ftxui::Elements window_on(Painter& painter, const Lines& lines, int& top, int height);

}  // namespace cmdq::cli::tui
