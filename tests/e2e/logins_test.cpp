#include "core/os/secret_holder.hpp"
#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

// The stand-in plays the gateway, and the real client has a made-up subscription in its own files.
class Logins : public EndToEnd {
 protected:
  Logins() : address(home.environment().at("ANTHROPIC_BASE_URL")) {
    home.environment().erase("CLAUDE_CODE_OAUTH_TOKEN");
  }

  void TearDown() override {
    EndToEnd::TearDown();
    os::forget_secrets(home.paths());
  }

  void log_in() {
    os::write_file(home.make_project(".claude") / ".credentials.json",
                   R"({"claudeAiOauth": {"accessToken": "subscription", "refreshToken": "r",
                       "expiresAt": 9999999999999, "subscriptionType": "max",
                       "scopes": ["user:inference", "user:profile"]}})");
  }

  void store_api_key() {
    os::write_file(gate(".claude.json"), R"({"primaryApiKey": "sk-ant-stored"})");
  }

  void store_profile() {
    os::write_file(home.make_project(".config/anthropic/configs") / "default.json",
                   R"({"authentication": {"type": "user_oauth"}})");
    os::write_file(
        home.make_project(".config/anthropic/credentials") / "default.json",
        R"({"type": "oauth_token", "access_token": "profile", "expires_at": 9999999999})");
  }

  void expect_wait_for_consent(const std::string& id, const std::string& cause) {
    const json task = settled(id);
    EXPECT_EQ(task["status"], "queued");
    EXPECT_EQ(task["runs"], 0);
    EXPECT_THAT(task["reason"].dump(), HasSubstr(cause));
    EXPECT_THAT(task["next_step"].dump(), HasSubstr(".api_billing true"));
    EXPECT_EQ(requests().size(), 0);
  }

  json finding(const std::string& name) {
    const json report = json::parse(cmdq({"doctor", "--json"}).out);
    for (const json& each : report.at("checks")) {
      if (each.at("name") == name) {
        return each;
      }
    }
    return {};
  }

  std::string address;
};

TEST_F(Logins, TheSubscriptionNeverReachesAGatewayWhoseTokenIsWithheld) {
  log_in();
  home.environment()["ANTHROPIC_AUTH_TOKEN"] = "gateway-token";
  home.environment()["ANTHROPIC_CUSTOM_HEADERS"] = "x-gateway-key: team";
  EXPECT_THAT(cmdq({"add", "-C", home.make_project("shop"), "task"}).err,
              HasSubstr("the task will wait"));
  expect_wait_for_consent("1", "needs ANTHROPIC_AUTH_TOKEN");
  EXPECT_EQ(finding("API key")["status"], "problem");

  set("claude.api_billing", "true");
  EXPECT_EQ(settled("1")["status"], "done");
  ASSERT_EQ(requests().size(), 1);
  EXPECT_EQ(requests()[0]["authorization"], "Bearer gateway-token");
  EXPECT_EQ(requests()[0]["gateway_key"], "team");
}

TEST_F(Logins, NorWhenTheGatewayComesFromSettingsOrAnEnvCommand) {
  log_in();
  home.environment().erase("ANTHROPIC_BASE_URL");
  os::write_file(
      home.make_project("shop/.claude") / "settings.local.json",
      json{{"apiKeyHelper", "echo key"}, {"env", {{"ANTHROPIC_BASE_URL", address}}}}.dump());
  expect_wait_for_consent(add("shop", "task"), "needs apiKeyHelper");
  succeed({"config", "set", "-C", home.make_project("blog"), "run.env_command",
           "env ANTHROPIC_AUTH_TOKEN=blogs-token ANTHROPIC_BASE_URL=" + address});
  const auto wrapped = add("blog", "task");
  expect_wait_for_consent(wrapped, "needs ANTHROPIC_AUTH_TOKEN");

  succeed({"rm", "1"});
  set("claude.api_billing", "true");
  EXPECT_EQ(settled(wrapped)["status"], "done");
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer blogs-token");
}

TEST_F(Logins, NorWhenTheBrokerLacksTheGatewaysToken) {
  log_in();
  set("claude.api_billing", "true");
  succeed({"start"});
  home.environment()["ANTHROPIC_AUTH_TOKEN"] = "gateway-token";
  const auto id = add("shop", "task");
  EXPECT_THAT(settled(id)["next_step"], HasSubstr("cmdq restart"));
  EXPECT_EQ(requests().size(), 0);
  succeed({"restart"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer gateway-token");
}

TEST_F(Logins, AProjectsOwnKeyThatIsRefusedHoldsNoOtherProject) {
  log_in();
  set("claude.api_billing", "true");
  succeed(
      {"config", "set", "-C", home.make_project("shop"), "run.pass_env", "ANTHROPIC_AUTH_TOKEN"});
  succeed({"start"});
  script(R"({"refused": [{"status": 401, "text": "bad token"}]})");
  home.environment()["ANTHROPIC_AUTH_TOKEN"] = "expired";
  const json refused = settled(add("shop", "refused"));
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer expired");
  EXPECT_THAT(refused["reason"], HasSubstr("login needed"));
  EXPECT_EQ(refused["failed_attempts"], 0);
  EXPECT_EQ(holds(), json::array());
  home.environment().erase("ANTHROPIC_AUTH_TOKEN");
  EXPECT_EQ(settled(add("blog", "task"))["status"], "done");
}

TEST_F(Logins, AStoredApiKeyIsNotUsedUntilThePersonOptsIn) {
  store_api_key();
  for (const char* project : {"shop", "shop", "blog"}) {
    add(project, "task");
  }
  for (const char* id : {"1", "2", "3"}) {
    expect_wait_for_consent(id, "a stored API key");
  }
  EXPECT_EQ(query({"notifications"}).size(), 1);
  EXPECT_EQ(finding("API key")["status"], "problem");
  EXPECT_THAT(finding("API key")["detail"], HasSubstr("a stored API key"));

  set("claude.api_billing", "true");
  succeed({"wait", "1", "2", "3"});
  EXPECT_EQ(requests().at(2)["api_key"], "sk-ant-stored");
  EXPECT_EQ(finding("API key")["status"], "warning");
}

TEST_F(Logins, AStoredKeyIsHarmlessBesideASubscriptionAndIsNoticedOnceThatIsGone) {
  store_api_key();
  log_in();
  EXPECT_EQ(settled(add("shop", "task"))["status"], "done");
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer subscription");
  EXPECT_EQ(requests().at(0)["api_key"], "");
  std::filesystem::remove(gate(".claude/.credentials.json"));
  std::filesystem::remove(home.request_log());
  expect_wait_for_consent(add("shop", "task"), "a stored API key");
}

TEST_F(Logins, AProfileIsHeldLikeAKey) {
  store_profile();
  const auto id = add("shop", "task");
  expect_wait_for_consent(id, "an Anthropic profile");

  // A named profile would outrank the subscription.
  log_in();
  os::write_file(gate(".claude/settings.json"), R"({"env": {"ANTHROPIC_PROFILE": "default"}})");
  succeed({"probe"});
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer subscription");
}

TEST_F(Logins, AProviderGetsItsKeyItsAddressAndItsModelsOnceThePersonOptsIn) {
  log_in();
  home.environment().erase("ANTHROPIC_BASE_URL");
  home.environment().merge(os::Environment{{"CLAUDE_CODE_USE_FOUNDRY", "1"},
                                           {"ANTHROPIC_FOUNDRY_BASE_URL", address},
                                           {"ANTHROPIC_FOUNDRY_API_KEY", "foundry-key"},
                                           {"ANTHROPIC_DEFAULT_SONNET_MODEL", "our-sonnet"}});
  const auto id = add("shop", "task", {"--model", "sonnet"});
  expect_wait_for_consent(id, "CLAUDE_CODE_USE_FOUNDRY");
  set("claude.api_billing", "true");
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(requests().back()["api_key"], "foundry-key");
  EXPECT_EQ(requests().back()["model"], "our-sonnet");
}

TEST_F(Logins, TheFirstAddOnATerminalAsksOnce) {
  store_api_key();
  set("run.permission_mode", "acceptEdits");
  EXPECT_THAT(on_terminal({"add", "task"}, "what?\n\n").out,
              HasSubstr("billed by the token? [y/N]"));
  EXPECT_THAT(on_terminal({"add", "task"}, "").out, Not(HasSubstr("[y/N]")));
  expect_wait_for_consent("2", "a stored API key");
}

TEST_F(Logins, YesOnTheTerminalOptsIn) {
  home.environment()["ANTHROPIC_AUTH_TOKEN"] = "gateway-token";
  set("run.permission_mode", "acceptEdits");
  on_terminal({"add", "task"}, "Yes\n");
  EXPECT_EQ(settled("1")["status"], "done");
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer gateway-token");
}

TEST_F(Logins, CodexDoesNotUseAStoredApiKeyUntilThePersonOptsIn) {
  const os::Path codex = set_up_codex();
  os::write_file(codex / "auth.json", R"({"auth_mode": "apikey", "OPENAI_API_KEY": "sk-stored"})");
  const auto id = add("shop", "task", {"--agent", "codex"});
  expect_wait_for_consent(id, "a stored API key");
  EXPECT_THAT(finding("codex login")["detail"], HasSubstr("a stored API key"));
  set("codex.api_billing", "true");
  EXPECT_EQ(settled(id)["status"], "done");
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer sk-stored");
}

TEST_F(Logins, CodexSendsNoChatGptLoginToAnAddressThatWasMeantForAKey) {
  const os::Path config = os::Path(set_up_codex()) / "config.toml";
  os::write_file(config, text::replace_all(contents(config), address + "/backend-api",
                                           text::replace_all(address, "127.0.0.1", "localhost") +
                                               "/backend-api"));
  home.environment()["CODEX_API_KEY"] = "gateway-key";
  expect_wait_for_consent(add("shop", "task", {"--agent", "codex"}), "needs CODEX_API_KEY");
}

TEST_F(Logins, ACodexProvidersKeyIsHeldWhereverCodexWouldFindIt) {
  const os::Path codex = set_up_codex();
  os::write_file(codex / ".env", "PROVIDER_KEY=sk-billed\n");
  const std::string usual = contents(codex / "config.toml");
  for (const std::string lines :
       {R"(env_key = "PROVIDER_KEY")", "requires_openai_auth = true\nenv_key = \"PROVIDER_KEY\"",
        R"(http_headers = { Authorization = "Bearer sk-billed" })",
        R"(env_http_headers = { api-key = "PROVIDER_KEY" })"}) {
    SCOPED_TRACE(lines);
    os::write_file(codex / "config.toml",
                   text::replace_all(usual, "requires_openai_auth = true", lines));
    const auto id = add("shop", "task", {"--agent", "codex"});
    EXPECT_THAT(settled(id)["reason"].dump(), HasSubstr("billed by the token"));
    succeed({"rm", id});
  }
  EXPECT_EQ(requests().size(), 0);
}

TEST_F(Logins, ACodexProvidersKeyMayComeFromTheBrokerOncePassEnvNamesIt) {
  const os::Path config = os::Path(set_up_codex()) / "config.toml";
  os::write_file(config, text::replace_all(contents(config), "requires_openai_auth = true",
                                           R"(env_key = "PROVIDER_KEY")"));
  home.environment()["PROVIDER_KEY"] = "from-the-env-file";
  succeed({"start"});
  home.environment().erase("PROVIDER_KEY");
  const auto id = add("shop", "task", {"--agent", "codex"});
  EXPECT_THAT(settled(id)["next_step"], HasSubstr("run.pass_env"));
  EXPECT_EQ(holds(), json::array());
  set("run.pass_env", "PROVIDER_KEY");
  succeed({"probe"});
  await_status(id, "done");
  EXPECT_EQ(requests().at(0)["authorization"], "Bearer from-the-env-file");
}

}  // namespace
}  // namespace cmdq::test
