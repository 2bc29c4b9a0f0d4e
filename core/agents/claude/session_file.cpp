#include "core/agents/interactive/session_file.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "core/agents/claude/sessions.hpp"
#include "core/agents/client.hpp"
#include "core/agents/json_fields.hpp"
#include "core/os/paths.hpp"
#include "core/os/platform.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {

std::optional<SessionFile> read_session_file(const std::string& home, pid_t process) {
  const std::map<std::string, ProcessStatus> statuses{
      {"idle", ProcessStatus::idle},
      {"shell", ProcessStatus::idle},  // With a command in the background.
      {"busy", ProcessStatus::busy},
      {"waiting", ProcessStatus::waiting}};
  try {
    const os::Path path =
        client_directory(Agent::claude, home) / "sessions" / (std::to_string(process) + ".json");
    const auto file =
        nlohmann::json::parse(text::mended_json(os::read_file(path, 65536).value_or("")));
    if (file.value("waitingFor", nlohmann::json()) == "dialog open") {
      return SessionFile{.session_id = file.at("sessionId"), .status = ProcessStatus::in_menu};
    }
    const auto status = statuses.find(file.value("status", ""));
    return SessionFile{
        .session_id = file.at("sessionId"),
        .status = status == statuses.end() ? ProcessStatus::unknown : status->second,
        .status_at = WallTime(Millis(file.value("statusUpdatedAt", std::int64_t{0})))};
  } catch (const std::exception&) {
    return std::nullopt;  // Missing, or caught in the middle of a write.
  }
}

std::map<std::string, Holder> claude::open_sessions(const os::Path& directory) {
  std::map<std::string, Holder> found;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(directory / "sessions", missing)) {
    const auto process = text::parse_number<pid_t>(entry.path().stem().native());
    if (!process || entry.path().extension() != ".json" ||
        !os::is_process_from_tick(*process, "")) {
      continue;
    }
    nlohmann::json file;
    // The client rewrites it at each change of status, and a miss here would cost a turn.
    os::poll_until(std::chrono::milliseconds(20), [&] {
      file = parse_json(os::read_file(entry, 65536).value_or("{}"));
      return file.is_object();
    });
    if (os::is_process_from_tick(*process, text_field(file, "procStart"))) {
      found.emplace(text_field(file, "sessionId"),
                    Holder{.pid = *process, .is_working = text_field(file, "status") == "busy"});
    }
  }
  return found;
}

}  // namespace cmdq::agents
