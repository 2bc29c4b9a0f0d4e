#pragma once

#include "app/context.hpp"
#include "app/tasks/spec.hpp"
#include "core/engine/targets.hpp"
#include "core/queue/chain.hpp"

// A session's files, links and memos. `session` is as find_named_session() takes it, and `which` is
// an attachment's number or name. Each change returns the list as it is afterwards.
namespace cmdq::app {

struct AttachmentView {
  attachments::Attachment attachment;
  std::optional<os::Path> file;  // cmdq's copy.
  std::optional<std::size_t> bytes;
  bool can_open =
      false;  // A link, an image or a PDF. An opener would run some other kinds of file.
};
using AttachmentViews = std::vector<AttachmentView>;

AttachmentViews list_attachments(Context& context, const std::string& session);
AttachmentViews add_attachments(Context& context, const std::string& session,
                                const std::vector<NewAttachment>& given);
// To one side of `anchor` or, with none, of them all.
AttachmentViews move_attachment(Context& context, const std::string& session,
                                const std::string& which, Side side,
                                const std::optional<std::string>& anchor);
AttachmentViews remove_attachment(Context& context, const std::string& session,
                                  const std::string& which);
AttachmentViews save_page_text(Context& context, const std::string& session,
                               const std::string& which, const std::string& page);

attachments::Attachment editable_memo(Context& context, const std::string& session,
                                      const std::string& which);
// It is refused if the memo has changed since `before`.
AttachmentViews rewrite_memo(Context& context, const std::string& session,
                             const attachments::Attachment& before, const std::string& words);

struct AttachmentContent {
  AttachmentView view;
  // Unset for a link with no saved page, and for a file that is not text or is too long to show.
  std::optional<std::string> text;

  std::string place() const { return view.file ? view.file->string() : view.attachment.name; }
};
AttachmentContent read_attachment(Context& context, const std::string& session,
                                  const std::string& which);
// With the system's opener, which gets `terminal` as its standard descriptors.
void open_attachment(Context& context, const AttachmentView& view,
                     const std::vector<int>& terminal);

// Those that a session has, even one that has no transcript yet.
attachments::List attachments_in(Context& context, const engine::Home& home,
                                 const std::string& session_id, const std::string& path);
// "file", "link", "memo", or "link, saved".
Message describe_kind(const attachments::Attachment& attachment);

}  // namespace cmdq::app
