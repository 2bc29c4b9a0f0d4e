#include "core/agents/codex/threads.hpp"

#include "core/agents/json_fields.hpp"
#include "core/os/line_reader.hpp"
#include "core/os/platform.hpp"
#include "core/os/zstd.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents::codex {
namespace {

namespace fs = std::filesystem;

// Codex takes anything else for a thread's name, and silently starts a new thread if none has it.
constexpr std::size_t id_length = 36;

// The directory and model of its last turn.
SavedSession read_thread(const std::string& id, const os::Path& rollout) {
  SavedSession thread{.id = id};
  os::LineReader reader(rollout);
  while (reader.read_some([&](std::string_view line) {
    const std::string_view head = line.substr(0, 200);
    if (!text::contains(head, "session_meta") && !text::contains(head, "turn_context")) {
      return;
    }
    const auto record = parse_json(line);
    if (std::string path = text_field(field(record, "payload"), "cwd"); !path.empty()) {
      thread.path = std::move(path);
    }
    if (std::string model = text_field(field(record, "payload"), "model"); !model.empty()) {
      thread.model = std::move(model);
    }
  })) {
  }
  return thread;
}

}  // namespace

std::map<std::string, os::Path> find_rollouts(const os::Path& directory,
                                              const std::string& prefix) {
  std::map<std::string, os::Path> found;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(directory / "sessions", unreadable), end;
       entry != end; entry.increment(unreadable)) {
    const bool is_packed = os::is_zstd(entry->path());
    const os::Path plain = is_packed ? entry->path().stem() : entry->path().filename();
    const std::string name = plain.stem();
    const std::string id = name.substr(name.size() - std::min(name.size(), id_length));
    // Codex unpacks a thread to go on with it, so where there are both, the plain one is current.
    if (plain.extension() == ".jsonl" && name.size() > id_length && id.starts_with(prefix) &&
        (!found.contains(id) || (!is_packed && os::is_zstd(found.at(id))))) {
      found[id] = entry->path();
    }
  }
  return found;
}

std::vector<SavedSession> find_threads(const os::Path& directory, const std::string& prefix) {
  // Ids begin with the time, so a short prefix can match them all. A few prove it ambiguous.
  constexpr std::size_t enough = 5;
  std::vector<SavedSession> found;
  for (const auto& [id, rollout] : find_rollouts(directory, prefix)) {
    if (SavedSession thread = read_thread(id, rollout); !thread.path.empty()) {
      found.push_back(std::move(thread));
    }
    if (found.size() == enough) {
      break;
    }
  }
  return found;
}

std::map<std::string, Holder> open_threads(const os::Path& directory) {
  std::map<std::string, Holder> found;
  std::error_code missing;
  for (const auto& lock : fs::directory_iterator(directory / "thread-writer-locks", missing)) {
    if (const auto process = os::flock_holder(lock)) {
      found.emplace(lock.path().stem(), Holder{.pid = *process});
    }
  }
  return found;
}

}  // namespace cmdq::agents::codex
