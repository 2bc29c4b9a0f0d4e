cmake_minimum_required(VERSION 3.25)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

project(cmdq VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "Queue Claude Code and Codex tasks, and walk away")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Most of a file's compile time goes into the headers and templates that its neighbours use too, so
# files are compiled in batches. Private names must therefore differ among the files of one target.
option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE MinSizeRel)
endif()

# CI adds -Werror; a user's newer compiler should not break their build.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})
if(LINUX)
  # Unused code would still be paged in, and count toward an idle broker's memory.
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(-Wl,--gc-sections)
elseif(APPLE)
  add_link_options(-Wl,-dead_strip)
endif()

include(CTest)
set(PINNED_SOURCES "" CACHE PATH "Where the sources of the libraries are, if the system's are not to be used")
set(SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined. See scripts/sanitize.")
if(SANITIZE)
  add_compile_options(-fsanitize=${SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -g1)
  add_link_options(-fsanitize=${SANITIZE})
endif()

# Either file gives each library one name, such as lib::sqlite.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
if(PINNED_SOURCES)
  include(cmake/PinnedLibraries.cmake)
else()
  include(cmake/SystemLibraries.cmake)
endif()

link_libraries(lib::boost lib::json)  # Only headers, which most folders use.

function(link_runtime_statically target)
  if(LINUX AND NOT SANITIZE AND NOT ZIG_TARGET)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()

include(cmake/Layers.cmake)
foreach(folder core statusline hook broker app api cli tui web export standin)
  add_subdirectory(${folder})
  enforce_layer(${folder})
endforeach()

set(programs cmdq cmdq-broker cmdq-browse cmdq-export cmdq-hook cmdq-keeper cmdq-screen cmdq-standin cmdq-web)
add_custom_target(programs DEPENDS ${programs})
install(TARGETS ${programs})

# Under these names cmdq takes the words of codex-queue.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(name cq codex-queue)
  file(CREATE_LINK cmdq ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} SYMBOLIC)
  install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} TYPE BIN)
endforeach()

add_subdirectory(share)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
