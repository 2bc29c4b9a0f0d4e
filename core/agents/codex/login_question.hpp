#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/agents/adapter.hpp"

// Asking Codex which login it would use. adapter.hpp describes the functions.
namespace cmdq::agents::codex {

constexpr std::string_view oldest_version = "0.177.3";

// `account/read` would wait for the network, and `codex login status` names no stored API key.
constexpr std::string_view login_question =
    R"({"id":1,"method":"initialize","params":{"clientInfo":{"name":"cmdq","version":"0"}}})"
    "\n"
    R"({"method":"initialized"})"
    "\n"
    R"({"id":2,"method":"getAuthStatus","params":{"includeToken":false,"refreshToken":false}})"
    "\n"
    R"({"id":3,"method":"config/read","params":{}})"
    "\n";

std::vector<std::string> login_arguments(const Policy& policy);
bool has_told_login(std::string_view output);
void read_login(std::string_view output, ClientReport& report);
std::string login_fingerprint(const LoginRequest& request);
bool has_project_settings(const os::Path& directory);

}  // namespace cmdq::agents::codex
