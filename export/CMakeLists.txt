# An executable of its own, because pango and cairo load some fifty shared libraries.
pkg_check_modules(PANGOCAIRO REQUIRED pangocairo)

add_library(cmdq_markdown STATIC markdown.cpp)
target_link_libraries(cmdq_markdown PRIVATE cmdq_text lib::cmark)

add_executable(cmdq-export libraries.cpp main.cpp pages.cpp paragraph.cpp typesetter.cpp)
target_link_libraries(cmdq-export PRIVATE cmdq_markdown cmdq_text ${CMAKE_DL_LIBS})
# Only their headers, which are the same for every 64-bit system. See libraries.hpp.
list(REMOVE_ITEM PANGOCAIRO_INCLUDE_DIRS /usr/include)
target_include_directories(cmdq-export SYSTEM PRIVATE ${PANGOCAIRO_INCLUDE_DIRS})
