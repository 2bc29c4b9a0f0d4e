#include "core/agents/interactive/transcript_end.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/os/temporary_directory.hpp"

namespace cmdq::agents::claude {
namespace {

using nlohmann::json;

std::string limit(int resets_at) {
  return json{{"type", "assistant"},
              {"timestamp", "2026-12-25T17:00:00Z"},
              {"isApiErrorMessage", true},
              {"apiError", "usage_limit_reached"},
              {"apiErrorParams", {{"rate_limit_info", {{"resetsAt", resets_at}}}}}}
             .dump() +
         '\n';
}

std::string notice(const std::string& text) {
  return json{{"type", "system"}, {"content", text}}.dump() + '\n';
}

std::string user(const std::string& text) {
  return json{{"type", "user"}, {"message", {{"content", text}}}}.dump() + '\n';
}

bool is_declined_in(const std::string& transcript) {
  const os::TemporaryDirectory directory;
  os::write_file(directory.path() / "transcript", transcript);
  return has_declined_wait(directory.path() / "transcript");
}

TEST(TranscriptEnd, OnlyThePersonDeclinesAWaitAndOnlyForThatReset) {
  const std::string words = "Automatic continue cancelled · /rate-limit-options to wait again";
  const std::string met = limit(1'798'230'000);
  EXPECT_FALSE(is_declined_in(met));
  EXPECT_TRUE(is_declined_in(met + notice(words)));
  EXPECT_TRUE(is_declined_in(
      met + user("<local-command-stdout>Automatic continue cancelled. Your session will wait for "
                 "you instead; /rate-limit-options can arm it again.</local-command-stdout>")));
  EXPECT_TRUE(is_declined_in(met + notice(words) + user("again") + met));
  EXPECT_FALSE(is_declined_in(met + notice(words) + limit(1'798'250'000)));
  EXPECT_FALSE(is_declined_in(met + user(words)));
  EXPECT_FALSE(is_declined_in(
      met + notice("Automatic continue cancelled · Claude Code exited during the wait")));
}

}  // namespace
}  // namespace cmdq::agents::claude
