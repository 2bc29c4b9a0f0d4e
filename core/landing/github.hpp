#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/git/git.hpp"

namespace cmdq::landing {

// A failed check or a comment on a pull request.
struct Feedback {
  std::string name;  // It is the same each time that GitHub is asked.
  std::string heading;
  std::string text;
};

struct FeedbackFound {
  std::vector<Feedback> items;
  std::vector<std::string> ignored;  // Those who have commented, and have no write access.
};

struct Issue {
  std::string url;
  std::string number;
  std::string author;
  std::string title;
  std::string body;
};

// GitHub, through the person's `gh` and its login. Every failure is a Refusal that names its cause.
class GitHub {
 public:
  // `address` is that of the remote.
  GitHub(os::Path repository, const std::string& address);

  // The address of the open pull request from that branch. Asking also proves the login.
  std::optional<std::string> find_open(const std::string& branch) const;
  std::string create(const std::string& branch, const std::string& base, const std::string& title,
                     const std::string& body) const;
  // "open", "closed" or "merged".
  std::string state_of(const std::string& url) const;
  void update(const std::string& url, const std::string& title, const std::string& body) const;
  FeedbackFound feedback_on(const std::string& url, const git::Commit& commit) const;

  // These are of the repository that gh itself chooses, the oldest first. Pull requests are left
  // out.
  std::vector<Issue> open_issues(const std::vector<std::string>& labels) const;
  std::optional<Issue> issue(unsigned number) const;

 private:
  std::vector<Issue> issues_from(git::Words words, const std::string& each) const;
  os::Finished attempt(git::Words words, std::string_view input = {}) const;
  std::string run(const git::Words& words, std::string_view input = {}) const;
  // `path` goes on from the repository of that pull request, with {n} for its number.
  static git::Words api_call(const std::string& url, const std::string& path);
  std::vector<nlohmann::json> list(const std::string& url, const std::string& path,
                                   const char* items) const;
  bool can_write(const std::string& url, const std::string& login) const;
  void add_failures(const std::string& url, const git::Commit& commit, FeedbackFound& found) const;
  void add_comments(const std::string& url, FeedbackFound& found) const;

  os::Path repository_;
  git::Words which_repository_;
};

}  // namespace cmdq::landing
