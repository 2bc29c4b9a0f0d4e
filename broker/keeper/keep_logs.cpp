#include "broker/keeper/keeper.hpp"
#include "broker/log.hpp"
#include "core/os/gzip.hpp"
#include "core/os/lock.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/trash.hpp"

namespace cmdq::keeper {

namespace fs = std::filesystem;

namespace {

// Git renews an object's date whenever another snapshot has it.
void delete_snapshots(const os::Paths& paths, std::chrono::days age) {
  std::error_code gone;
  for (const auto& entry : fs::recursive_directory_iterator(paths.snapshots(), gone)) {
    if (entry.is_regular_file(gone) &&
        fs::file_time_type::clock::now() - entry.last_write_time(gone) >= age) {
      fs::remove(entry, gone);
    }
  }
}

// Each is named after its run. One stays behind only if its keeper was killed.
void delete_abandoned_copies(const os::Paths& paths) {
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(paths.scratch_copies(), none)) {
    const auto run = text::parse_number<std::int64_t>(entry.path().filename().native());
    if (run && !fs::exists(paths.run(*run).lifeline)) {
      worktrees::delete_folder(entry);
    }
  }
}

}  // namespace

void keep_logs(const os::Paths& paths, std::chrono::days compress_after,
               std::chrono::days delete_after) {
  const os::Fd turn = os::lock_file(paths.tidy_lock());
  worktrees::empty_old_trash(paths);
  delete_abandoned_copies(paths);
  if (delete_after.count() > 0) {
    delete_snapshots(paths, delete_after);
  }
  for (const auto& entry : fs::directory_iterator(paths.logs())) {
    const std::string name = entry.path().filename();
    const auto run = text::parse_number<std::int64_t>(name.substr(0, name.find('.')));
    std::error_code gone;
    const auto age = fs::file_time_type::clock::now() - entry.last_write_time(gone);
    // The broker has yet to read the log of a run whose lifeline is still there.
    if (!run || gone || fs::exists(paths.run(*run).lifeline)) {
      continue;
    }
    const auto has_reached = [&](std::chrono::days limit) {
      return limit.count() > 0 && age >= limit;
    };
    try {
      if (has_reached(delete_after) || name.ends_with(".part")) {
        fs::remove(entry);
      } else if (has_reached(compress_after) && !name.ends_with(".gz") &&
                 !name.ends_with(".trees")) {
        os::compress(entry);
      }
    } catch (const std::exception& error) {
      broker::log(error.what());
    }
  }
}

}  // namespace cmdq::keeper
