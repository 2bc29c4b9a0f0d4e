file(GLOB printing CONFIGURE_DEPENDS print/*.cpp)
add_library(cmdq_print STATIC ${printing})
target_link_libraries(cmdq_print PUBLIC cmdq_api)

file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} commands/*.cpp)
set(browsing bookmark completion history manual progress quiz sessions)
list(TRANSFORM browsing REPLACE "(.+)" "commands/\\1.cpp")
list(REMOVE_ITEM commands ${browsing})

add_library(cmdq_cli OBJECT arguments.cpp asking.cpp codex_queue.cpp invocation.cpp main.cpp popups.cpp
                            text_input.cpp ${commands})
set_target_properties(cmdq_cli PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
target_link_libraries(cmdq_cli PUBLIC cmdq_print cmdq_sealed_home cmdq_stage PRIVATE CLI11::CLI11)

add_executable(cmdq hand_over.cpp)
target_link_libraries(cmdq PRIVATE cmdq_cli)
link_runtime_statically(cmdq)

# The same program, with the commands that `cmdq` hands over.
add_executable(cmdq-browse ${browsing})
target_link_libraries(cmdq-browse PRIVATE cmdq_cli cmdq_app_transcripts)
