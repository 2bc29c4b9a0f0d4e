#include "tui/inbox/page.hpp"

namespace cmdq::tui {
namespace {

class ReviewPage : public Page {
 public:
  ReviewPage(Ui& ui, const Shown& shown)
      : Page(ui, shown), view_(ui, changes(), {editing(), [this] { mark_read(); }}) {}

  Lines rows(Size room) override { return view_.rows(room); }
  void take(const Key& key) override { view_.take(key); }

  Offers offers() override {
    const std::size_t count = changes().comments.size();
    Offers all = view_.offers();
    all.insert(all.begin() + 1,
               count > 0
                   ? answering("s", ui().say("Send {}", std::to_string(count)), {.denies = true})
                   : remark_offer());
    all.insert(all.begin(), answering("a", ui().say("Approve"), {.allows = true}));
    return all;
  }

  std::string position() const override {
    return ui().say(describe_size(changes().diff)) +
           (changes().rounds > 1 ? " · " + ui().say("{} rounds", std::to_string(changes().rounds))
                                 : "");
  }

 private:
  const inbox::Changes& changes() const { return std::get<inbox::Changes>(shown().content); }

  Offer remark_offer() {
    Offer offer = writing("s",
                          {.title = ui().say("Send"),
                           .hint = ui().say("There is no comment yet. Say what should change."),
                           .kind = Answer::text},
                          {.denies = true});
    offer.run = [this, ask = offer.run] {
      mark_read();
      ask();
    };
    return offer;
  }

  // So that no later round is merged into what the person is reading.
  void mark_read() {
    if (!changes().is_read && !std::exchange(is_marked_, true)) {
      ui().run({.work = call(app::show_card, shown().card.id).work,
                .wait = Wait::not_at_all,
                .is_quiet = true});
    }
  }

  std::function<Call(const app::ReviewEdit&)> editing() const {
    return [id = shown().card.id, rehearse = shown().rehearse](const app::ReviewEdit& edit) {
      return rehearse ? Call{.then = [rehearse, edit] { rehearse(&edit); }}
                      : Call(call(app::edit_review, id, edit));
    };
  }

  bool is_marked_ = false;
  DiffView view_;
};

}  // namespace

std::unique_ptr<Page> review_page(Ui& ui, const Shown& shown) {
  return std::make_unique<ReviewPage>(ui, shown);
}

}  // namespace cmdq::tui
