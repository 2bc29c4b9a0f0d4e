set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(cmdq_simulation STATIC people.cpp world.cpp)
target_link_libraries(cmdq_simulation PUBLIC cmdq_queue cmdq_text)

add_executable(simulate main.cpp)
target_link_libraries(simulate PRIVATE cmdq_os cmdq_simulation Threads::Threads)

# Apart from the unit tests, whose unoptimised templates would make it several times as slow.
add_executable(simulation-tests budgets_test.cpp)
target_link_libraries(simulation-tests PRIVATE cmdq_simulation lib::gtest)
gtest_discover_tests(simulation-tests TEST_PREFIX simulation. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
