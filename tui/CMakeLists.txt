# An installed FTXUI, or else the source that scripts/build has fetched.
find_package(ftxui QUIET)
if(NOT ftxui_FOUND)
  if(NOT EXISTS ${PROJECT_BINARY_DIR}/ftxui/CMakeLists.txt)
    message(FATAL_ERROR "FTXUI 5 or 6 is missing. Install it or, on Debian, run scripts/build.")
  endif()
  set(FTXUI_ENABLE_INSTALL OFF CACHE BOOL "")
  add_subdirectory(${PROJECT_BINARY_DIR}/ftxui ftxui EXCLUDE_FROM_ALL SYSTEM)
  target_compile_options(screen PRIVATE -w)
  target_compile_options(dom PRIVATE -w)
endif()

file(GLOB_RECURSE views CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM views main.cpp)
add_library(cmdq_tui STATIC ${views})
target_link_libraries(cmdq_tui PUBLIC cmdq_app_transcripts cmdq_print ftxui::dom Threads::Threads
                               PRIVATE cmdq_markdown)

add_executable(cmdq-screen main.cpp)
target_link_libraries(cmdq-screen PRIVATE cmdq_tui)
