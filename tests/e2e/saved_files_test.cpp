#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

// The ways that editors save a text that ends in a newline.
Words as_saved(const std::string& text) {
  const std::string bom = "\xEF\xBB\xBF";
  const std::string crlf = text::replace_all(text, "\n", "\r\n");
  return {text, crlf, bom + text, bom + crlf, text.substr(0, text.size() - 1), text + "\n\n"};
}

using SavedFiles = EndToEnd;

TEST_F(SavedFiles, APromptIsTheSameHoweverItWasSaved) {
  for (const std::string& saved : as_saved("테스트를 고쳐 줘\n\n\tand this line\n")) {
    os::write_file(gate("프롬프트.md"), saved);
    const std::string prompt = query({"add", "--todo", "-f", gate("프롬프트.md")})["prompt"];
    EXPECT_EQ(text::trim(prompt), "테스트를 고쳐 줘\n\n\tand this line");
  }
}

TEST_F(SavedFiles, TheSettingsAreReadAndEditedHoweverTheyWereSaved) {
  home.paths().create_state_directories();
  for (const std::string& saved : as_saved("# 설정\n[run]\n\tcheck\t=\t\"make 검사\"\n")) {
    os::write_file(home.paths().config_file(), saved);
    set("run.check_rounds", "5");
    const json settings = query({"config", "list"});
    EXPECT_EQ(settings["run.check"], "make 검사");
    EXPECT_EQ(settings["run.check_rounds"], 5);
    EXPECT_THAT(contents(home.paths().config_file()), HasSubstr("# 설정"));
  }
}

TEST_F(SavedFiles, ClaudesSettingsAreConnectedAndComeBackByteForByte) {
  const os::Path settings = home.make_project(".claude") / "settings.json";
  for (const std::string& saved : as_saved("{\n\t\"language\": \"한국어\"\n}\n")) {
    os::write_file(settings, saved);
    succeed({"setup", "--yes"});
    const json connected = json::parse(contents(settings));
    EXPECT_EQ(connected["language"], "한국어");
    EXPECT_THAT(connected["statusLine"]["command"], HasSubstr("cmdq-hook"));
    succeed({"uninstall"});
    EXPECT_EQ(contents(settings), saved);
  }
}

// Each command has 200 MB of address space, and the file is a hundred times that.
class UnderAMemoryCap : public WithFakeClient {
 protected:
  static std::string huge(const os::Path& file) {
    fs::create_directories(file.parent_path());
    os::write_file(file, "");
    fs::resize_file(file, 20'000'000'000);
    return file;
  }

  os::Finished capped(const Words& words) {
    os::Command command = home.command(words);
    command.argv.insert(command.argv.begin(),
                        {"/bin/sh", "-c", "ulimit -v 200000; exec \"$@\" < /dev/zero", "sh"});
    return os::run(command);
  }

  void expect_too_large(const Words& words, const std::string& limit) {
    const os::Finished finished = capped(words);
    EXPECT_EQ(finished.code, 2) << text::join(words, " ");
    EXPECT_THAT(finished.err, HasSubstr(limit)) << text::join(words, " ");
  }
};

TEST_F(UnderAMemoryCap, InputPastEachLimitIsRefusedAndNamesIt) {
  const std::string file = huge(gate("huge.png"));
  const auto id = add("shop", "keep", {"--todo"});
  expect_too_large({"add", "-"}, "1 MiB");
  expect_too_large({"add", "-f", file}, "1 MiB");
  expect_too_large({"add", "-f", "/dev/zero"}, "1 MiB");
  expect_too_large({"edit", id, "-f", file}, "1 MiB");
  expect_too_large({"add", "look", "--image", file}, "20 M");
  expect_too_large({"add", "read [attach]", "--attach", file}, "20 M");
  huge(gate(".claude/settings.json"));
  expect_too_large({"setup", "--yes"}, "4 MiB");
  huge(home.paths().config_file());
  expect_too_large({"config", "list"}, "1 MiB");
  EXPECT_EQ(query({"list"}).size(), 1);
  EXPECT_EQ(show(id)["prompt"], "keep");
}

TEST_F(UnderAMemoryCap, TheHookGivesUpOnEndlessInputWithoutFailing) {
  EXPECT_EQ(capped({"hook", "event"}).code, 0);
  EXPECT_EQ(capped({"hook", "statusline"}).code, 0);
}

TEST_F(SavedFiles, SettingsThatAreNestedTooDeeplyAreRefusedAndLeftAlone) {
  const std::string cause = "line 1: the nesting is over the limit of 100 levels";
  set("run.check_rounds", "5");
  std::string dotted;
  for (int level = 0; level < 100'000; ++level) {
    dotted += "a.";
  }
  for (const std::string& deep :
       {dotted + "a = 1\n", "[" + dotted + "a]\n", "a = {" + dotted + "a = 1}\n",
        "a = " + std::string(100'000, '[')}) {
    os::write_file(home.paths().config_file(), deep);
    const os::Finished added = cmdq({"add", "--todo", "it"});
    EXPECT_EQ(added.code, 0);
    EXPECT_THAT(cmdq({"status"}).err, HasSubstr(cause));
    expect_refusal({"config", "set", "run.sandbox", "true"}, 2, cause);
    EXPECT_THAT(cmdq({"doctor"}).out, HasSubstr(cause));
    EXPECT_TRUE(contents(home.paths().config_file()) == deep);
  }
  fs::remove(home.paths().config_file());
  expect_refusal({"config", "set", "run.allow", "[{" + dotted.substr(100'000) + "a = 1}]"}, 2,
                 cause);

  const os::Path settings = home.make_project(".claude") / "settings.json";
  const std::string deep =
      R"({"env": {"a": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}}";
  os::write_file(settings, deep);
  expect_refusal({"setup", "--yes"}, 2, cause);
  EXPECT_THAT(cmdq({"doctor"}).out, HasSubstr(cause));
  EXPECT_TRUE(contents(settings) == deep);
}

}  // namespace
}  // namespace cmdq::test
