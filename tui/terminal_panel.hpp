#pragma once

#include "core/queue/terminal.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

// What a terminal's F4, F5 or F6 shows over it: the panel "history", "attachments" or "snippets" of
// its session. It ends with that panel.
class TerminalPanel : public HomeView {
 public:
  TerminalPanel(Ui& ui, const std::string& terminal);

  void open(const std::string& name);

  Element draw(Painter& painter, Size room) override;
  Offers offers() override;
  std::optional<std::string> folder() const override { return terminal_.conversation.path; }

 private:
  Offers ways_to_send(const std::string& words);

  Ui& ui_;
  Terminal terminal_;
  bool has_opened_ = false;
};

}  // namespace cmdq::tui
