#include "cli/tui/add_bar.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/client.hpp"
#include "cli/live/addressee.hpp"
#include "cli/named_session.hpp"
#include "cli/terminal.hpp"
#include "cli/tui/card_actions.hpp"
#include "cli/tui/dialogs.hpp"
#include "cli/tui/session_panels.hpp"
#include "cli/tui/side_panels.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {

AddBar::AddBar(Desk& desk, std::function<void(TaskId)> on_added, Handler on_click)
    : desk_(desk),
      on_added_(std::move(on_added)),
      on_click_(std::move(on_click)),
      clipboard_files_(desk.context().paths().state_dir /
                       ("clipboard-" + std::to_string(::getpid()))) {
  insert(kept_ = desk.store().screen_state("draft"));
}

AddBar::~AddBar() {
  std::error_code ignored;
  std::filesystem::remove_all(clipboard_files_, ignored);
}

void AddBar::keep_draft() {
  // Only if it has changed here, since another screen may have kept one too.
  if (std::string text = draft_.as_plain_text(); text != kept_) {
    desk_.store().save_screen_state("draft", text);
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

std::string AddBar::account() {
  return account_.home.empty() ? desk_.store()
                                     .find_account(account_.agent, client_home(account_.agent))
                                     .value_or(account_.name)
                               : account_.name;
}

Offers AddBar::offers() {
  const Handler new_line = [this] {
    insert("\n");
    suggest();
  };
  Offers all;
  if (suggestions_.is_open()) {
    all.push_back({"tab", desk_.say("Accept"), [this] { accept_suggestion(); }});
    all.push_back(unlisted({"esc", "", [this] { suggestions_.offer({}); }}));
  }
  // Only after an arrow, or "# heading" could not be typed.
  if (suggestions_.takes_several() && suggestions_.is_browsed()) {
    all.push_back({"space", desk_.say("Select"), [this] { suggestions_.tick(); }});
  }
  const bool is_task = target_ != Target::interactive;
  all.push_back({"enter", is_task ? desk_.say("To Do") : desk_.say("Open the terminal"),
                 [this] { submit(false); }});
  all.push_back({"ctrl+r", desk_.say("Queue"), [this] { submit(true); }, is_task});
  all.push_back({"alt+enter", desk_.say("New line"), new_line});
  all.push_back(unlisted({"ctrl+j", "", new_line}));
  all.push_back(desk_.offer(Action::attach, [this] {
    ask_for_attachment(desk_, folder_, [this](const std::string& option, const std::string& value) {
      draft_.add(option, value);
    });
  }));
  all.push_back(desk_.offer(Action::paste_image, [this] {
    draft_.add("--image", save_clipboard_image(clipboard_files_));
  }));
  // The chips show these.
  all.push_back(unlisted(desk_.offer(Action::pick_target, [this] { pick_target(); })));
  all.push_back(unlisted(desk_.offer(Action::pick_agent, [this] {
    pick_account(desk_, [this](const Account& account) {
      model_ = account.agent == account_.agent ? model_ : "";
      account_ = account;
      skills_.reset();
      if (target_ == Target::session && session_.home.agent != account.agent) {
        aim_at(std::string(folder_));
      }
    });
  })));
  all.push_back(unlisted(desk_.offer(Action::pick_model, [this] {
    pick_model(desk_, target_ == Target::session ? session_.home.agent : account_.agent,
               [this](const std::string& model) { model_ = text::trim(model); });
  })));
  all.push_back(unlisted(desk_.offer(Action::pick_priority, [this] {
    pick_priority(desk_, priority_, [this](Priority priority) { priority_ = priority; });
  })));
  all.push_back(unlisted(desk_.offer(Action::pick_options, [this] { pick_extras(); })));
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

Words AddBar::target_options() {
  Words words = target_ == Target::session ? Words{"--session-id", session_.session.id}
                                           : Words{"-C", folder_};
  if (target_ != Target::session) {
    words.push_back(account_.home.empty() ? "--agent=" + std::string(name_of(account_.agent))
                                          : "--account=" + account_.name);
  }
  if (!model_.empty()) {
    words.push_back("--model=" + model_);
  }
  return words;
}

void AddBar::submit(bool to_queue) {
  suggestions_.offer({});
  if (target_ == Target::interactive) {
    start_interactive();
    return;
  }
  if (text::is_blank(draft_.prompt())) {
    desk_.tell(desk_.say("Say what the agent should do."), Tone::warning);
    return;
  }
  count_numbers_taken();
  Words words{"add", "-", "--json", "--priority=" + std::string(name_of(priority_))};
  if (!to_queue) {
    words.emplace_back("--todo");
  }
  std::ranges::copy(target_options(), std::back_inserter(words));
  std::ranges::copy(draft_.options(), std::back_inserter(words));
  std::ranges::copy(extras_.options(account_.agent, {}), std::back_inserter(words));
  const auto then = [this, to_queue](const std::string& output) {
    const TaskId id{nlohmann::json::parse(output).at("id").get<std::int64_t>()};
    draft_.clear();
    keep_draft();
    on_added_(id);
    desk_.tell(
        to_queue
            ? desk_.say("Queued {}.", label(id))
            : desk_.say(
                  "Added {} to To Do. It will not run until promoted ({}); Ctrl-R queues at once.",
                  label(id), key_label(desk_.key_of(Action::promote))));
  };
  desk_.run(
      {.words = std::move(words), .input = draft_.prompt(), .then = then, .must_finish = true});
}

void AddBar::start_interactive() {
  if (draft_.has_more_than_text()) {
    throw std::runtime_error(
        desk_.say("An Interactive session takes no attachments, markers or images. Remove them, or "
                  "choose another target."));
  }
  Words words = target_options();
  const std::string prompt = draft_.prompt();
  if (!text::is_blank(prompt)) {
    words.emplace_back("--file=-");
  }
  open_terminal(desk_, std::move(words), prompt, [this] {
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
  choose(
      desk_, desk_.say("Target"),
      {{desk_.say("Path"), [aim] { aim(Target::path); }, desk_.say("A new session in a folder.")},
       {desk_.say("Session"), [this, take_session] { pick_session(desk_, folder_, take_session); },
        desk_.say("A conversation that exists already.")},
       {desk_.say("Interactive"), [aim] { aim(Target::interactive); },
        desk_.say("A terminal, with the text as its first message.")}});
}

void AddBar::pick_extras() {
  choose(desk_, desk_.say("Options"),
         choices_for(desk_, extras_, [this](const Extras& extras) { extras_ = extras; }));
}

attachments::List AddBar::sessions_attachments() {
  if (target_ != Target::session) {
    return {};
  }
  return desk_.store().attachments_of(
      live::target_of(desk_.store(), session_.home, session_.session.id, folder_).conversation.id);
}

void AddBar::count_numbers_taken() {
  const attachments::List existing = sessions_attachments();
  draft_.numbers_taken =
      existing.empty() ? 0
                       : std::ranges::max(existing, {}, &attachments::Attachment::number).number;
}

void AddBar::suggest() {
  const std::string word(text::first_bytes(draft_.editor.word(), 1024));
  if (word.starts_with('/') && draft_.editor.is_in_first_word()) {
    suggestions_.offer(skills_for(word.substr(1)));
  } else if (word.starts_with('@')) {
    std::vector<Suggestion> files = complete_path(folder_, word.substr(1), false);
    for (Suggestion& file : files) {
      // A folder is left open, to go on into it.
      const bool has_space = text::contains(file.value, " ");
      const bool is_complete = has_space || !file.value.ends_with('/');
      file.value = (has_space ? "@\"" : "@") +
                   file.value.append(has_space ? "\"" : "").append(is_complete ? " " : "");
    }
    suggestions_.offer(std::move(files));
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
  const live::Home home =
      target_ == Target::session
          ? session_.home
          : live::Home{account_.agent,
                       account_.home.empty() ? client_home(account_.agent) : account_.home};
  if (!traits_of(home.agent).has_skills) {
    return {};
  }
  if (!skills_) {
    skills_ =
        agents::claude::find_skills(agents::client_directory(home.agent, home.directory), folder_);
  }
  const std::array sources{desk_.say("Project"), desk_.say("User"), desk_.say("Plugin")};
  std::vector<Suggestion> found;
  for (const agents::claude::Skill& skill : *skills_) {
    if (text::contains(text::folded(skill.name), text::folded(typed))) {
      found.push_back({'/' + skill.name + ' ', '/' + skill.name, skill.description,
                       sources.at(static_cast<std::size_t>(skill.source))});
    }
  }
  std::ranges::stable_partition(
      found, [&](const Suggestion& each) { return each.label.starts_with('/' + typed); });
  return found;
}

std::vector<Suggestion> AddBar::markers() {
  std::vector<Suggestion> singles;
  Words numbers;
  Words tokens;
  for (const attachments::Attachment& each : sessions_attachments()) {
    const std::string marker = "[attach:" + numbers.emplace_back(std::to_string(each.number)) + ']';
    singles.push_back({marker, marker, each.name, desk_.say("the session's")});
  }
  for (const Draft::Item& item : draft_.attachments()) {
    singles.push_back({tokens.emplace_back(std::to_string(item.token)), draft_.label(item.token),
                       item.name(), desk_.say("this task's")});
  }
  if (singles.empty()) {
    return {};
  }
  std::vector<Suggestion> all{{"[attach]", "[attach]", desk_.say("All attachments")}};
  if (!numbers.empty() && !tokens.empty()) {
    all.push_back({"[attach:" + text::join(numbers, ",") + ']', desk_.say("All of the session's")});
    all.push_back({text::join(tokens, " "), desk_.say("All of this task's")});
  }
  std::ranges::move(singles, std::back_inserter(all));
  return all;
}

Lines AddBar::choice_chips() {
  const Offers all = offers();
  Lines chips;
  const auto chip = [&](Action action, const std::string& value) {
    const std::string key = desk_.key_of(action);
    const std::string label = desk_.say(config::shortcut_for(action).label);
    const Handler run = [this, pick = std::ranges::find(all, label, &Offer::label)->run] {
      on_click_();
      pick();
    };
    Line& line = chips.emplace_back();
    line.emplace_back(key.empty() ? "" : key_label(key) + ' ', Tone::accent, Face::regular, run);
    line.emplace_back(' ' + text::fit(text::one_line(value), 28) + ' ', Tone::plain, Face::chip,
                      run);
  };
  const std::array targets{desk_.say("Path"), desk_.say("Session"), desk_.say("Interactive")};
  chip(Action::pick_target,
       targets.at(static_cast<std::size_t>(target_)) + ' ' +
           (target_ == Target::session ? short_id(session_.home.agent, session_.session.id)
                                       : project_name(folder_)));
  chip(Action::pick_agent,
       target_ == Target::session ? std::string(name_of(session_.home.agent)) : account_.name);
  chip(Action::pick_model, model_.empty() ? desk_.say("default model") : model_);
  if (target_ != Target::interactive) {
    chip(Action::pick_priority, desk_.say(name_of(priority_)));
    const std::string extras = extras_.summary(desk_);
    chip(Action::pick_options, extras.empty() ? desk_.say("Options") : extras);
  }
  return chips;
}

int AddBar::lay_out(Size room, bool has_focus) {
  width_ = room.width;
  const int width = width_ - 4;
  lines_ = has_focus ? suggestions_.rows(width, [this] { accept_suggestion(); }) : Lines();
  const int most_rows = has_focus && lines_.empty() ? std::max(room.height / 4, 1) : 2;
  Lines text = draft_.editor.rows(width, most_rows, has_focus,
                                  [this](int token) { return draft_.label(token); });
  if (draft_.editor.empty()) {
    text.front().emplace_back(
        has_focus ? desk_.say("What should the agent do?  / skills  @ files  # attachments")
                  : desk_.say("Press {} and say what the agent should do.",
                              key_label(desk_.key_of(Action::add))),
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
      painter.box({{desk_.say("Add"), has_focus ? Tone::accent : Tone::plain, Face::bold}},
                  std::move(rows), {width_, static_cast<int>(lines_.size()) + 2}, has_focus);
  return painter.with(box, {.click = on_click_});
}

}  // namespace cmdq::cli::tui
