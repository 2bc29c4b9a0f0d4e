#include "api/operations.hpp"

#include "api/plans.hpp"
#include "api/request.hpp"
#include "app/accounts/accounts.hpp"
#include "app/queue/queue.hpp"
#include "app/terminals/terminals.hpp"

namespace cmdq::api {
namespace {

// `keys` names the function's parameters after the context.
template <class Result, class... Parameters>
Operation entry(std::string_view name, std::string_view result,
                Result (*function)(app::Context&, Parameters...),
                std::array<const char*, sizeof...(Parameters)> keys = {}) {
  return {name, result,
          [function, keys](app::Context* context, Request& request, const JsonWriter& writer) {
            std::tuple<std::decay_t<Parameters>...> values;
            auto key = keys.begin();
            std::apply([&](auto&... value) { (request.read(*key++, value), ...); }, values);
            request.finish();
            return context == nullptr ? Json()
                                      : std::apply(
                                            [&](const auto&... value) {
                                              return writer.of(function(*context, value...));
                                            },
                                            values);
          }};
}

app::Possibilities possibilities_of(app::Context& context, TaskId id) {
  const auto possible = app::possibilities_for(context, id);
  return possible ? *possible : app::Possibilities{app::stored_task(context, id)};
}

std::vector<app::OutboxView> order_outbox(app::Context& context, const std::string& session,
                                          const std::string& order) {
  return app::arrange_outbox(context, session, outbox::parse_order(order));
}

StyledDiff style_diff(app::Context& /*context*/, const std::string& file,
                      const std::string& hunks) {
  return {{.path = file, .hunks = hunks}};
}

SettingsForm describe_settings(app::Context& context, const std::optional<std::string>& directory) {
  return {app::read_settings(context, directory), directory.has_value()};
}

// A spec's fields are the request's own.
constexpr const char* spread = "";

}  // namespace

std::span<const Operation> all_operations() {
  static const std::vector<Operation> table{
      entry("add", "Task", app::add_task, {spread}),
      entry("edit", "Task", app::edit_task, {"id", spread}),
      entry("list", "Task[]", app::list_tasks, {spread}),
      entry("show", "TaskDetails", app::details_of, {"id"}),
      entry("can", "Possibilities", possibilities_of, {"id"}),
      entry("feed", "FeedEntry[]", app::read_feed, {"id"}),
      entry("board", "Board", app::make_board, {"repo", "search", "limit"}),
      entry("complete", "Suggestion[]", app::complete_word, {"repo", "word", "folder"}),
      entry("upload", "Upload", app::save_upload, {"name", "data"}),
      entry("promote", "Task", app::promote_task, {"id"}),
      entry("park", "Task", app::park_task, {"id"}),
      entry("move", "Task", app::move_task, {"id", "side", "anchor"}),
      entry("schedule", "Task", app::schedule_task, {"id", "at"}),
      entry("run", "Task", app::run_task, {"id"}),
      entry("chain", "Task", app::chain_task, {"id", "under"}),
      entry("detach", "Task", app::detach_task, {"id"}),
      entry("retry", "Task", app::retry_task, {"id", spread, "remember"}),
      entry("reply", "Task", app::reply_to_task, {"id", "text"}),
      entry("accept", "Task", app::accept_task, {"id"}),
      entry("cancel", "Task", app::cancel_task, {"id"}),
      entry("rm", "Removal", app::remove_task, {"id", "force"}),
      entry("clean", "Cleaning", app::remove_finished_tasks, {"repo", "force"}),
      entry("diff", "Diff", app::diff_task, {"id", "into"}),
      entry("diff.rows", "DiffRow[]", style_diff, {"file", "diff"}),
      entry("diff.comment", "Task", app::comment_on_diff, {"id", "comments"}),
      entry("merge", "Merge", app::merge_task, {"id", spread}),
      entry("merge.several", "Merge[]", app::merge_tasks, {"ids", spread}),
      entry("merge.all", "Merge[]", app::merge_ready_tasks, {"repo", spread}),
      entry("merge.tag", "Merge[]", app::merge_tagged_tasks, {"tag", spread}),
      entry("promote.several", "Task[]", app::promote_tasks, {spread}),
      entry("park.several", "Task[]", app::park_tasks, {spread}),
      entry("cancel.several", "Task[]", app::cancel_tasks, {spread}),
      entry("import", "Imported", import_text, {"file", "text", spread}),
      entry("routine.add", "Routine", app::add_routine, {spread, "every"}),
      entry("routine.list", "Routine[]", app::list_routines),
      entry("routine.pause", "Routine", app::pause_routine, {"routine"}),
      entry("routine.resume", "Routine", app::resume_routine, {"routine"}),
      entry("routine.rm", "Routine", app::remove_routine, {"routine"}),
      entry("routine.run", "Task", app::run_routine, {"routine"}),
      entry("discard", "MovedWork", app::discard_task, {"id", "force"}),
      entry("undo", "MovedWork", app::undo_task, {"id", "no_check"}),
      entry("restore", "MovedWork", app::restore_task, {"id"}),
      entry("pr", "MovedWork", app::open_pull_request, {"id", "force"}),
      entry("pr.follow-up", "MovedWork", app::follow_up_pull_request, {"id"}),
      entry("init", "ProjectSetup", app::init_project, {"repo"}),

      entry("status", "Status", app::overview),
      entry("usage.days", "Day[]", app::spending_by_day),
      entry("usage.projects", "ProjectUse[]", app::spending_by_project),
      entry("usage.habits", "Habits[]", app::list_habits),
      entry("away", "string?", app::go_away, {"until"}),
      entry("back", "string?", app::come_back),
      entry("plan", "Plan", app::make_plan),
      entry("digest", "Digest", app::make_digest, {"since", "lines", "tag"}),
      entry("notifications", "Notification[]", app::read_notifications, {"all"}),
      entry("start", "string?", app::start_queue),
      entry("stop", "string?", app::stop_queue),
      entry("pause", "string?", app::pause_queue),
      entry("unpause", "string?", app::unpause_queue),
      entry("probe", "string?", app::probe_accounts),
      entry("account.list", "Account[]", app::list_accounts),
      entry("account.set", "Account[]", app::name_account, {"name", "agent", "home"}),
      entry("account.remove", "Account[]", app::remove_account, {"name"}),
      entry("config.list", "object", app::read_settings, {"repo"}),
      entry("config.describe", "Setting[]", describe_settings, {"repo"}),
      entry("web.devices", "Device[]", app::list_devices),
      entry("web.revoke", "Device[]", app::revoke_device, {"device"}),
      entry("config.set", "any", app::set_setting, {"key", "value", "repo"}),

      entry("inbox.list", "Card[]", app::list_cards),
      entry("inbox.show", "Card", app::show_card, {"card"}),
      entry("inbox.lead-up", "Exchange", app::lead_up_to, {"card"}),
      entry("inbox.model", "string?", app::change_model_at, {"card", "model"}),
      entry("inbox.pr", "string?", app::ask_for_pull_request_at, {"card"}),
      entry("answer", "Answer", app::answer_card, {"card", spread}),
      entry("review.task", "Card", app::review_task, {"id"}),
      entry("review.edit", "Card", app::edit_review, {"card", spread}),
      entry("quiz", "Card", app::take_quiz, {"card", "answer"}),
      entry("mode", "Mode", app::project_mode, {"repo", "mode"}),

      entry("sessions", "Session[]", app::search_sessions, {"repo", "search"}),
      entry("sessions.live", "LiveSession[]", app::sessions_at_hand),
      entry("sessions.command", "ResumeCommand", app::resume_command_of, {"session"}),
      entry("history", "Asked[]", app::read_history, {"session", "questions"}),
      entry("history.export", "Download", app::download_history, {"session", "format"}),
      entry("progress", "Progress", app::summarize_progress, {"session"}),
      entry("ask", "Progress", app::ask_aside, {"session", "text"}),
      entry("tell", "Sent", app::tell_session, {"session", "text"}),
      entry("held.list", "Held[]", app::list_outboxes, {"session"}),
      entry("held.order", "Held[]", order_outbox, {"session", "order"}),
      entry("held.queue", "Task[]", app::queue_outbox, {"session", "todo"}),
      entry("held.proposals", "Proposal[]", app::list_proposals),
      entry("held.approve", "Sent", app::approve_proposal, {"proposal"}),
      entry("held.reject", "Proposal[]", app::reject_proposal, {"proposal"}),
      entry("snippet.list", "Snippet[]", app::list_snippets, {"repo"}),
      entry("snippet.rm", "Snippet", app::remove_snippet, {"repo", "name"}),
      entry("term.list", "Terminal[]", app::list_terminals),
      entry("term.rename", "Terminal", app::rename_terminal, {"terminal", "name"}),
      entry("term.kill", "Terminal[]", app::kill_terminals, {"terminal"}),
      entry("term.cancel-resume", "Terminal[]", app::cancel_resuming, {"terminal"}),
      entry("bookmark.list", "Bookmark[]", app::list_bookmarks),
      entry("bookmark.add", "Bookmark", app::add_bookmark, {"session", "name"}),
      entry("bookmark.rename", "Bookmark", app::rename_bookmark, {"bookmark", "name"}),
      entry("bookmark.rm", "RemovedBookmark", app::remove_bookmark, {"bookmark"}),
      entry("attachment.list", "Attachment[]", app::list_attachments, {"session"}),
      entry("attachment.add", "Attachment[]", app::add_attachments, {"session", spread}),
      entry("attachment.show", "AttachmentText", app::read_attachment, {"session", "attachment"}),
      entry("attachment.data", "Download", app::download_attachment, {"session", "attachment"}),
      entry("attachment.move", "Attachment[]", app::move_attachment,
            {"session", "attachment", "side", "anchor"}),
      entry("attachment.rm", "Attachment[]", app::remove_attachment, {"session", "attachment"}),
      entry("attachment.save-text", "Attachment[]", app::save_page_text,
            {"session", "attachment", "text"})};
  return table;
}

Json call_operation(app::Context& context, std::string_view name, const Json& request,
                    const JsonWriter& writer) {
  const auto found = std::ranges::find(all_operations(), name, &Operation::name);
  if (found == all_operations().end()) {
    throw BadInput(message("no_such_operation", "there is no operation \"{}\".", name));
  }
  Request reader(request);
  return found->call(&context, reader, writer);
}

}  // namespace cmdq::api
