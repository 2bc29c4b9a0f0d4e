#include <fcntl.h>

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Sessions : public EndToEnd {
 protected:
  json sessions_in(const std::string& project) { return query({"sessions", "-C", gate(project)}); }

  os::Path transcript_of(const std::string& session) {
    for (const auto& entry : fs::recursive_directory_iterator(gate(".claude/projects"))) {
      if (entry.path().filename() == session + ".jsonl") {
        return entry.path();
      }
    }
    throw std::runtime_error("no transcript of " + session);
  }
};

TEST_F(Sessions, OfBothAgentsAreListedNewestFirstAndFoundByWhatWasAsked) {
  set_up_codex();
  script(R"({"Fix": [{"text": "an unsearchable reply"}]})");
  const std::string first = session_of("shop", "Fix the 결제 form\nand more");
  const std::string second = session_of("shop", "Review it", {"--agent", "codex"});
  session_of("blog", "Write about the FORM");

  const json listed = sessions_in("shop");
  ASSERT_EQ(listed.size(), 2);
  EXPECT_EQ(listed[0]["session_id"], second);
  EXPECT_EQ(listed[0]["agent"], "codex");
  EXPECT_EQ(listed[0]["title"], "Review it");
  EXPECT_GT(listed[0]["context_percent"], 0);
  EXPECT_EQ(listed[1]["title"], "Fix the 결제 form");
  EXPECT_EQ(listed[1]["context_percent"], 0.5);
  for (const json& session : listed) {
    EXPECT_EQ(session["state"], "ended");
    EXPECT_EQ(session["interactive"], false);
    EXPECT_EQ(session["in_use"], false);
  }
  EXPECT_EQ(query({"sessions"}), json::array());
  EXPECT_EQ(query({"sessions", "--all"}).size(), 3);
  EXPECT_EQ(query({"sessions", "--all", "--limit", "1"}).at(0)["path"], gate("blog"));
  EXPECT_EQ(query({"sessions", "--all", "--search", "form"}).size(), 2);
  EXPECT_EQ(query({"sessions", "--all", "--search", "결제"}).at(0)["session_id"], first);
  EXPECT_EQ(query({"sessions", "--all", "--search", "review"}).at(0)["match"], "Review it");
  EXPECT_EQ(query({"sessions", "--all", "--search", "unsearchable"}), json::array());
  EXPECT_EQ(query({"history", second}).at(0)["reply"], "Done.");
}

TEST_F(Sessions, AreInUseWhileATaskRunsInThem) {
  set_up_codex();
  script(json{{"slow", {{{"wait_for", gate("go")}}}}}.dump());
  add("shop", "slow");
  add("blog", "slow", {"--agent", "codex"});
  eventually("both to be in use", [&] {
    const json listed = query({"sessions", "--all"});
    return listed.size() == 2 && listed[0]["in_use"] && listed[1]["in_use"];
  });
  open_gate("go");
  succeed({"wait"});
  EXPECT_EQ(sessions_in("shop").at(0)["in_use"], false);
  EXPECT_EQ(sessions_in("blog").at(0)["in_use"], false);
}

TEST_F(Sessions, OfTwoPathsThatEncodeToOneFolderAreListedApart) {
  const std::string dotted = session_of("my.app", "one");
  const std::string dashed = session_of("my-app", "two");
  ASSERT_EQ(transcript_of(dotted).parent_path(), transcript_of(dashed).parent_path());
  for (const auto& [project, id] : {std::pair("my.app", dotted), std::pair("my-app", dashed)}) {
    const json listed = sessions_in(project);
    ASSERT_EQ(listed.size(), 1);
    EXPECT_EQ(listed[0]["session_id"], id);
  }
}

TEST_F(Sessions, OneOf800MbWithA50MbLineAndACutOffEndIsReadInBoundedMemory) {
  const std::string id = session_of("shop", "the first question");
  const os::Path transcript = transcript_of(id);
  const std::string as_written = contents(transcript);
  const os::Fd file = os::open_file(transcript, O_WRONLY | O_APPEND);
  const auto append = [&](std::string_view bytes) { os::write_all(file.get(), bytes, transcript); };
  const std::string megabyte(1'000'000, 'x');
  const auto append_tool_result = [&](int megabytes) {
    append(R"({"type":"user","message":{"content":[{"type":"tool_result","content":")");
    for (int count = 0; count < megabytes; ++count) {
      append(megabyte);
    }
    append("\"}]}}\n");
  };
  for (int count = 0; count < 750; ++count) {
    append_tool_result(1);
  }
  append(text::replace_all(as_written, "the first question", "the last question"));
  append_tool_result(50);
  append(R"({"type":"user","message":{"content":"cut o)");

  const auto peak_kib_of = [&](const Words& words, json& output) {
    os::Command command = home.command(words);
    command.argv.insert(command.argv.begin(), {"/usr/bin/time", "-f", "%M"});
    const os::Finished finished = os::run(command);
    output = json::parse(finished.out);
    return std::stoi(finished.err);
  };
  json output;
  EXPECT_LT(peak_kib_of({"sessions", "--all", "--json"}, output), 64 * 1024);
  EXPECT_EQ(output.at(0)["title"], "the first question");
  EXPECT_EQ(output.at(0)["context_percent"], 0.5);
  EXPECT_LT(peak_kib_of({"history", id, "--json"}, output), 256 * 1024);
  ASSERT_EQ(output.size(), 2);
  EXPECT_EQ(output[1]["question"], "the last question");
}

TEST_F(Sessions, TheResumeCommandWorksInAShellWhateverThePathAndAccount) {
  const std::string project = "it's \"a\" $HOME `x` 한글";
  const std::string usual = session_of(project, "one");
  succeed({"stop"});
  home.environment()["CLAUDE_CONFIG_DIR"] = home.make_project("work's home");
  succeed({"start"});
  const std::string other = session_of(project, "two");
  EXPECT_THAT(succeed({"sessions", "--resume-command", usual}),
              HasSubstr("env -u CLAUDE_CONFIG_DIR"));
  home.environment().erase("CLAUDE_CONFIG_DIR");
  EXPECT_THAT(succeed({"sessions", "--resume-command", usual.substr(0, 8)}),
              ::testing::EndsWith("' && claude --resume " + usual + "\n"));

  const std::string command = query({"sessions", "--resume-command", other})["command"];
  const os::Finished resumed = os::run(
      {.argv = {"/bin/sh", "-c", command + " -p three && pwd"}, .environment = home.environment()});
  EXPECT_THAT(resumed.out, HasSubstr(gate(project)));
  EXPECT_EQ(requests().back()["session"], other);
}

TEST_F(Sessions, HistoryHasEachQuestionOnceAndItsReplyInFullAcrossALimit) {
  set("limits.resume_buffer_secs", "0");
  const std::string answer = "Line \"one\"\n\x1b[2J" + std::string(20'000, 'z');
  script(json{{"Fix",
               {{{"tool", "Bash"}, {"input", {{"command", "ls"}}}},
                {{"limit", "five_hour"}, {"reset_in", 1}},
                {{"text", answer}},
                {{"text", "Welcome"}}}}}
             .dump());
  const std::string id = session_of("shop", "Fix it");
  succeed({"reply", "1", "Thanks"});
  settled("1");
  const std::string before = contents(transcript_of(id));

  const json history = query({"history", id.substr(0, 8)});
  ASSERT_EQ(history.size(), 2);
  EXPECT_EQ(history[0]["question"], "Fix it");
  EXPECT_EQ(history[0]["reply"], answer);
  EXPECT_EQ(history[1]["reply"], "Welcome");
  EXPECT_LE(parse_time(history[0]["at"]), parse_time(history[1]["at"]));
  EXPECT_THAT(succeed({"history", "#1"}), ::testing::MatchesRegex("1 .*Fix it\n2 .*Thanks\n"));
  const std::string first = succeed({"history", id, "1"});
  EXPECT_THAT(first, HasSubstr("␛[2J" + std::string(20'000, 'z')));
  EXPECT_THAT(first, Not(HasSubstr("Welcome")));
  expect_refusal({"history", id, "--questions", "1,3"}, 2, "there is no question 3");
  expect_refusal({"history", id, "--questions", "2-1"}, 2, "1,3-5");
  expect_refusal({"history", "nothing"}, 2, "there is no session");
  EXPECT_EQ(contents(transcript_of(id)), before);

  fs::remove(transcript_of(id));
  expect_refusal({"history", id}, 1, "has deleted the transcript");
  expect_refusal({"history", id}, 1, "`cmdq logs 1`");
}

TEST_F(Sessions, ABookmarkOutlastsItsTaskAndStandsForItsSession) {
  const std::string opening = text::replace_all(std::string(70, '.'), ".", "가");
  const std::string id = session_of("shop", "\n" + opening + "\nsecond line");
  const std::string other = session_of("blog", "Write a post");
  EXPECT_EQ(query({"bookmark", "add", "#1"})["name"], opening.substr(0, 180));
  succeed({"rm", "2"});
  EXPECT_EQ(query({"bookmark", "add", other.substr(0, 8)})["name"], "Write a post");
  EXPECT_EQ(query({"bookmark", "add", other})["name"], "Write a post");
  succeed({"bookmark", "rename", id, "Check Out"});
  succeed({"clean"});

  EXPECT_THAT(succeed({"bookmark", "list"}),
              ::testing::MatchesRegex("~/blog\n.*Write a post\n\n~/shop\n.*Check Out\n"));
  EXPECT_EQ(query({"bookmark", "list", "CHECK"}).size(), 1);
  EXPECT_EQ(query({"history", "check out"}).size(), 1);
  EXPECT_THAT(succeed({"sessions", "--resume-command", "Check Out"}), HasSubstr(id));
  EXPECT_EQ(settled(query({"resume", "check out", "Go"})["id"].dump())["session_id"], id);
  EXPECT_EQ(requests().back()["session"], id);

  expect_refusal({"bookmark", "rename", "check out", "write A post"}, 1, "already");
  expect_refusal({"bookmark", "add", id, "12"}, 2, "taken for a task");
  succeed({"bookmark", "rm", "write a post"});
  expect_refusal({"bookmark", "rm", "write a post"}, 2, "there is no bookmark");
  EXPECT_EQ(query({"bookmark", "list"}).size(), 1);
}

TEST_F(Sessions, AnUnnamedBookmarkFallsBackOnTheIdAndMayComeBeforeTheSession) {
  const std::string id = session_of("shop", "42");
  EXPECT_EQ(query({"bookmark", "add", id})["name"], id.substr(0, 8));

  add("shop", "Same", {"--todo"});
  add("shop", "Same", {"--todo"});
  EXPECT_EQ(query({"bookmark", "add", "2"})["session_id"], nullptr);
  EXPECT_EQ(query({"bookmark", "add", "3"})["name"], "Same (2)");
  expect_refusal({"resume", "same"}, 2, "has not begun");
  succeed({"chain", "2", "--under", "1"});
  EXPECT_EQ(query({"history", "same"}).at(0)["question"], "42");
}

TEST_F(Sessions, ACodexThreadThatHasBeenCompressedIsListedReadAndResumed) {
  const os::Path codex_home = set_up_codex();
  script(R"({"Review": [{"text": "Looks fine."}]})");
  const std::string thread = session_of("shop", "Review it", {"--agent", "codex"});
  succeed({"clean"});
  const json listed = sessions_in("shop");
  ASSERT_EQ(listed.size(), 1);
  const json history = query({"history", thread});
  ASSERT_EQ(os::run({.argv = {"/usr/bin/env", "zstd", "-q", "-r", "--rm", codex_home / "sessions"},
                     .environment = home.environment()})
                .code,
            0);

  EXPECT_EQ(sessions_in("shop"), listed);
  EXPECT_EQ(query({"history", thread}), history);
  const json resumed = settled(query({"resume", thread, "Once more"})["id"].dump());
  EXPECT_EQ(resumed["status"], "done");
  EXPECT_EQ(resumed["session_id"], thread);
  EXPECT_THAT(requests().back().dump(), HasSubstr("Review it"));
  EXPECT_GT(query({"usage", "--by", "task"}).back()["output_tokens"], 0);
  EXPECT_THAT(succeed({"history", thread}), HasSubstr("Once more"));
}

}  // namespace
}  // namespace cmdq::test
