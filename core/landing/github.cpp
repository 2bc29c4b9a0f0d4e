#include "core/landing/github.hpp"

#include <map>

#include "core/agents/json_fields.hpp"
#include "core/language/refusal.hpp"
#include "core/os/paths.hpp"
#include "core/text/text.hpp"

namespace cmdq::landing {
namespace {

using agents::field;
using agents::text_field;
using nlohmann::json;

constexpr os::Bounds bounds_of_gh{std::chrono::minutes(2), std::size_t{32} << 20U};
constexpr int exit_without_login = 4;

// With no password, which would otherwise show among the process's arguments.
std::string without_login(const std::string& address) {
  const std::size_t at = address.find('@');
  const std::size_t host = address.find("://") + 3;
  return address.starts_with("http") && at < address.find('/', host)
             ? address.substr(0, host) + address.substr(at + 1)
             : address;
}

std::string place_of_comment(const json& comment) {
  const std::string path = text_field(comment, "path");
  const json& line = field(comment, "line");
  return path.empty() ? "" : " on " + path + (line.is_number() ? ", line " + line.dump() : "");
}

}  // namespace

GitHub::GitHub(os::Path repository, const std::string& address)
    : repository_(std::move(repository)) {
  // Among several remotes gh would choose by name. For a folder it has only its own settings to go
  // by.
  if (text::contains(address, ":") && !address.starts_with("file:")) {
    which_repository_ = {"--repo=" + without_login(address)};
  }
}

os::Finished GitHub::attempt(git::Words words, std::string_view input) const {
  const auto program = os::find_program("gh", os::env("PATH").value_or(""));
  if (!program) {
    throw Refusal(message("gh_missing",
                          "pull requests need gh, GitHub's command, which is not on the PATH. "
                          "Install it, and run `gh auth login`."));
  }
  if (words.front() == "pr") {
    words.insert(words.end(), which_repository_.begin(), which_repository_.end());
  }
  words.insert(words.begin(), *program);
  os::Command command{
      .argv = std::move(words), .environment = os::current_environment(), .directory = repository_};
  for (const char* name : {"GH_PROMPT_DISABLED", "GH_NO_UPDATE_NOTIFIER", "NO_COLOR"}) {
    command.environment[name] = "1";
  }
  for (const char* name : {"GH_FORCE_TTY", "CLICOLOR_FORCE"}) {
    command.environment.erase(name);
  }
  auto finished = os::run_within(std::move(command), input, bounds_of_gh);
  if (!finished) {
    throw Refusal(message("gh_too_slow", "gh did not answer within two minutes."));
  }
  if (finished->code == exit_without_login || text::contains(finished->err, "HTTP 401")) {
    throw Refusal(message("gh_not_logged_in",
                          "gh is not logged in, or its login has expired. Run `gh auth login`."));
  }
  return std::move(*finished);
}

std::string GitHub::run(const git::Words& words, std::string_view input) const {
  os::Finished finished = attempt(words, input);
  if (finished.code != 0) {
    throw Refusal(message("gh_failed", "gh failed: {}",
                          text::one_line(text::first_bytes(finished.err, 600))));
  }
  return std::move(finished.out);
}

git::Words GitHub::api_call(const std::string& url, const std::string& path) {
  // https://HOST/OWNER/NAME/pull/NUMBER
  const git::Words parts = text::split(url, '/');
  if (parts.size() != 7) {
    throw Refusal(
        message("bad_pull_request", "gh has given \"{}\" as the address of a pull request.", url));
  }
  return {"api", "--hostname", parts[2],
          "repos/" + parts[3] + '/' + parts[4] + '/' + text::replace_all(path, "{n}", parts[6])};
}

std::vector<json> GitHub::list(const std::string& url, const std::string& path,
                               const char* items) const {
  git::Words words = api_call(url, path);
  words.insert(words.end(), {"--paginate", "--jq", items});
  std::vector<json> found;
  for (const std::string& line : text::split(run(words), '\n')) {
    found.push_back(agents::parse_json(line));
  }
  return found;
}

std::optional<std::string> GitHub::find_open(const std::string& branch) const {
  // A fork may have a branch of the same name.
  for (const json& each : agents::parse_json(
           run({"pr", "list", "--head=" + branch, "--json=url,isCrossRepository"}))) {
    if (field(each, "isCrossRepository") != true) {
      return text_field(each, "url");
    }
  }
  return std::nullopt;
}

std::string GitHub::create(const std::string& branch, const std::string& base,
                           const std::string& title, const std::string& body) const {
  return text::closing_line(run({"pr", "create", "--head=" + branch, "--base=" + base,
                                 "--title=" + title, "--body-file=-"},
                                body),
                            1000);
}

std::string GitHub::state_of(const std::string& url) const {
  const json request = agents::parse_json(run(api_call(url, "pulls/{n}")));
  return field(request, "merged") == true ? "merged" : text_field(request, "state");
}

// Not `gh pr edit`, whose older versions ask for classic projects, and fail since GitHub has
// dropped those.
void GitHub::update(const std::string& url, const std::string& title,
                    const std::string& body) const {
  git::Words words = api_call(url, "pulls/{n}");
  words.insert(words.end(), {"--method=PATCH", "--input=-"});
  run(words,
      json{{"title", title}, {"body", body}}.dump(-1, ' ', false, json::error_handler_t::replace));
}

// A comment's own author_association would not do: a member or a collaborator may only be able to
// read.
bool GitHub::can_write(const std::string& url, const std::string& login) const {
  if (login.empty() || login != text::plain_word(login)) {
    return false;
  }
  const git::Words words = api_call(url, "collaborators/" + login + "/permission");
  const os::Finished answer = attempt(words);
  if (answer.code != 0 && text::contains(answer.err, "HTTP 404")) {
    return false;
  }
  const std::string permission =
      text_field(agents::parse_json(answer.code == 0 ? answer.out : run(words)), "permission");
  return permission == "admin" || permission == "write";
}

void GitHub::add_failures(const std::string& url, const git::Commit& commit,
                          FeedbackFound& found) const {
  for (const json& check : list(url, "commits/" + commit + "/check-runs", ".check_runs[]")) {
    if (const json& conclusion = field(check, "conclusion");
        conclusion != "failure" && conclusion != "timed_out") {
      continue;
    }
    const std::string id = field(check, "id").dump();
    std::string output;
    for (const char* part : {"title", "summary", "text"}) {
      output += text_field(field(check, "output"), part) + '\n';
    }
    if (text_field(field(check, "app"), "slug") == "github-actions") {
      const os::Finished log = attempt(api_call(url, "actions/jobs/" + id + "/logs"));
      // What follows the last error is only the job's clearing up.
      output +=
          log.code == 0 ? log.out.substr(0, log.out.find('\n', log.out.rfind("##[error]"))) : "";
    }
    found.items.push_back(
        {"check " + id, "The CI check \"" + text_field(check, "name") + "\" has failed", output});
  }
  for (const json& status : list(url, "commits/" + commit + "/status", ".statuses[]")) {
    if (field(status, "state") == "failure" || field(status, "state") == "error") {
      found.items.push_back({"status " + field(status, "id").dump(),
                             "The CI check \"" + text_field(status, "context") + "\" has failed",
                             text_field(status, "description")});
    }
  }
}

void GitHub::add_comments(const std::string& url, FeedbackFound& found) const {
  std::map<std::string, bool> writers;
  for (const std::string path :
       {"pulls/{n}/reviews", "pulls/{n}/comments", "issues/{n}/comments"}) {
    for (const json& comment : list(url, path, ".[]")) {
      const std::string login = text_field(field(comment, "user"), "login");
      const std::string state = text_field(comment, "state");
      if (text::is_blank(text_field(comment, "body")) || state == "PENDING" ||
          state == "DISMISSED") {
        continue;
      }
      if (!writers.contains(login) &&
          !writers.emplace(login, can_write(url, login)).first->second) {
        found.ignored.push_back(login);
      }
      if (writers[login]) {
        found.items.push_back({path + ' ' + field(comment, "id").dump(),
                               login + " comments" + place_of_comment(comment),
                               text_field(comment, "body")});
      }
    }
  }
}

std::vector<Issue> GitHub::issues_from(git::Words words, const std::string& each) const {
  words.insert(
      words.end(),
      {"--jq",
       each +
           " | select(.pull_request | not) | {html_url, number, title, body, login: .user.login}"});
  const std::string lines = run(words);
  if (lines.size() >= bounds_of_gh.output_bytes) {
    throw Refusal(message("too_many_issues",
                          "those issues have more than {} of text. Take fewer at a time.",
                          text::size_of(bounds_of_gh.output_bytes)));
  }
  std::vector<Issue> issues;
  for (const std::string& line : text::split(lines, '\n')) {
    const json one = agents::parse_json(line);
    issues.push_back({text_field(one, "html_url"), field(one, "number").dump(),
                      text_field(one, "login"), text_field(one, "title"), text_field(one, "body")});
  }
  return issues;
}

std::vector<Issue> GitHub::open_issues(const std::vector<std::string>& labels) const {
  return issues_from({"api", "--method=GET", "--paginate", "repos/{owner}/{repo}/issues",
                      "--raw-field=direction=asc", "--raw-field=labels=" + text::join(labels, ",")},
                     ".[]");
}

std::optional<Issue> GitHub::issue(unsigned number) const {
  const std::vector<Issue> found =
      issues_from({"api", "repos/{owner}/{repo}/issues/" + std::to_string(number)}, ".");
  return found.empty() ? std::nullopt : std::optional(found.front());
}

FeedbackFound GitHub::feedback_on(const std::string& url, const git::Commit& commit) const {
  FeedbackFound found;
  add_failures(url, commit, found);
  add_comments(url, found);
  return found;
}

}  // namespace cmdq::landing
