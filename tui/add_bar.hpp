#pragma once

#include "core/agents/interactive/skills.hpp"
#include "core/history/catalog.hpp"
#include "tui/draft.hpp"
#include "tui/suggestions.hpp"
#include "tui/task_extras.hpp"

namespace cmdq::tui {

class AddBar {
 public:
  // `on_added` gets the new task.
  AddBar(Ui& ui, std::function<void(TaskId)> on_added, Handler on_click);
  AddBar(const AddBar&) = delete;
  AddBar& operator=(const AddBar&) = delete;
  ~AddBar();

  // With the Path target. The draft stays.
  void aim_at(const std::string& folder);
  // The name of the account that a task would go to.
  std::string account_among(const std::vector<Account>& accounts);

  Offers offers();
  void take(const Key& key);
  void paste(const std::string& text);
  void insert(const std::string& text) { draft_.editor.insert(text); }
  void keep_draft();

  // Lays it out for draw(), and returns its height.
  int lay_out(Size room, bool has_focus);
  Element draw(Painter& painter, bool has_focus);

 private:
  enum class Target : std::uint8_t { path, session, interactive };

  void submit(bool to_queue);
  void start_interactive();
  app::TargetSpec target_spec() const;
  engine::Home home();
  void pick_target();
  void pick_extras();
  attachments::List sessions_attachments();
  void count_numbers_taken();
  Lines choice_chips();

  void suggest();
  void accept_suggestion();
  std::vector<Suggestion> skills_for(const std::string& typed);
  std::vector<Suggestion> markers();

  Ui& ui_;
  std::function<void(TaskId)> on_added_;
  Handler on_click_;
  Draft draft_;
  Suggestions suggestions_;
  std::optional<std::vector<agents::Skill>> skills_;

  std::string folder_;
  Target target_ = Target::path;
  history::Listed session_;
  Account account_{.name = "claude"};
  std::string model_;
  Priority priority_ = Priority::normal;
  Extras extras_;

  std::string kept_;
  os::Path clipboard_files_;
  Lines lines_;
  int width_ = 0;
};

}  // namespace cmdq::tui
