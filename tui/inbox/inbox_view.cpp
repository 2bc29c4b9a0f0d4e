#include "tui/inbox/inbox_view.hpp"

#include "app/queue/broker_link.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"
#include "tui/conversation_lines.hpp"
#include "tui/fetched.hpp"
#include "tui/global_keys.hpp"
#include "tui/inbox/card_actions.hpp"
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
    if (shown_) {
      std::ranges::move(side_offers(ui_, shown_->card), std::back_inserter(all));
    }
    const Handler close = [this] { is_closed = true; };
    const auto own = all.size();
    for (Offer& offer : global_offers(ui_)) {
      offer.is_listed = !page_;
      all.push_back(std::move(offer));
    }
    for (const Offer& offer : {ui_.offer(Action::inbox, close), ui_.offer(Action::quit, close),
                               ui_.offer(Action::help, [this] { open_keys(ui_); }),
                               ui_.offer(Action::down, [this] { take({"down"}); }),
                               ui_.offer(Action::up, [this] { take({"up"}); })}) {
      all.push_back(unlisted(offer));
    }
    for (Offer& offer : all) {
      // It keeps the page alive, whose card may close while it runs.
      offer.run = [this, run = offer.run, shown = shown_, page = page_] {
        if (shown == shown_ && !is_too_soon()) {
          run();
        }
      };
    }
    Offers moves{{"esc", ui_.say("Back"), close}};
    if (page_ || !skipped_.empty()) {
      moves.insert(moves.begin(), {"space", page_ ? ui_.say("Skip") : ui_.say("Show the skipped"),
                                   [this] { skip(); }});
    }
    all.insert(all.begin() + static_cast<std::ptrdiff_t>(own), moves.begin(), moves.end());
    if (takes_text()) {
      std::erase_if(all, [](const Offer& offer) { return offer.key.size() == 1; });
    }
    return all;
  }

  bool takes_text() const override { return page_ && page_->takes_text(); }

  void take(const Key& key) override { page_ ? page_->take(key) : sessions_.take(key); }

  Element draw(Painter& painter, Size room) override {
    if (&ui_.front() == this && std::exchange(has_changed_, false)) {
      keys_ready_at_ = os::awake_time() + reaction_time;
    }
    constexpr int list_from_width = 100;
    const int list_width =
        room.width >= list_from_width && !cards_.empty() ? std::min(room.width / 4, 40) : 0;
    const Size size{room.width - list_width, room.height - 1};
    ftxui::Elements parts;
    if (list_width > 0) {
      parts.push_back(draw_list(painter, {list_width, size.height}));
    }
    const Element body = page_ ? draw_card(painter,
                                           {{title_of(ui_, shown_->card), Tone::accent, Face::bold},
                                            {whose_, Tone::dim}},
                                           *page_, size, lead_up(size))
                               : sessions_.draw(painter, size);
    parts.push_back(
        painter.with(body, {.scroll = [this](int by) { take({by > 0 ? "down" : "up"}); }}));
    return ftxui::vbox({painter.line(line_up(room.width)), ftxui::hbox(std::move(parts))});
  }

 private:
  inbox::CardId shown_id() const { return shown_ ? shown_->card.id : inbox::CardId{}; }

  // It has its room before it has been read, so that the card does not move. A task's card has both
  // already.
  Lines lead_up(Size size) {
    const inbox::Card& card = shown_->card;
    if (card.kind == inbox::Kind::task || !card.session_id) {
      return {};
    }
    const std::size_t each = size.height >= 30 ? 2 : 1;
    const auto* exchange = lead_up_.get(ui_, label(card.id), call(app::lead_up_to, card.id));
    Lines lines = exchange == nullptr ? Lines() : exchange_lines(*exchange, size.width - 4, each);
    lines.resize(2 * each);
    return lines;
  }

  Element draw_list(Painter& painter, Size size) {
    const int width = size.width - 4;
    const auto shown = std::ranges::find(cards_, shown_id(), &inbox::Card::id) - cards_.begin();
    const int fitting = (size.height - 2) / 2;
    ftxui::Elements rows;
    for (auto card = cards_.begin() + std::max<std::ptrdiff_t>(page_ ? shown - fitting + 1 : 0, 0);
         card != cards_.end() && std::ssize(rows) / 2 < fitting; ++card) {
      const bool is_shown = card->id == shown_id();
      const Tone tone = is_prompt(card->kind) ? Tone::warning : Tone::plain;
      for (const Span& span :
           {Span(title_of(ui_, *card), skipped_.contains(card->id) ? Tone::dim : tone),
            Span(text::opening_line(ui_.say(card->summary), 100), Tone::dim)}) {
        rows.push_back(painter.with(
            painter.line(Line{{is_shown ? "▌" : " ", Tone::accent}} + clipped({span}, width),
                         is_shown ? Emphasis::selected : Emphasis::none),
            {.click = [this, chosen = *card] {
              skipped_.erase(chosen.id);
              show(chosen);
            }}));
      }
    }
    return painter.box({{ui_.say("Inbox"), Tone::plain, Face::bold},
                        {' ' + std::to_string(cards_.size()), Tone::dim}},
                       std::move(rows), size, false);
  }

  void load() {
    has_broker_ = app::broker_pid(ui_.context().paths()).has_value();
    sessions_.refresh();
    cards_.clear();
    std::ranges::transform(app::list_cards(ui_.context()), std::back_inserter(cards_),
                           &app::CardView::card);
    std::erase_if(skipped_, [this](inbox::CardId id) {
      return std::ranges::count(cards_, id, &inbox::Card::id) == 0;
    });
    std::erase_if(visited_, [this](const auto& page) {
      return std::ranges::count(cards_, page.first, &inbox::Card::id) == 0;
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
    has_changed_ = has_changed_ || takes_text();  // The rest of an answer may be on its way.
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
    // What has been chosen or typed on a card is there when the person comes back to it.
    auto& [shown, page] = visited_[card.id];
    if (const auto* changes = shown ? std::get_if<inbox::Changes>(&shown->content) : nullptr;
        !shown || (changes != nullptr &&
                   changes->after != std::get<inbox::Changes>(shown_for(*view).content).after)) {
      page.reset();
      shown = std::make_shared<Shown>(shown_for(*view));
      page = page_for(ui_, *shown);
    }
    *shown = shown_for(*view);
    std::tie(shown_, page_) = std::tie(shown, page);
    whose_ = sessions_.name_of_session(card.session_id.value_or(""));
    has_changed_ = true;
  }

  void skip() {
    page_ ? void(skipped_.insert(shown_id())) : skipped_.clear();
    show_next();
  }

  bool is_too_soon() {
    const Millis time = os::awake_time();
    if (!has_changed_ && time >= keys_ready_at_) {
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
  std::map<inbox::CardId, std::pair<std::shared_ptr<Shown>, std::shared_ptr<Page>>> visited_;
  Fetched<app::Exchange> lead_up_;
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
