#include <utility>

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Clients : public WithFakeClient {
 protected:
  // Installs a client that runs these lines, and then is the fake one.
  void install(const std::string& file, const std::string& lines) {
    os::write_file(gate("new-client"),
                   "#!/bin/sh\n" + lines + "\nexec " CMDQ_TESTS_DIR "/e2e/fake-claude \"$@\"\n");
    fs::permissions(gate("new-client"), fs::perms::owner_all);
    fs::rename(gate("new-client"), gate(file));
  }

  std::size_t questions() { return text::split(contents(gate("login-questions")), '\n').size(); }
};

// That version takes a limit for a passing error, and kills a background build when its turn ends.
TEST_F(Clients, OneThatIsTooOldIsGivenNoTaskUntilItIsUpgraded) {
  install("bin/claude", R"([ "$1" = --version ] && echo '2.1.272 (Claude Code)' && exit)");
  const auto id = add("shop", "finish");
  const json task = settled(id);
  EXPECT_EQ(task["status"], "queued");
  EXPECT_EQ(task["runs"], 0);
  EXPECT_THAT(task["reason"], HasSubstr("2.1.272 is too old"));
  EXPECT_THAT(task["next_step"], HasSubstr("`claude update`"));
  const os::Finished doctor = cmdq({"doctor"});
  EXPECT_EQ(doctor.code, 1);
  EXPECT_THAT(doctor.out, HasSubstr("✗ client"));

  install("bin/claude", "");
  EXPECT_EQ(settled(id)["status"], "done");
}

TEST_F(Clients, TheBrokerKeepsTheAnswerAndAScriptedAddStartsNoClient) {
  install("bin/claude", "echo started >> ~/starts");
  succeed({"pause"});
  for (const char* project : {"shop", "shop", "blog", "docs"}) {
    add(project, "finish");
  }
  succeed({"start"});
  EXPECT_FALSE(fs::exists(gate("starts")));
  succeed({"unpause"});
  succeed({"wait", "1", "2", "3", "4"});
  EXPECT_EQ(questions(), 1);
}

TEST_F(Clients, OnATerminalOnlyTheFirstAddAsksTheClient) {
  set("run.permission_mode", "acceptEdits");
  succeed({"pause"});
  EXPECT_EQ(on_terminal({"add", "finish"}, "").code, 0);
  EXPECT_EQ(on_terminal({"add", "finish"}, "").code, 0);
  EXPECT_EQ(questions(), 1);
}

TEST_F(Clients, OneThatNeverAnswersIsEndedAndHoldsUpNoOther) {
  home.make_project("hung");
  install("hung/claude", "[ -e ~/mended ] || { echo $$ > ~/hung.pid; exec sleep 600; }");
  const std::string path = home.environment()["PATH"];
  home.environment()["PATH"] = gate("hung") + ':' + path;
  const auto id = add("shop", "finish");
  const pid_t client = await_pid("hung.pid");
  home.environment()["PATH"] = path;
  EXPECT_EQ(settled(add("blog", "finish"))["status"], "done");

  open_gate("mended");
  eventually("the timeout", [&] { return text::contains(reason(id), "has not started"); });
  EXPECT_FALSE(is_alive(client));
  EXPECT_EQ(holds(), json::array());
  EXPECT_EQ(settled(id)["runs"], 1);
}

TEST_F(Clients, ATaskWithCronsPathWaitsAloneEvenInItsOwnProject) {
  const std::string path = std::exchange(home.environment()["PATH"], "/nowhere");
  const auto from_cron = add("shop", "finish");
  EXPECT_THAT(settled(from_cron)["reason"], HasSubstr("PATH of #1"));
  EXPECT_EQ(holds(), json::array());

  home.environment()["PATH"] = path;
  EXPECT_EQ(settled(add("blog", "finish"))["status"], "done");
  EXPECT_EQ(settled(add("shop", "finish"))["status"], "done");
  EXPECT_EQ(show(from_cron)["runs"], 0);
  succeed({"edit", from_cron, "--refresh-env"});
  EXPECT_EQ(settled(from_cron)["status"], "done");
}

TEST_F(Clients, SoDoesOneWhosePathLacksTheClientsInterpreter) {
  const std::string path = std::exchange(home.environment()["PATH"], gate("bin"));
  EXPECT_THAT(settled(add("shop", "finish"))["reason"], HasSubstr("claude cannot be run"));
  EXPECT_EQ(holds(), json::array());
  home.environment()["PATH"] = path;
  EXPECT_EQ(settled(add("blog", "finish"))["status"], "done");
}

using RealClients = EndToEnd;

TEST_F(RealClients, ASandboxThatOnlyOneProjectWantsHoldsNoOther) {
  succeed({"config", "set", "-C", home.make_project("shop"), "run.sandbox", "true"});
  home.environment()["PATH"] = gate("bin");  // No bubblewrap here.
  const json task = settled(add("shop", "task"));
  EXPECT_EQ(task["status"], "queued");
  EXPECT_THAT(task["next_step"], HasSubstr("bubblewrap"));
  EXPECT_EQ(holds(), json::array());
  EXPECT_EQ(settled(add("blog", "task"))["status"], "done");
}

TEST_F(RealClients, AnAddressThatOnlyOneShellHadHoldsNoOtherWhenItIsDown) {
  succeed({"start"});
  const std::string stopped = standin::SealedHome(CMDQ_BUILD_DIR "/bin/cmdq", gate("bin/claude"))
                                  .environment()
                                  .at("ANTHROPIC_BASE_URL");
  const std::string address = std::exchange(home.environment()["ANTHROPIC_BASE_URL"], stopped);
  const auto id = add("shop", "astray");
  eventually("its first try", [&] { return text::contains(reason(id), "out of reach"); });
  EXPECT_EQ(holds(), json::array());
  home.environment()["ANTHROPIC_BASE_URL"] = address;
  EXPECT_EQ(settled(add("blog", "task"))["status"], "done");
  EXPECT_EQ(requests().size(), 1);
}

}  // namespace
}  // namespace cmdq::test
