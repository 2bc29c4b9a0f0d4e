#pragma once

#include "app/inbox/inbox.hpp"
#include "tui/dialogs.hpp"
#include "tui/diff_view.hpp"
#include "tui/scroll.hpp"

namespace cmdq::tui {

struct Shown {
  inbox::Card card;
  inbox::Content content;  // It may be loaded again while a page shows it.

  NextStep next_step;
  // Set for a sample of the tour, and called in place of each operation: with the edit, if it is
  // one to a review.
  std::function<void(const app::ReviewEdit*)> rehearse;
};

// The inside of a card. Each of its offers names the card by its id, so none can answer another.
class Page {
 public:
  Page(Ui& ui, const Shown& shown) : ui_(ui), shown_(shown) {}
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page() = default;

  // At most `room.height` rows.
  virtual Lines rows(Size room) = 0;
  virtual Offers offers() = 0;
  // For the keys that move.
  virtual void take(const Key& key) = 0;
  // It is being written on, so that letters are no commands.
  virtual bool takes_text() const { return false; }
  // "12/40", if not all of it is in view.
  virtual std::string position() const { return ""; }

 protected:
  Ui& ui() const { return ui_; }
  const Shown& shown() const { return shown_; }

  using Answering = std::function<Call(const app::Response&)>;
  // It may outlive the page.
  Answering answer() const;
  Offer answering(const std::string& key, const std::string& label,
                  const app::Response& response) const;
  // Asks for text, which goes along with the response.
  Offer writing(const std::string& key, const Request& request,
                const app::Response& response) const;
  Offer refusing() const;

 private:
  Ui& ui_;
  const Shown& shown_;
};

std::unique_ptr<Page> page_for(Ui& ui, const Shown& shown);

// Each is in the file of its name.
std::unique_ptr<Page> text_page(Ui& ui, const Shown& shown);
std::unique_ptr<Page> question_page(Ui& ui, const Shown& shown);
std::unique_ptr<Page> review_page(Ui& ui, const Shown& shown);
std::unique_ptr<Page> quiz_page(Ui& ui, const Shown& shown);

// "Permission · shop".
std::string title_of(Ui& ui, const inbox::Card& card);
Element draw_card(Painter& painter, const Line& title, Page& page, Size size, Lines above = {});

}  // namespace cmdq::tui
