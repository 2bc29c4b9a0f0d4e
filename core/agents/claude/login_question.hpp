#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "core/agents/adapter.hpp"

// Asking Claude Code which login it would use. adapter.hpp describes the functions.
namespace cmdq::agents::claude {

constexpr std::string_view oldest_version = "2.1.358";

constexpr std::string_view login_question =
    R"({"type":"control_request","request_id":"login","request":{"subtype":"initialize"}})"
    "\n";

// Takes the `account` of the answer. Empty if there is no login.
std::string describe_login(const nlohmann::json& account);

void read_login(std::string_view output, ClientReport& report);
std::string login_fingerprint(const LoginRequest& request);
bool has_project_settings(const os::Path& directory);

}  // namespace cmdq::agents::claude
