#include "core/agents/codex/login_question.hpp"

#include <algorithm>
#include <array>

#include "core/agents/codex/replies.hpp"
#include "core/agents/json_fields.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {
namespace {

using nlohmann::json;

constexpr int auth_request = 2;
constexpr int config_request = 3;

// The value of the first header that carries a credential; otherwise empty.
std::string credential_among(const json& headers) {
  for (const auto& [header, value] : headers.items()) {
    const std::string name = text::lower(header);
    if (value.is_string() && (name == "authorization" || name.ends_with("api-key"))) {
      return value.get<std::string>();
    }
  }
  return "";
}

// Codex looks for it in its own .env too, and uses it even beside OpenAI's login.
std::string key_variable_of(const json& provider) {
  const std::string name = text_field(provider, "env_key");
  return name.empty() ? credential_among(field(provider, "env_http_headers")) : name;
}

bool has_a_key_header(const json& provider) {
  return !credential_among(field(provider, "http_headers")).empty();
}

// A provider that does not take OpenAI's login has a key of its own, or is free and needs none.
void read_provider(const std::string& name, const json& provider, ClientReport& report) {
  constexpr std::array stored_credentials{"experimental_bearer_token", "auth", "gateway_oauth",
                                          "aws", "credential_file"};
  report.login = "the provider " + name;
  report.key_variable = key_variable_of(provider);
  report.is_billed = has_a_key_header(provider) || name.starts_with("amazon-bedrock") ||
                     std::ranges::any_of(stored_credentials, [&](const char* each) {
                       return !field(provider, each).is_null();
                     });
}

}  // namespace

std::vector<std::string> login_arguments(const Policy& /*policy*/) {
  return {"app-server"};
}

bool has_told_login(std::string_view output) {
  return !reply_to(auth_request, output).is_null() && !reply_to(config_request, output).is_null();
}

void read_login(std::string_view output, ClientReport& report) {
  const json auth_reply = reply_to(auth_request, output);
  const json config_reply = reply_to(config_request, output);
  const json& auth = field(auth_reply, "result");
  const json& config = field(field(config_reply, "result"), "config");
  if (!auth.is_object()) {
    return;
  }
  const std::string name = text_field(config, "model_provider");
  const json& provider = field(field(config, "model_providers"), name.c_str());
  if (field(auth, "requiresOpenaiAuth") == false || !key_variable_of(provider).empty() ||
      has_a_key_header(provider) || !field(provider, "experimental_bearer_token").is_null()) {
    read_provider(name, provider, report);
    return;
  }
  const std::string method = text::lower(text_field(auth, "authMethod"));
  report.is_billed = method.ends_with("apikey");
  if (report.is_billed) {
    report.login = "a stored API key";
  } else {
    report.login = method.starts_with("chatgpt") ? "ChatGPT" : method;
  }

  // Without the key, Codex would send the ChatGPT login to an address that was meant for the key.
  const std::string host = host_in(provider.is_object() ? text_field(provider, "base_url")
                                                        : text_field(config, "openai_base_url"));
  if (text::contains(report.withheld, "CODEX_API_KEY") && !host.empty() &&
      host != "api.openai.com" && host != host_in(text_field(config, "chatgpt_base_url"))) {
    report.trouble = key_withheld(Agent::codex, host, "CODEX_API_KEY");
  }
}

std::string login_fingerprint(const LoginRequest& request) {
  const os::Path directory = client_directory(Agent::codex, request.home);
  // Codex rewrites its login whenever it renews that, so only the kind counts.
  const json auth = parse_json(read_clients_file(directory / "auth.json"));
  std::error_code missing;
  const auto changed = std::filesystem::last_write_time(directory / "config.toml", missing);
  return text_field(auth, "auth_mode") + (auth.is_object() ? " login " : " ") +
         (text_field(auth, "OPENAI_API_KEY").empty() ? "" : "key ") +
         std::to_string(std::chrono::floor<Millis>(changed.time_since_epoch()).count());
}

bool has_project_settings(const os::Path& /*directory*/) {
  return false;  // The question is answered from the user's own config.toml.
}

}  // namespace cmdq::agents::codex
