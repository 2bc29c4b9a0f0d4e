#include "tui/add_bar.hpp"

#include "app/sessions/attachments.hpp"
#include "app/tasks/tasks.hpp"
#include "core/agents/client.hpp"
#include "core/text/text.hpp"
#include "tui/session_panels.hpp"
#include "tui/side_panels.hpp"
#include "tui/task_actions.hpp"

namespace cmdq::tui {

AddBar::AddBar(Ui& ui, std::function<void(TaskId)> on_added, Handler on_click)
    : ui_(ui),
      on_added_(std::move(on_added)),
      on_click_(std::move(on_click)),
      clipboard_files_(ui.context().paths().state_dir /
                       ("clipboard-" + std::to_string(::getpid()))) {
  insert(kept_ = app::remembered(ui.context(), "draft"));
}

AddBar::~AddBar() {
  std::error_code ignored;
  std::filesystem::remove_all(clipboard_files_, ignored);
}

void AddBar::keep_draft() {
  // Only if it has changed here, since another screen may have kept one too.
  if (std::string text = draft_.as_plain_text(); text != kept_) {
    app::remember(ui_.context(), "draft", text);
    kept_ = std::move(text);
  }
}

void AddBar::aim_at(const std::string& folder) {
  folder_ = folder;
  target_ = Target::path;
  draft_.numbers_taken = 0;
  skills_.reset();
  suggestions_.offer({});
}

std::string AddBar::account_among(const std::vector<Account>& accounts) {
  const engine::Home chosen = home();
  const auto found = std::ranges::find(
      accounts, chosen, [](const Account& each) { return engine::Home{each.agent, each.home}; });
  return found == accounts.end() ? account_.name : found->name;
}

engine::Home AddBar::home() {
  return {account_.agent,
          account_.home.empty() ? ui_.context().caller.client_home(account_.agent) : account_.home};
}

Offers AddBar::offers() {
  const Handler new_line = [this] {
    insert("\n");
    suggest();
  };
  Offers all;
  if (suggestions_.is_open()) {
    all.push_back({"tab", ui_.say("Accept"), [this] { accept_suggestion(); }});
    all.push_back(unlisted({"esc", "", [this] { suggestions_.offer({}); }}));
  }
  // Only after an arrow, or "# heading" could not be typed.
  if (suggestions_.takes_several() && suggestions_.is_browsed()) {
    all.push_back({"space", ui_.say("Select"), [this] { suggestions_.tick(); }});
  }
  const bool is_task = target_ != Target::interactive;
  all.push_back({"enter", is_task ? ui_.say("To Do") : ui_.say("Open the terminal"),
                 [this] { submit(false); }});
  all.push_back({"ctrl+r", ui_.say("Queue"), [this] { submit(true); }, is_task});
  all.push_back({"alt+enter", ui_.say("New line"), new_line});
  all.push_back(unlisted({"ctrl+j", "", new_line}));
  all.push_back(ui_.offer(Action::attach, [this] {
    ask_for_attachment(ui_, folder_, [this](const app::NewAttachment& given) {
      draft_.add(given.kind, given.value);
    });
  }));
  all.push_back(ui_.offer(Action::paste_image, [this] {
    draft_.add(std::nullopt, save_clipboard_image(clipboard_files_));
  }));
  // The chips show these.
  all.push_back(unlisted(ui_.offer(Action::pick_target, [this] { pick_target(); })));
  all.push_back(unlisted(ui_.offer(Action::pick_agent, [this] {
    pick_account(ui_, [this](const Account& account) {
      model_ = account.agent == account_.agent ? model_ : "";
      account_ = account;
      skills_.reset();
      if (target_ == Target::session && session_.home.agent != account.agent) {
        aim_at(std::string(folder_));
      }
    });
  })));
  all.push_back(unlisted(ui_.offer(Action::pick_model, [this] {
    pick_model(ui_, target_ == Target::session ? session_.home.agent : account_.agent,
               [this](const std::string& model) { model_ = text::trim(model); });
  })));
  all.push_back(unlisted(ui_.offer(Action::pick_priority, [this] {
    pick_priority(ui_, priority_, [this](Priority priority) { priority_ = priority; });
  })));
  all.push_back(unlisted(ui_.offer(Action::pick_options, [this] { pick_extras(); })));
  return all;
}

void AddBar::take(const Key& key) {
  if (suggestions_.take(key)) {
    return;
  }
  if (const auto pending = draft_.attachments();
      key.name == "backspace" && draft_.editor.empty() && !pending.empty()) {
    draft_.remove(pending.back().token);
  } else if (draft_.editor.take(key)) {
    suggest();
  }
}

void AddBar::paste(const std::string& text) {
  suggestions_.offer({});
  if (target_ == Target::interactive || !draft_.take_drop(text)) {
    insert(text);
  }
}

app::TargetSpec AddBar::target_spec() const {
  if (target_ == Target::session) {
    return {.session = session_.session.id};
  }
  app::TargetSpec spec = spec_for(account_);
  spec.directory = folder_;
  return spec;
}

void AddBar::submit(bool to_queue) {
  suggestions_.offer({});
  if (target_ == Target::interactive) {
    start_interactive();
    return;
  }
  if (text::is_blank(draft_.prompt())) {
    ui_.tell(ui_.say("Say what the agent should do."), Tone::warning);
    return;
  }
  count_numbers_taken();
  app::TaskSpec spec = draft_.spec();
  spec.target = target_spec();
  spec.priority = name_of(priority_);
  spec.model = model_.empty() ? std::nullopt : std::optional(model_);
  spec.todo = !to_queue;
  extras_.put_into(spec, account_.agent, {});
  const auto then = [this, to_queue](const app::Addition& added) {
    const TaskId id = added.view.task.id;
    draft_.clear();
    keep_draft();
    on_added_(id);
    ui_.tell(
        to_queue
            ? ui_.say("Queued {}.", label(id))
            : ui_.say(
                  "Added {} to To Do. It will not run until promoted ({}); Ctrl-R queues at once.",
                  label(id), key_label(ui_.key_of(Action::promote))));
  };
  ui_.run(call(app::add_task, spec).then(then, Wait::until_done));
}

void AddBar::start_interactive() {
  if (draft_.has_more_than_text()) {
    throw std::runtime_error(
        ui_.say("An Interactive session takes no attachments, markers or images. Remove them, or "
                "choose another target."));
  }
  const std::string prompt = draft_.prompt();
  open_terminal(ui_,
                {.target = target_spec(),
                 .prompt = text::is_blank(prompt) ? std::nullopt : std::optional(prompt),
                 .model = model_.empty() ? std::nullopt : std::optional(model_)},
                [this] {
                  draft_.clear();
                  keep_draft();
                  target_ = Target::path;  // Or one more Enter would open a second one.
                });
}

void AddBar::pick_target() {
  const auto aim = [this](Target target) {
    aim_at(std::string(folder_));
    target_ = target;
  };
  const auto take_session = [this, aim](const history::Listed& listed) {
    aim(Target::session);
    session_ = listed;
    count_numbers_taken();
  };
  choose(ui_, ui_.say("Target"),
         {{ui_.say("Path"), [aim] { aim(Target::path); }, ui_.say("A new session in a folder.")},
          {ui_.say("Session"), [this, take_session] { pick_session(ui_, folder_, take_session); },
           ui_.say("A conversation that exists already.")},
          {ui_.say("Interactive"), [aim] { aim(Target::interactive); },
           ui_.say("A terminal, with the text as its first message.")}});
}

void AddBar::pick_extras() {
  choose(ui_, ui_.say("Options"),
         choices_for(ui_, extras_, [this](const Extras& extras) { extras_ = extras; }));
}

attachments::List AddBar::sessions_attachments() {
  if (target_ != Target::session) {
    return {};
  }
  return app::attachments_in(ui_.context(), session_.home, session_.session.id, folder_);
}

void AddBar::count_numbers_taken() {
  const attachments::List existing = sessions_attachments();
  draft_.numbers_taken =
      existing.empty() ? 0
                       : std::ranges::max(existing, {}, &attachments::Attachment::number).number;
}

void AddBar::suggest() {
  const std::string word(text::first_bytes(draft_.editor.word(), 1024));
  if (word.starts_with('/')) {
    suggestions_.offer(skills_for(word.substr(1)));
  } else if (word.starts_with('@')) {
    suggestions_.offer(app::complete_mention(ui_.context().caller, folder_, word.substr(1)));
  } else {
    suggestions_.offer(word == "#" ? markers() : std::vector<Suggestion>(), true);
  }
}

void AddBar::accept_suggestion() {
  const std::vector<Suggestion> chosen = suggestions_.chosen();
  const bool are_markers = suggestions_.takes_several();
  draft_.editor.replace_word("");
  for (const Suggestion& each : chosen) {
    // This task's own go in as tokens, whose numbers follow any later change.
    for (const std::string& part : are_markers ? text::split(each.value, ' ') : Words{each.value}) {
      const auto token = are_markers ? text::parse_number<int>(part) : std::nullopt;
      token ? draft_.editor.insert_token(*token) : insert(part);
      insert(are_markers ? " " : "");
    }
  }
  suggest();
}

std::vector<Suggestion> AddBar::skills_for(const std::string& typed) {
  const auto [agent, directory] = target_ == Target::session ? session_.home : home();
  if (!traits_of(agent).has_skills) {
    return {};
  }
  if (!skills_) {
    skills_ = agents::find_skills(agents::client_directory(agent, directory), folder_);
  }
  return app::complete_skill(*skills_, typed);
}

std::vector<Suggestion> AddBar::markers() {
  std::vector<Suggestion> singles;
  Words numbers;
  Words tokens;
  for (const attachments::Attachment& each : sessions_attachments()) {
    const std::string marker = "[attach:" + numbers.emplace_back(std::to_string(each.number)) + ']';
    singles.push_back({marker, marker, each.name, phrase("the session's")});
  }
  for (const Draft::Item& item : draft_.attachments()) {
    singles.push_back({tokens.emplace_back(std::to_string(item.token)), draft_.label(item.token),
                       item.name(), phrase("this task's")});
  }
  if (singles.empty()) {
    return {};
  }
  std::vector<Suggestion> all{{"[attach]", "[attach]", ui_.say("All attachments")}};
  if (!numbers.empty() && !tokens.empty()) {
    all.push_back({"[attach:" + text::join(numbers, ",") + ']', ui_.say("All of the session's")});
    all.push_back({text::join(tokens, " "), ui_.say("All of this task's")});
  }
  std::ranges::move(singles, std::back_inserter(all));
  return all;
}

Lines AddBar::choice_chips() {
  const Offers all = offers();
  Lines chips;
  const auto chip = [&](Action action, const std::string& value) {
    const std::string key = ui_.key_of(action);
    const std::string label = ui_.say(config::shortcut_for(action).label);
    const Handler run = [this, pick = std::ranges::find(all, label, &Offer::label)->run] {
      on_click_();
      pick();
    };
    Line& line = chips.emplace_back();
    line.emplace_back(key.empty() ? "" : key_label(key) + ' ', Tone::accent, Face::regular, run);
    line.emplace_back(' ' + text::fit(text::one_line(value), 28) + ' ', Tone::plain, Face::chip,
                      run);
  };
  const std::array targets{ui_.say("Path"), ui_.say("Session"), ui_.say("Interactive")};
  chip(Action::pick_target,
       targets.at(static_cast<std::size_t>(target_)) + ' ' +
           (target_ == Target::session ? app::short_id(session_.home.agent, session_.session.id)
                                       : app::project_name(folder_)));
  chip(Action::pick_agent,
       target_ == Target::session ? std::string(name_of(session_.home.agent)) : account_.name);
  chip(Action::pick_model, model_.empty() ? ui_.say("default model") : model_);
  if (target_ != Target::interactive) {
    chip(Action::pick_priority, ui_.say(name_of(priority_)));
    const std::string extras = extras_.summary(ui_);
    chip(Action::pick_options, extras.empty() ? ui_.say("Options") : extras);
  }
  return chips;
}

int AddBar::lay_out(Size room, bool has_focus) {
  width_ = room.width;
  const int width = width_ - 4;
  lines_ = has_focus ? suggestions_.rows(ui_.language(), width, [this] { accept_suggestion(); })
                     : Lines();
  const int most_rows = has_focus && lines_.empty() ? std::max(room.height / 4, 1) : 2;
  Lines text = draft_.editor.rows(width, most_rows, has_focus,
                                  [this](int token) { return draft_.label(token); });
  if (draft_.editor.empty()) {
    text.front().emplace_back(
        has_focus ? ui_.say("What should the agent do?  / skills  @ files  # attachments")
                  : ui_.say("Press {} and say what the agent should do.",
                            key_label(ui_.key_of(Action::add))),
        Tone::dim);
  }
  std::ranges::move(text, std::back_inserter(lines_));
  Lines pending;
  for (const Draft::Item& item : draft_.attachments()) {
    pending.push_back(
        {{' ' + std::to_string(draft_.number_of(item.token)) + ' ' + item.name() + ' ', Tone::code,
          Face::chip},
         {"× ", Tone::bad, Face::chip, [this, token = item.token] { draft_.remove(token); }}});
  }
  std::ranges::move(flowed(pending, width), std::back_inserter(lines_));
  std::ranges::move(flowed(choice_chips(), width), std::back_inserter(lines_));
  return static_cast<int>(lines_.size()) + 2;
}

Element AddBar::draw(Painter& painter, bool has_focus) {
  ftxui::Elements rows;
  for (const Line& line : lines_) {
    rows.push_back(painter.line(Line{gap(1)} + clipped(line, width_ - 3)));
  }
  const Element box =
      painter.box({{ui_.say("Add"), has_focus ? Tone::accent : Tone::plain, Face::bold}},
                  std::move(rows), {width_, static_cast<int>(lines_.size()) + 2}, has_focus);
  return painter.with(box, {.click = on_click_});
}

}  // namespace cmdq::tui
