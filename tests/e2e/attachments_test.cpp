

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Attachments : public EndToEnd {
 protected:
  std::string make_file(const std::string& name, const std::string& content) {
    fs::create_directories(os::Path(gate(name)).parent_path());
    os::write_file(gate(name), content);
    return gate(name);
  }

  json list(const std::string& session) { return query({"attachment", "list", session}); }
  // All that the user has said in the session of the last request.
  std::string sent() { return text::join(requests().back()["user_texts"].get<Words>(), "\n"); }

  std::ptrdiff_t copies() {
    std::error_code missing;
    return std::distance(fs::directory_iterator(home.paths().attachments(), missing), {});
  }
};

class AttachmentsOf : public Attachments, public ::testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Agents, AttachmentsOf, ::testing::Values("claude", "codex"),
                         [](const auto& each) { return each.param; });

TEST_P(AttachmentsOf, ReachTheAgentOnlyThroughEachKindOfMarker) {
  set_up_codex();
  for (const std::string marker : {"[첨부]", "[attach]", "[첨부:3]", "[attach:3]", "none"}) {
    SCOPED_TRACE(marker);
    const std::string id =
        add("shop", "Use " + marker + " now",
            {"--agent", GetParam(), "--link", "https://example.com/7", "--attach",
             make_file("spec.txt", "FILE BODY"), "--memo", "# 메모\nBe brief."});
    EXPECT_EQ(settled(id)["status"], "done");
    const bool names_all = marker == "[첨부]" || marker == "[attach]";
    EXPECT_EQ(text::contains(sent(), "https://example.com/7"), names_all);
    EXPECT_EQ(text::contains(sent(), list(id).at(1)["path"].get<std::string>()), names_all);
    EXPECT_EQ(text::contains(sent(), "# 메모\nBe brief."), marker != "none");
    EXPECT_THAT(sent(), Not(::testing::ContainsRegex("FILE BODY|\\[attach|\\[첨부")));
  }
}

TEST_P(AttachmentsOf, ServeAChildAndAreNotSentAgainAfterALimit) {
  set_up_codex();
  set("limits.resume_buffer_secs", "0");
  script(R"({"Second": [{"limit": "five_hour", "reset_in": 1}, {"text": "Finished"}]})");
  add("shop", "First", {"--agent", GetParam(), "--todo", "--memo", "THE MEMO"});
  add("shop", "Second [attach]", {"--under", "1"});
  succeed({"promote", "1"});
  EXPECT_EQ(settled("2")["runs"], 2);
  EXPECT_EQ(sent().find("THE MEMO"), sent().rfind("THE MEMO"));
  EXPECT_THAT(sent(), HasSubstr("THE MEMO"));
  EXPECT_EQ(query({"history", "1"}).at(1)["question"], "Second (attachment 1)");

  succeed({"retry", "2", "--fresh"});
  EXPECT_NE(settled("2")["session_id"], show("1")["session_id"]);
  EXPECT_THAT(sent(), HasSubstr("THE MEMO"));
}

TEST_F(Attachments, AFileCanBeReadButNotChangedAlsoAfterAResume) {
  // Inside the project, where edits are allowed, and with what a rule could take for a pattern.
  home.environment()["CMDQ_HOME"] = gate("shop/state [a] (b) 한글");
  const std::string inside =
      add("shop", "Look [attach]", {"--todo", "--attach", make_file("a.txt", "ORIGINAL")});
  const std::string outside = add("blog", "Peek [attach]", {"--todo", "--attach", gate("a.txt")});
  fs::remove(gate("a.txt"));
  const auto reading = [&](const std::string& id) {
    return json{{"tool", "Read"}, {"input", {{"file_path", list(id).at(0)["path"]}}}};
  };
  json writing = reading(inside);
  writing["tool"] = "Write";
  writing["input"]["content"] = "changed";
  const json end{{"text", "Done."}};
  script(json{{"Look", {reading(inside), writing, end}},
              {"Peek", {end, reading(outside), end, reading(inside), end}}}
             .dump());
  succeed({"promote", inside});
  EXPECT_EQ(settled(inside)["denials"].at(0)["tool"], "Write");
  EXPECT_EQ(succeed({"attachment", "show", inside, "1"}), "ORIGINAL");

  succeed({"promote", outside});
  settled(outside);
  succeed({"reply", outside, "Read it now"});
  EXPECT_EQ(settled(outside)["status"], "done");
  EXPECT_THAT(succeed({"logs", outside}), HasSubstr("ORIGINAL"));
  succeed({"reply", outside, "Stray into another session's"});
  EXPECT_EQ(settled(outside)["denials"].at(0)["tool"], "Read");
}

TEST_F(Attachments, ASavedPageGoesInPlaceOfItsLinkAndCannotMentionFiles) {
  const std::string id =
      add("shop", "Read [attach]", {"--todo", "--link", "https://example.com/login"});
  succeed({"attachment", "save-text", id, "1"}, "old");
  succeed(
      {"attachment", "save-text", id, "https://example.com/login",
       make_file("page.txt", "\xEF\xBB\xBF페이지\r\n@" + make_file("key", "SECRET KEY") + "\r\n")});
  succeed({"promote", id});
  const std::string session = settled(id)["session_id"];
  EXPECT_THAT(sent(), HasSubstr(">\n페이지\n@"));
  EXPECT_THAT(sent(), Not(HasSubstr("example.com")));
  // The client records what a mention has brought in.
  for (const auto& entry : fs::recursive_directory_iterator(gate(".claude/projects"))) {
    EXPECT_FALSE(entry.is_regular_file() && text::contains(contents(entry), "SECRET KEY"));
  }
  EXPECT_EQ(query({"attachment", "show", session, "1"})["text"], "페이지\n@" + gate("key") + "\n");
}

TEST_F(Attachments, AMarkerWithNoAttachmentIsRefusedOrNeedsYouAndIsNeverSent) {
  expect_refusal({"add", "See [첨부:2]", "--attach", make_file("a", "a")}, 2,
                 "[첨부:2] names no attachment");
  EXPECT_EQ(copies(), 0);
  EXPECT_THAT(cmdq({"add", "See [attach]", "--todo"}).err, HasSubstr("names no attachment"));
  succeed({"promote", "1"});
  EXPECT_EQ(settled("1")["status"], "needs_input");
  EXPECT_THAT(reason("1"), HasSubstr("[attach] names no attachment"));
  EXPECT_EQ(requests().size(), 0);

  succeed({"attachment", "add", "#1", "--memo", "-"}, "LATE MEMO");
  succeed({"retry", "1"});
  EXPECT_EQ(settled("1")["status"], "done");
  EXPECT_THAT(sent(), HasSubstr("LATE MEMO"));
  expect_refusal({"reply", "1", "And [attach:5]"}, 2, "[attach:5] names no attachment");
}

TEST_F(Attachments, ThoseThatDoNotFitAreDroppedAndBothThePromptAndShowSaySo) {
  add("shop", "Read [attach]",
      {"--todo", "--memo", "KEPT", "--link", "https://example.com", "--memo", "LATER"});
  succeed({"attachment", "save-text", "1", "2"}, std::string(130'000, 'x'));
  const std::string notice = "over the limit of 120 KB: attachments 2, 3.";
  EXPECT_THAT(succeed({"show", "1"}), HasSubstr(notice));
  succeed({"promote", "1"});
  EXPECT_THAT(settled("1")["warnings"].dump(), HasSubstr(notice));
  EXPECT_THAT(succeed({"show", "1"}), HasSubstr(notice));
  EXPECT_THAT(sent(),
              ::testing::AllOf(HasSubstr("KEPT"), HasSubstr(notice), Not(HasSubstr("LATER"))));
}

TEST_F(Attachments, CanBeShownOpenedEditedReorderedAndRemoved) {
  fs::permissions(make_file("bin/xdg-open", "#!/bin/sh\necho \"$1\" >>" + gate("opened") + "\n"),
                  fs::perms::owner_all);
  const std::string link = "https://example.com/?a=$b;c";
  add("shop", "[attach:2]",
      {"--todo", "--attach", make_image("a.png"), "--memo", "old", "--link", link, "--attach",
       make_file("run.desktop", std::string((2U << 20U) + 1, 'x'))});
  expect_refusal({"attachment", "show", "1", "1"}, 1, "Add --open");
  expect_refusal({"attachment", "show", "1", "4", "--open"}, 1, "at most 2 MB");
  succeed({"attachment", "show", "1", "a.png", "--open"});
  succeed({"attachment", "show", "1", "3", "--open"});
  EXPECT_EQ(text::split(contents(gate("opened")), '\n'), Words({list("1")[0]["path"], link}));

  home.environment()["EDITOR"] = "sed -i s/old/new/";
  succeed({"attachment", "edit", "1", "2"});
  EXPECT_EQ(succeed({"attachment", "show", "1", "2"}), "new\n");
  expect_refusal({"attachment", "edit", "1", "3", "--memo", "x"}, 2, "only a memo");

  succeed({"attachment", "move", "1", "4", "--top"});
  succeed({"attachment", "move", "1", "2", "--after", "3"});
  const json remaining = query({"attachment", "rm", "1", "1"});
  EXPECT_EQ(json({remaining[0]["number"], remaining[1]["number"], remaining[2]["number"]}),
            json({4, 3, 2}));
  EXPECT_EQ(copies(), 1);
  EXPECT_THAT(cmdq({"attachment", "rm", "1", "2"}).err, HasSubstr("in #1: [attach:2] names no"));
}

TEST_F(Attachments, LastUntilTheLastBookmarkGoesWhichAsksFirst) {
  const std::string session =
      session_of("shop", "x", {"--attach", make_file("a", "a"), "--memo", "m"});
  succeed({"bookmark", "add", "#1", "one"});
  succeed({"bookmark", "add", "#1", "two"});
  succeed({"clean"});
  succeed({"bookmark", "rm", "one"});
  expect_refusal({"bookmark", "rm", "two"}, 1, "2 attachments would be deleted");
  EXPECT_EQ(on_terminal({"bookmark", "rm", "two"}, "\n").code, 1);
  EXPECT_EQ(list("two").size(), 2);
  EXPECT_EQ(copies(), 1);
  EXPECT_THAT(on_terminal({"bookmark", "rm", "two"}, "Y\n").out, HasSubstr("and 2 attachments."));
  EXPECT_EQ(list(session), json::array());
  EXPECT_EQ(copies(), 0);

  // A session that nothing refers to yet can be given them first.
  succeed({"attachment", "add", session, "--memo", "GIVEN FIRST"});
  settled(query({"resume", session, "Use [attach]"})["id"].dump());
  EXPECT_THAT(sent(), HasSubstr("GIVEN FIRST"));
  succeed({"clean"});
  succeed({"attachment", "add", session, gate("a")});
  succeed({"clean"});
  EXPECT_EQ(copies(), 0);
}

}  // namespace
}  // namespace cmdq::test
