#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Manual : public WithFakeClient {
 protected:
  Manual() { std::filesystem::create_symlink(CMDQ_BUILD_DIR "/bin/cmdq", gate("bin/cmdq")); }

  Words completions(const Words& typed) {
    Words words = text::split(succeed({"completion", "bash", "--candidates"},
                                      text::join(typed, std::string(1, '\0')) + '\0'),
                              '\n');
    for (std::string& word : words) {
      word.erase(word.find('\t'));
    }
    return words;
  }

  os::Finished shell(const std::string& name, const std::string& script) {
    return os::run(
        {.argv = {"/usr/bin/env", name, "-c", script}, .environment = home.environment()});
  }
};

TEST_F(Manual, CompletesCommandsActionsOptionsSettingsAndTasks) {
  EXPECT_THAT(completions({"show", ""}), IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(home.paths().store()));
  add("shop", "first", {"--todo"});
  add("shop", "second", {"--todo"});

  EXPECT_THAT(completions({"re"}), ::testing::IsSupersetOf({"reply", "retry"}));
  EXPECT_THAT(completions({"bookmark", "a"}), ElementsAre("add"));
  EXPECT_THAT(completions({"add", "--wor"}), ElementsAre("--worktree"));
  EXPECT_THAT(completions({"add", "--agent", ""}), ElementsAre("claude", "codex"));
  EXPECT_THAT(completions({"add", "-f", ""}), IsEmpty());
  EXPECT_THAT(completions({"config", ""}), ElementsAre("get", "set", "list", "edit"));
  EXPECT_THAT(completions({"config", "set", "update."}), ElementsAre("update.check"));
  for (const Words& typed : {Words{"show", ""}, Words{"wait", "1", ""},
                             Words{"move", "2", "--before", ""}, Words{"add", "--under", "="}}) {
    EXPECT_THAT(completions(typed), ElementsAre("1", "2")) << typed.front();
  }
  EXPECT_THAT(completions({"config", "set", "update.check", ""}), ElementsAre("true", "false"));
  EXPECT_THAT(completions({"config", "set", "inbox.mode", "q"}), ElementsAre("quiz"));
  EXPECT_THAT(completions({"add", "-p", "h"}), ElementsAre("high"));
  EXPECT_THAT(completions({"history", "'#"}), ElementsAre("#1", "#2"));
  EXPECT_THAT(completions({"history", ""}), IsEmpty());
  EXPECT_THAT(completions({"add", "--agent", "=", "co"}), ElementsAre("codex"));
  EXPECT_THAT(completions({"add", "--agent=co"}), ElementsAre("--agent=codex"));
}

TEST_F(Manual, EachShellOffersATask) {
  add("shop", "Fix: it's \"broken\"", {"--todo"});
  EXPECT_EQ(shell("bash", R"(source <(cmdq completion bash); COMP_WORDS=(cmdq show ""); COMP_CWORD=2
                             _cmdq cmdq; echo "${COMPREPLY[@]}")")
                .out,
            "1\n");
  EXPECT_EQ(shell("fish", "cmdq completion fish | source; complete -C 'cmdq show '").out,
            "1\tTo Do: Fix: it's \"broken\"\n");
  EXPECT_EQ(shell("zsh", R"(compdef() {}; _describe() { print -rl -- ${(P)2} }
                            source <(cmdq completion zsh); words=(cmdq show ""); CURRENT=3; _cmdq)")
                .out,
            "1:To Do: Fix: it's \"broken\"\n");
}

TEST_F(Manual, ThePageHasEveryCommandAndSetting) {
  const os::Finished page = shell("bash", "cmdq manual | MANWIDTH=200 man --warnings -l -");
  EXPECT_EQ(page.err, "");
  const Words names = completions({""});
  EXPECT_THAT(names, Contains("add"));
  for (const std::string& name : names) {
    EXPECT_THAT(page.out, HasSubstr("cmdq " + name + '\n'));
  }
  for (const std::string& key : completions({"config", "get", ""})) {
    EXPECT_TRUE(text::contains(page.out, key + " = ")) << key;
  }
}

// As GitHub names the anchor of a heading.
bool has_heading(const std::string& page, const std::string& anchor) {
  return std::ranges::any_of(text::split(page, '\n'), [&](std::string line) {
    const bool is_heading = line.starts_with('#');
    std::erase_if(line,
                  [](unsigned char c) { return std::isalnum(c) == 0 && c != ' ' && c != '-'; });
    return is_heading && text::replace_all(text::lower(text::trim(line)), " ", "-") == anchor;
  });
}

TEST(Docs, EveryLinkLeadsSomewhere) {
  const os::Path root = CMDQ_TESTS_DIR "/..";
  std::vector<os::Path> pages{root / "README.md", root / "CHANGELOG.md"};
  std::ranges::copy_if(std::filesystem::recursive_directory_iterator(root / "docs"),
                       std::back_inserter(pages),
                       [](const os::Path& file) { return file.extension() == ".md"; });
  EXPECT_GT(pages.size(), 10);
  for (const os::Path& page : pages) {
    const std::string markdown = contents(page);
    for (auto at = markdown.find("]("); at != std::string::npos; at = markdown.find("](", at + 1)) {
      const std::string link = markdown.substr(at + 2, markdown.find(')', at) - at - 2);
      const Words parts = text::split(link, '#');
      const os::Path file = parts.front().empty() ? page : page.parent_path() / parts.front();
      EXPECT_TRUE(link.starts_with("https:") ||
                  (std::filesystem::exists(file) &&
                   (parts.size() == 1 || has_heading(contents(file), parts.back()))))
          << page.filename() << " links to " << link;
    }
  }
}

using BugReport = EndToEnd;

TEST_F(BugReport, HasVersionsAndTheCheckupAndNoPromptOrSecret) {
  add("shop", "SECRET prompt", {"--todo"});
  set("notify.command", "notify --token SECRET");
  set("run.check_rounds", "7");
  succeed({"config", "set", "-C", gate("shop"), "run.check", "echo SECRET"});
  home.environment()["ANTHROPIC_API_KEY"] = "sk-SECRET";
  os::write_file(home.make_project(".claude") / "settings.json", R"({"env": {"KEY": "SECRET)");
  EXPECT_THAT(cmdq({"doctor"}).out, HasSubstr("SECRET"));

  const std::string report = succeed({"report-bug"});
  for (const std::string& part :
       Words{std::string(text::trim(succeed({"--version"}))), "Linux", "Claude Code 2.1.358",
             "plugin (problem)", "run.check_rounds = 7", "notify.command is set",
             "run.check is set in ~/shop"}) {
    EXPECT_THAT(report, HasSubstr(part));
  }
  for (const std::string& part : Words{"SECRET", "made-up-token", home.root()}) {
    EXPECT_THAT(report, Not(HasSubstr(part)));
  }
  EXPECT_THAT(query({"report-bug", "--feature"})["text"], HasSubstr("What I want"));
}

}  // namespace
}  // namespace cmdq::test
