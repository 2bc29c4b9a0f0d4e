#pragma once

#include "tui/ui.hpp"

namespace cmdq::tui {

// A panel of text that scrolls.
class Pager : public Layer {
 public:
  Pager(Ui& ui, std::string title) : ui_(ui), title_(std::move(title)) {}

  Offers offers() override;
  void take(const Key& key) override;
  Element draw(Painter& painter, Size room) override;

 protected:
  virtual Lines lay_out(int width) = 0;
  void lay_out_again() { width_ = 0; }
  // It stays at the end as the text grows, unless the person scrolls away.
  void follow_end() { is_growing_ = follows_end_ = true; }
  Ui& ui() const { return ui_; }

 private:
  int last_top() const { return std::max(static_cast<int>(lines_.size()) - height_, 0); }
  void scroll(int by);

  Ui& ui_;
  std::string title_;
  bool is_growing_ = false;
  bool follows_end_ = false;
  Lines lines_;
  int width_ = 0;  // That `lines_` were laid out for.
  int height_ = 0;
  int top_ = 0;
};

}  // namespace cmdq::tui
