#include "core/git/reflog.hpp"

#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

bool made_a_commit(const RefMove& move) {
  const std::string action = move.how.substr(0, move.how.find(':'));
  const std::string detail = move.how.substr(std::min(action.size() + 2, move.how.size()));
  if (action.starts_with("commit") || action == "am" || action == "revert") {
    return true;
  }
  if (action == "cherry-pick" || text::contains(action, "rebase")) {
    return detail != "fast-forward" && !action.ends_with("(start)") &&
           !action.ends_with("(finish)") && !action.ends_with("(abort)") &&
           !action.ends_with("(reset)");
  }
  return detail.starts_with("Merge made by");
}

}  // namespace

std::vector<RefMove> moves_of(const Git& git, const std::string& ref) {
  std::vector<RefMove> moves;
  const os::Finished log =
      git.attempt({"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--"});
  for (const std::string& line : text::split(log.out, '\n')) {
    const std::size_t space = line.find(' ');
    moves.push_back({line.substr(0, space), line.substr(space + 1)});
  }
  return moves;
}

std::set<Commit> commits_made_in(const std::vector<RefMove>& moves) {
  std::set<Commit> made;
  for (const RefMove& move : moves) {
    if (made_a_commit(move)) {
      made.insert(move.to);
    }
  }
  return made;
}

}  // namespace cmdq::git
