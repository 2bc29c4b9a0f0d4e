add_executable(cmdq-standin main.cpp claude_api.cpp codex_api.cpp script.cpp)
target_link_libraries(cmdq-standin PRIVATE cmdq_os lib::httplib
                                           Threads::Threads)

add_library(cmdq_sealed_home STATIC sealed_home.cpp)
target_link_libraries(cmdq_sealed_home PUBLIC cmdq_os)
