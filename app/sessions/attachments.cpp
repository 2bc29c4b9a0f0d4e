#include "app/sessions/attachments.hpp"

#include <fcntl.h>

#include "app/sessions/attaching.hpp"
#include "app/sessions/naming.hpp"
#include "core/agents/image.hpp"
#include "core/language/refusal.hpp"
#include "core/os/platform.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

using attachments::Attachment;

bool is_safe_to_open(const os::Path& file) {
  constexpr std::array<std::string_view, 12> extensions{".avif", ".bmp",  ".gif", ".heic",
                                                        ".jpeg", ".jpg",  ".pdf", ".png",
                                                        ".svg",  ".tiff", ".tif", ".webp"};
  if (file.has_extension()) {
    return std::ranges::count(extensions, text::lower(file.extension().native())) > 0;
  }
  const std::string start = os::read_file(file, 16).value_or("");
  return agents::image_format(start) || start.starts_with("%PDF-");
}

AttachmentView attachment_view(const Context& context, const Attachment& attachment) {
  const auto file = attachment.copy.empty()
                        ? std::nullopt
                        : std::optional(context.paths().attachments() / attachment.copy);
  std::error_code unreadable;
  return {attachment, file, size_of(attachment, context.paths()),
          attachment.kind == attachments::Kind::link ||
              (file && std::filesystem::exists(*file, unreadable) && is_safe_to_open(*file))};
}

AttachmentViews attachment_views(Context& context, ConversationId conversation) {
  AttachmentViews views;
  for (const Attachment& each : context.store().attachments_of(conversation)) {
    views.push_back(attachment_view(context, each));
  }
  return views;
}

Attachment named_attachment(Context& context, const std::string& session,
                            const std::string& which) {
  attachments::List list =
      context.store().attachments_of(find_named_session(context, session).target.conversation.id);
  return find(list, which);
}

AttachmentViews change_attachments(Context& context, const std::string& session,
                                   const std::function<void(attachments::List&)>& change) {
  ConversationId conversation{};
  context.edit([&](store::Store& store) {
    conversation = find_named_session(context, session).target.conversation.id;
    attachments::List list = store.attachments_of(conversation);
    change(list);
    store.save(conversation, list);
    if (list.empty()) {
      store.erase_if_unused(conversation);
    }
  });
  delete_unused_copies(context);
  for (const Task& task : context.store().tasks_in(conversation)) {
    const attachments::Expansion next = expansion_for(context, task);
    const Message trouble =
        next.problem.empty()
            ? next.left_out
            : message("so_it_will_need_you", "{}, so it will need you.", next.problem);
    if (!is_finished(task.status) && !trouble.empty()) {
      context.notice(message("in_task", "in {}: {}", label(task.id), trouble));
    }
  }
  return attachment_views(context, conversation);
}

}  // namespace

AttachmentViews list_attachments(Context& context, const std::string& session) {
  return attachment_views(context, find_named_session(context, session).target.conversation.id);
}

AttachmentViews add_attachments(Context& context, const std::string& session,
                                const std::vector<NewAttachment>& given) {
  if (given.empty()) {
    throw BadInput(
        message("nothing_to_attach", "say what to attach: a file, --link URL or --memo TEXT."));
  }
  ConversationId conversation{};
  edit_with_attachments(
      context, given, Allowed::outside_runs, [&](const attachments::List& checked) {
        const NamedSession named = find_named_session(context, session);
        conversation = stored_conversation(context.store(), named.target).id;
        attach(context, conversation, checked,
               named.task ? std::optional(named.task->id) : std::nullopt, std::nullopt);
      });
  if (!context.store().is_in_use(conversation)) {
    context.notice(message(
        "attached_to_unused",
        "no task or bookmark refers to this session yet, so `cmdq clean` would delete these."));
  }
  return attachment_views(context, conversation);
}

AttachmentViews move_attachment(Context& context, const std::string& session,
                                const std::string& which, Side side,
                                const std::optional<std::string>& anchor) {
  return change_attachments(context, session, [&](attachments::List& list) {
    std::size_t place = side == Side::before ? 0 : list.size();
    if (anchor) {
      place = static_cast<std::size_t>(&find(list, *anchor) - list.data()) +
              (side == Side::after ? 1 : 0);
    }
    attachments::move(list, find(list, which).number, place);
  });
}

AttachmentViews remove_attachment(Context& context, const std::string& session,
                                  const std::string& which) {
  return change_attachments(context, session, [&](attachments::List& list) {
    list.erase(list.begin() + (&find(list, which) - list.data()));
  });
}

AttachmentViews save_page_text(Context& context, const std::string& session,
                               const std::string& which, const std::string& page) {
  auto views = change_attachments(
      context, session, [&](attachments::List& list) { save_page(find(list, which), page); });
  if (page.size() > attachments::max_expanded_bytes) {
    context.notice(message("page_will_be_dropped",
                           "a prompt takes {} in all, so this page will be dropped from it. Attach "
                           "the text as a file instead.",
                           text::size_of(attachments::max_expanded_bytes)));
  }
  return views;
}

Attachment editable_memo(Context& context, const std::string& session, const std::string& which) {
  context.caller.require_outside_run();
  Attachment memo = named_attachment(context, session, which);
  if (memo.kind != attachments::Kind::memo) {
    throw BadInput(
        message("only_memos_edit",
                "only a memo can be edited, and that is a {}. Remove it and add another.",
                phrase(name_of(memo.kind))));
  }
  return memo;
}

AttachmentViews rewrite_memo(Context& context, const std::string& session, const Attachment& before,
                             const std::string& words) {
  return change_attachments(context, session, [&](attachments::List& list) {
    if (find(list, std::to_string(before.number)).text != before.text) {
      throw Refusal(message("memo_changed", "the memo was changed in the meantime."));
    }
    attachments::rewrite_memo(list, before.number, words);
  });
}

AttachmentContent read_attachment(Context& context, const std::string& session,
                                  const std::string& which) {
  constexpr std::size_t max_bytes = std::size_t{2} << 20U;
  AttachmentContent content{attachment_view(context, named_attachment(context, session, which))};
  if (const auto& file = content.view.file) {
    std::string bytes = os::read_up_to(os::open_file(*file, O_RDONLY).get(), max_bytes + 1);
    if (bytes.size() <= max_bytes && text::is_utf8(bytes) &&
        bytes.find('\0') == std::string::npos) {
      content.text = std::move(bytes);
    }
  } else if (!content.view.attachment.text.empty()) {
    content.text = content.view.attachment.text;
  }
  return content;
}

void open_attachment(Context& context, const AttachmentView& view,
                     const std::vector<int>& terminal) {
  const std::string place = AttachmentContent{view}.place();
  const std::string name(os::opener_name());
  const auto opener = os::find_program(name, context.caller.search_path());
  if (!opener || !view.can_open) {
    throw Refusal(message("no_opener", "there is no {} here. Open it yourself: {}", name, place));
  }
  if (const int code = os::run_in_foreground(
          {.argv = {*opener, place}, .environment = context.caller.environment, .fds = terminal});
      code != 0) {
    throw Refusal(message("opener_failed", "{} exited with code {}. Open it yourself: {}", name,
                          code, place));
  }
}

attachments::List attachments_in(Context& context, const engine::Home& home,
                                 const std::string& session_id, const std::string& path) {
  return context.store().attachments_of(
      engine::target_of(context.store(), home, session_id, path).conversation.id);
}

Message describe_kind(const Attachment& attachment) {
  return attachment.kind == attachments::Kind::link && !attachment.text.empty()
             ? phrase("link, saved")
             : phrase(name_of(attachment.kind));
}

}  // namespace cmdq::app
