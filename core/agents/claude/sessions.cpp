#include "core/agents/claude/sessions.hpp"

#include "core/agents/json_fields.hpp"
#include "core/os/line_file.hpp"
#include "core/os/line_reader.hpp"

namespace cmdq::agents::claude {
namespace {

namespace fs = std::filesystem;

// Where it began. The folder's name will not do, since several paths encode to one.
std::string directory_of(const os::Path& transcript) {
  std::string path;
  os::LineFile(transcript)
      .read_forwards(os::LineReader::default_max_line, [&](std::string_view line) {
        path = text_field(parse_json(line), "cwd");
        return path.empty();
      });
  return path;
}

}  // namespace

std::map<std::string, os::Path> find_transcripts(const os::Path& directory,
                                                 const std::string& prefix) {
  std::map<std::string, os::Path> found;
  std::error_code unreadable;
  for (const auto& project : fs::directory_iterator(directory / "projects", unreadable)) {
    for (const auto& entry : fs::directory_iterator(project, unreadable)) {
      const std::string id = entry.path().stem();
      if (entry.path().extension() == ".jsonl" && id.starts_with(prefix) &&
          entry.is_regular_file(unreadable)) {
        found.emplace(id, entry.path());
      }
    }
  }
  return found;
}

std::vector<SavedSession> find_sessions(const os::Path& directory, const std::string& prefix) {
  std::vector<SavedSession> found;
  for (const auto& [id, transcript] : find_transcripts(directory, prefix)) {
    // One with no directory is the stub of a start that was killed.
    if (std::string path = directory_of(transcript); !path.empty()) {
      found.push_back({.id = id, .path = std::move(path)});
    }
  }
  return found;
}

}  // namespace cmdq::agents::claude
