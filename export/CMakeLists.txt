# An executable of its own, because pango and cairo load some fifty shared libraries.
pkg_check_modules(PANGOCAIRO REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark-gfm)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)

add_library(cmdq_markdown STATIC markdown.cpp)
target_link_libraries(cmdq_markdown PRIVATE cmdq_text ${CMARK_EXTENSIONS_LIBRARY} PkgConfig::CMARK)

add_executable(cmdq-export main.cpp pages.cpp paragraph.cpp typesetter.cpp)
target_link_libraries(cmdq-export PRIVATE cmdq_markdown cmdq_text PkgConfig::PANGOCAIRO)
