add_library(
  cmdq_cli STATIC
  arguments.cpp
  attaching.cpp
  bar_item.cpp
  billing.cpp
  broker_link.cpp
  budgets.cpp
  checks.cpp
  checkup.cpp
  checkup_clients.cpp
  client.cpp
  codex_queue.cpp
  context.cpp
  dispatch.cpp
  editor.cpp
  images.cpp
  json_output.cpp
  named_session.cpp
  opener.cpp
  overview.cpp
  permissions.cpp
  plan_view.cpp
  prompt_input.cpp
  releases.cpp
  shell.cpp
  spending_view.cpp
  stage.cpp
  target_options.cpp
  task_list.cpp
  task_log.cpp
  task_options.cpp
  task_view.cpp
  terminal.cpp
  usage_view.cpp
  watcher.cpp
  worktrees.cpp
  inbox/answering.cpp
  inbox/attending.cpp
  inbox/card_view.cpp
  inbox/named_card.cpp
  inbox/turns.cpp
  inbox/waiting.cpp
  live/addressee.cpp
  live/chores.cpp
  live/documents.cpp
  live/jump.cpp
  live/launch.cpp
  live/opening.cpp
  live/outboxes.cpp
  live/panels.cpp
  live/plugin_link.cpp
  live/plugin_messages.cpp
  live/snippets.cpp
  live/unsent_text.cpp
  commands/account.cpp
  commands/add.cpp
  commands/arrange.cpp
  commands/attachment.cpp
  commands/broker.cpp
  commands/config.cpp
  commands/demo.cpp
  commands/digest.cpp
  commands/doctor.cpp
  commands/edit.cpp
  commands/follow.cpp
  commands/held.cpp
  commands/hook.cpp
  commands/inbox.cpp
  commands/look.cpp
  commands/notifications.cpp
  commands/outcome.cpp
  commands/plan.cpp
  commands/remove.cpp
  commands/report_bug.cpp
  commands/review.cpp
  commands/service.cpp
  commands/setup.cpp
  commands/snippet.cpp
  commands/status.cpp
  commands/tell.cpp
  commands/term.cpp
  commands/update.cpp
  commands/work.cpp)
target_link_libraries(cmdq_cli PUBLIC cmdq_audit cmdq_live cmdq_notify cmdq_sealed_home cmdq_tmux cmdq_worktrees
                               PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(releases.cpp PROPERTIES COMPILE_DEFINITIONS CMDQ_VERSION="${PROJECT_VERSION}")

add_library(cmdq_main OBJECT main.cpp commands/table.cpp)
target_link_libraries(cmdq_main PUBLIC cmdq_cli)

add_executable(cmdq commands/hand_over.cpp)
target_link_libraries(cmdq PRIVATE cmdq_main)
link_runtime_statically(cmdq)

# The same program, with the commands that `cmdq` hands over.
add_executable(cmdq-browse export.cpp inbox/aside.cpp commands/aside.cpp commands/bookmark.cpp
                           commands/completion.cpp commands/history.cpp commands/manual.cpp
                           commands/sessions.cpp)
target_link_libraries(cmdq-browse PRIVATE cmdq_main cmdq_history)

add_subdirectory(tui)
