#include "core/history/catalog.hpp"

#include <algorithm>
#include <set>

#include "core/agents/adapter.hpp"
#include "core/history/history.hpp"
#include "core/text/text.hpp"

namespace cmdq::history {
namespace {

using board::SessionState;

constexpr std::size_t max_title_characters = 200;

WallTime last_written(const os::Path& file) {
  return std::chrono::floor<Millis>(
      std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file)));
}

// The sessions that one home has saved.
class Shelf {
 public:
  Shelf(engine::Home home, const config::Settings& settings, const Query& query)
      : home_(std::move(home)),
        directory_(agents::client_directory(home_.agent, home_.directory)),
        transcripts_(agents::transcripts_in(home_.agent, directory_)),
        open_(agents::adapter_for(home_.agent).open_sessions(directory_)),
        settings_(settings),
        query_(query) {}

  std::map<std::string, os::Path> files() const {
    return agents::adapter_for(home_.agent).find_transcripts(directory_, "");
  }

  std::optional<Listed> describe(const std::string& id, const os::Path& file) {
    const auto outline = transcripts_->outline(id, file, [&](const std::string& path) {
      return !query_.path || query_.takes(resolved(path));
    });
    if (!outline) {
      return std::nullopt;
    }
    const History history(*transcripts_, file, settings_);
    Listed listed{.home = home_,
                  .is_interactive = outline->is_interactive,
                  .match = query_.words ? history.find(*query_.words) : std::nullopt};
    if (query_.words && !listed.match) {
      return std::nullopt;
    }
    listed.session = {
        .id = id,
        .path = resolved(outline->path),
        .title = outline->name.empty() ? history.opening(max_title_characters)
                                       : text::opening_line(outline->name, max_title_characters),
        .state = SessionState::ended,
        .context_percent = outline->context_percent,
        .updated_at = outline->updated_at ? *outline->updated_at : last_written(file)};
    if (const auto holder = open_.find(id); holder != open_.end()) {
      listed.session.pid = holder->second.pid;
      listed.session.state = holder->second.is_working ? SessionState::working : SessionState::idle;
    }
    return listed;
  }

 private:
  const std::string& resolved(const std::string& path) {
    return spellings_.contains(path) ? spellings_[path] : spellings_[path] = engine::resolved(path);
  }

  engine::Home home_;
  os::Path directory_;
  std::unique_ptr<agents::Transcripts> transcripts_;
  std::map<std::string, agents::Holder> open_;
  const config::Settings& settings_;
  const Query& query_;
  std::map<std::string, std::string> spellings_;
};

void take_in(Listed& listed, const engine::Session& own) {
  const engine::Session saved = std::exchange(listed.session, own);
  listed.session.path = saved.path;
  listed.session.title = own.title.empty() ? saved.title : own.title;
  listed.session.context_percent =
      own.context_percent ? own.context_percent : saved.context_percent;
  listed.is_interactive = true;
}

}  // namespace

// It goes by the path, since a session outlasts the store's record of its worktree.
bool Query::takes(const std::string& directory) const {
  if (!path || directory == *path) {
    return true;
  }
  for (os::Path repository = *path; !worktrees.empty() && repository.has_relative_path();
       repository = repository.parent_path()) {
    if (const std::string folder = folder_of_worktrees(worktrees, repository);
        directory.starts_with(folder)) {
      const std::size_t end_of_name =
          std::min(directory.find('/', folder.size()), directory.size());
      return repository.native() + directory.substr(end_of_name) == *path;
    }
  }
  return false;
}

std::vector<Listed> list_sessions(const std::vector<engine::Home>& homes,
                                  const std::vector<engine::Session>& own,
                                  const config::Settings& settings, const Query& query) {
  std::map<std::string, engine::Session> alive;
  for (const engine::Session& session : own) {
    if (session.state != SessionState::ended) {
      alive.emplace(session.id, session);
    }
  }
  std::vector<Listed> found;
  std::set<std::string> seen;
  for (const engine::Home& home : homes) {
    Shelf shelf(home, settings, query);
    for (const auto& [id, file] : shelf.files()) {
      if (seen.contains(id) || (query.only_live && !alive.contains(id))) {
        continue;
      }
      try {
        if (auto listed = shelf.describe(id, file)) {
          seen.insert(id);
          found.push_back(std::move(*listed));
        }
      } catch (const std::system_error&) {
        continue;  // The client has just deleted it, or it is another user's.
      }
    }
  }
  for (Listed& listed : found) {
    if (const auto session = alive.extract(listed.session.id)) {
      take_in(listed, session.mapped());
    }
  }
  // These have no transcript before their first prompt.
  for (const auto& [id, session] : alive) {
    if (!query.words && query.takes(session.path)) {
      found.push_back({.session = session, .is_interactive = true});
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Listed& listed) { return listed.session.updated_at; });
  return found;
}

}  // namespace cmdq::history
