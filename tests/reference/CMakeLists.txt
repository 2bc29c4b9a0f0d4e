add_executable(write-reference main.cpp)
target_link_libraries(write-reference PRIVATE cmdq_cli cmdq_browsing cmdq_api_table)
set_target_properties(write-reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME unit.TheReferenceIsCurrent COMMAND write-reference ${PROJECT_SOURCE_DIR}/docs/reference --check)
