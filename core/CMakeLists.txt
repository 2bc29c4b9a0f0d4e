# One target a folder. Each links only what it may use; docs/architecture.md has the map.

add_library(cmdq_messages STATIC language/message.cpp)
target_link_libraries(cmdq_messages PUBLIC lib::fmt)
link_libraries(cmdq_messages)

add_library(cmdq_text STATIC text/names.cpp text/ranges.cpp text/address.cpp text/recurrence.cpp text/text.cpp text/times.cpp
                             text/typed_time.cpp text/json.cpp text/nearest.cpp text/nesting.cpp text/sieve.cpp text/time_patterns.cpp)
# These bring in iostreams, which would cost the hook more than all of its work.
set_source_files_properties(text/time_patterns.cpp PROPERTIES COMPILE_DEFINITIONS ONLY_C_LOCALE=1)
set_source_files_properties(text/recurrence.cpp text/time_patterns.cpp text/typed_time.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(text/sieve.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(cmdq_text PRIVATE lib::date lib::utf8proc)

add_library(cmdq_queue STATIC queue/budget.cpp queue/habits.cpp queue/learning.cpp queue/caps.cpp queue/chain.cpp queue/conflicts.cpp queue/decide.cpp queue/delivery.cpp
                              queue/edits.cpp queue/event.cpp queue/fallback.cpp queue/findings.cpp
                              queue/forecast.cpp
                              queue/hold.cpp queue/ledger.cpp queue/next_step.cpp queue/settle.cpp queue/task.cpp
                              queue/terminal.cpp queue/usage.cpp)
target_link_libraries(cmdq_queue PRIVATE cmdq_text)

add_library(cmdq_os STATIC os/files.cpp os/gzip.cpp os/lifeline.cpp os/line_file.cpp
                           os/line_reader.cpp os/lock.cpp os/own_program.cpp os/paths.cpp os/process.cpp os/socket.cpp
                           os/secret_holder.cpp os/variable_list.cpp
                           os/temporary_directory.cpp os/environment_offer.cpp os/host.cpp os/zstd.cpp)
target_link_libraries(cmdq_os PRIVATE lib::zlib lib::zstd)
if(APPLE)
  target_sources(cmdq_os PRIVATE os/platform_macos.cpp os/service_macos.cpp)
else()
  target_sources(cmdq_os PRIVATE os/platform_linux.cpp os/service_linux.cpp)
endif()

add_library(cmdq_board STATIC board/board.cpp)
target_link_libraries(cmdq_board PUBLIC cmdq_os)

# Apart from the rest of audit/ because the settings and the broker need them.
add_library(cmdq_conventions STATIC audit/conventions.cpp audit/failures.cpp)
target_link_libraries(cmdq_conventions PUBLIC cmdq_text)

add_library(cmdq_config STATIC config/config.cpp config/edit.cpp config/settings.cpp
                               config/shortcuts.cpp)
target_link_libraries(cmdq_config PRIVATE lib::toml)
target_link_libraries(cmdq_config PUBLIC cmdq_conventions cmdq_os cmdq_queue cmdq_text)

add_library(cmdq_attachments STATIC attachments/attachment.cpp attachments/copies.cpp
                                    attachments/markers.cpp)
target_link_libraries(cmdq_attachments PUBLIC cmdq_queue cmdq_os cmdq_text)

add_library(cmdq_outbox STATIC outbox/order.cpp outbox/outbox.cpp)
target_link_libraries(cmdq_outbox PUBLIC cmdq_queue cmdq_text)

add_library(cmdq_git STATIC git/checkouts.cpp git/commits.cpp git/diff.cpp git/diff_styles.cpp git/git.cpp git/index.cpp
                            git/reflog.cpp git/repository_lock.cpp git/run_trees.cpp git/snapshots.cpp git/version.cpp)
target_link_libraries(cmdq_git PUBLIC cmdq_os cmdq_queue cmdq_text)

add_library(cmdq_modes STATIC modes/modes.cpp)
target_link_libraries(cmdq_modes PUBLIC cmdq_git)

add_library(cmdq_inbox STATIC inbox/questions.cpp inbox/quiz.cpp inbox/review.cpp)
target_link_libraries(cmdq_inbox PUBLIC cmdq_git cmdq_queue)

add_library(cmdq_tmux STATIC tmux/server.cpp)
target_link_libraries(cmdq_tmux PUBLIC cmdq_os cmdq_text)

add_library(cmdq_store STATIC store/accounts.cpp store/adopt_worktrees.cpp store/worktrees.cpp
                              store/task_edits.cpp store/bookmarks.cpp store/cards.cpp
                              store/conversations.cpp store/events.cpp store/ledger.cpp store/operations.cpp
                              store/order.cpp store/outboxes.cpp store/links.cpp store/outlines.cpp store/routines.cpp store/runs.cpp store/schema.cpp
                              store/blockers.cpp store/findings.cpp store/shells.cpp
                              store/sqlite.cpp store/store.cpp store/tasks.cpp store/terminals.cpp store/web_keys.cpp store/habits.cpp)
target_link_libraries(cmdq_store PUBLIC cmdq_attachments cmdq_inbox cmdq_outbox
                                 PRIVATE lib::sqlite)

# Apart from the rest because the keeper empties it, and opens no store.
add_library(cmdq_trash STATIC worktrees/trash.cpp)
target_link_libraries(cmdq_trash PUBLIC cmdq_messages cmdq_os)

add_library(
  cmdq_worktrees STATIC
  worktrees/adoption.cpp
  worktrees/assessment.cpp
  worktrees/creation.cpp
  worktrees/included.cpp
  worktrees/leavings.cpp
  worktrees/left_out.cpp
  worktrees/nested.cpp
  worktrees/offering.cpp
  worktrees/position.cpp
  worktrees/put_aside.cpp
  worktrees/removal.cpp
  worktrees/repair.cpp
  worktrees/salvage.cpp
  worktrees/stages.cpp
  worktrees/steps.cpp
  worktrees/survey.cpp
  worktrees/work.cpp
  worktrees/workspace.cpp)
target_link_libraries(cmdq_worktrees PUBLIC cmdq_git cmdq_store cmdq_trash)

add_library(
  cmdq_agents STATIC
  agents/adapter.cpp
  agents/client.cpp
  agents/env_command.cpp
  agents/environment.cpp
  agents/inquiry.cpp
  agents/login.cpp
  agents/repeats.cpp
  agents/report.cpp
  agents/variables.cpp
  agents/verdict.cpp
  agents/claude/command.cpp
  agents/claude/hook_call.cpp
  agents/claude/login_question.cpp
  agents/claude/login_settings.cpp
  agents/claude/transcript_end.cpp
  agents/claude/permit.cpp
  agents/claude/readable_log.cpp
  agents/claude/rules.cpp
  agents/claude/session_file.cpp
  agents/claude/sessions.cpp
  agents/claude/skills.cpp
  agents/claude/usage_request.cpp
  agents/claude/user_settings.cpp
  agents/codex/command.cpp
  agents/codex/login_question.cpp
  agents/codex/readable_log.cpp
  agents/codex/threads.cpp
  agents/codex/usage_request.cpp
  agents/codex/verdict.cpp)
target_link_libraries(cmdq_agents PUBLIC cmdq_inbox)

# Apart from the rest because simdjson comes only as a shared library, which `cmdq` does not load.
add_library(cmdq_agent_streams STATIC agents/claude/events.cpp agents/claude/stream.cpp
                                      agents/claude/transcripts.cpp agents/claude/verdict.cpp
                                      agents/codex/calls.cpp agents/codex/rollout.cpp
                                      agents/codex/stream.cpp
                                      agents/codex/transcripts.cpp agents/reader.cpp
                                      agents/transcripts.cpp)
target_link_libraries(cmdq_agent_streams PUBLIC cmdq_agents PRIVATE lib::simdjson)

add_library(cmdq_engine STATIC engine/stale_cards.cpp engine/board_sync.cpp engine/policy.cpp engine/open_sessions.cpp engine/decision_input.cpp
                             engine/leavings.cpp engine/briefing.cpp engine/quoting.cpp engine/remarks.cpp engine/shells.cpp engine/shortlist.cpp engine/stage_order.cpp
                             engine/targets.cpp engine/task_changes.cpp engine/terminals.cpp)
target_link_libraries(cmdq_engine PUBLIC cmdq_agents cmdq_board cmdq_config cmdq_modes cmdq_store)

add_library(
  cmdq_audit STATIC
  audit/bench.cpp
  audit/change.cpp
  audit/commands.cpp
  audit/comparison.cpp
  audit/review.cpp
  audit/scratch.cpp
  audit/stages.cpp
  audit/statements.cpp
  audit/supplies.cpp
  audit/test_cases.cpp
  audit/trials.cpp
  audit/weakened_check.cpp
  audit/weakened_tests.cpp)
target_link_libraries(cmdq_audit PUBLIC cmdq_engine cmdq_worktrees)

add_library(cmdq_landing STATIC landing/catching_up.cpp landing/discard.cpp landing/gate.cpp landing/github.cpp
                                landing/merge.cpp landing/pull_request.cpp landing/records.cpp landing/stacking.cpp landing/tidying.cpp
                                landing/toolchains.cpp
                                landing/undo.cpp)
target_link_libraries(cmdq_landing PUBLIC cmdq_audit)

add_library(cmdq_routines STATIC routines/routines.cpp)
target_link_libraries(cmdq_routines PUBLIC cmdq_worktrees)

# cmark-gfm is a shared library too, so importing is left to `cmdq-browse`.
add_library(cmdq_checklist STATIC plans/checklist.cpp)
target_link_libraries(cmdq_checklist PRIVATE cmdq_text lib::iconv lib::cmark)

add_library(cmdq_history STATIC history/catalog.cpp history/history.cpp history/learning.cpp)
target_link_libraries(cmdq_history PUBLIC cmdq_agent_streams cmdq_engine)

foreach(part messages phrases)
  file(READ language/korean_${part}.json ${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS language/korean_${part}.json)
endforeach()
configure_file(language/korean.cpp.in korean.cpp @ONLY)
add_library(cmdq_language STATIC language/language.cpp korean.cpp)
target_compile_options(cmdq_language PRIVATE -Wno-overlength-strings)
target_link_libraries(cmdq_language PUBLIC cmdq_os cmdq_text)

add_library(cmdq_notify STATIC notify/notifiers.cpp)
target_link_libraries(cmdq_notify PUBLIC cmdq_config cmdq_language cmdq_queue)
