add_library(cmdq_hook_events STATIC attention.cpp events.cpp slash.cpp step.cpp)
target_link_libraries(cmdq_hook_events PUBLIC cmdq_modes cmdq_statusline)
target_compile_definitions(cmdq_hook_events PRIVATE JSON_NO_IO)

add_executable(cmdq-hook main.cpp)
target_link_libraries(cmdq-hook PRIVATE cmdq_hook_events)
if(LINUX AND NOT SANITIZE)
  target_sources(cmdq-hook PRIVATE memory.cpp)
  set_source_files_properties(memory.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
if(LINUX AND NOT SANITIZE AND NOT ZIG_TARGET)
  target_link_options(cmdq-hook PRIVATE -static -Wl,-z,noseparate-code)  # Fewer pages to map.
endif()
