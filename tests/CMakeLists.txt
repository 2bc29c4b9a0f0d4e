include(GoogleTest)

add_subdirectory(fuzz)
add_subdirectory(reference)
add_subdirectory(simulation)
if(LINUX AND NOT SANITIZE AND NOT ZIG_TARGET)
  add_subdirectory(bench)
endif()

# Test code needs no speed, and compiles much sooner without optimisation.
add_compile_options(-O0)
add_compile_definitions(CMDQ_BUILD_DIR="${PROJECT_BINARY_DIR}" CMDQ_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
link_libraries(lib::gtest cmdq_sealed_home)

add_executable(
  unit-tests
  unit/agents/claude_test.cpp
  unit/agents/codex_test.cpp
  unit/agents/environment_test.cpp
  unit/agents/inquiry_test.cpp
  unit/agents/odd_json_test.cpp
  unit/agents/report_test.cpp
  unit/agents/rules_test.cpp
  unit/agents/transcript_end_test.cpp
  unit/app/attachments_test.cpp
  unit/app/attention_test.cpp
  unit/app/import_test.cpp
  unit/app/links_test.cpp
  unit/app/operations.cpp
  unit/app/routines_test.cpp
  unit/app/tasks_test.cpp
  unit/attachments/attachments_test.cpp
  unit/audit/audit_test.cpp
  unit/config/config_test.cpp
  unit/git/diff_styles_test.cpp
  unit/git/snapshots_test.cpp
  unit/history/history_test.cpp
  unit/hook/payloads_test.cpp
  unit/inbox/inbox_test.cpp
  unit/landing/toolchains_test.cpp
  unit/language/language_test.cpp
  unit/mutation_test.cpp
  unit/os/os_test.cpp
  unit/outbox/outbox_test.cpp
  unit/queue/budget_test.cpp
  unit/queue/caps_test.cpp
  unit/queue/conflicts_test.cpp
  unit/queue/decide_test.cpp
  unit/queue/delivery_test.cpp
  unit/queue/forecast_test.cpp
  unit/queue/habits_test.cpp
  unit/queue/hold_test.cpp
  unit/queue/settle_test.cpp
  unit/queue/terminal_test.cpp
  unit/queue/usage_test.cpp
  unit/store/checkpoint_test.cpp
  unit/store/random_queue_test.cpp
  unit/store/store_test.cpp
  unit/text/nesting_test.cpp
  unit/text/recurrence_test.cpp
  unit/text/text_test.cpp
  unit/text/typed_time_test.cpp
  unit/tui/tui_test.cpp)
target_link_libraries(unit-tests PRIVATE cmdq_api_table cmdq_audit cmdq_hook_events fuzz_targets lib::sqlite)
gtest_discover_tests(unit-tests TEST_PREFIX unit. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                     PROPERTIES TIMEOUT 120)

add_test(NAME unit.Layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unit/layers ${PROJECT_BINARY_DIR})

# By itself, so that ThreadSanitizer has little to build.
add_executable(board-tests unit/board/board_test.cpp)
target_link_libraries(board-tests PRIVATE cmdq_board Threads::Threads)
gtest_discover_tests(board-tests TEST_PREFIX unit. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)

add_executable(github-standin e2e/github_standin.cpp)
target_link_libraries(github-standin PRIVATE lib::httplib Threads::Threads)

add_executable(
  e2e-tests
  e2e/attachments_test.cpp
  e2e/audit_test.cpp
  e2e/backlog_test.cpp
  e2e/broker_test.cpp
  e2e/budgets_test.cpp
  e2e/cards_test.cpp
  e2e/chains_test.cpp
  e2e/checks_test.cpp
  e2e/clients_test.cpp
  e2e/codex_test.cpp
  e2e/commands_test.cpp
  e2e/context_test.cpp
  e2e/crashes_test.cpp
  e2e/digest_test.cpp
  e2e/environment_test.cpp
  e2e/export_test.cpp
  e2e/fallback_test.cpp
  e2e/fixture.cpp
  e2e/held_test.cpp
  e2e/holds_test.cpp
  e2e/hook_test.cpp
  e2e/housekeeping_test.cpp
  e2e/inbox_test.cpp
  e2e/init_test.cpp
  e2e/interactive.cpp
  e2e/interactive_test.cpp
  e2e/landing_test.cpp
  e2e/live_limits_test.cpp
  e2e/logins_test.cpp
  e2e/manual_test.cpp
  e2e/money_test.cpp
  e2e/night_test.cpp
  e2e/notifications_test.cpp
  e2e/order_test.cpp
  e2e/permissions_test.cpp
  e2e/processes_test.cpp
  e2e/pull_requests_test.cpp
  e2e/reports_test.cpp
  e2e/running_test.cpp
  e2e/saved_files_test.cpp
  e2e/screen_control_test.cpp
  e2e/screen_inbox_test.cpp
  e2e/screen_panels_test.cpp
  e2e/screen_test.cpp
  e2e/sessions_test.cpp
  e2e/setup_test.cpp
  e2e/taking_back_test.cpp
  e2e/terminals_test.cpp
  e2e/tutorial_test.cpp
  e2e/update_test.cpp
  e2e/usage_test.cpp
  e2e/worktree_adoption_test.cpp
  e2e/worktree_landing_test.cpp
  e2e/worktree_property_test.cpp
  e2e/worktree_removal_test.cpp
  e2e/worktree_state_test.cpp
  e2e/worktrees_test.cpp)
target_link_libraries(e2e-tests PRIVATE cmdq_store cmdq_text)
add_dependencies(e2e-tests github-standin programs)
gtest_discover_tests(e2e-tests TEST_PREFIX e2e. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                     PROPERTIES TIMEOUT 240)

add_executable(sealed-home e2e/sealed_home_main.cpp)

if(LINUX)
  add_test(NAME e2e.Page COMMAND npx --no -- playwright test --project desk --project phone
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web/page)
  set_tests_properties(e2e.Page PROPERTIES TIMEOUT 1200 PROCESSORS 2 ENVIRONMENT CMDQ_BUILD=${PROJECT_BINARY_DIR})
  target_sources(e2e-tests PRIVATE e2e/chaos_test.cpp e2e/chaos_night_test.cpp e2e/habits_test.cpp e2e/faults_test.cpp e2e/screen_pictures_test.cpp e2e/upgrade_test.cpp
                                   e2e/worktree_recovery_test.cpp)
  add_test(NAME e2e.Packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/e2e/packages ${PROJECT_BINARY_DIR})
  set_tests_properties(e2e.Packages PROPERTIES TIMEOUT 3000 PROCESSORS 2)
endif()
