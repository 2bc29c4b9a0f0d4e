# The libraries of an archive, or of a system that does not package them,
# compiled from the sources that packaging/sources.txt pins.
enable_language(C)

# pinned_library(NAME [INCLUDE folders…] [SOURCES patterns…] [DEFINE macros…]) makes lib::NAME from the folder NAME.
function(pinned_library name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "INCLUDE;SOURCES;DEFINE")
  list(TRANSFORM _INCLUDE PREPEND ${PINNED_SOURCES}/${name}/)
  if(_SOURCES)
    list(TRANSFORM _SOURCES PREPEND ${PINNED_SOURCES}/${name}/)
    file(GLOB sources ${_SOURCES})
    list(FILTER sources EXCLUDE REGEX "(_test|_fuzzer|/main)\\.c(pp)?$")
    add_library(pinned_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    set_target_properties(pinned_${name} PROPERTIES UNITY_BUILD OFF)
    target_compile_options(pinned_${name} PRIVATE -w)
    target_compile_definitions(pinned_${name} PRIVATE ${_DEFINE})
    target_include_directories(pinned_${name} SYSTEM PUBLIC ${_INCLUDE})
  else()
    add_library(pinned_${name} INTERFACE)
    target_include_directories(pinned_${name} SYSTEM INTERFACE ${_INCLUDE})
  endif()
  add_library(lib::${name} ALIAS pinned_${name})
  file(GLOB notices ${PINNED_SOURCES}/${name}/LICENSE* ${PINNED_SOURCES}/${name}/COPYING*)
  if(NOT name STREQUAL gtest)
    foreach(notice ${notices})
      get_filename_component(file ${notice} NAME)
      install(FILES ${notice} DESTINATION share/doc/cmdq/licenses RENAME ${name}.${file})
    endforeach()
  endif()
endfunction()

pinned_library(boost INCLUDE include)
pinned_library(cli11 INCLUDE include)
pinned_library(cmark INCLUDE src extensions SOURCES src/*.c extensions/*.c)
pinned_library(date INCLUDE include)
pinned_library(fmt INCLUDE include)
pinned_library(ftxui INCLUDE include src SOURCES src/ftxui/screen/*.cpp src/ftxui/dom/*.cpp)
pinned_library(gtest INCLUDE googletest googletest/include googlemock googlemock/include
               SOURCES googletest/src/gtest-all.cc googletest/src/gtest_main.cc googlemock/src/gmock-all.cc)
pinned_library(httplib INCLUDE split SOURCES split/httplib.cc)
pinned_library(json INCLUDE single_include)
pinned_library(qrcode INCLUDE . SOURCES qrcodegen/qrcodegen.cpp)
pinned_library(simdjson INCLUDE singleheader SOURCES singleheader/simdjson.cpp
               DEFINE SIMDJSON_IMPLEMENTATION_ICELAKE=0)  # zig cannot compile its AVX-512.
pinned_library(sqlite INCLUDE amalgamation SOURCES amalgamation/sqlite3.c
               DEFINE HAVE_FDATASYNC=$<BOOL:${LINUX}> HAVE_USLEEP SQLITE_DEFAULT_MEMSTATUS=0 SQLITE_ENABLE_LOCKING_STYLE=0
                      SQLITE_MAX_VARIABLE_NUMBER=250000 SQLITE_OMIT_LOAD_EXTENSION SQLITE_SECURE_DELETE)
pinned_library(toml INCLUDE include)
pinned_library(utf8proc INCLUDE . SOURCES utf8proc.c)
pinned_library(zlib INCLUDE . SOURCES *.c DEFINE HAVE_UNISTD_H)
pinned_library(zstd INCLUDE lib SOURCES lib/common/*.c lib/decompress/*.c DEFINE ZSTD_DISABLE_ASM)
target_compile_options(pinned_simdjson PRIVATE -O2)
# This fmt checks its formats in a way that clang 20 refuses. The everyday build checks them.
target_compile_definitions(pinned_fmt INTERFACE FMT_CONSTEVAL=)

# The three headers that cmark-gfm's own build would make.
block()
  set(made ${PROJECT_BINARY_DIR}/cmark)
  foreach(feature HAVE_STDBOOL_H HAVE___BUILTIN_EXPECT HAVE___ATTRIBUTE__)
    set(${feature} ON)
  endforeach()
  configure_file(${PINNED_SOURCES}/cmark/src/config.h.in ${made}/config.h)
  file(CONFIGURE OUTPUT ${made}/cmark-gfm_export.h CONTENT "#define CMARK_GFM_EXPORT\n")
  file(CONFIGURE OUTPUT ${made}/cmark-gfm_version.h
       CONTENT "#define CMARK_GFM_VERSION 0x001D000D\n#define CMARK_GFM_VERSION_STRING \"0.29.0.gfm.13\"\n")
  target_include_directories(pinned_cmark SYSTEM PUBLIC ${made})
endblock()

# On Linux it is part of the C library. For macOS the linker needs only to be told what the system has.
add_library(lib::iconv INTERFACE IMPORTED)
if(APPLE)
  target_link_libraries(lib::iconv INTERFACE ${PROJECT_SOURCE_DIR}/packaging/libiconv.tbd)
endif()
