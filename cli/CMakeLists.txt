add_executable(
  cmdq
  arguments.cpp
  broker_link.cpp
  context.cpp
  json_output.cpp
  main.cpp
  overview.cpp
  permissions.cpp
  prompt_input.cpp
  task_log.cpp
  task_view.cpp
  terminal.cpp
  watcher.cpp
  commands/add.cpp
  commands/broker.cpp
  commands/config.cpp
  commands/demo.cpp
  commands/edit.cpp
  commands/follow.cpp
  commands/hook.cpp
  commands/look.cpp
  commands/status.cpp)
target_compile_definitions(cmdq PRIVATE CMDQ_VERSION="${PROJECT_VERSION}")
target_link_libraries(cmdq PRIVATE cmdq_agents cmdq_config cmdq_sealed_home cmdq_store CLI11::CLI11
                                   nlohmann_json::nlohmann_json)
link_runtime_statically(cmdq)
