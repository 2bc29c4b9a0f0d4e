add_library(cmdq_listener STATIC listener.cpp)
target_link_libraries(cmdq_listener PUBLIC cmdq_os)

# The broker starts this as `cmdq stage`.
add_library(cmdq_stage STATIC stage.cpp)
target_link_libraries(cmdq_stage PRIVATE cmdq_landing)

add_executable(cmdq-broker admission.cpp inquiries.cpp
                           digest_notice.cpp housekeeping.cpp keep_awake.cpp launch.cpp
                           reloading_config.cpp watched_run.cpp log.cpp main.cpp notify.cpp reconciler.cpp
                           run_recorder.cpp stages.cpp  terminal_watch.cpp
                           usage_checks.cpp)
target_link_libraries(cmdq-broker PRIVATE cmdq_history cmdq_listener cmdq_engine cmdq_notify
                                         cmdq_routines)

add_executable(cmdq-keeper keeper/become_terminal.cpp keeper/keep_broker.cpp keeper/keep_logs.cpp
                           keeper/keep_notifier.cpp keeper/keep_run.cpp keeper/run_shell.cpp
                           keeper/main.cpp log.cpp)
target_link_libraries(cmdq-keeper PRIVATE cmdq_agents cmdq_git cmdq_trash)
link_runtime_statically(cmdq-keeper)
