// The tests start the programs with an empty environment, and nobody reads a broker's or a hook's
// errors. So the options are built in, and reports go to files that scripts/sanitize looks for.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers' names.
extern "C" const char* __asan_default_options() {
  return "log_path=" CMDQ_BUILD_DIR "/reports/report:log_exe_name=1";
}

extern "C" const char* __ubsan_default_options() {
  return "log_path=" CMDQ_BUILD_DIR "/reports/report:print_stacktrace=1";
}

// Fontconfig keeps its patterns as offsets, which LeakSanitizer cannot follow.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libfontconfig";
}

extern "C" const char* __lsan_default_options() {
  return "print_suppressions=0";
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
