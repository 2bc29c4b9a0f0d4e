#pragma once

#include "app/landing/landing.hpp"
#include "tui/fetched.hpp"
#include "tui/live_board.hpp"

namespace cmdq::tui {

// Shows whatever matters now about what is selected: the live log, the question, the reply or the
// diff.
class Preview {
 public:
  static constexpr int from_width = 120;

  explicit Preview(Ui& ui) : ui_(ui) {}

  // `offers` are listed at its foot. `run` may be null.
  Element draw(Painter& painter, Size size, const app::TaskView& view, const LiveBoard::Run* run,
               const Offers& offers);
  Element draw(Painter& painter, Size size, const app::SessionAtHand& at_hand,
               const Offers& offers);
  Offers scrolling_offers();

 private:
  Lines of_run(const app::TaskView& view, const LiveBoard::Run* run, Size room);
  Lines of_work(const app::TaskView& view, Size room);
  Lines of_links(const app::TaskView& view, int width);
  Element framed(Painter& painter, Size size, const Line& title, const Offers& offers,
                 const std::function<Lines(Size)>& lay_out);

  Ui& ui_;
  Fetched<app::TaskDiff> diff_;
  Fetched<app::Exchange> exchange_;
  std::string subject_;
  int top_ = 0;
  int height_ = 0;
};

}  // namespace cmdq::tui
