#include "core/worktrees/left_out.hpp"

#include <map>

#include "core/text/text.hpp"
#include "core/worktrees/leavings.hpp"
#include "core/worktrees/nested.hpp"
#include "core/worktrees/position.hpp"
#include "core/worktrees/put_aside.hpp"

namespace cmdq::worktrees {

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

std::vector<Message> describe(const std::vector<LeftOut>& left_out) {
  const std::array<Message, names_of(Cause{}).size()> causes{
      message("as_uncommitted", "uncommitted"), message("as_ignored", "ignored by git"),
      message("as_set_ups", "the set-up's, though changed since"),
      message("as_repository", "work in a submodule or a repository of its own"),
      message("as_put_aside", "put aside by the agent")};
  std::map<Cause, Words> names;
  for (const LeftOut& each : left_out) {
    names[each.cause].push_back(text::one_line(each.name));
  }
  std::vector<Message> sentences;
  sentences.reserve(names.size());
  for (const auto& [cause, files] : names) {
    sentences.push_back(message("left_out", "left out of the merge, as {}: {}",
                                causes.at(static_cast<std::size_t>(cause)), first_few(files)));
  }
  return sentences;
}

Words missing_where_it_lands(const Workspace& workspace, const Commit& commit) {
  const Worktree& tree = workspace.tree();
  Words names;
  for (const LeftOut& each : left_out_of(workspace, commit)) {
    const bool project_has_it =
        each.cause == Cause::ignored && std::filesystem::exists(tree.repository + '/' + each.name);
    if (each.cause != Cause::put_aside && !project_has_it &&
        std::filesystem::exists(tree.root + '/' + each.name)) {
      names.push_back(each.name);
    }
  }
  return names;
}

}  // namespace cmdq::worktrees
