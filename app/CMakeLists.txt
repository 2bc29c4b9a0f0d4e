add_library(
  cmdq_app STATIC
  accounts/accounts.cpp accounts/clients.cpp accounts/usage.cpp backlog/import.cpp
  backlog/issues.cpp backlog/routines.cpp backlog/selection.cpp caller.cpp context.cpp
  inbox/answer.cpp inbox/cards.cpp inbox/hook_events.cpp inbox/modes.cpp inbox/reviews.cpp
  inbox/steering.cpp inbox/turns.cpp inbox/waiting.cpp input.cpp landing/base.cpp landing/diff.cpp landing/init.cpp
  landing/merge.cpp landing/pull_request.cpp landing/taking_back.cpp landing/upkeep.cpp outbox/delivery.cpp outbox/outbox.cpp
  outbox/plugin.cpp outbox/snippets.cpp outbox/tell.cpp queue/broker_link.cpp queue/queue.cpp
  queue/watcher.cpp reports/digest.cpp reports/overview.cpp reports/plan.cpp sessions/attaching.cpp
  sessions/attachments.cpp sessions/live_sessions.cpp sessions/naming.cpp setup/checkup.cpp
  setup/checkup_clients.cpp setup/connection.cpp setup/first_use.cpp setup/plugin_files.cpp
  setup/installation.cpp setup/releases.cpp setup/version.cpp setup/service.cpp setup/settings.cpp tasks/add.cpp tasks/can_run.cpp
  tasks/attention.cpp tasks/edit.cpp tasks/feed.cpp tasks/follow_up.cpp tasks/images.cpp tasks/list.cpp tasks/log.cpp tasks/order.cpp
  tasks/remove.cpp tasks/shell.cpp tasks/show.cpp tasks/spec.cpp tasks/target.cpp tasks/view.cpp
  tasks/wait.cpp terminals/launch.cpp terminals/opening.cpp terminals/panes.cpp
  terminals/terminals.cpp terminals/unsent_text.cpp terminals/upkeep.cpp tasks/cleanup.cpp tasks/completion.cpp
  queue/change_watch.cpp reports/board.cpp reports/budget.cpp web/files.cpp web/keys.cpp web/server.cpp)
target_link_libraries(cmdq_app PUBLIC cmdq_landing cmdq_notify cmdq_routines cmdq_tmux)
set_source_files_properties(setup/version.cpp PROPERTIES COMPILE_DEFINITIONS CMDQ_VERSION="${PROJECT_VERSION}")

# Apart from the rest because simdjson comes only as a shared library, which `cmdq` does not load.
add_library(
  cmdq_app_transcripts STATIC
  transcripts/at_hand.cpp transcripts/bookmarks.cpp transcripts/export.cpp transcripts/history.cpp
  transcripts/habits.cpp transcripts/side_questions.cpp)
target_link_libraries(cmdq_app_transcripts PUBLIC cmdq_app cmdq_history)
