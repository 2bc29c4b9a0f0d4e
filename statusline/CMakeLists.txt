add_library(cmdq_statusline STATIC figures.cpp line.cpp own_line.cpp payload.cpp)
target_link_libraries(cmdq_statusline PUBLIC cmdq_board cmdq_os cmdq_text)
# Setting up iostreams would cost the hook more than all of its work.
target_compile_definitions(cmdq_statusline PRIVATE JSON_NO_IO)
# Optimised for size, the JSON lexer alone would take a tenth of a call.
target_compile_options(cmdq_statusline PRIVATE -O2)
