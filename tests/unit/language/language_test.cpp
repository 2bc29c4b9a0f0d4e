#include "core/language/language.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "core/config/settings.hpp"
#include "core/notify/notifiers.hpp"
#include "core/text/text.hpp"

namespace cmdq::language {
namespace {

struct Call {
  std::string first;
  std::string second;  // Empty unless that is a literal too.
};

// The literals with which the product's source calls that function.
std::vector<Call> calls_of(const std::string& function) {
  const std::string literal = R"re((?:"(?:[^"\\]|\\.)*"\s*)+)re";
  const std::regex arguments(R"re(^\s*()re" + literal + R"re()(?:,\s*()re" + literal + "))?");
  const auto text_of = [](const std::string& literals) {
    const std::string whole =
        std::regex_replace(std::string(text::trim(literals)), std::regex(R"("\s*\n\s*")"), "");
    return whole.empty() ? whole : nlohmann::json::parse(whole).get<std::string>();
  };
  std::vector<Call> calls;
  for (const char* folder : {"api", "app", "broker", "cli", "core", "tui", "web"}) {
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(os::Path(CMDQ_TESTS_DIR "/..") / folder)) {
      const std::string source = file.path().native().ends_with("pp") &&
                                         !text::contains(file.path().native(), "node_modules")
                                     ? os::read_file(file, std::string::npos).value_or("")
                                     : "";
      for (auto at = source.find(function + '('); at != std::string::npos;
           at = source.find(function + '(', at + 1)) {
        const std::string rest = source.substr(at + function.size() + 1, 1000);
        if (std::smatch found;
            source[at - 1] != '_' &&
            std::regex_search(rest, found, arguments, std::regex_constants::match_continuous)) {
          calls.push_back({text_of(found[1]), text_of(found[2])});
        }
      }
    }
  }
  return calls;
}

// Whether the translation uses each of the English pattern's values, and no other.
bool fits(const std::string& english, const std::string& korean) {
  const auto gaps = std::ranges::count(english, '{');
  for (int gap = 0; gap <= gaps; ++gap) {
    if (text::contains(korean, '{' + std::to_string(gap) + '}') != (gap < gaps)) {
      return false;
    }
  }
  return !korean.empty();
}

TEST(Language, EachCodeHasOneEnglishAndOneKorean) {
  const auto korean = nlohmann::json::parse(korean_messages_json);
  std::map<std::string, std::string> english;
  for (const auto& [code, pattern] : calls_of("message")) {
    EXPECT_EQ(english.emplace(code, pattern).first->second, pattern) << code;
    EXPECT_TRUE(pattern == "{}" || fits(pattern, korean.value(code, ""))) << code;
  }
  EXPECT_GT(english.size(), 300);
  for (const auto& each : korean.items()) {
    EXPECT_TRUE(english.contains(each.key()) || each.key().starts_with("count_"))
        << each.key() << " is not used";
  }
}

TEST(Language, KoreanHasEachPhraseAndEachSettingsHelp) {
  const auto korean = nlohmann::json::parse(korean_phrases_json);
  std::vector<Call> calls = calls_of("say");
  EXPECT_GT(calls.size(), 150);
  std::ranges::move(calls_of("phrase"), std::back_inserter(calls));
  for (const config::Setting& setting : config::all_settings()) {
    calls.push_back({std::string(setting.help)});
    calls.push_back({std::string(group_of(setting))});
  }
  for (const config::Shortcut& shortcut : config::shortcuts) {
    calls.push_back({std::string(shortcut.label)});
    calls.push_back(
        {std::string(config::key_group_titles.at(static_cast<std::size_t>(shortcut.group)))});
  }
  for (const Call& call : calls) {
    EXPECT_TRUE(fits(call.first, korean.value(call.first, ""))) << call.first;
  }
}

TEST(Language, LeavesPeoplesWordsAlone) {
  const Message denied = describe(Denial{"Bash", "echo {0} `cmdq list` Done"});
  EXPECT_EQ(Language("ko", "cq").say(denied), "거부됨: Bash: echo {0} `cmdq list` Done");
  EXPECT_EQ(Language("en", "cq").say(message("any", "Run `cmdq list`.")), "Run `cq list`.");
  EXPECT_EQ(Language("en").say("Queued {}.", {"{}"}), "Queued {}.");
}

TEST(Language, FollowsTheSystemUnlessItIsSetAndReachesNotifications) {
  ::setenv("LC_ALL", "ko_KR.UTF-8", 1);
  const Event event =
      event_for(Task{.id = TaskId{12}, .prompt = "high", .status = Status::done}, {})
          .value_or(Event());
  EXPECT_EQ(notify::wording_of(event, Language("auto")).title, "#12 완료");
  EXPECT_EQ(notify::wording_of(event, Language("auto")).message, "high");
  EXPECT_EQ(notify::wording_of(event, Language("en")).title, "#12 Done");
  ::unsetenv("LC_ALL");
}

TEST(Messages, SurviveTheStoreAndAnythingElseThereIsText) {
  const Message nested = joined({describe(Denial{"Bash",
                                                 "\x1e"
                                                 "3:a\n"}),
                                 counted(2, "task")},
                                "; ");
  EXPECT_EQ(Message::decode(nested.encoded()), nested);
  EXPECT_EQ(nested.code(), "denied");
  for (const std::string stored : {"its check still fails", "\x1e",
                                   "\x1e"
                                   "9:short",
                                   "\x1e"
                                   "x"}) {
    EXPECT_EQ(Message::decode(stored).english(), stored);
    EXPECT_EQ(Message::decode(stored).code(), "text");
  }
}

TEST(Messages, OneThatLacksAValueOfTodaysTranslationStaysEnglish) {
  EXPECT_EQ(Language("ko").say(Message("after_in_path", "after another", {})), "after another");
}

}  // namespace
}  // namespace cmdq::language
