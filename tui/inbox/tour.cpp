#include "tui/inbox/tour.hpp"

#include "tui/inbox/page.hpp"

namespace cmdq::tui {
namespace {

using inbox::Kind;

struct Stop {
  std::string advice;
  Shown shown;
};

std::vector<Stop> tour_stops(Ui& ui) {
  const git::FileDiff cart{
      .path = "cart.js",
      .added = 2,
      .removed = 1,
      .hunks =
          "@@ -1,3 +1,4 @@\n function total(items) {\n-  return items.reduce(add);\n+  if "
          "(items.length === 0) return 0;\n+  return items.reduce(add, 0);\n }\n"};
  const auto sample = [](Kind kind, const std::string& summary, inbox::Content content) {
    return Shown{{.kind = kind, .path = "/shop", .summary = verbatim(summary)}, std::move(content)};
  };
  const std::string mode = key_label(ui.key_of(Action::mode));
  return {
      {ui.say("Whatever needs you comes here, one card at a time. These are samples, and touch "
              "nothing. y allows; n refuses and says why."),
       sample(Kind::permission, "Bash: npm test", inbox::Text{})},
      {ui.say("A question takes an option, or your own words. The session's own dialog works "
              "too, and the first answer wins."),
       sample(Kind::question, "",
              inbox::Questions{
                  {"Which database?", {{"SQLite", "One file"}, {"PostgreSQL", "A server"}}}})},
      {ui.say("In review mode, a turn that changed files comes as its diff. Comment on a line "
              "with c, then send with s, or approve with a."),
       sample(Kind::review, "", inbox::Changes{.diff = {cart}, .is_read = true})},
      {ui.say("{} changes a project's mode. In step mode, each edit waits for your yes. In vibe "
              "mode, nothing is reviewed.",
              mode),
       sample(Kind::edit, "", cart)},
      {ui.say("In quiz mode, you answer questions about what changed, and the model grades you."),
       sample(Kind::quiz, "",
              inbox::Changes{
                  .quiz = {{.hunk = cart,
                            .text = "What happened to an empty cart before this change?"}}})},
      {ui.say("Sessions can propose messages to each other. With no card left, the inbox shows a "
              "tab for each live session."),
       sample(Kind::tell, "From an agent in ~/api",
              inbox::Text{"The /orders endpoint is merged."})}};
}

class Tour : public Layer {
 public:
  explicit Tour(Ui& ui)
      : ui_(ui),
        folder_(ui.folder()),
        stops_(tour_stops(ui)),
        page_(page_for(ui, stops_.front().shown)) {
    for (Stop& stop : stops_) {
      stop.shown.rehearse = [this](const app::ReviewEdit* edit) {
        edit != nullptr
            ? app::apply_edit(std::get<inbox::Changes>(stops_[index_].shown.content), *edit)
            : go_on();
      };
    }
  }

  std::optional<std::string> folder() const override { return folder_; }

  Offers offers() override {
    Offers all = page_->offers();
    const Handler end = [this] { is_closed = true; };
    all.insert(all.end(), {{"space", ui_.say("Next"), [this] { go_on(); }},
                           {"esc", ui_.say("End the tour"), end},
                           unlisted(ui_.offer(Action::quit, end))});
    return all;
  }

  void take(const Key& key) override { page_->take(key); }

  Element draw(Painter& painter, Size room) override {
    const std::string title =
        ui_.say("Tour") + ' ' + std::to_string(index_ + 1) + '/' + std::to_string(stops_.size());
    Lines advice =
        wrapped({{title + "  ", Tone::accent, Face::bold}, stops_[index_].advice}, room.width - 2);
    for (Line& line : advice) {
      line.insert(line.begin(), gap(1));
    }
    const Size size{room.width, std::max(room.height - static_cast<int>(advice.size()), 3)};
    return ftxui::vbox(
        {painter.lines(advice),
         draw_card(painter, {{title_of(ui_, stops_[index_].shown.card), Tone::accent, Face::bold}},
                   *page_, size)});
  }

 private:
  void go_on() {
    is_closed = index_ + 1 == stops_.size();
    if (!is_closed) {
      left_behind_ = std::exchange(page_, page_for(ui_, stops_[++index_].shown));
    }
  }

  Ui& ui_;
  std::string folder_;
  std::vector<Stop> stops_;
  std::size_t index_ = 0;
  std::unique_ptr<Page> page_;
  std::unique_ptr<Page> left_behind_;  // Its handler may still be running.
};

}  // namespace

void open_tour(Ui& ui) {
  ui.open(std::make_shared<Tour>(ui));
}

}  // namespace cmdq::tui
