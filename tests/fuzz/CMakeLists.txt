add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC cmdq_api_table cmdq_audit cmdq_listener cmdq_statusline cmdq_tui)

# These two are compiled in every build, so that the compiler and the linter see them.
add_library(fuzz_main OBJECT main.cpp)
add_library(sanitizer_options OBJECT sanitizer_options.cpp)
target_compile_definitions(sanitizer_options PRIVATE CMDQ_BUILD_DIR="${PROJECT_BINARY_DIR}")

if(SANITIZE)
  foreach(program ${programs})
    target_link_libraries(${program} PRIVATE sanitizer_options)
  endforeach()
endif()
if(SANITIZE MATCHES fuzzer)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_main fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
