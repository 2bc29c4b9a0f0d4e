#include "core/engine/shortlist.hpp"

#include <algorithm>
#include <tuple>

namespace cmdq::engine {
namespace {

// A few things that bear on a decision, such as a directory that becomes a repository, change no
// task.
constexpr Seconds shortlist_lasts{30};

// Something of its own may hold it, which can pass with no change in the store.
bool stands_for_itself(const Candidate& task, const Wait& wait) {
  return task.session_id || task.open_in || task.owns_path || task.run_now || task.retry_at ||
         task.blocker || wait.for_session;
}

std::set<RunId> ids_of_runs(const DecisionInput& input) {
  std::set<RunId> ids;
  for (const Run& run : input.runs) {
    ids.insert(run.id);
  }
  return ids;
}

}  // namespace

store::SomePaths Shortlist::paths_to_read(store::Store& store, Now now) {
  news_ = store.task_news_since(news_);
  read_at_ = now.wall;
  is_provisional_ = !news_.has_more && expires_at_ && now.awake < *expires_at_ &&
                    (!next_start_ || now.wall < *next_start_);
  if (!is_provisional_) {
    expires_at_ = now.awake + shortlist_lasts;
    return std::nullopt;
  }
  paths_.insert(news_.added_in.begin(), news_.added_in.end());
  return paths_;
}

bool Shortlist::confirms(const DecisionInput& input, const Decision& decision) const {
  return decision.start.empty() && ids_of_runs(input) == runs_ &&
         std::ranges::all_of(witnesses_, [&](const auto& witness) {
           const auto wait = decision.waits.find(witness.first);
           return wait != decision.waits.end() && wait->second.reason.code() == witness.second;
         });
}

std::optional<Millis> Shortlist::time_left(Now now) const {
  return is_provisional_ && expires_at_ ? std::optional<Millis>(*expires_at_ - now.awake)
                                        : std::nullopt;
}

void Shortlist::learn(const DecisionInput& input, const Decision& decision) {
  runs_ = ids_of_runs(input);
  witnesses_.clear();
  paths_.clear();
  next_start_.reset();
  is_provisional_ = is_provisional_ && !input.waiting.empty();
  if (!decision.start.empty()) {
    forget();
    return;
  }
  using Kind = std::tuple<std::string_view, std::string, std::optional<std::string>,
                          std::optional<std::string>, bool>;
  std::set<Kind> kinds;
  for (const Candidate& task : input.waiting) {
    if (task.start_at && *task.start_at > read_at_) {
      next_start_ = std::min(*task.start_at, next_start_.value_or(WallTime::max()));
    }
    const Wait& wait = decision.waits.at(task.id);
    // What it waits behind is a run or another task, whose end is a change in the store.
    const bool is_behind = wait.behind.has_value();
    if (stands_for_itself(task, wait) ||
        (!is_behind &&
         kinds.emplace(wait.reason.code(), task.account, task.model, task.fallback, task.is_spare)
             .second)) {
      witnesses_.emplace(task.id, wait.reason.code());
      paths_.insert(task.path);
    }
    if (const auto ahead = witnesses_.contains(task.id) ? wait.behind : std::nullopt) {
      if (const auto found = std::ranges::find(input.waiting, *ahead, &Candidate::id);
          found != input.waiting.end()) {
        paths_.insert(found->path);
      }
    }
  }
}

}  // namespace cmdq::engine
