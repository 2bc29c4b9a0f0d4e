#include "api/operations.hpp"

#include "api/plans.hpp"
#include "api/request.hpp"
#include "app/accounts/accounts.hpp"
#include "app/queue/queue.hpp"
#include "app/terminals/terminals.hpp"

namespace cmdq::api {
namespace {

const JsonWriter& writer() {
  static const JsonWriter shared("cmdq");
  return shared;
}

// `keys` names the function's parameters after the context.
template <class Result, class... Parameters>
Operation entry(std::string_view name, Result (*function)(app::Context&, Parameters...),
                std::array<const char*, sizeof...(Parameters)> keys = {}) {
  return {name, [function, keys](app::Context& context, const Json& json) {
            Request request(json);
            std::tuple<std::decay_t<Parameters>...> values;
            auto key = keys.begin();
            std::apply([&](auto&... value) { (request.read(*key++, value), ...); }, values);
            request.finish();
            return std::apply(
                [&](const auto&... value) { return writer().of(function(context, value...)); },
                values);
          }};
}

// A spec's fields are the request's own.
constexpr const char* spread = "";

}  // namespace

std::span<const Operation> all_operations() {
  static const std::vector<Operation> table{
      entry("add", app::add_task, {spread}),
      entry("edit", app::edit_task, {"id", spread}),
      entry("list", app::list_tasks, {spread}),
      entry("show", app::view_of, {"id"}),
      entry("promote", app::promote_task, {"id"}),
      entry("park", app::park_task, {"id"}),
      entry("move", app::move_task, {"id", "side", "anchor"}),
      entry("schedule", app::schedule_task, {"id", "at"}),
      entry("run", app::run_task, {"id"}),
      entry("chain", app::chain_task, {"id", "under"}),
      entry("detach", app::detach_task, {"id"}),
      entry("retry", app::retry_task, {"id", spread, "remember"}),
      entry("reply", app::reply_to_task, {"id", "text"}),
      entry("accept", app::accept_task, {"id"}),
      entry("cancel", app::cancel_task, {"id"}),
      entry("rm", app::remove_task, {"id", "force"}),
      entry("clean", app::remove_finished_tasks, {"repo", "force"}),
      entry("diff", app::diff_task, {"id", "into"}),
      entry("merge", app::merge_task, {"id", spread}),
      entry("merge.several", app::merge_tasks, {"ids", spread}),
      entry("merge.all", app::merge_ready_tasks, {"repo", spread}),
      entry("merge.tag", app::merge_tagged_tasks, {"tag", spread}),
      entry("promote.several", app::promote_tasks, {spread}),
      entry("park.several", app::park_tasks, {spread}),
      entry("cancel.several", app::cancel_tasks, {spread}),
      entry("import", import_text, {"file", "text", spread}),
      entry("routine.add", app::add_routine, {spread, "every"}),
      entry("routine.list", app::list_routines),
      entry("routine.pause", app::pause_routine, {"routine"}),
      entry("routine.resume", app::resume_routine, {"routine"}),
      entry("routine.rm", app::remove_routine, {"routine"}),
      entry("routine.run", app::run_routine, {"routine"}),
      entry("discard", app::discard_task, {"id", "force"}),
      entry("undo", app::undo_task, {"id", "no_check"}),
      entry("restore", app::restore_task, {"id"}),
      entry("pr", app::open_pull_request, {"id", "force"}),
      entry("pr.follow-up", app::follow_up_pull_request, {"id"}),
      entry("init", app::init_project, {"repo"}),

      entry("status", app::overview),
      entry("plan", app::make_plan),
      entry("digest", app::make_digest, {"since", "lines", "tag"}),
      entry("notifications", app::read_notifications, {"all"}),
      entry("start", app::start_queue),
      entry("stop", app::stop_queue),
      entry("pause", app::pause_queue),
      entry("unpause", app::unpause_queue),
      entry("probe", app::probe_accounts),
      entry("account.list", app::list_accounts),
      entry("account.set", app::name_account, {"name", "agent", "home"}),
      entry("account.remove", app::remove_account, {"name"}),
      entry("config.list", app::read_settings, {"repo"}),
      entry("config.set", app::set_setting, {"key", "value", "repo"}),

      entry("inbox.list", app::list_cards),
      entry("inbox.show", app::show_card, {"card"}),
      entry("answer", app::answer_card, {"card", spread}),
      entry("review.task", app::review_task, {"id"}),
      entry("review.edit", app::edit_review, {"card", spread}),
      entry("quiz", app::take_quiz, {"card", "answer"}),
      entry("mode", app::project_mode, {"repo", "mode"}),

      entry("progress", app::summarize_progress, {"session"}),
      entry("ask", app::ask_aside, {"session", "text"}),
      entry("tell", app::tell_session, {"session", "text"}),
      entry("held.list", app::list_outboxes, {"session"}),
      entry("held.queue", app::queue_outbox, {"session", "todo"}),
      entry("held.proposals", app::list_proposals),
      entry("held.approve", app::approve_proposal, {"proposal"}),
      entry("held.reject", app::reject_proposal, {"proposal"}),
      entry("snippet.list", app::list_snippets, {"repo"}),
      entry("snippet.rm", app::remove_snippet, {"repo", "name"}),
      entry("term.list", app::list_terminals),
      entry("term.rename", app::rename_terminal, {"terminal", "name"}),
      entry("term.kill", app::kill_terminals, {"terminal"}),
      entry("term.cancel-resume", app::cancel_resuming, {"terminal"}),
      entry("bookmark.list", app::list_bookmarks),
      entry("bookmark.add", app::add_bookmark, {"session", "name"}),
      entry("bookmark.rename", app::rename_bookmark, {"bookmark", "name"}),
      entry("bookmark.rm", app::remove_bookmark, {"bookmark"}),
      entry("attachment.list", app::list_attachments, {"session"}),
      entry("attachment.add", app::add_attachments, {"session", spread}),
      entry("attachment.show", app::read_attachment, {"session", "attachment"}),
      entry("attachment.move", app::move_attachment, {"session", "attachment", "side", "anchor"}),
      entry("attachment.rm", app::remove_attachment, {"session", "attachment"}),
      entry("attachment.save-text", app::save_page_text, {"session", "attachment", "text"})};
  return table;
}

Json call_operation(app::Context& context, std::string_view name, const Json& request) {
  const auto found = std::ranges::find(all_operations(), name, &Operation::name);
  if (found == all_operations().end()) {
    throw BadInput(message("no_such_operation", "there is no operation \"{}\".", name));
  }
  return found->call(context, request);
}

}  // namespace cmdq::api
