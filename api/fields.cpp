#include "api/fields.hpp"

namespace cmdq::api {
namespace {

void declare_task(Fields& fields, app::TaskSpec& spec) {
  declare_target(fields, spec.target);
  fields.optional("-p,--priority", "LEVEL", spec.priority, "high, normal or low");
  fields.optional("--at", "TIME", spec.start, start_time_help);
  fields.optional("--key", "NAME", spec.key, "Add nothing while an unfinished task has this key");
  fields.optional("--model", "MODEL", spec.model, "Such as sonnet or opus");
  fields.optional("--effort", "LEVEL", spec.effort, "Such as low, medium or high");
  fields.optional("--sandbox,--permission-mode", "MODE", spec.permission_mode,
                  "Instead of run.permission_mode, or of run.codex_sandbox");
  fields.repeated("--allow", "RULE", spec.allow, "Grant Claude a tool, as in 'Bash(npm test:*)'");
  fields.repeated("-i,--image", "FILE", spec.images, "Send an image; repeat it, or use commas");
  fields.optional("--check", "CMD", spec.check,
                  "A shell command that must succeed before it is Done");
  fields.flag("--no-check", spec.no_check, "Leave out the project's run.check");
  fields.flag("--worktree", spec.worktree, "Run on a branch of its own, in a git worktree");
  fields.flag("--merge", spec.merge,
              "Land it by itself once the result passes the check, repairing it if need be");
  fields.flag("--pr", spec.pull_request,
              "Push its branch and open a pull request when it has finished");
  fields.optional("--base", "BRANCH", spec.base,
                  "Where its work starts and lands, instead of the current branch");
  fields.optional("--reviewer", "AGENT", spec.reviewer,
                  "Have a new session of claude or codex read the work first");
  fields.repeated("--after", "ID,ID", spec.after,
                  "Begin once these are Done, from their work and in a session of its own");
  fields.repeated("--tag", "TAG", spec.tags, "Put it in a group, which other commands can name");
  fields.optional("--max-time", "TIME", spec.max_time, "Stop it after this much work, such as 30m");
  fields.optional("--max-quota", "PERCENT", spec.max_quota,
                  "Stop it after this share of a 5-hour window, such as 10%");
  fields.flag("--spare", spec.spare, "Run only on quota that would lapse");
  fields.optional("--fallback-agent", "AGENT", spec.fallback_agent,
                  "Move to claude or codex when a limit holds it");
}

}  // namespace

void Fields::repeated(const std::string& names, const std::string& placeholder,
                      std::vector<std::string>& values, const std::string& help) {
  each(names, placeholder, [&values](const std::string& word) { values.push_back(word); }, help);
}

void declare_target(Fields& fields, app::TargetSpec& target) {
  fields.optional("-C,--repo", "DIR", target.directory, "The project; by default, this directory");
  fields.optional("--session-id", "SESSION", target.session,
                  "Run in this session: its id, the start of that, or a bookmark");
  fields.optional("--agent", "AGENT", target.agent, "claude or codex");
  fields.repeated("--account", "NAME", target.accounts,
                  "An account from `cmdq account list`; or write --NAME");
  fields.optional("--codex-home", "DIR", target.codex_home, "Run Codex with this CODEX_HOME");
}

void declare_attachments(Fields& fields, std::vector<app::NewAttachment>& given) {
  using attachments::Kind;
  const auto as = [&given](Kind kind) {
    return [&given, kind](const std::string& word) { given.push_back({kind, word}); };
  };
  fields.each("--attach", "FILE", as(Kind::file),
              "Attach a copy of a file; [attach] or [attach:N] in a prompt sends it");
  fields.each("--link", "URL", as(Kind::link), "Attach an http or https link");
  fields.each("--memo", "TEXT", as(Kind::memo),
              "Attach a Markdown memo, or - to read standard input");
}

void declare_new_task(Fields& fields, app::TaskSpec& spec) {
  declare_task(fields, spec);
  declare_attachments(fields, spec.attachments);
  fields.optional("--under", "ID", spec.under, "Run it after this task, in the same session");
  fields.flag("--todo", spec.todo, "Put it in To Do, where it never runs by itself");
}

void declare_task_edit(Fields& fields, app::TaskSpec& spec) {
  declare_task(fields, spec);
  fields.flag("--no-worktree", spec.no_worktree, "Undo --worktree, before it has begun");
  fields.flag("--no-merge", spec.no_merge, "Undo --merge or --pr");
  fields.flag("--no-spare", spec.no_spare, "Undo --spare");
  fields.flag("--refresh-env", spec.refreshes_variables, "Give it this shell's PATH and variables");
}

void declare_import(Fields& fields, app::ImportSpec& spec) {
  fields.flag("--queue", spec.queue,
              "Queue them, each after the one before, instead of putting them in To Do");
  fields.flag("--parallel", spec.parallel, "With --queue, let none wait for the one before");
  declare_new_task(fields, spec.options);
}

void declare_merge(Fields& fields, app::MergeSpec& spec) {
  fields.flag("--fix", spec.fix,
              "Have its agent repair a conflict or a failed check, and then land it");
  fields.flag("--no-check", spec.no_check, "Do not run the check on the merged result");
  fields.flag("--force", spec.force,
              "Also uncommitted or unfinished work, and without the work that it is built on");
  fields.optional("--into", "BRANCH", spec.into, "Instead of the task's target");
  fields.optional("--reviewer", "AGENT", spec.reviewer,
                  "Have a new session of claude or codex read the work first");
}

}  // namespace cmdq::api
