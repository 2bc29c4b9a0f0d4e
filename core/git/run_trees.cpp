#include "core/git/run_trees.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "core/git/checkouts.hpp"
#include "core/git/repository_lock.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

// The names of the files follow these.
constexpr std::array fixed_words{&Aftermath::root,          &Aftermath::commit,
                                 &Aftermath::branch_before, &Aftermath::branch,
                                 &Aftermath::operation,     &Aftermath::operation_mark};

bool has_only_checked_out_since(const Git& git, const Commit& earlier) {
  const Words moves =
      text::split(git.attempt({"reflog", "-100", "--format=%H %gs", "HEAD"}).out, '\n');
  const auto end = std::ranges::find_if(
      moves, [&](const std::string& move) { return move.starts_with(earlier); });
  return end != moves.begin() && std::all_of(moves.begin(), end, [](const std::string& move) {
           return move.substr(move.find(' ')).starts_with(" checkout:");
         });
}

}  // namespace

TreeRecorder::TreeRecorder(os::Paths paths, const os::Path& directory, os::Path file)
    : paths_(std::move(paths)),
      file_(std::move(file)),
      root_(repository_of(directory).value_or("")) {
  if (!root_.empty()) {
    Snapshots snapshots = open_snapshots();
    before_ = look(snapshots);
    append(before_.files + '\n');
  }
}

void TreeRecorder::record_end() const {
  if (root_.empty()) {
    return;
  }
  Snapshots snapshots = open_snapshots();
  const State after = look(snapshots);
  const Aftermath left{
      .root = root_,
      .commit = after.head == before_.head ? "" : after.head,
      .branch_before = before_.branch,
      .branch = after.branch,
      .operation = after.operation_mark == before_.operation_mark ? "" : after.operation,
      .operation_mark = after.operation_mark};
  Words words;
  for (const auto member : fixed_words) {
    words.push_back(left.*member);
  }
  if (after.files != before_.files) {
    const Git& git = snapshots.git();
    std::vector<EntryChange> edits = changes_between(git, before_.files, after.files);
    // What has merely come with another branch is no edit.
    if (!left.commit.empty() && has_only_checked_out_since(git, before_.head)) {
      const std::vector<EntryChange> uncommitted = changes_between(git, after.head, after.files);
      std::erase_if(edits, [&](const EntryChange& edit) {
        return std::ranges::count(uncommitted, edit.name, &EntryChange::name) == 0;
      });
    }
    for (EntryChange& change : edits) {
      if (words.size() < fixed_words.size() + max_files_left) {
        words.push_back(std::move(change.name));
      }
    }
  }
  append(after.files + '\n' + zero_terminated(words));
}

TreeRecorder::State TreeRecorder::look(Snapshots& snapshots) const {
  const Git& git = snapshots.git();
  const Operation operation = operation_under_way_in(root_).value_or(Operation());
  const std::string branch = git.attempt({"branch", "--show-current"}).out;
  return {.files = snapshots.take(),
          .head = git.commit_named("HEAD").value_or(""),
          .branch = operation.branch.value_or(std::string(text::trim(branch))),
          .operation = operation.name,
          .operation_mark = operation.mark};
}

Snapshots TreeRecorder::open_snapshots() const {
  settle_moves_in(root_);  // No run may find a checkout that a merge has half changed.
  return {paths_, root_, std::chrono::seconds(20)};
}

void TreeRecorder::append(const std::string& text) const {
  os::write_all(os::open_file(file_, O_WRONLY | O_CREAT | O_APPEND).get(), text, file_);
}

std::optional<Change> read_trees(const os::Path& file) {
  const Words trees = text::split(os::read_file(file, 256).value_or(""), '\n');
  if (trees.empty()) {
    return std::nullopt;
  }
  return Change{trees.front(), trees.size() > 1 ? trees[1] : ""};
}

std::optional<Aftermath> read_aftermath(const os::Path& file) {
  const std::string record = os::read_file(file, std::size_t{1} << 20U).value_or("");
  std::size_t at = 0;
  const auto up_to = [&](char end) {
    const std::size_t start = std::min(at, record.size());
    at = std::min(record.find(end, start), record.size()) + 1;
    return record.substr(start, at - 1 - start);
  };
  up_to('\n');
  up_to('\n');
  Aftermath left;
  for (const auto member : fixed_words) {
    left.*member = up_to('\0');
  }
  while (at < record.size()) {
    left.files.push_back(up_to('\0'));
  }
  return left.root.empty() ? std::nullopt : std::optional(left);
}

}  // namespace cmdq::git
