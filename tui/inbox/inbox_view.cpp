#include "tui/inbox/inbox_view.hpp"

#include "app/queue/broker_link.hpp"
#include "core/os/platform.hpp"
#include "tui/global_keys.hpp"
#include "tui/inbox/page.hpp"
#include "tui/inbox/session_tabs.hpp"
#include "tui/inbox/tour.hpp"
#include "tui/settings_panels.hpp"

namespace cmdq::tui {
namespace {

// A key that comes this soon after the cards have changed was meant for what was there before.
constexpr Millis reaction_time{500};

Shown shown_for(const app::CardView& view) {
  return {view.card, view.content.value_or(inbox::Text()), view.next_step};
}

class InboxView : public Layer {
 public:
  InboxView(Ui& ui, std::optional<TaskId> reviewed) : ui_(ui), folder_(ui.folder()), sessions_(ui) {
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
  std::optional<Millis> poll_step() const override { return Seconds(1); }
  void refresh() override { load(); }

  Offers offers() override {
    Offers all = page_ ? page_->offers() : sessions_.offers();
    if (shown_ && shown_->card.is_left_to_dialog()) {
      all = {{"g", ui_.say("Answer it in its session"),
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
          {"space", page_ ? ui_.say("Skip") : ui_.say("Show the skipped"), [this] { skip(); }});
    }
    const Handler close = [this] { is_closed = true; };
    all.push_back({"esc", ui_.say("Back"), close});
    for (Offer& offer : global_offers(ui_)) {
      offer.is_listed = !page_ || offer.key == ui_.key_of(Action::mode);
      all.push_back(std::move(offer));
    }
    for (const Offer& offer : {ui_.offer(Action::inbox, close), ui_.offer(Action::quit, close),
                               ui_.offer(Action::help, [this] { open_keys(ui_); }),
                               ui_.offer(Action::down, [this] { take({"down"}); }),
                               ui_.offer(Action::up, [this] { take({"up"}); })}) {
      all.push_back(unlisted(offer));
    }
    return all;
  }

  void take(const Key& key) override { page_ ? page_->take(key) : sessions_.take(key); }

  Element draw(Painter& painter, Size room) override {
    if (&ui_.front() == this && std::exchange(has_changed_, false)) {
      keys_ready_at_ = os::awake_time() + reaction_time;
    }
    const Size size{room.width, room.height - 1};
    const Element strip = painter.line(line_up(room.width));
    const Element body = page_ ? draw_card(painter,
                                           {{title_of(ui_, shown_->card), Tone::accent, Face::bold},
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
    has_broker_ = app::broker_pid(ui_.context().paths()).has_value();
    sessions_.refresh();
    cards_.clear();
    std::ranges::transform(app::list_cards(ui_.context()), std::back_inserter(cards_),
                           &app::CardView::card);
    std::erase_if(skipped_, [this](inbox::CardId id) {
      return std::ranges::count(cards_, id, &inbox::Card::id) == 0;
    });
    const std::int64_t revision = app::revision(ui_.context());
    if (std::exchange(revision_, revision) == revision &&
        std::ranges::count(cards_, shown_id(), &inbox::Card::id) > 0) {
      return;
    }
    const auto current = app::peek_at_card(ui_.context(), shown_id());
    if (current && current->card.closed) {
      std::erase_if(cards_, [this](const inbox::Card& card) { return card.id == shown_id(); });
      ui_.tell(ui_.say("{} has closed: {}.", title_of(ui_, current->card),
                       ui_.say(*current->card.closed)),
               Tone::warning);
    } else if (current) {
      *shown_ = shown_for(*current);
      return;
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
    const auto view = app::peek_at_card(ui_.context(), card.id);
    if (!view) {
      return;
    }
    shown_ = std::make_shared<Shown>(shown_for(*view));
    page_ = page_for(ui_, *shown_);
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
    ui_.tell(ui_.say("The card had just changed, so that key was ignored."), Tone::warning);
    return true;
  }

  Line line_up(int width) {
    Line left{{' ' + ui_.say("Inbox") + "  ", Tone::accent, Face::bold}};
    const std::size_t behind = cards_.size() - skipped_.size() - (page_ ? 1 : 0);
    if (behind > 0) {
      const auto next = std::ranges::find_if(cards_, [this](const inbox::Card& card) {
        return !skipped_.contains(card.id) && card.id != shown_id();
      });
      left.emplace_back(
          ui_.say("{} more; next: {}", std::to_string(behind), title_of(ui_, *next)) + "  ",
          is_prompt(next->kind) ? Tone::warning : Tone::dim);
    }
    left.emplace_back(
        cards_.empty() && !sessions_.has_one_asking() ? ui_.say("Nothing needs you.") : "",
        Tone::good);
    left.emplace_back(
        skipped_.empty() ? "" : ui_.say("{} skipped", std::to_string(skipped_.size())), Tone::dim);
    return spread(left,
                  {{has_broker_ ? "" : ui_.say("No broker: prompts stay in their sessions") + ' ',
                    Tone::warning}},
                  width);
  }

  Ui& ui_;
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

void open_inbox(Ui& ui, std::optional<TaskId> reviewed) {
  ui.open(std::make_shared<InboxView>(ui, reviewed));
  if (app::remembered(ui.context(), "toured").empty()) {
    app::remember(ui.context(), "toured", "yes");
    open_tour(ui);
  }
}

}  // namespace cmdq::tui
