pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

# built/ is what `scripts/page` makes of page/. It is in git, so that building cmdq needs no Node.js.
file(GLOB files CONFIGURE_DEPENDS built/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file ${files})
  get_filename_component(name ${file} NAME)
  file(SIZE ${file} size)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND page_files "{\"/${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
configure_file(page_files.cpp.in page_files.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(cmdq-web calls.cpp changes.cpp guard.cpp main.cpp ntfy.cpp page_files.cpp server.cpp)
target_link_libraries(cmdq-web PRIVATE cmdq_api_table PkgConfig::HTTPLIB Threads::Threads)
