#include "core/language/language.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>

#include "core/config/settings.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/text.hpp"

namespace cmdq::language {
namespace {

bool is_in_korean(std::string_view english) {
  return std::ranges::count(korean().phrases, english, &Message::english) +
             std::ranges::count(korean().statements, english, &Message::english) ==
         1;
}

TEST(Language, KoreanHasEachPhraseOfTheScreenAndEachSettingsHelpOnce) {
  const std::regex call(R"re(say\(\s*"([^"]*)")re");
  const std::regex line_break(R"re("\s+")re");
  std::size_t count = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(CMDQ_TESTS_DIR "/../cli/tui")) {
    if (file.is_directory()) {
      continue;
    }
    const std::string source =
        std::regex_replace(os::read_file(file, std::string::npos).value_or(""), line_break, "");
    for (auto found = std::sregex_iterator(source.begin(), source.end(), call);
         found != std::sregex_iterator(); ++found, ++count) {
      EXPECT_TRUE(is_in_korean(found->str(1))) << found->str(1);
    }
  }
  EXPECT_GT(count, 150);
  for (const config::Setting& setting : config::all_settings()) {
    EXPECT_TRUE(is_in_korean(setting.help)) << setting.key;
  }
}

TEST(Language, NoTranslationRefersToAValueThatItsEnglishLacks) {
  for (const auto messages : {korean().phrases, korean().statements}) {
    for (const Message& message : messages) {
      const std::vector<std::string> values(
          static_cast<std::size_t>(std::ranges::count(message.english, '{')), "x");
      EXPECT_NO_THROW(Language("ko").say(message.english, values)) << message.english;
    }
  }
}

TEST(Language, RetellsWhatItKnowsAndLeavesPeoplesWordsAlone) {
  const Language language("ko");
  EXPECT_EQ(language.retell("after #3 in its chain (Failed)"), "체인의 #3 다음 (실패)");
  EXPECT_EQ(language.retell("Done — denied Bash: echo {1}"), "Done — 거부됨: Bash: echo {1}");
  EXPECT_EQ(language.retell("Edit the old method"), "Edit the old method");
  EXPECT_EQ(Language("en").say("Queued {}.", {"{}"}), "Queued {}.");
}

TEST(Language, FollowsTheSystemUnlessItIsSetAndReachesNotifications) {
  ::setenv("LC_ALL", "ko_KR.UTF-8", 1);
  const Event event{.kind = EventKind::done, .title = "#12 Done", .detail = "high"};
  EXPECT_EQ(notify::wording_of(event, Language("auto")).title, "#12 완료");
  EXPECT_EQ(notify::wording_of(event, Language("auto")).message, "high");
  EXPECT_EQ(notify::wording_of(event, Language("en")).title, "#12 Done");
  ::unsetenv("LC_ALL");
}

}  // namespace
}  // namespace cmdq::language
