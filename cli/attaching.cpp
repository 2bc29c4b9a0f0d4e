#include "cli/attaching.hpp"

#include <fcntl.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "core/attachments/copies.hpp"
#include "core/live/policy.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using attachments::Attachment;
using attachments::Kind;

bool may_fetch_pages(Context& context, const Task& task) {
  const agents::Policy policy = live::client_policy(
      context.config().for_path(task.conversation.project()), Agent::claude, task.options);
  const auto allows_it = [](const std::string& rule) { return rule.starts_with("WebFetch"); };
  return policy.permission_mode == config::bypass_mode ||
         std::ranges::any_of(policy.allow, allows_it) ||
         std::ranges::any_of(task.options.allow, allows_it);
}

}  // namespace

AttachmentOptions::AttachmentOptions(Arguments& arguments) {
  const auto as = [this](Kind kind) {
    return [this, kind](const std::string& word) { typed_.emplace_back(kind, word); };
  };
  arguments.each("--attach", "FILE", as(Kind::file),
                 "Attach a copy of a file; [attach] or [attach:N] in a prompt sends it");
  arguments.each("--link", "URL", as(Kind::link), "Attach an http or https link");
  arguments.each("--memo", "TEXT", as(Kind::memo),
                 "Attach a Markdown memo, or - to read standard input");
}

void AttachmentOptions::add_file_or_link(const std::string& word) {
  typed_.emplace_back(text::contains(word, "://") ? Kind::link : Kind::file, word);
}

void AttachmentOptions::edit(Context& context, const Change& change, Allowed allowed) const {
  if (any()) {
    refuse_inside_a_run();
  }
  // Standard input may be slow, so memos are read before the lock is taken.
  attachments::List given;
  for (const auto& [kind, word] : typed_) {
    Attachment attachment{.name = word};
    if (kind == Kind::link) {
      attachment = attachments::make_link(word);
    } else if (kind == Kind::memo) {
      attachment = attachments::make_memo(
          word == "-" ? read_attached_text(word, attachments::max_memo_bytes_per_task) : word);
    }
    attachments::add(given, std::move(attachment));
  }
  const auto commit = [&] {
    context.edit([&](store::Store& store) { change(store, given); }, allowed);
  };
  if (std::ranges::count(given, Kind::file, &Attachment::kind) == 0) {
    commit();
    return;
  }
  const attachments::Copies copies(context.paths());
  try {
    for (Attachment& each : given) {
      if (each.kind == Kind::file) {
        each = copies.add(each.name, context.config().global.max_file_mb);
      }
    }
    commit();
  } catch (...) {
    copies.keep_only(context.store().attached_copies());
    throw;
  }
  copies.keep_only(context.store().attached_copies());  // With --key, nothing may have been added.
}

attachments::List attach(store::Store& store, ConversationId conversation, attachments::List given,
                         std::optional<TaskId> task) {
  if (given.empty()) {
    return given;
  }
  attachments::List list = store.attachments_of(conversation);
  for (Attachment& each : given) {
    each.task = task;
    each.number = attachments::add(list, each);
  }
  store.save(conversation, list);
  return given;
}

void note_prompts_that_get_them(store::Store& store, ConversationId conversation,
                                const attachments::List& added, std::optional<TaskId> new_task) {
  if (added.empty()) {
    return;
  }
  const attachments::List all = store.attachments_of(conversation);
  for (const Task& task : store.tasks_in(conversation)) {
    if (is_finished(task.status) || task.status == Status::running || task.id == new_task) {
      continue;
    }
    const std::vector<int> named = expand(next_message(task, ""), all, {}).named;
    for (const Attachment& each : added) {
      if (std::ranges::count(named, each.number) > 0) {
        note(label(task.id) + " will be sent the new attachment " + std::to_string(each.number) +
             ".");
      }
    }
  }
}

void delete_unused_copies(Context& context) {
  if (std::filesystem::exists(context.paths().attachments())) {
    const attachments::Copies copies(context.paths());
    copies.keep_only(context.store().attached_copies());
  }
}

std::string read_attached_text(const std::string& name, std::size_t max_bytes) {
  const std::size_t enough = (2 * max_bytes) + 8;  // Even after its line endings are halved.
  try {
    return os::read_up_to(
        name == "-" ? STDIN_FILENO : os::open_file(os::expand_home(name), O_RDONLY).get(), enough);
  } catch (const std::system_error& error) {
    throw BadInput(message("cannot_read", "cannot read {}: {}.", name, error.code().message()));
  }
}

attachments::Expansion expansion_for(Context& context, const Task& task) {
  const std::string message =
      task.status == Status::running || task.status == Status::done ? "" : next_message(task, "");
  if (!text::contains(message, "[")) {
    return {};
  }
  return expand(message, context.store().attachments_of(task.conversation.id),
                context.paths().attachments());
}

void check_markers(Context& context, const Task& task) {
  const Message problem = expansion_for(context, task).problem;
  if (problem.empty()) {
    return;
  }
  if (task.status != Status::todo) {
    throw BadInput(message("attach_or_escape",
                           "{}. Attach it, or put a backslash before the [ to send it as text.",
                           problem));
  }
  note(problem.english() + ". Unless `cmdq attachment add " + std::to_string(number(task.id)) +
       "` gives it one, the task will need you.");
}

void warn_of_unusable(Context& context, const Task& task, const attachments::List& added) {
  const attachments::Expansion expansion = expansion_for(context, task);
  if (!expansion.left_out.empty()) {
    note(expansion.left_out.english());
  }
  for (const Attachment& each : added) {
    const std::string number = std::to_string(each.number);
    if (std::ranges::count(expansion.named, each.number) == 0) {
      note(std::string("attachment ")
               .append(number)
               .append(" reaches the agent only once a prompt has [attach] or [attach:")
               .append(number)
               .append("]."));
    } else if (each.kind == Kind::link && traits_of(task.conversation.agent).has_permission_rules &&
               !may_fetch_pages(context, task)) {
      note("to open link " + number +
           " the agent needs a rule such as --allow WebFetch, here or in Claude's own settings. "
           "`cmdq attachment save-text` gives it the page instead.");
    }
  }
}

std::string describe_kind(const Attachment& attachment) {
  const bool is_saved = attachment.kind == Kind::link && !attachment.text.empty();
  return std::string(name_of(attachment.kind)) + (is_saved ? ", saved" : "");
}

}  // namespace cmdq::cli
