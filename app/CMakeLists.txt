file(GLOB_RECURSE operations CONFIGURE_DEPENDS *.cpp)
file(GLOB transcripts CONFIGURE_DEPENDS transcripts/*.cpp)
list(REMOVE_ITEM operations ${transcripts})

add_library(cmdq_app STATIC ${operations})
target_link_libraries(cmdq_app PUBLIC cmdq_engine cmdq_notify cmdq_tmux cmdq_worktrees)
target_compile_definitions(cmdq_app PRIVATE CMDQ_VERSION="${PROJECT_VERSION}")

# Apart from the rest because simdjson comes only as a shared library, which `cmdq` does not load.
add_library(cmdq_app_transcripts STATIC ${transcripts})
target_link_libraries(cmdq_app_transcripts PUBLIC cmdq_app cmdq_history)
