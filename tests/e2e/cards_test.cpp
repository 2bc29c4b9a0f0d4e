#include "tests/e2e/cards.hpp"

#include <csignal>
#include <future>

#include "core/os/lock.hpp"

namespace cmdq::test {
namespace {

// With events that the test sends itself, and with queued runs.
using Cards = WithCards;

TEST_F(Cards, ACommandIsShownWholeWithItsHiddenCharacters) {
  const std::string filler(5000, 'x');
  const WaitingHook waiting =
      ask("Bash", {{"command", "echo " + filler + "\u200b\x1b[2K\r\nrm -r ~"},
                   {"dangerouslyDisableSandbox", true}});
  const std::string card = await_card("permission");
  for (const std::string& shown : {succeed({"inbox"}), succeed({"inbox", card})}) {
    EXPECT_THAT(shown, HasSubstr(filler + "<U+200B>"));
    EXPECT_THAT(shown, HasSubstr("rm -r ~"));
    EXPECT_EQ(shown.find_first_of("\x1b\r"), std::string::npos);
  }
  EXPECT_THAT(succeed({"inbox", card}), HasSubstr("dangerouslyDisableSandbox: true"));
  EXPECT_EQ(query({"status"})["inbox"], 1);
  ::kill(waiting.process, SIGTERM);
  EXPECT_EQ(waiting.answer(), "");
  EXPECT_EQ(query({"status"})["inbox"], 0);
}

TEST_F(Cards, OfManyAnswersOneWinsAndTheHookGetsThatOne) {
  const WaitingHook waiting = ask("Bash", {{"command", "make"}});
  const std::string card = await_card("permission");
  std::vector<std::future<os::Finished>> answers(6);
  for (std::size_t each = 0; each < answers.size(); ++each) {
    answers[each] = std::async(std::launch::async, [&, each] {
      return cmdq({"answer", card, "--deny", "--text", "reason " + std::to_string(each)});
    });
  }
  const std::string decision = waiting.answer();
  for (std::size_t each = 0; each < answers.size(); ++each) {
    EXPECT_EQ(answers[each].get().code,
              text::contains(decision, "reason " + std::to_string(each)) ? 0 : 1);
  }
  EXPECT_THAT(decision, HasSubstr("reason "));
}

TEST_F(Cards, TheHookStepsAsideAtItsDeadlineOnAFaultAndWithNoBroker) {
  EXPECT_EQ(ask("Bash", {{"command", "make"}}, {"--deadline-secs", "1"}).answer(), "");
  expect_refusal({"answer", "1", "--allow"}, 1, "its time ran out");
  expect_refusal({"answer", "2", "--allow"}, 2, "there is no card");
  EXPECT_EQ(ask("AskUserQuestion", {{"questions", 7}}).answer(), "");
  EXPECT_EQ(ask("Bash", {{"command", "make"}}, {"--no-such-option"}).answer(), "");
  succeed({"stop"});
  EXPECT_EQ(ask("Bash", {{"command", "make"}}).answer(), "");
  EXPECT_EQ(query({"inbox"}), json::array());
}

TEST_F(Cards, ACardClosesWithItsHookItsSessionOrItsTool) {
  const WaitingHook killed = ask("Bash", {{"command", "first"}});
  await_card("permission");
  ::kill(killed.process, SIGKILL);
  os::wait_for_exit(killed.process);
  expect_refusal({"answer", "1", "--allow"}, 1, "its hook has disconnected");

  const pid_t client = os::spawn({.argv = {"/bin/sleep", "300"}});
  const WaitingHook orphan = ask("Bash", {{"command", "second"}}, {}, client);
  await_card("permission");
  ::kill(client, SIGKILL);
  os::wait_for_exit(client);
  expect_refusal({"answer", "2", "--allow"}, 1, "its session has ended");
  EXPECT_EQ(orphan.answer(), "");

  const WaitingHook overtaken = ask("Bash", {{"command", "third"}});
  await_card("permission");
  for (const std::string command : {"another", "third"}) {
    EXPECT_EQ(query({"inbox"}).size(), 1);
    hook({"event"},
         event("PostToolUse", {{"tool_name", "Bash"}, {"tool_input", {{"command", command}}}}));
  }
  EXPECT_EQ(overtaken.answer(), "");
}

TEST_F(Cards, AnAgentCanNeitherAnswerNorChangeTheMode) {
  const WaitingHook waiting = ask("Bash", {{"command", "make"}});
  const std::string card = await_card("permission");
  home.environment()["CLAUDECODE"] = "1";
  expect_refusal({"answer", card, "--allow"}, 1, "only a person");
  expect_refusal({"mode", "vibe"}, 1, "only a person");
  succeed({"stop"});
  EXPECT_EQ(waiting.answer(), "");
}

TEST_F(Cards, WithNoModeChosenTurnsAreReviewedOnlyWhileTheScreenIsOpen) {
  turn("touch unseen");
  EXPECT_EQ(query({"inbox"}), json::array());
  const os::Fd screen = os::share_lock_file(home.paths().screen_lock());
  turn("true");
  EXPECT_EQ(query({"inbox"}), json::array());
  turn("echo 1 > seen");
  succeed({"answer", await_card("review", "1 file, +1 -0: seen"), "--allow"});

  // By hand, so that the hook's copy of the modes is stale.
  os::write_file(home.paths().config_file(),
                 "[project.\"" + gate("shop") + "\"]\r\ninbox.mode = \"Vibe\"\r\n");
  turn("echo 2 > seen");
  EXPECT_EQ(query({"inbox"}), json::array());
}

TEST_F(Cards, UnreadRoundsMergeWithoutThePersonsOwnWorkAndAReadOneStays) {
  succeed({"mode", "review", "-C", "shop"});
  turn("sed -i s/one/1/ a.txt");
  const std::string first = await_card("review");
  shell(gate("shop"), "sed -i s/five/mine/ a.txt; echo mine > mine.txt");
  turn("sed -i s/nine/9/ a.txt");
  const std::string merged = await_card("review", "1 file, +2 -2, in 2 rounds");
  expect_refusal({"answer", first, "--allow"}, 1, "merged with a later round");

  succeed({"review", "comment", merged, "a.txt:9", "왜 숫자인가요?"});
  turn("echo 1 > b.txt");
  EXPECT_EQ(query({"inbox"}).size(), 2);
  EXPECT_EQ(query({"inbox", merged})["comments"][0]["text"], "왜 숫자인가요?");
  expect_refusal({"answer", merged, "--allow"}, 1, "1 unsent comment");
  expect_refusal({"review", "comment", merged, "a.txt:99", "x"}, 2, "does not show a.txt:99");
}

TEST_F(Cards, AFolderOutsideGitGetsAPlainMessage) {
  std::filesystem::remove_all(gate("shop/.git"));
  EXPECT_THAT(cmdq({"mode", "review", "-C", "shop"}).err, HasSubstr("not in git"));
  EXPECT_THAT(hook({"event"}, event("SessionStart")).out, HasSubstr("not in git"));
  turn("touch b");
  EXPECT_EQ(query({"inbox"}), json::array());
  settled(add("shop", "work"));
  expect_refusal({"review", "task", "1"}, 1, "not in a git repository");
}

TEST_F(Cards, AQueuedRunsCardOutlastsTheBrokerAndIsNoSilence) {
  script(
      R"({"work": [{"tool": "Bash", "input": {"command": "perl -e 'mkdir q(made)'"}}, {"text": "over"}]})");
  const os::Fd screen = os::share_lock_file(home.paths().screen_lock());
  const auto id = add("shop", "work");
  const std::string card = await_card("permission", "perl");
  set("run.silence_timeout_secs", "1");
  succeed({"restart"});
  const auto restarted_at = static_cast<double>(std::time(nullptr));
  eventually("the silence limit to pass",
             [&] { return static_cast<double>(std::time(nullptr)) > restarted_at + 2; });
  set("run.silence_timeout_secs", "1800");
  succeed({"answer", card, "--allow"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_TRUE(std::filesystem::exists(gate("shop/made")));
}

TEST_F(Cards, AQueuedRunIsDeniedWithNobodyThereOrNoAnswerAndItsTaskBecomesACard) {
  const std::string call = R"({"tool": "Bash", "input": {"command": "perl -e 1"}})";
  script(R"({"work": [)" + call + R"(, {"text": "no"}, )" + call + R"(, {"text": "no"}, )" + call +
         R"(, {"text": "yes"}]})");
  const auto id = add("shop", "work");
  EXPECT_EQ(settled(id)["status"], "needs_input");
  EXPECT_EQ(await_card("task", "#1 Needs you: denied Bash"), "1");

  const os::Fd screen = os::share_lock_file(home.paths().screen_lock());
  set("inbox.wait_secs", "1");
  succeed({"answer", "1", "--choose", "Retry"});
  EXPECT_EQ(settled(id)["status"], "needs_input");
  EXPECT_THAT(await_closing("2"), HasSubstr("the tool was denied"));

  succeed({"answer", await_card("task"), "--allow"});
  EXPECT_EQ(settled(id)["response"], "yes");
  EXPECT_EQ(query({"inbox"}), json::array());
}

TEST_F(Cards, AFinishedTaskIsReviewedRoundByRoundAndModesNeverBindIt) {
  script(
      R"({"work": [{"tool": "Write", "input": {"file_path": "b.txt", "content": "b\n"}}, {"text": "first"},
    {"tool": "Write", "input": {"file_path": "c.txt", "content": "c\n"}}, {"text": "second"}]})");
  succeed({"mode", "step", "-C", "shop"});
  shell(gate("shop"), "echo mine >> a.txt");
  const auto id = add("shop", "work");
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(query({"inbox"}), json::array());

  const json review = query({"review", "task", id});
  EXPECT_EQ(review["summary"], "1 file, +1 -0: b.txt");
  succeed({"review", "comment", review["id"].dump(), "b.txt:1", "And c"});
  succeed({"answer", review["id"].dump(), "--text", "Thanks"});
  EXPECT_EQ(settled(id)["response"], "second");
  await_prompt("b.txt:1\n> +b\nAnd c\n\nThanks");
  EXPECT_EQ(query({"review", "task", id})["summary"], "1 file, +1 -0: c.txt");
}

TEST_F(Cards, AChangeInsideASubmoduleIsListed) {
  make_repository(gate("lib"));
  shell(gate("shop"),
        "git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib");
  succeed({"mode", "review", "-C", gate("shop")});
  turn("echo new >lib/new.txt");
  await_card("review", "lib (a repository of its own)");
}

}  // namespace

}  // namespace cmdq::test
