#include "tests/e2e/terminals.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <csignal>
#include <cstdlib>

#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;
using Terminals = WithTerminals;

constexpr const char* program = CMDQ_BUILD_DIR "/bin/cmdq";

TEST_F(Terminals, OneOpensInsideThePersonsTmuxAndOutlivesTheWindowAndTheBroker) {
  script(R"({"update": [{"text": "up to date"}]})");
  open_window({program, "term", "open", "update"}, "shop");
  see("up to date");
  see("t1 update · shop");
  const json terminal = await_terminal("t1", "idle");
  succeed({"term", "rename", "shop", "#[fg=red]결제 #{pid};"});
  see("t1 #[fg=red]결제 #{pid}; · shop");
  tmux({"kill-server"});
  succeed({"stop"});

  succeed({"tell", "t1", "still there?"});
  EXPECT_EQ(await_prompt("still there?")["session"], terminal["session_id"]);
  open_window({program, "term", "open", "--session-id", terminal["session_id"]}, "blog");
  see("still there?");
  EXPECT_EQ(processes_on(terminal["session_id"]), 1);
  press("F9");
  see("End this Claude session?");
  press("y");
  eventually("it to end", [&] { return query({"term", "list"}).empty(); });
  EXPECT_FALSE(is_alive(terminal["pid"]));

  succeed({"bookmark", "add", terminal["session_id"], "checkout"});
  const json reopened = open({"checkout"});
  EXPECT_EQ(reopened["session_id"], terminal["session_id"]);
  EXPECT_EQ(reopened["name"], "#[fg=red]결제 #{pid};");
  EXPECT_EQ(query({"term", "rename", "t2", ""})["name"], "checkout");
}

TEST_F(Terminals, TheKeysOfTheBarWorkOverTheSessionAndLeaveItsDraft) {
  script(R"({"hello": [{"text": "the first reply"}, {"text": "fine"}]})");
  os::write_file(gate("shop/spec.txt"), "the spec");
  succeed({"snippet", "add", "review", "Review the diff"});
  open_window({program, "term", "open", "hello"}, "shop");
  see("the first reply");
  const std::string session = await_terminal("t1", "idle")["session_id"];
  eventually("the transcript",
             [&] { return text::contains(cmdq({"history", session, "1"}).out, "first reply"); });
  paste("my draft ");
  see("my draft");
  const auto in_panel = [&](const std::string& key, const std::string& question,
                            const std::string& answer) {
    press(key);
    see(question);
    tmux({"send-keys", answer, "Enter"});
  };
  const auto leave_panel = [&](const std::string& last_line) {
    see(last_line);
    press("Enter");
    stop_seeing(last_line);
  };

  press("F4");
  see("History of");
  press("Escape");
  stop_seeing("┌─");
  in_panel("F3", "A name for the bookmark", "Mine");
  leave_panel("Press Enter to go back");
  EXPECT_EQ(query({"bookmark", "list"})[0]["name"], "Mine");
  in_panel("F7", "Which to copy", "2");
  stop_seeing("Which to copy");
  EXPECT_THAT(terminals_tmux({"show-buffer"}).out, HasSubstr("claude --resume " + session));
  press("F6");
  see("Enter Run");
  press("Enter");
  await_prompt("Review the diff");
  stop_seeing("┌─");
  press("F8");
  leave_panel("Press Enter to go back");
  EXPECT_EQ(
      os::run({.argv = {"/bin/grep", "-rq", "the first reply", home.paths().terminals()}}).code, 0);

  in_panel("F5", "No attachments", "a");
  tmux({"send-keys", "spec.txt", "Enter"});
  see("8 B");
  press("p");
  stop_seeing("┌─");
  see("my draft [Pasted text");
  EXPECT_THAT(prompts(), ElementsAre("hello", "Review the diff"));
  press("Enter");
  EXPECT_THAT(await_prompt("my draft").dump(), HasSubstr("/spec.txt"));
  press("F2");
  eventually("it to be in the background",
             [&] { return terminals_tmux({"list-clients"}).out.empty(); });
  await_terminal("t1", "idle");
}

TEST_F(Terminals, ClicksPassThroughToTheBand) {
  script(json{{"hello", {{{"wait_for", gate("go")}}}}}.dump());
  open_window({program, "term", "open", "hello"}, "shop");
  await_terminal("t1", "working");
  succeed({"tell", "shop", "👍 unwanted"});
  click("unwanted", "x");
  eventually("it to be removed", [&] { return query({"held"}).empty(); });
}

TEST_F(Terminals, ATakeoverAsksFirstAndLeavesOneProcessOnTheSession) {
  const json background{{"command", "echo $$ > ../job; exec sleep 600"},
                        {"run_in_background", true}};
  script(json{
      {"build it",
       {{{"tool", "Bash"}, {"input", background}}, {{"wait_for", gate("never")}}, json::object()}}}
             .dump());
  const auto parent = add("shop", "build it", {"--allow", "Bash"});
  const auto child = add("shop", "then this", {"--under", parent});
  const pid_t job = await_pid("job");
  await_requests(2);
  eventually("the count", [&] {
    return text::contains(cmdq({"term", "open", "#1"}).err, "1 background task will stop");
  });
  EXPECT_EQ(on_terminal({"term", "open", "#1"}, "n\n").code, 1);
  EXPECT_EQ(show(parent)["status"], "running");

  const json terminal = open({"#1", "--yes"});
  await_terminal(terminal["id"], "idle");
  const json task = show(parent);
  EXPECT_EQ(task["status"], "done");
  EXPECT_EQ(task["handed_off"], true);
  EXPECT_THAT(succeed({"show", parent}), HasSubstr("#1 Handed off: Terminal running"));
  EXPECT_EQ(terminal["session_id"], task["session_id"]);
  EXPECT_EQ(processes_on(task["session_id"]), 1);
  EXPECT_FALSE(is_alive(job));
  EXPECT_EQ(show(child)["reason"], "its session is open in terminal t1");
  EXPECT_EQ(open({"#1"})["pid"], terminal["pid"]);

  terminals_tmux({"send-keys", "/exit", "Enter"});
  EXPECT_EQ(await_status(child, "done")["session_id"], task["session_id"]);
  EXPECT_THAT(notices("interrupted"), SizeIs(0));
}

TEST_F(Terminals, ATaskThatHasNotRunStartsWithItsPromptAndAFailedOneIsDoneAtTheFirstMessage) {
  script(R"({"break": [{"status": 400, "text": "Prompt is too long"}, {"text": "fine"}]})");
  const auto todo =
      add("blog", "write [attach]", {"--todo", "--memo", "be brief", "-i", make_image("a b.png")});
  const auto child = add("blog", "afterwards", {"--under", todo, "--todo"});
  expect_refusal({"term", "open", "#" + child}, 1, "comes after #1");
  open({"#" + todo});
  const json request = await_prompt("write (attachment 1)");
  EXPECT_THAT(request.dump(), HasSubstr("be brief"));
  EXPECT_EQ(request["images"], 1);
  EXPECT_EQ(await_status(todo, "done")["session_id"], request["session"]);

  const auto failed = add("shop", "break");
  ASSERT_EQ(settled(failed)["status"], "failed");
  await_terminal(open({"#" + failed})["id"], "idle");
  EXPECT_EQ(show(failed)["status"], "failed");
  EXPECT_EQ(show(failed)["reason"], "Terminal running");
  succeed({"tell", "shop", "try another way"});
  await_status(failed, "done");
}

TEST_F(Terminals, AReplyThatIsQueuedMeanwhileWaitsForTheEndEvenAfterClear) {
  session_of("shop", "work");
  const json terminal = open({"#1"});
  await_terminal("t1", "idle");
  succeed({"reply", "1", "add tests"});
  succeed({"tell", "shop", "hello"});
  await_prompt("hello");
  await_terminal("t1", "idle");
  terminals_tmux({"send-keys", "/clear", "Enter"});
  eventually("the new session",
             [&] { return await_terminal("t1", "idle")["session_id"] != terminal["session_id"]; });
  EXPECT_EQ(show("1")["status"], "queued");
  EXPECT_EQ(show("1")["reason"], "Terminal running");
  succeed({"term", "kill", "t1"});
  EXPECT_EQ(await_prompt("add tests")["session"], terminal["session_id"]);
  await_status("1", "done");
  expect_refusal({"term", "open", "#" + add("shop", std::string(128'000, 'x'), {"--todo"})}, 2,
                 "at most 124 KB");
}

TEST_F(Terminals, OneThatIsStuckAtTheTrustDialogNeedsThePersonAndItsTaskIsNotDone) {
  set("notify.input_wait_secs", "1");
  const auto id = add("untrusted", "the work", {"--at", "+1h"});
  open({"#" + id});
  await_notice("needs_input");
  EXPECT_THAT(await_terminal("t1", "needs_input")["reason"].get<std::string>(), HasSubstr("trust"));
  expect_refusal({"term", "kill", "--all"}, 1, "That ends 1 terminal");
  EXPECT_EQ(on_terminal({"term", "kill", "--all"}, "y\n").code, 0);
  EXPECT_EQ(show(id)["status"], "queued");
  succeed({"run", id});
  EXPECT_EQ(settled(id)["runs"], 1);
  EXPECT_EQ(show(id)["handed_off"], false);
}

TEST_F(Terminals, OneThatWaitsNotifiesOnceUnlessThePersonIsLooking) {
  set("notify.input_wait_secs", "1");
  open_window({program, "term", "open", "watched"}, "shop");
  see("Done.");
  await_terminal("t1", "idle");
  open({"-C", gate("blog"), "unwatched"});
  await_notice("needs_input");
  succeed({"restart"});
  succeed({"term", "tend"});
  EXPECT_THAT(notices("needs_input"), ElementsAre(HasSubstr("t2 (unwatched) waits for you")));
}

TEST_F(Terminals, AfterTmuxRestartsOneIsGoneAndThePaneThatGotItsIdIsLeftAlone) {
  const json terminal = open({"-C", gate("shop")});
  const std::string pane = terminals_tmux({"list-panes", "-aF", "#{pane_id}"}).out;
  succeed({"stop"});
  terminals_tmux({"kill-server"});
  eventually("its client to exit", [&] { return !is_alive(terminal["pid"]); });
  eventually("a new server",
             [&] { return terminals_tmux({"new-session", "-d", "cat"}).code == 0; });
  ASSERT_EQ(terminals_tmux({"list-panes", "-aF", "#{pane_id}"}).out, pane);

  expect_refusal({"term", "kill", "t1"}, 2, "there is no terminal");
  expect_refusal({"tell", "shop", "hello"}, 2, "there is no live session");
  succeed({"start"});
  succeed({"term", "kill", "--all", "--yes"});
  EXPECT_EQ(terminals_tmux({"list-panes", "-aF", "#{pane_id}"}).out, pane);
  EXPECT_TRUE(text::is_blank(terminals_tmux({"capture-pane", "-p"}).out));
}

TEST_F(Terminals, OneGetsNeitherAnApiKeyNorAnothersEnvironment) {
  set("run.pass_env", "SHOP_SECRET");
  home.environment()["SHOP_SECRET"] = "shop's";
  home.environment()["UNLISTED"] = "1";
  home.environment()["ANTHROPIC_API_KEY"] = "sk-paid";
  // Without that key, the subscription's login would go to the shell's custom address.
  expect_refusal({"term", "open", "-C", gate("shop"), "--json"}, 1, "needs ANTHROPIC_API_KEY");
  home.environment().erase("ANTHROPIC_API_KEY");
  os::write_file(home.make_project("shop/.claude") / "settings.json",
                 R"({"env": {"ANTHROPIC_API_KEY": "sk-paid"}})");
  const json first = open({"-C", gate("shop"), "hello"});
  home.environment().erase("SHOP_SECRET");
  const json second = open({"-C", gate("blog")});
  const auto environment_of = [](const json& terminal) {
    return os::run({.argv = {"/bin/ps", "eww", "-p", terminal["pid"].dump()}}).out;
  };
  EXPECT_THAT(environment_of(first), HasSubstr("SHOP_SECRET"));
  EXPECT_THAT(environment_of(first), Not(HasSubstr("UNLISTED")));
  EXPECT_THAT(environment_of(second), Not(HasSubstr("SHOP_SECRET")));
  EXPECT_EQ(await_prompt("hello")["api_key"], "");
}

TEST_F(Terminals, ACrashIsReportedAndAttachmentsLastAsLongAsTheTerminal) {
  const json terminal = open({"-C", gate("shop")});
  os::write_file(gate("spec.txt"), "the spec");
  const std::string copy =
      query({"attachment", "add", terminal["session_id"], gate("spec.txt")})[0]["path"];
  succeed({"clean"});
  EXPECT_TRUE(std::filesystem::exists(copy));
  ::kill(terminal["pid"], SIGKILL);
  await_notice("interrupted");
  eventually("the copy to go", [&] { return !std::filesystem::exists(copy); });
  EXPECT_NE(terminals_tmux({"has-session"}).code, 0);
}

TEST_F(Terminals, ASnippetIsSharedOrOnePathsAndAnEditLastsForOneRun) {
  succeed({"snippet", "add", "Review", "shared text"});
  succeed({"snippet", "add", "review", "-C", gate("shop"), "the shop's text"});
  expect_refusal({"snippet", "add", "REVIEW", "again"}, 1, "--yes");
  EXPECT_EQ(query({"snippet", "list", "-C", gate("blog")})[0]["text"], "shared text");
  await_terminal(open({"-C", gate("shop")})["id"], "idle");
  expect_refusal({"snippet", "apply", "nothing", "shop"}, 2, "There are: review.");
  home.environment()["EDITOR"] = "sed -i s/text/edited/";
  succeed({"snippet", "apply", "review", "shop", "--edit"});
  succeed({"snippet", "apply", "review", "t1"});
  await_prompt("the shop's text");
  EXPECT_THAT(prompts(), ElementsAre("the shop's edited", "the shop's text"));
  succeed({"snippet", "rm", "review", "-C", gate("shop")});
  EXPECT_THAT(query({"snippet", "list", "--all"}), SizeIs(1));
}

TEST_F(Terminals, WithoutTmuxOnlyTerminalsAreUnavailable) {
  home.environment()["PATH"] = gate("bin");
  expect_refusal({"term", "open", "-C", gate("shop")}, 1, "terminals need tmux");
  EXPECT_THAT(query({"term", "list"}), SizeIs(0));
  EXPECT_THAT(query({"tell"}), SizeIs(0));
  EXPECT_EQ(settled(add("shop", "work"))["status"], "done");
}

TEST_F(Terminals, ASessionThatIsOpenElsewhereIsRefused) {
  succeed({"setup", "--yes"});
  open_session("shop");
  type("hello");
  see("Done.");
  const json session = await_state("idle");
  eventually("the transcript", [&] { return cmdq({"history", session["session_id"]}).code == 0; });
  expect_refusal({"term", "open", session["session_id"]}, 1, "would branch its history");
  expect_refusal({"term", "open", "--agent", "codex"}, 2, "terminals are for Claude Code");
}

TEST_F(Terminals, ThePersonsEmulatorIsAskedForItsKeysAndGetsOnlyColoursThatItHas) {
  open({"-C", gate("shop")});
  // On a terminal that answers no question, so that tmux does not recognise it.
  const auto features_with = [&](const std::string& term, const std::string& colours) {
    const os::Fd master(::posix_openpt(O_RDWR | O_NOCTTY));
    EXPECT_TRUE(master && ::grantpt(master.get()) == 0 && ::unlockpt(master.get()) == 0);
    const winsize size{.ws_row = 24, .ws_col = 80};
    ::ioctl(master.get(), TIOCSWINSZ, &size);
    const os::Fd slave = os::open_file(::ptsname(master.get()), O_RDWR | O_NOCTTY);
    os::Command command = home.command({"term", "open", "t1"});
    command.environment["TERM"] = term;
    command.environment["COLORTERM"] = colours;
    command.fds = {slave.get(), slave.get(), slave.get()};
    const pid_t client = os::spawn(command);
    const auto discard_output = [&] {
      while (os::is_ready(master.get())) {
        os::read_up_to(master.get(), 1);
      }
    };
    std::string features;
    eventually("it to attach", [&] {
      discard_output();
      features = terminals_tmux({"list-clients", "-F", "#{client_termfeatures}"}).out;
      return text::contains(features, "clipboard");
    });
    terminals_tmux({"detach-client"});
    eventually("it to detach", [&] {
      discard_output();
      return !is_alive(client);
    });
    os::wait_for_exit(client);
    return features;
  };
  EXPECT_THAT(features_with("screen-256color", ""), Not(HasSubstr("RGB")));
  EXPECT_THAT(features_with("xterm-256color", "truecolor"),
              ::testing::AllOf(HasSubstr("extkeys"), HasSubstr("RGB")));
}

TEST_F(Terminals, OpeningAMergedTasksSessionMakesItsWorktreeAgain) {
  make_repository(gate("shop"));
  set("run.worktree_setup", "touch ~/set-up");
  script(
      R"({"build": [{"tool": "Bash", "input": {"command": "touch made"}}, {"text": "It is made."}]})");
  const os::Path place = settled(add("shop", "build", {"--merge"}))["worktree"].get<std::string>();
  ASSERT_FALSE(std::filesystem::exists(place));
  std::filesystem::remove(gate("set-up"));
  open({"#1"});
  EXPECT_EQ(show("1")["merged"], true);
  EXPECT_EQ(shell(place, "git branch --show-current; ls; ls " + gate("set-up") + " | wc -l"),
            "cmdq/task-1\na.txt\nmade\n1\n");
}

}  // namespace
}  // namespace cmdq::test
