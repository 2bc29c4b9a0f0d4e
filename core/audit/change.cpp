#include "core/audit/change.hpp"

#include <algorithm>
#include <map>

#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_bytes = git::Git::max_output_bytes / 2;

// By name, each as git knows it: an id, or TREE:PATH. Those that are no files are left out.
std::map<std::string, std::string> read_blobs(const git::Git& git, const git::Words& names) {
  std::map<std::string, std::string> blobs;
  if (names.empty()) {
    return blobs;
  }
  const git::Words sizes = git.list({"cat-file", "--batch-check=%(objecttype) %(objectsize)"}, '\n',
                                    text::join(names, "\n") + '\n');
  std::vector<std::pair<std::string, std::size_t>> wanted;
  std::string request;
  std::size_t total = 0;
  for (std::size_t index = 0; index < std::min(names.size(), sizes.size()); ++index) {
    const std::string_view line = sizes[index];
    const auto size =
        line.starts_with("blob ") ? text::parse_number<std::size_t>(line.substr(5)) : std::nullopt;
    if (size && blobs.emplace(names[index], "").second && *size <= max_file_bytes &&
        total + *size <= max_bytes) {
      total += *size;
      wanted.emplace_back(names[index], *size);
      request += names[index] + '\n';
    }
  }
  const std::string output = git.run({"cat-file", "--batch=-"}, request);
  std::size_t at = 0;
  for (const auto& [name, size] : wanted) {
    const std::string blob = output.substr(at + 2, size);  // After the heading "-".
    blobs[name] = blob.find('\0') == std::string::npos ? text::replace_all(blob, "\r\n", "\n") : "";
    at += size + 3;
  }
  return blobs;
}

Content find_in(const std::map<std::string, std::string>& blobs, const std::string& name) {
  const auto found = blobs.find(name);
  return found == blobs.end() ? Content() : std::string(text::without_bom(found->second));
}

}  // namespace

ReadFile Change::reader(Content FileChange::* side) const {
  return [this, side](const std::string& name) {
    const auto changed = std::ranges::find(files, name, &FileChange::name);
    if (changed != files.end()) {
      return (*changed).*side;
    }
    return std::ranges::count(names, name) > 0 ? read_unchanged(name) : Content();
  };
}

Change read_change(const git::Git& git, const git::Change& trees) {
  const std::vector<git::EntryChange> entries = changes_between(git, trees.before, trees.after);
  git::Words ids;
  for (const git::EntryChange& entry : entries) {
    ids.insert(ids.end(), {entry.before.id, entry.after.id});
  }
  const auto blobs = read_blobs(git, ids);
  Change change{
      .names = git.list({"ls-tree", "-r", "-z", "--name-only", "--full-tree", trees.after}, '\0'),
      .read_unchanged = [&git, tree = trees.after](const std::string& name) {
        return find_in(read_blobs(git, {tree + ':' + name}), tree + ':' + name);
      }};
  for (const git::EntryChange& entry : entries) {
    change.files.push_back(
        {entry.name, find_in(blobs, entry.before.id), find_in(blobs, entry.after.id)});
  }
  return change;
}

}  // namespace cmdq::audit
