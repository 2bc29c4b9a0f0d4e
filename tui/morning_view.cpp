#include "tui/morning_view.hpp"

#include <future>

#include "app/reports/reports.hpp"
#include "app/tasks/tasks.hpp"
#include "cli/print/print.hpp"
#include "core/language/refusal.hpp"
#include "core/os/platform.hpp"
#include "core/queue/delivery.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"
#include "tui/global_keys.hpp"
#include "tui/preview.hpp"
#include "tui/scroll.hpp"
#include "tui/task_actions.hpp"
#include "tui/task_entry.hpp"

namespace cmdq::tui {
namespace {

class MorningView : public Layer, public std::enable_shared_from_this<MorningView> {
 public:
  // The list keeps its order while it is walked, whatever becomes of its tasks.
  MorningView(Ui& ui, app::Digest digest)
      : ui_(ui), folder_(ui.folder()), digest_(std::move(digest)), preview_(ui) {
    const auto add = [this](TaskId id) {
      if (std::ranges::count(ids_, id) == 0) {
        ids_.push_back(id);
      }
    };
    for (const app::DigestEntry& entry : digest_.needing) {
      add(entry.view.task.id);
    }
    std::ranges::for_each(digest_.ready, add);
    for (const app::DigestEntry& entry : digest_.finished) {
      add(entry.view.task.id);
    }
    load();
  }

  std::optional<std::string> folder() const override {
    return current() == nullptr ? folder_ : current()->task.conversation.project();
  }
  void refresh() override { load(); }
  void take(const Key& key) override {
    step(rows_to_move(key, 5, static_cast<int>(views_.size())).value_or(0));
  }

  Offers offers() override {
    Offers all = current() == nullptr ? Offers() : decisions(current()->task.id);
    const Handler close = [this] { is_closed = true; };
    all.insert(all.end(), {ui_.offer(
                               Action::down, [this] { step(1); }, ui_.say("Next")),
                           unlisted({"space", "", [this] { step(1); }}),
                           unlisted(ui_.offer(Action::up, [this] { step(-1); })),
                           {"ctrl+g", ui_.say("Merge all that is ready"),
                            [this] { merge_the_rest(); }, !unmerged().empty()},
                           {"esc", ui_.say("Back"), close},
                           unlisted(ui_.offer(Action::quit, close))});
    for (const Offers& more : {preview_.scrolling_offers(), global_offers(ui_)}) {
      std::ranges::transform(more, std::back_inserter(all), unlisted);
    }
    return all;
  }

  Element draw(Painter& painter, Size room) override {
    const bool is_beside = room.width >= Preview::from_width;
    const int width = is_beside ? room.width * 2 / 5 : room.width;
    const Lines notes = note_lines(width - 4, is_beside ? 12 : 2);
    const int wanted = static_cast<int>(notes.size()) +
                       std::min(static_cast<int>(views_.size()), room.height / 5) + 2;
    if (current() == nullptr) {
      return draw_list(painter, room, note_lines(room.width - 4, 20));
    }
    const Element list = draw_list(painter, {width, is_beside ? room.height : wanted}, notes);
    app::TaskView shown = *current();
    if (refusals_.contains(shown.task.id)) {
      shown.task.warnings.push_back(refusals_.at(shown.task.id));
    }
    const Element detail = preview_.draw(
        painter,
        is_beside ? Size{room.width - width, room.height} : Size{width, room.height - wanted},
        shown, nullptr, {});
    return is_beside ? ftxui::hbox({list, detail}) : ftxui::vbox({list, detail});
  }

 private:
  const app::TaskView* current() const {
    return index_ < std::ssize(views_) ? &views_[static_cast<std::size_t>(index_)] : nullptr;
  }
  void step(int by) {
    index_ = std::max(std::min(index_ + by, static_cast<int>(views_.size()) - 1), 0);
  }

  void load() {
    views_ = app::views_of(ui_.context(), ids_);
    step(0);
  }

  bool is_pending(TaskId id) const { return pending_.contains(id); }

  std::vector<TaskId> unmerged() const {
    std::vector<TaskId> ids;
    for (const app::TaskView& view : views_) {
      if (work_state_of(view.task) == WorkState::ready && !is_pending(view.task.id) &&
          !refusals_.contains(view.task.id)) {
        ids.push_back(view.task.id);
      }
    }
    return ids;
  }

  // The diff is in view, so those that decide ask nothing more.
  Offers decisions(TaskId id) {
    const auto possible = is_pending(id) ? std::nullopt : app::possibilities_for(ui_.context(), id);
    Offers all;
    const auto add = [&](bool app::Possibilities::* applies, Action action, const Call& what) {
      if (possible && (*possible).*applies) {
        all.push_back(ui_.offer(action, [this, id, what] {
          if (!is_too_soon()) {
            step(1);
            decide(id, what);
          }
        }));
      }
    };
    const auto discard = [id](app::Context& context) {
      context.caller.agrees_to_everything = true;
      return app::discard_task(context, id, false);
    };
    add(&app::Possibilities::can_merge, Action::merge, merging(id));
    add(&app::Possibilities::can_discard, Action::discard, ui_.telling(call(discard)));
    add(&app::Possibilities::can_merge, Action::pull_request,
        ui_.telling(call(app::open_pull_request, id, false)));
    add(&app::Possibilities::can_accept, Action::accept, call(app::accept_task, id));
    if (possible && possible->can_reply) {
      all.push_back(ui_.offer(Action::reply, [this, id] {
        ask_and_run(ui_, {.title = ui_.say("Reply to {}", label(id)), .kind = Answer::text},
                    [this, id](const std::string& words) {
                      return Call{call(app::reply_to_task, id, words).work, [this] { step(1); }};
                    });
      }));
    }
    for (Offer& offer : possible ? offers_for_task(ui_, id) : Offers()) {
      offer.is_listed = offer.key == ui_.key_of(Action::diff) ||
                        offer.key == ui_.key_of(Action::retry) ||
                        offer.key == ui_.key_of(Action::landing);
      all.push_back(std::move(offer));
    }
    return all;
  }

  Call merging(TaskId id) {
    return ui_.telling(call(app::merge_task, id, app::MergeSpec{.fix = true}));
  }

  void merge_the_rest() {
    const std::vector<TaskId> ids = unmerged();
    Words names;
    std::ranges::transform(ids, std::back_inserter(names), [](TaskId id) { return label(id); });
    if (!ids.empty()) {
      ask_yes_or_no(ui_, ui_.say("Merge {}?", text::join(names, ", ")), [this, ids] {
        std::ranges::for_each(ids, [this](TaskId id) { decide(id, merging(id)); });
      });
    }
  }

  // A check can take minutes, so the person walks on. Each decision has a worker at once, which
  // waits for the one before. So they are carried out in order, even if the screen is closed
  // meanwhile.
  void decide(TaskId id, Call what) {
    const auto done = std::make_shared<std::promise<void>>();
    const auto refusal = std::make_shared<Message>();
    what.work = [work = what.work, done, refusal,
                 turn = std::exchange(last_decision_, done->get_future())](app::Context& context) {
      turn.valid() ? turn.wait() : void();
      done->set_value_at_thread_exit();
      try {
        work(context);
      } catch (const std::exception& error) {
        *refusal = why(error);
      }
    };
    what.then = [self = shared_from_this(), id, refusal, then = what.then] {
      self->pending_.erase(id);
      if (!refusal->empty()) {
        self->refusals_[id] = *refusal;
        self->ui_.tell(label(id) + ": " + self->ui_.say(*refusal), Tone::bad);
      } else if (then) {
        then();
      }
    };
    what.wait = Wait::not_at_all;
    pending_.insert(id);
    refusals_.erase(id);
    ui_.run(what);
  }

  // A key that is doubled or held down must not decide on a task that nobody has seen.
  bool is_too_soon() {
    constexpr Millis time_to_look{400};
    const Millis time = os::awake_time();
    if (std::exchange(last_decided_at_, time) + time_to_look <= time) {
      return false;
    }
    ui_.tell(ui_.say("The card had just changed, so that key was ignored."), Tone::warning);
    return true;
  }

  Lines note_lines(int width, std::size_t most) const {
    std::string notes;
    const cli::Printer out(ui_.language(), notes);
    cli::print_digest_alerts(out, digest_);
    cli::print_digest_totals(out, digest_);
    if (const std::size_t more = digest_.more_needing + digest_.more_finished; more > 0) {
      out.line(ui_.say("{} more are in `cmdq digest`.", std::to_string(more)));
    }
    if (views_.empty()) {
      notes.insert(0, ui_.say("Nothing has finished in the last day.") + '\n');
    }
    return notes.empty() ? Lines()
                         : at_most(wrapped({{text::trim(notes), Tone::dim}}, width), most, width);
  }

  Element draw_list(Painter& painter, Size size, const Lines& notes) {
    const int height = size.height - 2 - static_cast<int>(notes.size());
    top_ = std::max(std::min(top_, index_), index_ - std::max(height, 1) + 1);
    ftxui::Elements rows;
    for (int index = top_; index < std::min(top_ + height, static_cast<int>(views_.size()));
         ++index) {
      const Task& task = views_[static_cast<std::size_t>(index)].task;
      const Line waiting{
          {is_pending(task.id) ? " ⋯" : "", Tone::warning, Face::bold},
          {refusals_.contains(task.id) ? ' ' + ui_.say("refused") : "", Tone::bad, Face::bold}};
      const Line line = Line{{index == index_ ? "▌" : " ", Tone::accent}} +
                        task_line(ui_, task, size.width - 4 - cells(waiting)) + waiting;
      rows.push_back(
          painter.with(painter.line(line, index == index_ ? Emphasis::selected : Emphasis::none),
                       {.click = [this, index] { step(index - index_); }}));
    }
    rows.push_back(ftxui::filler());
    rows.push_back(painter.lines(indented(notes, {gap(1)})));
    const Line title{
        {ui_.say("Digest"), Tone::accent, Face::bold},
        {views_.empty() ? ""
                        : "  " + std::to_string(index_ + 1) + '/' + std::to_string(views_.size()),
         Tone::dim}};
    return painter.with(painter.box(title, std::move(rows), size, true),
                        {.scroll = [this](int by) { step(by); }});
  }

  Ui& ui_;
  std::string folder_;
  app::Digest digest_;
  Preview preview_;
  std::vector<TaskId> ids_;
  std::vector<app::TaskView> views_;
  std::set<TaskId> pending_;
  std::map<TaskId, Message> refusals_;
  std::shared_future<void> last_decision_;
  Millis last_decided_at_{};
  int index_ = 0;
  int top_ = 0;
};

}  // namespace

void open_digest(Ui& ui) {
  constexpr std::size_t lines_of_a_hundred_tasks = 300;
  ui.run(call(app::make_digest, std::nullopt, lines_of_a_hundred_tasks, std::nullopt)
             .then(
                 [&ui](const app::Digest& digest) {
                   ui.open(std::make_shared<MorningView>(ui, digest));
                 },
                 Wait::until_done));
}

}  // namespace cmdq::tui
