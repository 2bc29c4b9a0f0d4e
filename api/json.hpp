#pragma once

#include <nlohmann/json.hpp>

#include "app/backlog/backlog.hpp"
#include "app/landing/landing.hpp"
#include "app/outbox/outbox.hpp"
#include "app/reports/reports.hpp"
#include "app/sessions/attachments.hpp"
#include "app/sessions/live_sessions.hpp"
#include "app/setup/setup.hpp"
#include "app/tasks/completion.hpp"
#include "app/tasks/tasks.hpp"
#include "app/transcripts/transcripts.hpp"
#include "core/language/language.hpp"

namespace cmdq::api {

using Json = nlohmann::ordered_json;

// On one line. Bytes that are not UTF-8 are replaced.
std::string dumped(const Json& document);

// These give null for nothing.
Json text_or_null(const std::optional<std::string>& text);
Json unless_empty(const std::string& text);
Json time_or_null(std::optional<WallTime> time);
Json id_or_null(std::optional<TaskId> id);

// A file's diff, to be shown with its syntax and its changed words.
struct StyledDiff {
  git::FileDiff file;
};
// The settings with all that it takes to offer them for editing.
struct SettingsForm {
  config::Settings values;
  bool is_of_a_project = false;
};

// The results of operations as JSON, which is what --json prints. Scripts depend on these
// documents: add fields, and change none. Their sentences are in English unless the page asks for
// Korean.
class JsonWriter {
 public:
  // Advice names `program` as the command to run.
  explicit JsonWriter(const std::string& program, std::string_view language = "en")
      : program_(program), language_(language, program) {}

  template <class Item>
  Json of(const std::vector<Item>& items) const {
    Json array = Json::array();
    for (const Item& item : items) {
      array.push_back(of(item));
    }
    return array;
  }
  static Json of(const Json& ready) { return ready; }
  // Null if it is empty.
  Json of(const Message& words) const { return unless_empty(language_.say(words)); }

  // json_tasks.cpp
  Json of(const app::TaskView& view) const;
  Json of(const app::Addition& added) const { return of(added.view); }
  Json of(const app::TaskDetails& details) const;
  Json of(const app::Liveness& live) const;
  static Json of(const app::Removal& removal);
  Json of(const app::TaskDiff& diff) const;
  Json of(const app::Merge& merge) const;
  Json of(const app::WorkMoved& moved) const;
  Json of(const app::ProjectSetup& setup) const;
  Json of(const git::FileDiff& file) const;
  static Json result_of(const app::TaskView& view);

  // json_backlog.cpp
  Json of(const app::Batch& batch) const { return of(batch.changed); }
  Json of(const app::Imported& imported) const;
  static Json of(const app::RoutineView& view);
  // As a plan that can be imported.
  static Json as_plan(const std::vector<app::TaskView>& views);

  // json_reports.cpp
  Json of(const app::Overview& overview) const;
  Json usage_of(const app::Overview& overview) const;
  static Json of(const Account& account);
  static Json of(const app::SpendingRow& row);
  Json of(const Event& event) const;
  Json of(const app::Plan& plan) const;
  Json of(const app::Digest& digest) const;
  Json of(const app::DigestEntry& entry) const;
  Json of(const app::SetupChanges& setup) const;
  static Json of(const config::Settings& settings);
  static Json of(const config::Change& change) { return of_value(change.value); }
  static Json of_value(const config::Value& value);
  static Json of(const app::Update& update);
  static Json of(const app::Day& day);
  static Json of(const app::AccountsHabits& learnt);
  static Json of(const app::WebServer& server);
  static Json of(const app::Pairing& pairing);
  static Json of(const WebKey& device);
  static Json of_checkup(const std::vector<app::Finding>& findings, const os::Paths& paths);

  // json_sessions.cpp
  static Json of(const history::Listed& listed);
  static Json of(const app::ResumeCommand& resume);
  Json of(const app::Exported& exported) const;
  static Json of(const Bookmark& bookmark);
  static Json of(const app::BookmarkView& view) { return of(view.bookmark); }
  static Json of(const app::RemovedBookmark& removed);
  static Json of(const app::AttachmentView& view);
  static Json of(const app::AttachmentContent& content);
  // As a terminal, and as something to send a message to.
  Json of(const app::LiveSession& session) const;
  static Json of_addressees(const std::vector<app::LiveSession>& sessions);
  Json of(const app::Sent& sent) const;
  static Json of(const outbox::Proposal& proposal);
  Json of(const std::vector<app::OutboxView>& outboxes) const;
  static Json of(const outbox::Snippet& snippet);
  static Json of(const app::Progress& progress);

  // json_views.cpp. Only a front end asks for these.
  Json of(const app::Board& board) const;
  static Json of(const app::Possibilities& possible);
  Json of(const app::FeedEntry& entry) const;
  Json of(const app::Suggestion& suggestion) const;
  static Json of(const StyledDiff& diff);
  Json of(const SettingsForm& form) const;
  Json of(const app::SessionAtHand& at_hand) const;
  static Json of(const app::Exchange& exchange);
  static Json of(const app::Asked& asked);
  static Json of(const app::Upload& upload);
  static Json of(const app::Download& download);

  // json_inbox.cpp
  Json of(const app::CardView& view) const;
  Json of(const app::QuizStep& step) const { return of(step.view); }
  Json of(const app::Answered& answered) const;
  static Json of(const app::ProjectMode& mode);

 private:
  Json account_in(const app::Overview& overview, const Account& account) const;
  // "reason", "reason_code" and "next_step", added to the object.
  Json with_reason(Json object, const Message& reason, const Message& advice) const;

  std::string program_;
  language::Language language_;
};

}  // namespace cmdq::api
