#include "core/worktrees/left_out.hpp"

#include <map>

#include "core/text/text.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/nested.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/put_aside.hpp"

namespace cmdq::worktrees {
namespace {

constexpr std::string_view opening = "left out of the merge, ";

}  // namespace

std::vector<LeftOut> left_out_of(const Workspace& workspace, const Commit& commit) {
  // The files of another commit, which the agent has only gone to look at, are nobody's work.
  if (!is_checked_out(workspace, find_work(workspace))) {
    return {};
  }
  const std::string& root = workspace.tree().root;
  const Survey survey(workspace.checkout(), commit);
  const Leavings leavings(root);
  std::vector<LeftOut> found;
  for (const std::string& name : survey.changed) {
    if (!leavings.has(name)) {
      found.push_back({Cause::uncommitted, name});
    }
  }
  for (const auto& [names, usual_cause] :
       {std::pair(&survey.untracked, Cause::uncommitted), {&survey.ignored, Cause::ignored}}) {
    for (const std::string& name : *names) {
      const Cause cause = leavings.came_from_set_up(name) ? Cause::set_up : usual_cause;
      if (!leavings.has(name) && (cause == Cause::uncommitted || !generated_part_of(root, name))) {
        found.push_back({cause, name});
      }
    }
  }
  for (const PutAside& aside : work_put_aside(workspace, commit)) {
    found.push_back({Cause::put_aside, aside.name});
  }
  for (const std::string& folder : survey.repositories) {
    if (!folder.ends_with("/.git") && !leavings.has(folder) &&
        !generated_part_of(root, folder + "/.git") &&
        has_work_of_its_own(workspace.checkout(), folder, commit)) {
      found.push_back({Cause::repository, folder + '/'});
    }
  }
  return found;
}

Words describe(const std::vector<LeftOut>& left_out) {
  constexpr std::array<const char*, names_of(Cause{}).size()> causes{
      "as uncommitted: ", "as ignored by git: ", "as the set-up's, though changed since: ",
      "as work in a submodule or a repository of its own: ", "as put aside by the agent: "};
  std::map<Cause, Words> names;
  for (const LeftOut& each : left_out) {
    names[each.cause].push_back(each.name);
  }
  Words sentences;
  for (const auto& [cause, files] : names) {
    sentences.push_back(std::string(opening) + causes.at(static_cast<std::size_t>(cause)) +
                        text::one_line(text::some_of(files)));
  }
  return sentences;
}

bool describes_what_is_left_out(std::string_view sentence) {
  return sentence.starts_with(opening);
}

}  // namespace cmdq::worktrees
