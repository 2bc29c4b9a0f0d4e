#include "core/agents/claude/session_file.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "core/os/paths.hpp"

namespace cmdq::agents::claude {

os::Path client_directory(const std::string& home) {
  return home.empty() ? os::home() / ".claude" : os::Path(home);
}

std::optional<SessionFile> read_session_file(const std::string& home, pid_t process) {
  const std::map<std::string, ProcessStatus> statuses{
      {"idle", ProcessStatus::idle},
      {"shell", ProcessStatus::idle},  // With a command in the background.
      {"busy", ProcessStatus::busy},
      {"waiting", ProcessStatus::waiting}};
  try {
    const os::Path path = client_directory(home) / "sessions" / (std::to_string(process) + ".json");
    const auto file = nlohmann::json::parse(os::read_file(path, 65536).value_or(""));
    if (file.value("waitingFor", nlohmann::json()) == "dialog open") {
      return SessionFile{.session_id = file.at("sessionId"), .status = ProcessStatus::in_menu};
    }
    const auto status = statuses.find(file.value("status", ""));
    return SessionFile{
        .session_id = file.at("sessionId"),
        .status = status == statuses.end() ? ProcessStatus::unknown : status->second};
  } catch (const std::exception&) {
    return std::nullopt;  // Missing, or caught in the middle of a write.
  }
}

}  // namespace cmdq::agents::claude
