#include "core/agents/environment.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/agents/login.hpp"
#include "core/agents/variables.hpp"
#include "core/os/temporary_directory.hpp"

namespace cmdq::agents {
namespace {

using os::Environment;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

constexpr const char* address = "ANTHROPIC_BASE_URL";
constexpr const char* key = "ANTHROPIC_AUTH_TOKEN";
constexpr const char* token = "CLAUDE_CODE_OAUTH_TOKEN";

class RunsEnvironment : public ::testing::Test {
 protected:
  // Leaves the client's environment in `run`.
  Login start(const Environment& shell, Environment broker, Agent agent = Agent::claude) {
    broker.emplace(home_variable(agent), home());
    Sources sources = sources_in(shell, policy.pass_env);
    sources.account = broker;
    run = project_environment(sources, policy, "/bin");
    return give_login({.agent = agent,
                       .home = home(),
                       .api_billing = policy.api_billing,
                       .had = sources.shell.secrets,
                       .directory = project()},
                      broker, run);
  }

  std::string home() const { return os::one_spelling(directory.path()); }
  os::Path project() const { return directory.path() / "shop"; }
  void write_project_settings(const std::string& text) const {
    std::filesystem::create_directories(project() / ".claude");
    os::write_file(project() / ".claude/settings.json", text);
  }

  os::TemporaryDirectory directory;
  Policy policy;
  Environment run;
};

TEST(Variables, NoSecretIsStoredEvenUnderAKnownName) {
  for (const auto& [name, value] :
       Environment{{"GH_TOKEN", "x"},
                   {"DATABASE_URL", "postgres://localhost/shop"},
                   {"AWS_SECRET_ACCESS_KEY", "x"},
                   {"ANTHROPIC_CUSTOM_HEADERS", "x: y"},
                   {"OTEL_EXPORTER_OTLP_HEADERS", "a=b"},
                   {"CMAKE_SIGNING_PASSWORD", "x"},
                   {"https_proxy", "me:secret@proxy:3128"},
                   {"HTTPS_PROXY", "http://me:se/cret@proxy"},
                   {"GOPROXY", "direct,https://token@proxy.example"},
                   {"PIP_INDEX_URL", "https://example.com/simple?token=x"},
                   {"GRADLE_OPTS", "-Xmx1g -Dhttp.proxyPassword=x"},
                   {"ANTHROPIC_BASE_URL", "https://me:secret@gateway"}}) {
    EXPECT_FALSE(is_stored(name, value)) << name;
  }
  for (const auto& [name, value] : Environment{{"JAVA_HOME", "/opt/homebrew/opt/openjdk@17"},
                                               {"PKG_CONFIG_PATH", "/usr/lib:/opt/openssl@3/lib"},
                                               {"GEM_PATH", "/gems/ruby@shop:/gems/ruby@global"},
                                               {"CLASSPATH", ".:/opt/openjdk@17/lib"},
                                               {"LANG", "de_DE@euro"},
                                               {"DOCKER_HOST", "ssh://me@builder"},
                                               {"HTTP_PROXY", "http://proxy:3128"}}) {
    EXPECT_TRUE(is_stored(name, value)) << name;
  }
}

TEST_F(RunsEnvironment, HasItsShellsToolchainsNetworkAndPrivacySwitches) {
  Environment shell;
  for (const char* name :
       {"RUSTUP_HOME", "JAVA_HOME", "ANDROID_HOME", "LD_LIBRARY_PATH", "GOPRIVATE", "DOCKER_HOST",
        "CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CERT_STORE",
        "DO_NOT_TRACK", "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB", "CLAUDE_CODE_ENABLE_TELEMETRY",
        "OTEL_METRICS_EXPORTER", "CODEX_SQLITE_HOME", "HTTPS_PROXY"}) {
    shell[name] = "the shell's";
  }
  const Environment secrets{{"CLAUDE_CODE_CLIENT_KEY_PASSPHRASE", "a"},
                            {"OTEL_EXPORTER_OTLP_HEADERS", "b"},
                            {"ANTHROPIC_CUSTOM_HEADERS", "x-team: c"}};
  start(shell, secrets);
  EXPECT_THAT(run, IsSupersetOf(shell));
  EXPECT_THAT(run, IsSupersetOf(secrets));
}

TEST_F(RunsEnvironment, TakesFromTheBrokerOnlyWhatIsTheMachinesOrTheAccounts) {
  policy.pass_env = {"DATABASE_URL"};
  start({{"TMPDIR", "/gone/with/its/shell"}}, {{"HOME", "/home/me"},
                                               {"TMPDIR", "/tmp"},
                                               {"DO_NOT_TRACK", "1"},
                                               {token, "t"},
                                               {"JAVA_HOME", "/a"},
                                               {"HTTP_PROXY", "http://a"},
                                               {"DATABASE_URL", "a"},
                                               {"AWS_PROFILE", "a"}});
  EXPECT_EQ(run, (Environment{{"HOME", "/home/me"},
                              {"TMPDIR", "/tmp"},
                              {"DO_NOT_TRACK", "1"},
                              {token, "t"},
                              {"PATH", "/bin"},
                              {"CLAUDE_CONFIG_DIR", home()}}));
}

TEST_F(RunsEnvironment, AKeyForAnthropicIsWithheldAndTheSubscriptionIsUsed) {
  policy.pass_env = {"ANTHROPIC_API_KEY"};
  for (const char* usual : {"", "https://api.anthropic.com/"}) {
    const Environment shell{{"ANTHROPIC_API_KEY", "k"}, {token, "t"}, {address, usual}};
    EXPECT_EQ(start(shell, shell).blocker, std::nullopt);
    EXPECT_FALSE(run.contains("ANTHROPIC_API_KEY"));
    EXPECT_EQ(run[token], "t");
  }
}

TEST_F(RunsEnvironment, ACustomAddressIsNeverLeftWithAnotherLogin) {
  const Environment gateway{{address, "https://gateway.example/v1"}, {key, "k"}};
  const auto cause = [](const Login& login) {
    return login.blocker.value_or(Blocker()).reason.english();
  };
  EXPECT_THAT(cause(start(gateway, gateway)),
              HasSubstr("gateway.example needs ANTHROPIC_AUTH_TOKEN"));
  EXPECT_THAT(cause(start(gateway, {})), HasSubstr("api_billing is off"));
  EXPECT_THAT(cause(start({}, gateway)), HasSubstr("api_billing is off"));

  policy.api_billing = true;
  EXPECT_THAT(cause(start(gateway, {})), HasSubstr("the broker does not have"));
  EXPECT_THAT(cause(start(gateway, {{address, "https://other.example"}, {key, "other"}})),
              HasSubstr("the broker does not have"));
  EXPECT_FALSE(run.contains(key));
  EXPECT_THAT(cause(start({{address, "https://me:secret@gateway.example"}}, {})),
              HasSubstr("needs ANTHROPIC_BASE_URL"));
  EXPECT_THAT(
      cause(
          start({{address, "https://gateway.example"}, {"ANTHROPIC_CUSTOM_HEADERS", "a: b"}}, {})),
      HasSubstr("needs ANTHROPIC_CUSTOM_HEADERS"));
  for (const Environment& shell : {gateway, Environment()}) {
    EXPECT_EQ(cause(start(shell, gateway)), "");
    EXPECT_THAT(run, IsSupersetOf(gateway));
  }
}

TEST_F(RunsEnvironment, TheBrokersKeyGoesToNoOtherAddressOrAccount) {
  policy.api_billing = true;
  Environment broker{{address, "https://gateway.example"}, {key, "k"}};
  EXPECT_FALSE(start({{address, "https://other.example"}}, broker).is_the_brokers);
  EXPECT_FALSE(run.contains(key));

  start({{"ANTHROPIC_API_KEY", "for Anthropic"}}, broker);
  EXPECT_FALSE(run.contains(key) || run.contains(address));

  write_project_settings(R"({"env": {"ANTHROPIC_BASE_URL": "https://project.example"}})");
  start({}, broker);
  EXPECT_FALSE(run.contains(key));

  write_project_settings("{}");
  broker["CLAUDE_CONFIG_DIR"] = "/another/account";
  start({}, broker);
  EXPECT_FALSE(run.contains(key) || run.contains(address));
}

TEST_F(RunsEnvironment, AKnownVariableThatHoldsASecretArrivesAndIsNotStored) {
  policy.pass_env = {"PIP_INDEX_URL", "JAVA_HOME"};
  const Environment secrets{{"GOPROXY", "https://me:secret@mirror"},
                            {"HTTPS_PROXY", "http://me:secret@proxy"},
                            {"GRADLE_OPTS", "-Ddb.pass=secret"},
                            {"PIP_INDEX_URL", "https://mirror/secret/simple"}};
  Environment shell = secrets;
  shell["JAVA_HOME"] = "/java";
  start(shell, {});
  EXPECT_THAT(run, IsSupersetOf(shell));
  EXPECT_EQ(describe_shell(shell, policy.pass_env).variables,
            (Environment{{"JAVA_HOME", "/java"}}));
}

TEST_F(RunsEnvironment, ABrokerThatWasStartedInPassingLendsNoAddressAndNoKeyOfAnotherProject) {
  policy.api_billing = true;
  const Environment gateway{{address, "https://gateway.example"}, {key, "k"}};
  Environment broker = gateway;
  broker[started_variable] = started_in_passing;
  EXPECT_EQ(start({}, broker).blocker, std::nullopt);
  EXPECT_FALSE(run.contains(key) || run.contains(address));
  start({{address, "https://gateway.example"}}, broker);
  EXPECT_FALSE(run.contains(key));
  start(gateway, broker);
  EXPECT_THAT(run, IsSupersetOf(gateway));
}

TEST_F(RunsEnvironment, TheBrokersTokenDoesNotStandInForOneThatWasForAnotherAddress) {
  const Login login = start({{address, "https://other.example"}, {token, "for the other"}},
                            {{token, "subscription"}});
  EXPECT_THAT(login.blocker.value_or(Blocker()).reason.english(),
              HasSubstr("other.example needs CLAUDE_CODE_OAUTH_TOKEN"));
  EXPECT_FALSE(run.contains(token));
  start({{address, "https://other.example"}, {token, "subscription"}}, {{token, "subscription"}});
  EXPECT_EQ(run[token], "subscription");
}

TEST_F(RunsEnvironment, AKeyIsNoticedWhereverClaudeKeepsIt) {
  for (const std::string gateway : {"", "https://gateway.example"}) {
    write_project_settings(R"({"env": {"ANTHROPIC_CUSTOM_HEADERS": "x-api-key: k"}})");
    EXPECT_NE(start({{address, gateway}}, {{address, gateway}}).blocker, std::nullopt);
  }
  write_project_settings("{}");
  os::write_file(
      directory.path() / ".claude.json",
      R"({"env": {"ANTHROPIC_BASE_URL": "https://gateway.example", "ANTHROPIC_AUTH_TOKEN": "k"}})");
  EXPECT_THAT(start({}, {}).blocker.value_or(Blocker()).reason.english(),
              HasSubstr("gateway.example needs ANTHROPIC_AUTH_TOKEN"));
}

TEST_F(RunsEnvironment, AProjectsOwnKeyOrProxySaysNothingAboutTheAccount) {
  policy.api_billing = true;
  EXPECT_TRUE(start({}, {}).is_the_brokers);
  for (const std::string name : {"ANTHROPIC_API_KEY", "HTTPS_PROXY"}) {
    write_project_settings(R"({"env": {")" + name + R"(": "x"}})");
    EXPECT_FALSE(start({}, {}).is_the_brokers) << name;
  }
}

TEST_F(RunsEnvironment, AProviderComesWithItsRegionItsModelsAndOnlyItsOwnKeys) {
  const Environment bedrock{{"CLAUDE_CODE_USE_BEDROCK", "1"},
                            {"AWS_REGION", "eu-west-1"},
                            {"AWS_ACCESS_KEY_ID", "id"},
                            {"AWS_SECRET_ACCESS_KEY", "secret"},
                            {"ANTHROPIC_MODEL", "eu.anthropic.claude"}};
  EXPECT_EQ(start(bedrock, bedrock).withheld, Names{"CLAUDE_CODE_USE_BEDROCK"});
  for (const char* name : {"CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_MODEL", "AWS_SECRET_ACCESS_KEY"}) {
    EXPECT_FALSE(run.contains(name)) << name;
  }

  policy.api_billing = true;
  for (const Environment& shell : {bedrock, Environment()}) {
    EXPECT_EQ(start(shell, bedrock).blocker, std::nullopt);
    EXPECT_THAT(run, IsSupersetOf(bedrock));
  }
  start({{"CLAUDE_CODE_USE_BEDROCK", "1"}, {"AWS_PROFILE", "shop"}}, bedrock);
  EXPECT_EQ(run["AWS_PROFILE"], "shop");
  EXPECT_FALSE(run.contains("AWS_ACCESS_KEY_ID"));
  EXPECT_NE(start(bedrock, {}).blocker, std::nullopt);
}

TEST_F(RunsEnvironment, AWorkloadIdentityIsHeldLikeAKey) {
  const Environment claude{{"ANTHROPIC_FEDERATION_RULE_ID", "r"},
                           {"ANTHROPIC_ORGANIZATION_ID", "o"}};
  const Environment codex{{"OPENAI_FEDERATION_RULE_ID", "r"}, {"OPENAI_IDENTITY_TOKEN_FILE", "/t"}};
  start(claude, {});
  EXPECT_FALSE(run.contains("ANTHROPIC_FEDERATION_RULE_ID"));
  start(codex, {}, Agent::codex);
  EXPECT_FALSE(run.contains("OPENAI_FEDERATION_RULE_ID"));
  policy.api_billing = true;
  start(claude, {});
  EXPECT_THAT(run, IsSupersetOf(claude));
  start(codex, {}, Agent::codex);
  EXPECT_THAT(run, IsSupersetOf(codex));
}

}  // namespace
}  // namespace cmdq::agents
