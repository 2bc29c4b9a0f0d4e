add_library(
  cmdq_print STATIC
  print/bar_item.cpp print/cards.cpp print/digest.cpp print/log.cpp print/plan.cpp print/printer.cpp
  print/habits.cpp print/sessions.cpp print/spending.cpp print/tasks.cpp print/usage.cpp)
target_link_libraries(cmdq_print PUBLIC cmdq_api)

add_library(
  cmdq_cli OBJECT
  arguments.cpp asking.cpp codex_queue.cpp commands/accept.cpp commands/account.cpp commands/add.cpp
  commands/answer.cpp commands/attachment.cpp commands/cancel.cpp commands/chain.cpp
  commands/clean.cpp commands/config.cpp commands/demo.cpp commands/detach.cpp commands/diff.cpp
  commands/digest.cpp commands/discard.cpp commands/init.cpp commands/pr.cpp commands/restore.cpp commands/undo.cpp
  commands/doctor.cpp commands/edit.cpp commands/held.cpp commands/hook.cpp
  commands/inbox.cpp commands/list.cpp commands/logs.cpp commands/merge.cpp commands/mode.cpp
  commands/move.cpp commands/notifications.cpp commands/park.cpp commands/pause.cpp
  commands/plan.cpp commands/probe.cpp commands/promote.cpp commands/reply.cpp
  commands/report_bug.cpp commands/restart.cpp commands/result.cpp commands/resume.cpp
  commands/retry.cpp commands/review.cpp commands/rm.cpp commands/routine.cpp commands/run.cpp commands/schedule.cpp
  commands/service.cpp commands/setup.cpp commands/shared.cpp commands/show.cpp commands/snippet.cpp
  commands/start.cpp commands/status.cpp commands/stop.cpp commands/table.cpp commands/tell.cpp
  commands/term.cpp commands/uninstall.cpp commands/unpause.cpp commands/update.cpp
  commands/away.cpp commands/back.cpp commands/usage.cpp commands/wait.cpp commands/web.cpp demo_night.cpp invocation.cpp popups.cpp text_input.cpp)
set_target_properties(cmdq_cli PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
target_link_libraries(cmdq_cli PUBLIC cmdq_print cmdq_sealed_home cmdq_stage PRIVATE lib::cli11 lib::qrcode)

add_library(cmdq_main OBJECT main.cpp)
target_link_libraries(cmdq_main PUBLIC cmdq_cli)

add_executable(cmdq hand_over.cpp)
target_link_libraries(cmdq PRIVATE cmdq_main cmdq_cli)
link_runtime_statically(cmdq)

# The same program, with the commands that `cmdq` hands over.
add_library(cmdq_browsing OBJECT commands/bookmark.cpp commands/completion.cpp commands/habits.cpp commands/history.cpp
                                 commands/import.cpp commands/manual.cpp commands/progress.cpp commands/quiz.cpp commands/sessions.cpp)
target_link_libraries(cmdq_browsing PUBLIC cmdq_cli cmdq_api_plans cmdq_app_transcripts)
add_executable(cmdq-browse)
target_link_libraries(cmdq-browse PRIVATE cmdq_main cmdq_cli cmdq_browsing)
