#include "core/agents/claude/login_question.hpp"

#include <algorithm>

#include "core/agents/claude/login_settings.hpp"
#include "core/agents/json_fields.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::claude {
namespace {

using nlohmann::json;

// What `/login` leaves for an API Console account. It is the only key that a subscription outranks.
constexpr std::string_view stored_key = "/login managed key";

struct Credential {
  std::string name;
  bool is_billed = false;
};

Credential credential_in(const json& account) {
  const auto named = [&](const char* name) {
    const std::string value = text_field(account, name);
    return value == "none" ? "" : value;
  };
  const std::string provider = named("apiProvider");
  const std::string key = named("apiKeySource");
  const std::string token = named("tokenSource");
  const std::string plan = named("subscriptionType");
  if (!provider.empty() && provider != "firstParty") {
    return {.name = provider, .is_billed = true};
  }
  if (!key.empty() && key != stored_key) {
    return {.name = key, .is_billed = true};
  }
  if (!token.empty()) {
    return {.name = token,
            .is_billed = !token.starts_with("CLAUDE_CODE_OAUTH_TOKEN") && token != "claude.ai"};
  }
  if (!plan.empty()) {
    return {.name = plan};
  }
  if (!key.empty()) {
    return {.name = "a stored API key", .is_billed = true};
  }
  // With no login the source is "none". For a profile the client leaves the field out.
  return account.contains("tokenSource") || provider.empty()
             ? Credential()
             : Credential{.name = "an Anthropic profile", .is_billed = true};
}

std::string time_of_change(const os::Path& file) {
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(file, missing).time_since_epoch();
  return missing ? "-" : std::to_string(std::chrono::floor<Millis>(time).count());
}

}  // namespace

std::string describe_login(const json& account) {
  return credential_in(account).name;
}

void read_login(std::string_view output, ClientReport& report) {
  for (const std::string& line : text::split(output, '\n')) {
    const json event = parse_json(line);
    if (const json& account = field(field(field(event, "response"), "response"), "account");
        account.is_object()) {
      const Credential credential = credential_in(account);
      report.login = credential.name;
      report.is_billed = credential.is_billed;
    }
  }
}

std::string login_fingerprint(const LoginRequest& request) {
  std::string print;
  for (const auto& files :
       {user_settings_files(request.home), project_settings_files(request.directory)}) {
    for (const os::Path& file : files) {
      print += time_of_change(file) + ' ';
    }
  }
  // The client rewrites these two all the time, so only the kind of login in them counts.
  const os::Path directory = client_directory(Agent::claude, request.home);
  print += text::contains(read_clients_file(state_file(request.home)), "\"primaryApiKey\"") ? "key "
                                                                                            : "";
  print += text::contains(read_clients_file(directory / ".credentials.json"), "\"claudeAiOauth\"")
               ? "subscription "
               : "";
  for (const char* name : {"active_config", "configs"}) {
    print += time_of_change(os::user_config_directory() / "anthropic" / name) + ' ';
  }
  return print;
}

bool has_project_settings(const os::Path& directory) {
  return std::ranges::any_of(project_settings_files(directory), [](const os::Path& file) {
    std::error_code unreadable;
    return std::filesystem::exists(file, unreadable);
  });
}

}  // namespace cmdq::agents::claude
