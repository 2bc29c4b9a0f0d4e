# The libraries of the everyday build, from the system's packages.

# system_library(NAME [HEADER file] [FILES names…] [LINK targets…]) makes lib::NAME.
function(system_library name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" HEADER "FILES;LINK")
  add_library(lib::${name} INTERFACE IMPORTED)
  if(_HEADER)
    find_path(${name}_INCLUDE_DIR ${_HEADER} REQUIRED)
    target_include_directories(lib::${name} INTERFACE ${${name}_INCLUDE_DIR})
  endif()
  if(_FILES)
    find_library(${name}_LIBRARY NAMES ${_FILES} REQUIRED)
    target_link_libraries(lib::${name} INTERFACE ${${name}_LIBRARY})
  endif()
  target_link_libraries(lib::${name} INTERFACE ${_LINK})
endfunction()

find_package(Boost 1.81 REQUIRED)
find_package(Iconv REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark-gfm)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

system_library(boost LINK Boost::headers)
system_library(cli11 HEADER CLI/CLI.hpp)
system_library(cmark FILES cmark-gfm-extensions LINK PkgConfig::CMARK)
system_library(date HEADER date/date.h)
system_library(fmt HEADER fmt/args.h)
system_library(iconv LINK Iconv::Iconv)
system_library(json HEADER nlohmann/json.hpp)
system_library(simdjson LINK simdjson::simdjson)
system_library(toml HEADER toml++/toml.h)
system_library(httplib LINK PkgConfig::HTTPLIB Threads::Threads)
# Static where possible: loading shared libraries is most of what a short command costs.
system_library(qrcode HEADER qrcodegen/qrcodegen.hpp FILES libqrcodegencpp.a qrcodegencpp)
system_library(sqlite HEADER sqlite3.h FILES libsqlite3.a sqlite3 LINK Threads::Threads ${CMAKE_DL_LIBS})
system_library(utf8proc HEADER utf8proc.h FILES libutf8proc.a utf8proc)
system_library(zlib HEADER zlib.h FILES libz.a z)
system_library(zstd HEADER zstd.h FILES libzstd.a zstd)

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
system_library(ftxui LINK ftxui::dom)

if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  system_library(gtest LINK GTest::gmock GTest::gtest_main)
endif()

# The notices of those that are compiled in, where the system has them.
foreach(package libboost1.81-dev libc6-dev libcli11-dev libfmt-dev libftxui-dev libhowardhinnant-date-dev
                libqrcodegencpp-dev libsqlite3-dev libstdc++-12-dev libtomlplusplus-dev libutf8proc-dev libzstd-dev
                nlohmann-json3-dev zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/cmdq/licenses RENAME ${package} OPTIONAL)
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/ftxui/LICENSE DESTINATION share/doc/cmdq/licenses RENAME ftxui OPTIONAL)
