#include "core/worktrees/included.hpp"

#include "core/git/git.hpp"
#include "core/os/paths.hpp"
#include "core/queue/worktree.hpp"
#include "core/text/text.hpp"

namespace cmdq::worktrees {

void copy_included_files(const os::Path& repository, const os::Path& to) {
  namespace fs = std::filesystem;
  const os::Path patterns = repository / ".worktreeinclude";
  if (!fs::is_regular_file(patterns)) {
    return;
  }
  const git::Git git(repository);
  const git::Words named =
      git.list({"ls-files", "-z", "--others", "--ignored", "--exclude-from", patterns}, '\0');
  const os::Finished ignored =
      git.attempt({"check-ignore", "-z", "--stdin"}, git::zero_terminated(named));
  for (const std::string& name : text::split(ignored.out, '\0')) {
    const os::Path copy = to / name;
    // The branch may have a link where the checkout has a folder.
    const bool stays_inside =
        is_within(os::one_spelling(copy.parent_path()).native(), os::one_spelling(to).native());
    if (fs::is_regular_file(repository / name) && stays_inside &&
        !fs::exists(fs::symlink_status(copy))) {
      fs::create_directories(copy.parent_path());
      fs::copy_file(repository / name, copy);
    }
  }
}

}  // namespace cmdq::worktrees
