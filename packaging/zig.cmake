# Cross-compiles with zig. scripts/package sets ZIG_TARGET, and puts zig under its tools' names in ZIG_TOOLS.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET ZIG_TOOLS)
if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL true)  # There is no shared library to name.
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})

set(CMAKE_C_COMPILER ${ZIG_TOOLS}/cc)
set(CMAKE_CXX_COMPILER ${ZIG_TOOLS}/c++)
set(CMAKE_AR ${ZIG_TOOLS}/ar)
set(CMAKE_RANLIB ${ZIG_TOOLS}/ranlib)
# Left to itself, zig adds debugging information and, to unoptimised code, a sanitizer.
set(CMAKE_C_FLAGS_INIT "--target=${ZIG_TARGET} -g0 -fno-sanitize=undefined")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
# These also choose how zig builds the C and C++ libraries.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O2 -s -w")
