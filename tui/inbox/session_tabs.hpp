#pragma once

#include "app/sessions/live_sessions.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

// What an empty inbox shows: a tab for each live session.
class SessionTabs {
 public:
  explicit SessionTabs(Ui& ui) : ui_(ui) {}

  void refresh();
  Element draw(Painter& painter, Size size);
  Offers offers();
  void jump_to(const std::string& id);
  // A new terminal's dialog about trust calls no hook, and so raises no card.
  bool has_one_asking() const;
  void take(const Key& key);
  // Unset if there is no session.
  std::optional<std::string> folder() const;
  // To follow a card's title, and tell one session of a project from another. It may be empty.
  std::string name_of_session(const std::string& id) const;

 private:
  const app::LiveSession* current() const;
  std::size_t index() const;
  Lines lines_of(const app::LiveSession& session, int width);
  void ask_for_progress(const std::string& id);

  Ui& ui_;
  std::vector<app::LiveSession> sessions_;
  std::string selected_;
  // By session. One may arrive after the inbox was closed.
  std::shared_ptr<std::map<std::string, std::string>> summaries_ =
      std::make_shared<std::map<std::string, std::string>>();
  int top_ = 0;
};

}  // namespace cmdq::tui
