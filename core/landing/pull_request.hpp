#pragma once

#include "core/landing/gate.hpp"
#include "core/worktrees/offer.hpp"

// The only code that pushes anything.
namespace cmdq::landing {

// Throws a Refusal unless there are a remote with that branch, `gh` and its login.
void require_pull_requests(const os::Path& repository, const std::string& target);

// Pushes just the work that `merge` would land, and opens its pull request or updates that. The
// steps of a chain share one. Unset if the remote's target has all of the work.
std::optional<PullRequest> publish(const Job& job, TaskId id,
                                   const worktrees::MergeOptions& options);

struct FollowUp {
  PullRequest pull_request;  // With what is new counted as heard.
  std::size_t count = 0;
  std::string request;               // For the agent.
  std::vector<std::string> ignored;  // Those who have commented, and have no write access.
};
// The failed checks and the comments that the agent has not been given yet. It changes nothing.
FollowUp read_feedback(store::Store& store, const Task& task);

// Call it inside a transaction.
void share_pull_request(store::Store& store, WorktreeId tree, const std::set<TaskId>& tasks,
                        const PullRequest& request);

// The prompt, the summary and the evidence of each, as Markdown.
std::string body_for(const std::vector<Task>& tasks);

}  // namespace cmdq::landing
