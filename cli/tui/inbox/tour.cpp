#include "cli/tui/inbox/tour.hpp"

#include "cli/tui/inbox/page.hpp"
#include "core/inbox/review.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

using inbox::Kind;

struct Stop {
  std::string advice;
  Shown shown;
};

std::vector<Stop> tour_stops(Desk& desk) {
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
  const std::string mode = key_label(desk.key_of(Action::mode));
  return {
      {desk.say("Whatever needs you comes here, one card at a time. These are samples, and touch "
                "nothing. y allows; n refuses and says why."),
       sample(Kind::permission, "Bash: npm test", inbox::Text{})},
      {desk.say("A question takes an option, or your own words. The session's own dialog works "
                "too, and the first answer wins."),
       sample(Kind::question, "",
              inbox::Questions{
                  {"Which database?", {{"SQLite", "One file"}, {"PostgreSQL", "A server"}}}})},
      {desk.say("In review mode, a turn that changed files comes as its diff. Comment on a line "
                "with c, then send with s, or approve with a."),
       sample(Kind::review, "", inbox::Changes{.diff = {cart}, .is_read = true})},
      {desk.say("{} changes a project's mode. In step mode, each edit waits for your yes. In vibe "
                "mode, nothing is reviewed.",
                mode),
       sample(Kind::edit, "", cart)},
      {desk.say("In quiz mode, you answer questions about what changed, and the model grades you."),
       sample(Kind::quiz, "",
              inbox::Changes{
                  .quiz = {{.hunk = cart,
                            .text = "What happened to an empty cart before this change?"}}})},
      {desk.say("Sessions can propose messages to each other. With no card left, the inbox shows a "
                "tab for each live session."),
       sample(Kind::tell, "From an agent in ~/api",
              inbox::Text{"The /orders endpoint is merged."})}};
}

class Tour : public Layer {
 public:
  explicit Tour(Desk& desk)
      : desk_(desk),
        folder_(desk.folder()),
        stops_(tour_stops(desk)),
        page_(page_for(desk, stops_.front().shown)) {
    desk.rehearsal = [this](const Call& call) { rehearse(call); };
  }
  ~Tour() override { desk_.rehearsal = nullptr; }

  std::optional<std::string> folder() const override { return folder_; }

  Offers offers() override {
    Offers all = page_->offers();
    const Handler end = [this] { is_closed = true; };
    all.insert(all.end(), {{"space", desk_.say("Next"), [this] { go_on(); }},
                           {"esc", desk_.say("End the tour"), end},
                           unlisted(desk_.offer(Action::quit, end))});
    return all;
  }

  void take(const Key& key) override { page_->take(key); }

  Element draw(Painter& painter, Size room) override {
    const std::string title =
        desk_.say("Tour") + ' ' + std::to_string(index_ + 1) + '/' + std::to_string(stops_.size());
    Lines advice =
        wrapped({{title + "  ", Tone::accent, Face::bold}, stops_[index_].advice}, room.width - 2);
    for (Line& line : advice) {
      line.insert(line.begin(), gap(1));
    }
    const Size size{room.width, std::max(room.height - static_cast<int>(advice.size()), 3)};
    return ftxui::vbox(
        {painter.lines(advice),
         draw_card(painter,
                   {{title_of(desk_, stops_[index_].shown.card), Tone::accent, Face::bold}}, *page_,
                   size)});
  }

 private:
  void go_on() {
    is_closed = index_ + 1 == stops_.size();
    if (!is_closed) {
      left_behind_ = std::exchange(page_, page_for(desk_, stops_[++index_].shown));
    }
  }

  void rehearse(const Call& call) {
    if (call.words.front() == "review") {
      change_sample(call, std::get<inbox::Changes>(stops_[index_].shown.content));
    } else {
      go_on();
    }
    if (call.then && call.words.front() != "quiz") {
      call.then("");
    }
    desk_.messages.clear();
  }

  static void change_sample(const Call& call, inbox::Changes& changes) {
    const Words& words = call.words;
    if (words.at(1) == "tick") {
      toggle_tick(changes, words.back());
    } else if (words.at(1) == "uncomment") {
      changes.comments.erase(changes.comments.begin() + std::stoi(words.back()) - 1);
    } else {
      inbox::Comment comment = inbox::parse_place(changes, words.at(words.size() - 2));
      comment.is_on_removed = words.at(3) == "--removed";
      comment.text = call.input;
      add_comment(changes, comment);
    }
  }

  Desk& desk_;
  std::string folder_;
  std::vector<Stop> stops_;
  std::size_t index_ = 0;
  std::unique_ptr<Page> page_;
  std::unique_ptr<Page> left_behind_;  // Its handler may still be running.
};

}  // namespace

void open_tour(Desk& desk) {
  if (!desk.rehearsal) {
    desk.open(std::make_shared<Tour>(desk));
  }
}

}  // namespace cmdq::cli::tui
