set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench-empty empty.cpp)
target_link_options(bench-empty PRIVATE -static)

add_executable(bench-measure measure.cpp)
target_link_libraries(bench-measure PRIVATE cmdq_text)

add_executable(bench-fill fill.cpp)
target_link_libraries(bench-fill PRIVATE cmdq_store)

add_executable(bench-screen screen.cpp)
target_link_libraries(bench-screen PRIVATE cmdq_store)
set_target_properties(bench-screen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench-weakening weakening.cpp)
target_link_libraries(bench-weakening PRIVATE lib::toml)
target_link_libraries(bench-weakening PRIVATE cmdq_audit)
