set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench-empty empty.cpp)
target_link_options(bench-empty PRIVATE -static)

add_executable(bench-measure measure.cpp)
target_link_libraries(bench-measure PRIVATE cmdq_text)
