#include "core/worktrees/leavings.hpp"

#include <unistd.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <ranges>

#include "core/text/text.hpp"

namespace cmdq::worktrees {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file_read = std::size_t{1} << 20U;

os::Path record_of(const os::Path& root) {
  return root.string() + ".leavings";
}
// It exists while a set-up runs, and names the loose files that were there before.
os::Path note_of_running_set_up(const os::Path& root) {
  return root.string() + ".setting-up";
}
os::Path earlier_record_of(const os::Path& root) {
  return root.string() + ".prepared";
}

Words words_in(const os::Path& file) {
  return text::split(os::read_file(file, std::string::npos).value_or(""), '\0');
}

std::string checksum_of(std::string_view bytes) {
  boost::crc_32_type sum;
  sum.process_bytes(bytes.data(), bytes.size());
  return std::to_string(sum.checksum());
}

std::string date_of(const os::Path& file) {
  std::error_code gone;
  return std::to_string(
      static_cast<std::int64_t>(fs::last_write_time(file, gone).time_since_epoch().count()));
}

bool can_read_whole(const os::Path& file) {
  std::error_code gone;
  return fs::file_size(file, gone) <= largest_file_read && ::access(file.c_str(), R_OK) == 0;
}

// Merely asking git about a repository rewrites its index, so that is left out. A submodule keeps
// its commits elsewhere, so git is asked for its HEAD.
std::string stamp_of_folder(const os::Path& folder) {
  std::set<std::string> files;
  std::error_code unreadable;
  for (const auto& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::skip_permission_denied, unreadable)) {
    if (!entry.is_directory(unreadable) && !entry.path().native().ends_with("/.git/index")) {
      files.insert(entry.path().native() + ' ' + date_of(entry));
    }
  }
  const std::string head = fs::exists(folder / ".git", unreadable)
                               ? git::Git(folder).attempt({"rev-parse", "HEAD"}).out
                               : "";
  return "folder " + checksum_of(head + text::join(files, "\n"));
}

enum class By : std::uint8_t { date, content };

// A mere `git stash` rewrites the files that git would add, so those are known by their content.
// The others may be very many.
std::string stamp_of(const os::Path& file, By by) {
  std::error_code gone;
  const fs::file_status status = fs::symlink_status(file, gone);
  if (fs::is_symlink(status)) {
    return "link " + fs::read_symlink(file, gone).string();
  }
  if (fs::is_directory(status)) {
    return stamp_of_folder(file);
  }
  if (!fs::is_regular_file(status)) {
    return "gone";
  }
  const std::string size = std::to_string(fs::file_size(file, gone));
  return by == By::content && can_read_whole(file)
             ? "content " + size + ' ' +
                   checksum_of(os::read_file(file, largest_file_read).value_or(""))
             : "date " + size + ' ' + date_of(file);
}

std::map<std::string, std::string> stamps_of(const os::Path& root, const Survey& survey) {
  std::map<std::string, std::string> stamps;
  for (const Words* names :
       {&survey.changed, &survey.untracked, &survey.ignored, &survey.repositories}) {
    for (const std::string& name : *names) {
      stamps[name] = stamp_of(root / name, names == &survey.ignored ? By::date : By::content);
    }
  }
  return stamps;
}

// As 0.1.0 recorded a file.
std::string earlier_stamp_of(const os::Path& root, const std::string& name) {
  const std::string stamp = stamp_of(root / name, By::content);
  return stamp.starts_with("content ") || stamp.starts_with("date ")
             ? name + stamp.substr(stamp.find(' '))
             : name;
}

}  // namespace

Leavings::Leavings(os::Path root) : root_(std::move(root)) {
  const Words words = words_in(record_of(root_));
  for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
    files_[words[at].substr(1)] = {words[at].starts_with('s'), words[at + 1]};
  }
  if (fs::exists(note_of_running_set_up(root_))) {
    const Words names = words_in(note_of_running_set_up(root_));
    before_set_up_.emplace(names.begin(), names.end());
  }
}

bool Leavings::has(const std::string& name) const {
  const auto found = files_.find(name);
  return found != files_.end() &&
         found->second.stamp ==
             stamp_of(root_ / name,
                      found->second.stamp.starts_with("date ") ? By::date : By::content);
}

bool Leavings::came_from_set_up(const std::string& name) const {
  for (os::Path each = name; !each.empty(); each = each.parent_path()) {
    if (const auto found = files_.find(each); found != files_.end()) {
      // Above the name itself, only a repository that the set-up has fetched counts.
      return found->second.is_from_set_up &&
             (each == name || found->second.stamp.starts_with("folder "));
    }
  }
  return before_set_up_ && !before_set_up_->contains(name);
}

int Leavings::watch_set_up(const git::Git& checkout, const git::Commit& tip,
                           const std::function<int()>& command) {
  const Survey before(checkout, tip);
  claim_what_a_cut_off_set_up_left(before);
  const std::set<std::string> work = work_among(before.all());
  const auto stamps_before = stamps_of(root_, before);
  save();
  os::replace_file(note_of_running_set_up(root_), git::zero_terminated(before.all()),
                   os::Survive::power_cut);

  const int code = command();
  for (const auto& [name, stamp] : stamps_of(root_, Survey(checkout, tip))) {
    const auto earlier = stamps_before.find(name);
    if (!work.contains(name) && (earlier == stamps_before.end() || earlier->second != stamp)) {
      files_[name] = {.is_from_set_up = true, .stamp = stamp};
    }
  }
  save();
  fs::remove(note_of_running_set_up(root_));
  return code;
}

int Leavings::watch_check(const git::Git& checkout, const std::function<int()>& command) {
  // One that the agent has changed and committed is no longer loose, and still its work.
  Words names = Survey(checkout).all();
  std::ranges::copy(std::views::keys(files_), std::back_inserter(names));
  std::set<std::string> work;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    const bool is_merely_gone = files_.contains(name) && !files_.at(name).is_from_set_up &&
                                !fs::exists(fs::symlink_status(root_ / name));
    if (!is_merely_gone && !has(name)) {
      work.insert(name);
    }
  }
  const int code = command();
  const Survey after(checkout);
  for (const auto& [name, stamp] : stamps_of(root_, after)) {
    const bool is_committed = std::ranges::binary_search(after.untracked, name) ||
                              std::ranges::count(after.changed, name) > 0;
    if (!work.contains(name) && (!is_committed || came_from_set_up(name))) {
      files_[name] = {.is_from_set_up = came_from_set_up(name), .stamp = stamp};
    }
  }
  save();
  return code;
}

// Those that were changed by hand between two attempts at the set-up stay the person's.
std::set<std::string> Leavings::work_among(const Words& names) const {
  std::set<std::string> work;
  for (const std::string& name : names) {
    const auto found = files_.find(name);
    if (found == files_.end() || (!found->second.stamp.empty() && !has(name))) {
      work.insert(name);
    }
  }
  return work;
}

// A new file may as well be the person's, so it gets no stamp: it is not merged, and not deleted.
void Leavings::claim_what_a_cut_off_set_up_left(const Survey& survey) {
  for (const Words* names : {&survey.untracked, &survey.ignored, &survey.repositories}) {
    for (const std::string& name : *names) {
      if (before_set_up_ && !before_set_up_->contains(name)) {
        files_[name] = {.is_from_set_up = true};
      }
    }
  }
  before_set_up_.reset();
}

bool Leavings::adopt_earlier_record(const git::Git& checkout, const git::Commit& base) {
  const os::Path record = earlier_record_of(root_);
  if (!fs::exists(record)) {
    return false;
  }
  const Words words = words_in(record);
  const std::set<std::string> stamps(words.begin(), words.end());
  // It has one entry for a folder that is ignored as a whole, so there the dates must tell.
  const auto was_in_a_folder = [&](const std::string& name) {
    for (os::Path each = name; !each.empty(); each = each.parent_path()) {
      if (std::error_code broken_link; stamps.contains(each.string() + '/')) {
        return fs::last_write_time(root_ / name, broken_link) <= fs::last_write_time(record);
      }
    }
    return false;
  };
  for (const auto& [name, stamp] : stamps_of(root_, Survey(checkout, base))) {
    const auto by_name = stamps.lower_bound(name + ' ');
    if (was_in_a_folder(name) || stamps.contains(earlier_stamp_of(root_, name))) {
      files_[name] = {.is_from_set_up = true, .stamp = stamp};
    } else if (by_name != stamps.end() && by_name->starts_with(name + ' ')) {
      files_[name] = {.is_from_set_up = true};
    }
  }
  save();
  return true;
}

bool Leavings::has_seen_a_set_up() const {
  return fs::exists(record_of(root_));
}

void Leavings::forget() {
  files_.clear();
  before_set_up_.reset();
  for (const os::Path& file :
       {record_of(root_), note_of_running_set_up(root_), earlier_record_of(root_)}) {
    fs::remove(file);
  }
}

void Leavings::save() const {
  Words words;
  for (const auto& [name, leaving] : files_) {
    words.insert(words.end(), {(leaving.is_from_set_up ? 's' : 'c') + name, leaving.stamp});
  }
  os::replace_file(record_of(root_), git::zero_terminated(words), os::Survive::power_cut);
}

}  // namespace cmdq::worktrees
