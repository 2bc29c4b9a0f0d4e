#include "core/agents/variables.hpp"

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <string_view>

#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

// Each list is words with spaces between them. A word that ends in "*" stands for all names that
// begin that way, except those that sound secret.

constexpr std::string_view machine =
    "HOME USER LOGNAME SHELL CMDQ_HOME XDG_CONFIG_HOME XDG_STATE_HOME XDG_RUNTIME_DIR "
    "DBUS_SESSION_BUS_ADDRESS";

constexpr std::string_view short_lived = "TMPDIR SSH_AUTH_SOCK";

constexpr std::string_view proxies =
    "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy";

constexpr std::string_view privacy_switches =
    "DO_NOT_TRACK DISABLE_TELEMETRY DISABLE_ERROR_REPORTING DISABLE_AUTOUPDATER "
    "DISABLE_BUG_COMMAND DISABLE_FEEDBACK_COMMAND CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC "
    "CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY "
    "DOTNET_CLI_TELEMETRY_OPTOUT NEXT_TELEMETRY_DISABLED HOMEBREW_NO_ANALYTICS";

constexpr std::string_view surroundings = "LANG LANGUAGE LC_* TZ XDG_DATA_HOME XDG_CACHE_HOME";

// The two that end in KEY are the paths of files.
constexpr std::string_view certificates =
    "SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS CURL_CA_BUNDLE REQUESTS_CA_BUNDLE "
    "AWS_CA_BUNDLE "
    "GIT_SSL_CAINFO CODEX_CA_CERTIFICATE CLAUDE_CODE_CERT_STORE CLAUDE_CODE_CLIENT_CERT "
    "CLAUDE_CODE_CLIENT_KEY OTEL_EXPORTER_OTLP_CLIENT_KEY";

constexpr std::string_view client_settings =
    "CLAUDE_CODE_EFFORT_LEVEL CLAUDE_CODE_MAX_RETRIES CLAUDE_CODE_MAX_OUTPUT_TOKENS "
    "MAX_THINKING_TOKENS MAX_MCP_OUTPUT_TOKENS MCP_TIMEOUT MCP_TOOL_TIMEOUT API_TIMEOUT_MS "
    "BASH_DEFAULT_TIMEOUT_MS BASH_MAX_TIMEOUT_MS DISABLE_PROMPT_CACHING ANTHROPIC_BETAS "
    "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS CLAUDE_CODE_ENABLE_TELEMETRY OTEL_* "
    "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB CODEX_SQLITE_HOME OPENAI_BASE_URL";

constexpr std::string_view models =
    "ANTHROPIC_MODEL ANTHROPIC_DEFAULT_* ANTHROPIC_SMALL_FAST_MODEL CLAUDE_CODE_SUBAGENT_MODEL";

constexpr std::string_view clouds =
    "AWS_REGION AWS_DEFAULT_REGION AWS_PROFILE AWS_DEFAULT_PROFILE AWS_CONFIG_FILE "
    "AWS_SHARED_CREDENTIALS_FILE AWS_ROLE_ARN AWS_WEB_IDENTITY_TOKEN_FILE AWS_ENDPOINT_URL* "
    "AWS_SDK_LOAD_CONFIG AWS_EC2_METADATA_DISABLED CLOUD_ML_REGION VERTEX_REGION_* "
    "GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION GCLOUD_PROJECT "
    "CLOUDSDK_CONFIG CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME AZURE_CONFIG_DIR "
    "AZURE_TENANT_ID AZURE_CLIENT_ID AZURE_SUBSCRIPTION_ID ANTHROPIC_VERTEX_PROJECT_ID "
    "ANTHROPIC_FOUNDRY_RESOURCE ANTHROPIC_AWS_WORKSPACE_ID ANTHROPIC_GOOGLE_CLOUD_* "
    "ANTHROPIC_BEDROCK_REGION_PREFIX ANTHROPIC_SMALL_FAST_MODEL_AWS_REGION "
    "CLAUDE_CODE_SKIP_BEDROCK_AUTH CLAUDE_CODE_SKIP_VERTEX_AUTH CLAUDE_CODE_SKIP_FOUNDRY_AUTH "
    "CLAUDE_CODE_SKIP_MANTLE_AUTH CLAUDE_CODE_SKIP_ANTHROPIC_AWS_AUTH ANTHROPIC_CONFIG_DIR "
    "ANTHROPIC_ORGANIZATION_ID ANTHROPIC_WORKSPACE_ID ANTHROPIC_SERVICE_ACCOUNT_ID "
    "ANTHROPIC_IDENTITY_TOKEN_FILE OPENAI_IDENTITY_TOKEN_FILE";

constexpr std::string_view toolchains =
    // C and C++, and the loader
    "CC CXX CPP AR LD CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH "
    "LIBRARY_PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH PKG_CONFIG_* "
    "CMAKE_* CCACHE_* VCPKG_ROOT CONAN_HOME SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET "
    "CUDA_HOME CUDA_PATH CUDA_VISIBLE_DEVICES "
    // The JVM and Android
    "JAVA_HOME JDK_HOME JAVA_OPTS JAVA_TOOL_OPTIONS CLASSPATH GRAALVM_HOME GRADLE_HOME "
    "GRADLE_USER_HOME GRADLE_OPTS MAVEN_HOME M2_HOME MAVEN_OPTS SBT_OPTS KOTLIN_HOME SDKMAN_DIR "
    "ANDROID_HOME ANDROID_SDK_ROOT ANDROID_NDK_HOME ANDROID_NDK_ROOT ANDROID_USER_HOME "
    // Rust and Go
    "RUSTUP_HOME RUSTUP_TOOLCHAIN CARGO_HOME CARGO_TARGET_* CARGO_BUILD_* CARGO_INCREMENTAL "
    "RUSTFLAGS RUSTDOCFLAGS RUSTC_WRAPPER RUST_BACKTRACE GOROOT GOPATH GOBIN GOCACHE GOMODCACHE "
    "GOFLAGS GOPROXY GOPRIVATE GONOPROXY GONOSUMDB GOSUMDB GOTOOLCHAIN GOWORK GOOS GOARCH CGO_* "
    // Python
    "VIRTUAL_ENV PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONUTF8 PYTHONDONTWRITEBYTECODE "
    "PYENV_ROOT PYENV_VERSION CONDA_PREFIX CONDA_DEFAULT_ENV CONDA_EXE MAMBA_ROOT_PREFIX "
    "PIP_CONFIG_FILE PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_CERT UV_PYTHON UV_CACHE_DIR "
    "UV_INDEX_URL UV_DEFAULT_INDEX UV_PROJECT_ENVIRONMENT POETRY_HOME "
    // JavaScript
    "NODE_PATH NODE_OPTIONS NODE_ENV NVM_DIR NVM_BIN FNM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME "
    "BUN_INSTALL DENO_DIR NPM_CONFIG_PREFIX NPM_CONFIG_REGISTRY NPM_CONFIG_USERCONFIG "
    "PLAYWRIGHT_BROWSERS_PATH "
    // Other languages
    "GEM_HOME GEM_PATH RUBYLIB RUBYOPT RBENV_ROOT RBENV_VERSION BUNDLE_GEMFILE BUNDLE_PATH "
    "PERL5LIB COMPOSER_HOME DOTNET_ROOT NUGET_PACKAGES FLUTTER_ROOT PUB_CACHE MIX_HOME MIX_ENV "
    "HEX_HOME GHCUP_INSTALL_BASE_PREFIX STACK_ROOT CABAL_DIR OPAMROOT OPAM_SWITCH_PREFIX "
    "CAML_LD_LIBRARY_PATH JULIA_DEPOT_PATH R_HOME R_LIBS_USER LUA_PATH LUA_CPATH "
    // Version and package managers
    "ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR MISE_CONFIG_DIR MISE_ENV HOMEBREW_PREFIX NIX_PATH "
    "NIX_CC* NIX_BINTOOLS* NIX_CFLAGS_COMPILE NIX_LDFLAGS NIX_SSL_CERT_FILE LOCALE_ARCHIVE "
    "XDG_DATA_DIRS "
    // Containers and git
    "DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS_VERIFY CONTAINER_HOST "
    "COMPOSE_FILE COMPOSE_PROJECT_NAME KUBECONFIG GNUPGHOME GH_HOST GH_CONFIG_DIR GIT_SSH_COMMAND";

bool sounds_secret(const std::string& name) {
  constexpr std::array words{"TOKEN", "SECRET", "PASS", "KEY", "AUTH", "CREDENTIAL", "HEADERS"};
  return std::ranges::any_of(words, [&](const char* word) { return text::contains(name, word); });
}

// `cmdq add` asks this of every variable, so it searches the list rather than take it apart.
bool is_in(std::string_view list, const std::string& name) {
  constexpr auto none = std::string_view::npos;
  const auto word_ending_at = [&](std::size_t end) {
    const std::size_t start = list.rfind(' ', end - 1) + 1;
    return list.substr(start, end - start);
  };
  for (auto at = name.empty() ? none : list.find(name); at != none; at = list.find(name, at + 1)) {
    if (word_ending_at(std::min(list.find(' ', at + 1), list.size())) == name) {
      return true;
    }
  }
  for (auto star = list.find('*'); star != none; star = list.find('*', star + 1)) {
    if (name.starts_with(word_ending_at(star))) {
      return !sounds_secret(name);
    }
  }
  return false;
}

bool has(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

// A word such as https://user:secret@host, or for a proxy just user:secret@host.
bool has_user_part(std::string_view word) {
  const std::size_t scheme_end = word.find("://");
  const bool has_scheme = scheme_end != std::string_view::npos;
  const std::string_view rest = has_scheme ? word.substr(scheme_end + 3) : word;
  const std::size_t at = rest.find('@');
  if (at == std::string_view::npos || rest.starts_with('/')) {
    return false;
  }
  const std::string_view user = rest.substr(0, at);
  // A token can stand alone before the @, but for ssh that is only a user's name.
  // With no scheme, a slash shows that it is a list of paths.
  if (!has_scheme) {
    return text::contains(user, ":") && !text::contains(user, "/");
  }
  return text::contains(user, ":") || (!word.starts_with("ssh:") && !text::contains(user, "/"));
}

}  // namespace

Names LoginVariables::all() const {
  Names names{token, headers};
  std::erase(names, "");
  for (const Names* part : {&keys, &providers, &provider_keys, &addresses, &other_secrets}) {
    names.insert(names.end(), part->begin(), part->end());
  }
  return names;
}

const LoginVariables& login_variables(Agent agent) {
  static const LoginVariables of_claude{
      .token = "CLAUDE_CODE_OAUTH_TOKEN",
      .keys = {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
      .providers = {"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
                    "CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
                    "CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_GATEWAY", "ANTHROPIC_PROFILE",
                    "ANTHROPIC_FEDERATION_RULE_ID"},
      .provider_keys = {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
                        "AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_AWS_API_KEY",
                        "ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_AUTH_TOKEN",
                        "AZURE_CLIENT_SECRET", "ANTHROPIC_IDENTITY_TOKEN"},
      .addresses = {"ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL",
                    "ANTHROPIC_BEDROCK_MANTLE_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL",
                    "ANTHROPIC_FOUNDRY_BASE_URL", "ANTHROPIC_AWS_BASE_URL"},
      .headers = "ANTHROPIC_CUSTOM_HEADERS",
      .other_secrets = {"CLAUDE_CODE_CLIENT_KEY_PASSPHRASE", "OTEL_EXPORTER_OTLP_HEADERS",
                        "OTEL_EXPORTER_OTLP_METRICS_HEADERS", "OTEL_EXPORTER_OTLP_LOGS_HEADERS",
                        "OTEL_EXPORTER_OTLP_TRACES_HEADERS"}};
  // Codex takes its address from its config.toml, and from no variable.
  static const LoginVariables of_codex{.token = "CODEX_ACCESS_TOKEN",
                                       .keys = {"CODEX_API_KEY", "OPENAI_API_KEY"},
                                       .providers = {"OPENAI_FEDERATION_RULE_ID"}};
  return agent == Agent::claude ? of_claude : of_codex;
}

bool has_password(const std::string& value) {
  const std::string lowered = text::lower(value);
  constexpr std::array labels{"password=", "passwd=", "pass=", "pwd=",    "login=",     "sshpass",
                              "secret=",   "token=",  "key=",  "bearer=", "private key"};
  return std::ranges::any_of(labels,
                             [&](const char* label) { return text::contains(lowered, label); }) ||
         std::ranges::any_of(
             text::split(text::replace_all(text::replace_all(value, ",", " "), "|", " "), ' '),
             has_user_part);
}

bool is_known(const std::string& name) {
  constexpr std::array lists{toolchains,       clouds,  models,      surroundings, client_settings,
                             privacy_switches, proxies, short_lived, certificates};
  return std::ranges::any_of(lists, [&](std::string_view list) { return is_in(list, name); });
}

bool is_stored(const std::string& name, const std::string& value) {
  return (is_known(name) || selects_a_service(name)) && !has_password(value);
}

bool belongs_to_the_machine(const std::string& name) {
  return is_in(machine, name);
}

bool is_short_lived(const std::string& name) {
  return is_in(short_lived, name);
}

bool is_proxy(const std::string& name) {
  return is_in(proxies, name);
}

bool names_a_certificate(const std::string& name) {
  return is_in(certificates, name);
}

bool is_privacy_switch(const std::string& name) {
  return is_in(privacy_switches, name);
}

bool configures_a_provider(const std::string& name) {
  return is_in(clouds, name) || names_a_model(name);
}

bool names_a_model(const std::string& name) {
  return is_in(models, name);
}

bool selects_a_service(const std::string& name) {
  return std::ranges::any_of(all_agents, [&](Agent agent) {
    return has(login_variables(agent).providers, name) ||
           has(login_variables(agent).addresses, name);
  });
}

bool is_for_tools(const std::string& name) {
  return is_in(toolchains, name) || is_in(clouds, name);
}

os::Environment secrets_to_pass(const os::Environment& shell, const Names& pass_env) {
  os::Environment secrets;
  for (const auto& [name, value] : shell) {
    // No rule can find every secret in a list of options or an address, so the person may say so.
    const bool may_hide_one =
        text::contains(value, "=") || text::contains(value, "://") || name.ends_with("_COMMAND");
    const bool is_named = has(pass_env, name) && name != "PATH" && !belongs_to_the_machine(name) &&
                          (!is_stored(name, value) || (may_hide_one && !selects_a_service(name)));
    if (is_named || (has_password(value) && is_known(name))) {
      secrets.emplace(name, value);
    }
  }
  return secrets;
}

Shell describe_shell(const os::Environment& shell, const Names& pass_env) {
  Shell described;
  for (const auto& [name, value] : secrets_to_pass(shell, pass_env)) {
    described.secrets.insert(name);
  }
  for (const auto& [name, value] : shell) {
    if (is_stored(name, value) && !described.secrets.contains(name)) {
      described.variables.emplace(name, value);
    }
  }
  for (const Agent agent : all_agents) {
    for (const std::string& name : login_variables(agent).all()) {
      if (shell.contains(name) && !shell.at(name).empty() && !described.variables.contains(name)) {
        described.secrets.insert(name);
      }
    }
  }
  const LoginVariables& names = login_variables(Agent::claude);
  if (shell.contains(names.token) && shell.contains(names.addresses.front())) {
    described.variables[token_checksum_variable] = checksum_of_token(shell.at(names.token));
  }
  return described;
}

std::string checksum_of_token(const std::string& token) {
  boost::crc_16_type sum;
  sum.process_bytes(token.data(), token.size());
  return std::to_string(sum.checksum());
}

Names billed_variables_in(const os::Environment& environment, Agent agent) {
  Names names = login_variables(agent).keys;
  std::ranges::copy(login_variables(agent).providers, std::back_inserter(names));
  std::erase_if(names, [&](const std::string& name) { return !os::value_in(environment, name); });
  return names;
}

}  // namespace cmdq::agents
