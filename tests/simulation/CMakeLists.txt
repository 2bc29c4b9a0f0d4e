set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(cmdq_simulation STATIC world.cpp)
target_link_libraries(cmdq_simulation PUBLIC cmdq_queue)

add_executable(simulate main.cpp)
target_link_libraries(simulate PRIVATE cmdq_simulation)
