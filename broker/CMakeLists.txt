add_library(cmdq_doorway STATIC doorway.cpp)
target_link_libraries(cmdq_doorway PUBLIC cmdq_os)

add_executable(cmdq-broker admission.cpp inquiries.cpp
                           digest_notice.cpp housekeeping.cpp keep_awake.cpp launch.cpp
                           live_config.cpp live_run.cpp log.cpp main.cpp notify.cpp reconciler.cpp
                           run_recorder.cpp stages.cpp successor.cpp terminal_watch.cpp
                           usage_checks.cpp)
target_link_libraries(cmdq-broker PRIVATE cmdq_agent_streams cmdq_doorway cmdq_live cmdq_notify
                                         cmdq_worktrees)

add_executable(cmdq-keeper keeper/become_terminal.cpp keeper/keep_broker.cpp keeper/keep_logs.cpp
                           keeper/keep_notifier.cpp keeper/keep_run.cpp keeper/run_shell.cpp
                           keeper/main.cpp log.cpp)
target_link_libraries(cmdq-keeper PRIVATE cmdq_agents cmdq_git cmdq_trash)
link_runtime_statically(cmdq-keeper)
