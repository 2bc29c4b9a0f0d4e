#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Connecting : public EndToEnd {
 protected:
  os::Finished claude(Words words) {
    words.insert(words.begin(), gate("bin/claude"));
    return os::run({.argv = words, .environment = home.environment()});
  }

  // Keyed by name.
  json findings(Words options = {}) {
    options.insert(options.begin(), {"doctor", "--json"});
    const json report = json::parse(cmdq(options).out);
    json by_name;
    for (const json& check : report["checks"]) {
      EXPECT_EQ(check["fix"].is_null(), check["status"] == "ok") << check;
      by_name[check["name"].get<std::string>()] = check;
    }
    return by_name;
  }

  os::Path settings = home.make_project(".claude") / "settings.json";
};

constexpr const char* own_settings = R"({
    "zeta": "한글",
    "statusLine": {"type": "command", "command": "printf '%s\\n' \"it's $((1+1))\"", "odd": 1},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]},
    "enabledPlugins": {},
    "alpha": 1.50
})";

TEST_F(Connecting, ALinkedSettingsFileSurvivesSetupTwiceAndUninstall) {
  const os::Path target = home.make_project("dotfiles") / "claude.json";
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  os::write_file(target, own_settings);
  fs::permissions(target, mode);
  fs::create_symlink(target, settings);
  const auto todo = add("shop", "keep me", {"--todo"});

  EXPECT_THAT(succeed({"setup", "--yes"}), HasSubstr("Restart your open Claude sessions"));
  const std::string once = contents(target);
  EXPECT_EQ(query({"setup", "--yes"})["changed"], false);
  EXPECT_EQ(contents(target), once);
  EXPECT_EQ(contents(settings.string() + ".cmdq-backup"), own_settings);
  EXPECT_THAT(claude({"plugin", "list"}).out, HasSubstr("cmdq@cmdq"));

  auto connected = nlohmann::ordered_json::parse(once);
  const auto original = nlohmann::ordered_json::parse(own_settings);
  const Words line{"/bin/sh", "-c", connected["statusLine"]["command"]};
  EXPECT_EQ(os::run({.argv = line, .environment = home.environment()}, "{}").out, "it's 2\n");
  connected["statusLine"]["command"] = original["statusLine"]["command"];
  connected["enabledPlugins"].erase("cmdq@cmdq");
  connected.erase("extraKnownMarketplaces");
  EXPECT_EQ(connected.dump(), original.dump());

  succeed({"uninstall", "--yes"});
  EXPECT_EQ(contents(target), own_settings);
  EXPECT_TRUE(fs::is_symlink(settings));
  EXPECT_EQ(fs::status(target).permissions(), mode);
  EXPECT_THAT(claude({"plugin", "list"}).out, Not(HasSubstr("cmdq@cmdq")));
  EXPECT_EQ(show(todo)["prompt"], "keep me");
}

TEST_F(Connecting, UninstallKeepsWhatTheUserChangedSinceSetup) {
  succeed({"setup", "--yes"});
  json changed = json::parse(contents(settings));
  changed["model"] = "opus";
  os::write_file(settings, changed.dump());
  succeed({"uninstall", "--yes"});
  EXPECT_EQ(json::parse(contents(settings)), (json{{"model", "opus"}}));
}

TEST_F(Connecting, AHookCallEditedByHandIsNeitherWrappedNorLeftBehind) {
  os::write_file(settings, own_settings);
  succeed({"setup", "--yes"});
  const std::string edited =
      text::replace_all(contents(settings), R"("command": "'/)", R"("command": "NO_COLOR=1 '/)");
  ASSERT_THAT(edited, HasSubstr("NO_COLOR"));
  os::write_file(settings, edited);
  succeed({"setup", "--yes"});
  EXPECT_EQ(contents(settings), edited);
  succeed({"uninstall", "--yes"});
  EXPECT_EQ(contents(settings), own_settings);
}

TEST_F(Connecting, SettingsThatDoNotParseAreLeftAlone) {
  os::write_file(settings, "{\n  \"model\": \"opus\",\n}");
  for (const char* command : {"setup", "uninstall"}) {
    const os::Finished refused = cmdq({command, "--yes"});
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.err, HasSubstr("line 3"));
  }
  EXPECT_EQ(contents(settings), "{\n  \"model\": \"opus\",\n}");
  EXPECT_EQ(std::distance(fs::directory_iterator(settings.parent_path()), {}), 1);
}

TEST_F(Connecting, SetupAsksFirstHonoursTheClientDirectoryAndThenAsksAboutPermissions) {
  home.environment()["CLAUDE_CONFIG_DIR"] = gate("work claude");
  const os::Path elsewhere = gate("work claude/settings.json");
  EXPECT_THAT(cmdq({"setup"}).err, HasSubstr("--yes"));
  EXPECT_EQ(on_terminal({"setup"}, "n\n").code, 1);
  EXPECT_FALSE(fs::exists(elsewhere));

  const os::Finished agreed = on_terminal({"setup"}, "Y\n1\n\n\n");
  EXPECT_EQ(agreed.code, 0);
  EXPECT_THAT(agreed.out, HasSubstr("What may they do?"));
  EXPECT_THAT(contents(elsewhere), HasSubstr("cmdq-hook"));
  EXPECT_FALSE(fs::exists(settings));
  succeed({"uninstall"});
  EXPECT_FALSE(fs::exists(elsewhere));
}

TEST_F(Connecting, DoctorSaysWhenThePluginIsFromAnEarlierRelease) {
  succeed({"setup", "--yes"});
  os::write_file(gate(".claude/cmdq-plugin/README.md"), "As it was then.\n");
  EXPECT_THAT(findings()["plugin"]["detail"], HasSubstr("from an earlier release"));
  succeed({"setup", "--yes"});
  EXPECT_EQ(findings()["plugin"]["status"], "ok");
}

TEST_F(Connecting, DoctorSaysWhenTheClientIsTooOldForQ) {
  os::write_file(gate("old-claude"), "#!/bin/sh\necho '2.1.271 (Claude Code)'\n");
  std::filesystem::permissions(gate("old-claude"), std::filesystem::perms::owner_all);
  set("claude.executable", gate("old-claude"));
  EXPECT_THAT(cmdq({"doctor"}).out, HasSubstr("too old for /q"));
}

TEST_F(Connecting, TheShippedPluginValidatesInstallsAndFindsItsPrograms) {
  const std::string plugin = CMDQ_TESTS_DIR "/../plugin-manifest";
  for (const Words& words :
       {Words{"plugin", "validate", plugin},
        // With --strict, a type error in the hooks fails it.
        Words{"plugin", "validate", "--strict", plugin + "/.claude-plugin/plugin.json"},
        Words{"plugin", "test", plugin}, Words{"plugin", "marketplace", "add", plugin},
        Words{"plugin", "install", "cmdq@cmdq"}}) {
    const os::Finished finished = claude(words);
    EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
  }
  home.environment()["PATH"] += ":" CMDQ_BUILD_DIR "/bin";
  EXPECT_THAT(claude({"-p", "/cmdq:status"}).out, HasSubstr("Broker"));
  EXPECT_EQ(requests().size(), 0);

  succeed({"setup", "--yes"});
  EXPECT_THAT(findings()["plugin"]["detail"], HasSubstr("cmdq-plugin"));
}

TEST_F(Connecting, DoctorReportsTheLoginAsTheBrokerSeesItAndAStrayKey) {
  const std::string token = std::exchange(home.environment()["CLAUDE_CODE_OAUTH_TOKEN"], "");
  succeed({"start"});
  home.environment()["CLAUDE_CODE_OAUTH_TOKEN"] = token;
  home.environment()["ANTHROPIC_API_KEY"] = "secret-value";
  const json before = findings();
  EXPECT_EQ(before["login"]["status"], "problem");
  EXPECT_EQ(before["plugin"]["status"], "warning");
  EXPECT_THAT(before["API key"]["detail"], HasSubstr("ANTHROPIC_API_KEY"));
  EXPECT_THAT(before.dump(), Not(HasSubstr("secret-value")));
  EXPECT_EQ(cmdq({"doctor"}).code, 1);

  succeed({"restart"});
  succeed({"setup", "--yes"});
  set("notify.desktop", "false");
  set("notify.command", "cat > ~/tested");
  const json after = findings({"--notify-test"});
  for (const char* name :
       {"client", "login", "plugin", "status line", "broker", "store", "notifications"}) {
    EXPECT_EQ(after[name]["status"], "ok") << after[name];
  }
  EXPECT_THAT(contents(gate("tested")), HasSubstr("test"));
  EXPECT_EQ(requests().size(), 0);
}

TEST_F(Connecting, TheServiceLeavesRunsAliveAndNamesAnEnvironmentFile) {
  os::write_file(gate("bin/systemctl"), "#!/bin/sh\necho \"$*\" >> ~/systemctl-calls\n");
  fs::permissions(gate("bin/systemctl"), fs::perms::owner_all);
  const std::string said = succeed({"service", "install"});
  EXPECT_THAT(said, HasSubstr("enable-linger"));
  EXPECT_THAT(said, HasSubstr("cmdq/env"));
  const os::Path enabled = gate(".config/systemd/user/default.target.wants/cmdq.service");
  EXPECT_THAT(contents(enabled), HasSubstr("KillMode=process"));
  EXPECT_THAT(contents(enabled), HasSubstr("EnvironmentFile=-" + gate("cmdq/env")));
  EXPECT_THAT(contents(enabled), Not(HasSubstr("made-up-token")));
  EXPECT_THAT(contents(gate("systemctl-calls")), HasSubstr("--user restart cmdq.service"));

  os::write_file(gate("cmdq/env"), "MINE=1\n");
  succeed({"service", "install"});
  succeed({"service", "remove"});
  EXPECT_FALSE(fs::is_symlink(enabled));
  EXPECT_EQ(contents(gate("cmdq/env")), "MINE=1\n");
}

// A stand-in for systemctl runs the unit as systemd would: with the unit's variables and the
// file's.
class AsAService : public WithFakeClient {
 protected:
  AsAService() {
    os::write_file(gate("bin/systemctl"), R"sh(#!/bin/bash
[[ -e ~/no-manager ]] && echo 'Failed to connect to bus' >&2 && exit 1
[[ $2 == *start ]] || exit 0
value() { sed -n "s/^$1=-\?//p" ~/.config/systemd/user/"$2" | tr -d '"'; }
mapfile -t variables < <(value Environment "$3"; cat "$(value EnvironmentFile "$3")")
env -i HOME="$HOME" "${variables[@]}" "$(value ExecStart "$3")" </dev/null &>/dev/null &
echo $! >~/service
)sh");
    fs::permissions(gate("bin/systemctl"), fs::perms::owner_all);
    succeed({"service", "install"});
    eventually("the service's broker", [&] { return broker_pid() == await_pid("service"); });
  }

  json login_of_a_run() {
    return settled(add("shop", "finish $CLAUDE_CODE_OAUTH_TOKEN"))["response"];
  }
};

TEST_F(AsAService, ItsBrokerStaysInItWithTheEnvironmentFile) {
  os::write_file(gate("cmdq/env"), "CLAUDE_CODE_OAUTH_TOKEN=from-the-file\n");
  for (const Words& commands : {Words{"restart"}, Words{"stop", "start"}}) {
    const pid_t before = broker_pid();
    for (const std::string& command : commands) {
      succeed({command});
    }
    EXPECT_NE(broker_pid(), before);
    EXPECT_EQ(broker_pid(), await_pid("service"));
    EXPECT_EQ(login_of_a_run(), "from-the-file");
  }
}

TEST_F(AsAService, RestartStillBringsALoginThatOnlyTheShellHas) {
  succeed({"restart"});
  EXPECT_EQ(broker_pid(), await_pid("service"));
  EXPECT_EQ(login_of_a_run(), "made-up-token");
  EXPECT_FALSE(fs::exists(home.paths().environment_socket()));
}

TEST_F(AsAService, AnotherQueueOrAMachineWithNoManagerGetsABrokerOfItsOwn) {
  const pid_t service = await_pid("service");
  const std::string own = std::exchange(home.environment()["CMDQ_HOME"], gate("another"));
  succeed({"start"});
  succeed({"stop"});
  home.environment()["CMDQ_HOME"] = own;
  open_gate("no-manager");
  succeed({"restart"});
  EXPECT_EQ(await_pid("service"), service);
  EXPECT_EQ(login_of_a_run(), "made-up-token");
}

}  // namespace
}  // namespace cmdq::test
