#include <csignal>

#include "core/os/secret_holder.hpp"
#include "core/store/sqlite.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class RunEnvironment : public WithFakeClient {
 protected:
  void TearDown() override {
    WithFakeClient::TearDown();
    os::forget_secrets(home.paths());
  }

  // Adds a task from a shell that has these variables as well.
  std::string add_with(const os::Environment& more, const std::string& project,
                       const std::string& prompt, const Words& options = {}) {
    const os::Environment usual = home.environment();
    for (const auto& [name, value] : more) {
      home.environment()[name] = value;
    }
    std::string id = add(project, prompt, options);
    home.environment() = usual;
    return id;
  }

  void reboot() {
    succeed({"stop"});
    os::forget_secrets(home.paths());
    succeed({"start"});
  }

  static void write_program(const os::Path& file, const std::string& lines) {
    os::write_file(file, "#!/bin/sh\n" + lines + '\n');
    fs::permissions(file, fs::perms::owner_all);
  }

  // In another process, since closing the store's file here would drop any locks on it.
  std::string files_holding(const std::string& text) {
    return os::run({.argv = {"/bin/grep", "-rlaF", "-D", "skip", text, home.paths().state_dir}})
        .out;
  }
};

TEST_F(RunEnvironment, EachCheckAndRunSeesItsOwnShellsToolchains) {
  const auto add_for = [&](const std::string& name) {
    return add_with({{"JAVA_HOME", "/java/" + name}, {"RUSTUP_HOME", "/rust/" + name}}, name,
                    "finish $JAVA_HOME,$RUSTUP_HOME",
                    {"--check", "test $JAVA_HOME,$RUSTUP_HOME = /java/" + name + ",/rust/" + name});
  };
  const auto first = add_for("a");
  const auto second = add_for("b");
  const auto third = add("c", "finish \"$JAVA_HOME,$RUSTUP_HOME\"");
  EXPECT_EQ(settled(first)["response"], "/java/a,/rust/a");
  EXPECT_EQ(settled(second)["response"], "/java/b,/rust/b");
  EXPECT_EQ(settled(third)["response"], ",");
  for (const std::string& id : {first, second}) {
    EXPECT_EQ(show(id)["check"]["passed"], true);
    EXPECT_EQ(show(id)["runs"], 1);
  }
}

TEST_F(RunEnvironment, StoredVariablesOutlastAReboot) {
  succeed({"pause"});
  const auto id =
      add_with({{"JAVA_HOME", "/java 17"}, {"DO_NOT_TRACK", "1"}, {"AWS_PROFILE", "shop"}}, "shop",
               "finish \"$JAVA_HOME,$DO_NOT_TRACK,$AWS_PROFILE\"");
  reboot();
  succeed({"unpause"});
  EXPECT_EQ(settled(id)["response"], "/java 17,1,shop");
}

TEST_F(RunEnvironment, APassedVariableReachesOnlyItsOwnProjectAndNoFile) {
  set("run.pass_env", "DATABASE_URL");
  const std::string prompt = "echo \"[$DATABASE_URL]\" > ~/seen-$CMDQ_RUN; finish";
  settled(add_with({{"DATABASE_URL", "postgres://secret-of-a"}}, "a", prompt));
  settled(add_with({{"DATABASE_URL", "postgres://secret-of-b"}}, "b", prompt));
  EXPECT_EQ(settled(add("c", prompt))["status"], "done");
  EXPECT_EQ(contents(gate("seen-1")), "[postgres://secret-of-a]\n");
  EXPECT_EQ(contents(gate("seen-2")), "[postgres://secret-of-b]\n");
  EXPECT_EQ(contents(gate("seen-3")), "[]\n");
  EXPECT_THAT(succeed({"show", "1"}), HasSubstr(", DATABASE_URL,"));
  EXPECT_EQ(files_holding("secret-of"), "");
  EXPECT_THAT(files_holding("DATABASE_URL"), HasSubstr("cmdq.db"));
}

TEST_F(RunEnvironment, PassedValuesStayWithTheirTasksThroughAStopAndACrash) {
  set("run.pass_env", "DATABASE_URL");
  succeed({"pause"});
  const auto first = add_with({{"DATABASE_URL", "dev"}}, "shop", "finish $DATABASE_URL");
  succeed({"stop"});
  const auto second = add_with({{"DATABASE_URL", "test"}}, "shop", "finish $DATABASE_URL",
                               {"--check", "test $DATABASE_URL = test"});
  succeed({"start"});
  const pid_t broker = broker_pid();
  ASSERT_GT(broker, 0);
  ::kill(broker, SIGKILL);
  eventually("the broker to go", [&] { return !is_alive(broker); });
  succeed({"unpause"});
  EXPECT_EQ(settled(first)["response"], "dev");
  EXPECT_EQ(settled(second)["response"], "test");
  EXPECT_EQ(show(second)["check"]["passed"], true);

  succeed({"stop"});
  EXPECT_EQ(os::fetch_secrets(home.paths(), gate("shop"), ""), os::Environment());
}

TEST_F(RunEnvironment, ATaskWaitsOnlyForAVariableThatItHadAndHasLost) {
  set("run.pass_env", "DATABASE_URL");
  succeed({"pause"});
  const auto had = add_with({{"DATABASE_URL", "dev"}}, "shop", "finish $DATABASE_URL");
  const auto never_had = add("shop", "finish \"[$DATABASE_URL]\"");
  home.environment()["DATABASE_URL"] = "another project's";
  reboot();
  add("blog", "finish");
  succeed({"unpause"});

  EXPECT_EQ(settled(never_had)["response"], "[]");
  const json waiting = settled(had);
  EXPECT_EQ(waiting["status"], "queued");
  EXPECT_EQ(waiting["runs"], 0);
  EXPECT_THAT(waiting["reason"], HasSubstr("lost DATABASE_URL"));
  EXPECT_THAT(waiting["next_step"], HasSubstr("run.env_command"));
  EXPECT_EQ(query({"status"})["blocked"][0]["reason"], waiting["reason"]);
  EXPECT_THAT(succeed({"notifications"}), HasSubstr("lost DATABASE_URL"));
  EXPECT_EQ(holds(), json::array());

  home.environment()["DATABASE_URL"] = "again";
  succeed({"edit", had, "--refresh-env"});
  EXPECT_EQ(settled(had)["response"], "again");
}

TEST_F(RunEnvironment, AnEnvCommandCuresALostVariable) {
  set("run.pass_env", "DATABASE_URL");
  succeed({"pause"});
  const auto id = add_with({{"DATABASE_URL", "dev"}}, "shop", "finish $DATABASE_URL");
  reboot();
  succeed({"unpause"});
  ASSERT_EQ(settled(id)["status"], "queued");
  succeed({"config", "set", "-C", gate("shop"), "run.env_command", "env OTHER=1"});
  eventually("the env command to be tried",
             [&] { return show(id)["next_step"].dump().find("edit ID") != std::string::npos; });
  EXPECT_THAT(reason(id), HasSubstr("lost DATABASE_URL"));
  succeed({"config", "set", "-C", gate("shop"), "run.env_command", "env DATABASE_URL=supplied"});
  await_status(id, "done");
  EXPECT_EQ(settled(id)["response"], "supplied");
}

TEST_F(RunEnvironment, AnEnvCommandWrapsTheSetUpTheRunAndTheCheckOfAWorktree) {
  const os::Path shop = home.make_project("it's a shop");
  const std::string git = "git -c user.name=a -c user.email=a@example.com ";
  ASSERT_EQ(
      os::run({.argv = {"/bin/sh", "-c", "git init -q && " + git + "commit -q --allow-empty -m a"},
               .environment = home.environment(),
               .directory = shop})
          .code,
      0);
  // It is not committed, so the worktree lacks it, as it would lack a .env.
  write_program(shop / "with-env", "echo loading; export SECRET=opened; exec \"$@\"");
  set("run.env_command", "./with-env");
  set("run.worktree_setup", "echo \"$SECRET $PWD\" > ~/set-up");
  const json task = settled(add("it's a shop", "finish \"$SECRET $(pwd -P)\"",
                                {"--worktree", "--check", "echo \"$SECRET $PWD\" > ~/checked"}));
  ASSERT_EQ(task["status"], "done");
  const std::string expected = "opened " + task["worktree"].get<std::string>();
  EXPECT_EQ(task["response"], expected);
  EXPECT_EQ(contents(gate("set-up")), expected + '\n');
  EXPECT_EQ(contents(gate("checked")), expected + '\n');
}

TEST_F(RunEnvironment, AFailingEnvCommandStopsOnlyItsProjectAndUsesNoAttempt) {
  write_program(home.make_project("shop") / "with-env",
                "test -e ~/allowed || { echo '.envrc is blocked' >&2; exit 1; }; exec \"$@\"");
  succeed({"config", "set", "-C", gate("shop"), "run.env_command", "./with-env"});
  const auto id = add("shop", "finish");
  EXPECT_THAT(settled(id)["reason"], HasSubstr(".envrc is blocked"));
  EXPECT_EQ(settled(add("blog", "finish"))["status"], "done");
  EXPECT_EQ(holds(), json::array());

  open_gate("allowed");
  succeed({"probe"});
  EXPECT_EQ(settled(id)["runs"], 1);

  // Now it fails only after the broker has seen it work.
  fs::remove(gate("allowed"));
  const json later = settled(add("shop", "finish"));
  EXPECT_EQ(later["status"], "queued");
  EXPECT_EQ(later["failed_attempts"], 0);
  EXPECT_THAT(later["reason"], HasSubstr(".envrc is blocked"));
  EXPECT_EQ(holds(), json::array());
}

TEST_F(RunEnvironment, TheAgentIsNotToldToFixACheckThatItsEnvCommandNeverStarted) {
  write_program(home.make_project("shop") / "with-env",
                "test -e ~/locked && { echo 'the vault is locked' >&2; exit 1; }; exec \"$@\"");
  set("run.env_command", "./with-env");
  const json task = settled(add("shop", "touch ~/locked; finish", {"--check", "true"}));
  EXPECT_EQ(task["status"], "needs_input");
  EXPECT_THAT(task["reason"], HasSubstr("check cannot start: the vault is locked"));
  EXPECT_EQ(task["runs"], 1);
}

TEST_F(RunEnvironment, AProposalFromARunGetsTheProjectsLastShellAndNotTheAgents) {
  set("run.pass_env", "DATABASE_URL");
  settled(add_with({{"JAVA_HOME", "/java"}, {"DATABASE_URL", "dev"}}, "shop",
                   "JAVA_HOME=/planted \"$CMDQ_PROGRAM\" add --todo "
                   "'finish $JAVA_HOME,$DATABASE_URL' >&2; finish"));
  succeed({"promote", "2"});
  EXPECT_EQ(settled("2")["response"], "/java,dev");
}

TEST_F(RunEnvironment, ATaskThatMovesToAnotherProjectLeavesItsVariablesBehind) {
  set("run.pass_env", "DATABASE_URL");
  succeed({"pause"});
  const auto id = add_with({{"JAVA_HOME", "/java"}, {"DATABASE_URL", "dev"}}, "shop",
                           "finish \"$JAVA_HOME,$DATABASE_URL\"");
  succeed({"edit", id, "-C", home.make_project("blog")});
  succeed({"unpause"});
  EXPECT_EQ(settled(id)["response"], ",");
}

TEST_F(RunEnvironment, AProxyWithAPasswordComesFromTheBrokerAndIsNeverStored) {
  home.environment()["HTTPS_PROXY"] = "http://me:old-password@127.0.0.1:9";
  succeed({"pause"});
  const auto id = add("shop", "echo $HTTPS_PROXY > ~/proxy; finish");
  home.environment()["HTTPS_PROXY"] = "http://me:new-password@127.0.0.1:9";
  succeed({"restart"});
  succeed({"unpause"});
  settled(id);
  EXPECT_EQ(contents(gate("proxy")), "http://me:new-password@127.0.0.1:9\n");
  EXPECT_EQ(files_holding("-password"), "");
}

TEST_F(RunEnvironment, ATaskFromBeforeShellsWereStoredRunsWithNothingOfAnotherProject) {
  succeed({"stop"});
  const auto id = add("shop", "finish \"$JAVA_HOME,$API_TIMEOUT_MS,$CLAUDE_CODE_OAUTH_TOKEN\"");
  store::Database(home.paths().store())
      .run_script("DELETE FROM task_shells; DELETE FROM project_shells");
  home.environment()["JAVA_HOME"] = "/another/project";
  home.environment()["API_TIMEOUT_MS"] = "1000";
  succeed({"start"});
  EXPECT_EQ(settled(id)["response"], ",1000,made-up-token");
}

TEST_F(RunEnvironment, ATaskFromBeforeShellsWereStoredWaitsForItsPassedVariables) {
  set("run.pass_env", "DATABASE_URL");
  succeed({"stop"});
  const auto id = add("shop", "finish $DATABASE_URL");
  store::Database(home.paths().store())
      .run_script("DELETE FROM task_shells; DELETE FROM project_shells");
  home.environment()["DATABASE_URL"] = "dev";
  succeed({"start"});
  EXPECT_THAT(settled(id)["reason"], HasSubstr("lost DATABASE_URL"));
  succeed({"edit", id, "--refresh-env"});
  EXPECT_EQ(settled(id)["response"], "dev");
}

TEST_F(RunEnvironment, AReplyBringsALostVariableOnlyFromInsideTheProject) {
  set("run.pass_env", "DATABASE_URL");
  const auto id = add_with({{"DATABASE_URL", "dev"}}, "shop", "finish $DATABASE_URL");
  settled(id);
  reboot();
  home.environment()["DATABASE_URL"] = "elsewhere";
  succeed({"reply", id, "more"});
  EXPECT_THAT(settled(id)["reason"], HasSubstr("lost DATABASE_URL"));
  succeed({"cancel", id});

  home.environment()["DATABASE_URL"] = "again";
  os::Command reply = home.command({"reply", id, "more"});
  reply.directory = gate("shop");
  ASSERT_EQ(os::run(reply).code, 0);
  EXPECT_EQ(settled(id)["response"], "again");
}

using RealRunEnvironment = EndToEnd;

TEST_F(RealRunEnvironment, ATasksEffortOutranksTheShellTheSettingsAndTheEnvCommand) {
  home.environment()["CLAUDE_CODE_EFFORT_LEVEL"] = "high";
  os::write_file(home.make_project("settings/.claude") / "settings.json",
                 R"({"env": {"CLAUDE_CODE_EFFORT_LEVEL": "high"}})");
  succeed({"config", "set", "-C", home.make_project("wrapped"), "run.env_command",
           "env CLAUDE_CODE_EFFORT_LEVEL=high"});
  for (const char* project : {"shell", "settings", "wrapped"}) {
    ASSERT_EQ(settled(add(project, "task", {"--effort", "low"}))["status"], "done");
    EXPECT_EQ(requests().back()["effort"], "low") << project;
  }
  settled(add("shell", "task"));
  EXPECT_EQ(requests().back()["effort"], "high");
}

}  // namespace
}  // namespace cmdq::test
