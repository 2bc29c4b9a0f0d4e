#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "core/engine/quoting.hpp"
#include "core/landing/github.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

landing::Issue numbered_issue(const landing::GitHub& github, const std::string& typed) {
  const std::string_view word = text::trim(typed);
  const auto number = text::parse_number<unsigned>(word.substr(word.starts_with('#') ? 1 : 0));
  if (auto issue = number ? github.issue(*number) : std::nullopt) {
    return std::move(*issue);
  }
  throw BadInput(message("not_an_issue", "\"{}\" is not the number of an issue.", typed));
}

PlanItem item_for(const landing::Issue& issue) {
  // What a person would not see when they read it is spelled out.
  const std::string words = text::revealed(
      text::replace_all(text::one_line(issue.title) + "\n\n" + issue.body, "\r\n", "\n"));
  return {.identity = issue.url,
          .where = issue.url,
          .spec = {.prompt = "Issue " + issue.number + ": " +
                             engine::as_quotation(std::string(text::trim(words)))},
          .source = {.place = issue.url,
                     .note = "Your task is the GitHub issue " + issue.url + ", by " +
                             text::one_line(issue.author) + ". " + warning_of_foreign_text,
                     .is_foreign = true}};
}

}  // namespace

Backlog read_issues(Context& context, const ImportSpec& spec,
                    const std::vector<std::string>& labels,
                    const std::vector<std::string>& numbers) {
  if (spec.queue) {
    reject_queueing_issues();
  }
  if (labels.empty() && numbers.empty()) {
    throw BadInput(
        message("which_issues", "say which issues, with --label LABEL or by their numbers."));
  }
  const landing::GitHub github(
      parse_project(context.caller, spec.options.target.directory.value_or(".")), "");
  std::vector<landing::Issue> issues =
      labels.empty() ? std::vector<landing::Issue>() : github.open_issues(labels);
  for (const std::string& number : text::split(text::join(numbers, ","), ',')) {
    issues.push_back(numbered_issue(github, number));
  }
  Backlog backlog{.tag = "issues"};
  std::set<std::string> seen;
  for (const landing::Issue& issue : issues) {
    if (seen.insert(issue.url).second) {
      backlog.items.push_back(item_for(issue));
    }
  }
  if (backlog.items.empty()) {
    throw BadInput(
        message("no_issues", "no open issue has the labels {}.", text::join(labels, ", ")));
  }
  if (backlog.items.size() > max_plan_items) {
    reject_long_plan(backlog.items[max_plan_items].where);
  }
  return backlog;
}

}  // namespace cmdq::app
