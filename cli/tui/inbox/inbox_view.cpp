#include "cli/tui/inbox/inbox_view.hpp"

#include <algorithm>
#include <set>

#include "cli/broker_link.hpp"
#include "cli/tui/anywhere.hpp"
#include "cli/tui/inbox/page.hpp"
#include "cli/tui/inbox/session_tabs.hpp"
#include "cli/tui/inbox/tour.hpp"
#include "cli/tui/settings_panels.hpp"
#include "core/live/cards.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

// A key that comes this soon after the cards have changed was meant for what was there before.
constexpr Millis reaction_time{500};

class InboxView : public Layer {
 public:
  InboxView(Desk& desk, std::optional<TaskId> reviewed)
      : desk_(desk), folder_(desk.folder()), sessions_(desk) {
    load();
    for (const inbox::Card& card : cards_) {
      if (reviewed && card.task == reviewed && card.kind == inbox::Kind::review) {
        show(card);
      }
    }
    has_changed_ = false;
  }

  std::optional<std::string> folder() const override {
    return shown_ ? shown_->card.path : sessions_.folder().value_or(folder_);
  }
  bool is_polled() const override { return true; }
  void refresh() override { load(); }

  Offers offers() override {
    Offers all = page_ ? page_->offers() : sessions_.offers();
    if (shown_ && shown_->card.is_left_to_dialog()) {
      all = {{"g", desk_.say("Answer it in its session"),
              [this, id = shown_->card.session_id.value_or("")] { sessions_.jump_to(id); }}};
    }
    for (Offer& offer : all) {
      // It keeps the page alive, whose card may close while it runs.
      offer.run = [this, run = offer.run, shown = shown_, page = page_] {
        if (shown == shown_ && !is_too_soon()) {
          run();
        }
      };
    }
    if (page_ || !skipped_.empty()) {
      all.push_back(
          {"space", page_ ? desk_.say("Skip") : desk_.say("Show the skipped"), [this] { skip(); }});
    }
    const Handler close = [this] { is_closed = true; };
    all.push_back({"esc", desk_.say("Back"), close});
    for (Offer& offer : offers_anywhere(desk_)) {
      offer.is_listed = !page_ || offer.key == desk_.key_of(Action::mode);
      all.push_back(std::move(offer));
    }
    for (const Offer& offer : {desk_.offer(Action::inbox, close), desk_.offer(Action::quit, close),
                               desk_.offer(Action::help, [this] { open_keys(desk_); }),
                               desk_.offer(Action::down, [this] { take({"down"}); }),
                               desk_.offer(Action::up, [this] { take({"up"}); })}) {
      all.push_back(unlisted(offer));
    }
    return all;
  }

  void take(const Key& key) override { page_ ? page_->take(key) : sessions_.take(key); }

  Element draw(Painter& painter, Size room) override {
    if (&desk_.front() == this && std::exchange(has_changed_, false)) {
      keys_ready_at_ = os::awake_time() + reaction_time;
    }
    const Size size{room.width, room.height - 1};
    const Element strip = painter.line(line_up(room.width));
    const Element body = page_
                             ? draw_card(painter,
                                         {{title_of(desk_, shown_->card), Tone::accent, Face::bold},
                                          {whose_, Tone::dim}},
                                         *page_, size)
                             : sessions_.draw(painter, size);
    return ftxui::vbox({strip, painter.with(body, {.scroll = [this](int by) {
                                              take({by > 0 ? "down" : "up"});
                                            }})});
  }

 private:
  inbox::CardId shown_id() const { return shown_ ? shown_->card.id : inbox::CardId{}; }

  void load() {
    store::Store& store = desk_.store();
    live::close_stale_cards(store, desk_.context().paths(), now());
    has_broker_ = broker_pid(desk_.context().paths()).has_value();
    sessions_.refresh();
    const auto snapshot = store.read();
    cards_ = store.open_cards();
    std::erase_if(skipped_, [this](inbox::CardId id) {
      return std::ranges::count(cards_, id, &inbox::Card::id) == 0;
    });
    const bool is_revised = std::exchange(revision_, store.revision()) != store.revision();
    if (const auto card = std::ranges::find(cards_, shown_id(), &inbox::Card::id);
        card != cards_.end()) {
      if (is_revised) {
        shown_->card = *card;
        shown_->content = store.content_of(shown_->card);
      }
      return;
    }
    if (const auto closed = store.find_card(shown_id()); closed && closed->closed) {
      desk_.tell(desk_.say("{} has closed: {}.", title_of(desk_, *closed),
                           desk_.language().retell(*closed->closed)),
                 Tone::warning);
    }
    show_next();
  }

  void show_next() {
    page_.reset();
    shown_.reset();
    const auto next = std::ranges::find_if(
        cards_, [this](const inbox::Card& card) { return !skipped_.contains(card.id); });
    if (next != cards_.end()) {
      show(*next);
    }
  }

  void show(const inbox::Card& card) {
    shown_ = std::make_shared<Shown>(Shown{card, desk_.store().content_of(card)});
    page_ = page_for(desk_, *shown_);
    whose_ = sessions_.name_of_session(card.session_id.value_or(""));
    has_changed_ = true;
  }

  void skip() {
    page_ ? void(skipped_.insert(shown_id())) : skipped_.clear();
    show_next();
  }

  bool is_too_soon() {
    const Millis time = os::awake_time();
    if (!page_ || (!has_changed_ && time >= keys_ready_at_)) {
      return false;
    }
    keys_ready_at_ = std::max(
        keys_ready_at_, time + (reaction_time / 2));  // A key that is held down never gets through.
    desk_.tell(desk_.say("The card had just changed, so that key was ignored."), Tone::warning);
    return true;
  }

  Line line_up(int width) {
    Line left{{' ' + desk_.say("Inbox") + "  ", Tone::accent, Face::bold}};
    const std::size_t behind = cards_.size() - skipped_.size() - (page_ ? 1 : 0);
    if (behind > 0) {
      const auto next = std::ranges::find_if(cards_, [this](const inbox::Card& card) {
        return !skipped_.contains(card.id) && card.id != shown_id();
      });
      left.emplace_back(
          desk_.say("{} more; next: {}", std::to_string(behind), title_of(desk_, *next)) + "  ",
          is_prompt(next->kind) ? Tone::warning : Tone::dim);
    }
    left.emplace_back(
        cards_.empty() && !sessions_.has_one_asking() ? desk_.say("Nothing needs you.") : "",
        Tone::good);
    left.emplace_back(
        skipped_.empty() ? "" : desk_.say("{} skipped", std::to_string(skipped_.size())),
        Tone::dim);
    return spread(left,
                  {{has_broker_ ? "" : desk_.say("No broker: prompts stay in their sessions") + ' ',
                    Tone::warning}},
                  width);
  }

  Desk& desk_;
  std::string folder_;
  SessionTabs sessions_;
  std::vector<inbox::Card> cards_;
  std::set<inbox::CardId> skipped_;
  std::shared_ptr<Shown> shown_;
  std::shared_ptr<Page> page_;
  std::string whose_;
  std::int64_t revision_ = 0;
  bool has_broker_ = false;

  bool has_changed_ = false;  // Since the view was last drawn in front.
  Millis keys_ready_at_{};
};

}  // namespace

void open_inbox(Desk& desk, std::optional<TaskId> reviewed) {
  desk.open(std::make_shared<InboxView>(desk, reviewed));
  if (desk.store().screen_state("toured").empty()) {
    desk.store().save_screen_state("toured", "yes");
    open_tour(desk);
  }
}

}  // namespace cmdq::cli::tui
