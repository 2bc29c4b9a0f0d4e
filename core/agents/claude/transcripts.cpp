#include "core/agents/claude/transcripts.hpp"

#include "core/agents/json_fields.hpp"
#include "core/os/line_reader.hpp"

namespace cmdq::agents::claude {
namespace {

namespace fs = std::filesystem;

// Where it began. The folder's name will not do, since several paths encode to one.
std::string directory_of(const os::Path& transcript) {
  std::string path;
  os::LineReader reader(transcript);
  const auto read_record = [&](std::string_view line) {
    if (path.empty()) {
      path = text_field(nlohmann::json::parse(line, nullptr, false), "cwd");
    }
  };
  while (path.empty() && reader.read_some(read_record)) {
  }
  reader.finish(read_record);
  return path;
}

}  // namespace

std::vector<SavedSession> find_sessions(const os::Path& directory, const std::string& prefix) {
  std::vector<SavedSession> found;
  std::error_code unreadable;
  for (const auto& project : fs::directory_iterator(directory / "projects", unreadable)) {
    for (const auto& entry : fs::directory_iterator(project, unreadable)) {
      const std::string id = entry.path().stem();
      if (entry.path().extension() != ".jsonl" || !id.starts_with(prefix)) {
        continue;
      }
      // One with no directory is the stub of a start that was killed.
      if (std::string path = directory_of(entry); !path.empty()) {
        found.push_back({.id = id, .path = std::move(path)});
      }
    }
  }
  return found;
}

}  // namespace cmdq::agents::claude
