#pragma once

#include "cli/arguments.hpp"
#include "cli/context.hpp"
#include "core/attachments/markers.hpp"

// Giving a session attachments, and what a task's markers make of them.
namespace cmdq::cli {

// --attach, --link and --memo, in the order given.
class AttachmentOptions {
 public:
  explicit AttachmentOptions(Arguments& arguments);
  AttachmentOptions(const AttachmentOptions&) = delete;
  AttachmentOptions& operator=(const AttachmentOptions&) = delete;

  // A link if it begins like one, and otherwise a file.
  void add_file_or_link(const std::string& word);
  bool any() const { return !typed_.empty(); }

  // Context::edit(), with the attachments checked and their files copied. No copy outlasts a
  // failure.
  using Change = std::function<void(store::Store&, const attachments::List& given)>;
  void edit(Context& context, const Change& change, Allowed allowed = Allowed::outside_runs) const;

 private:
  std::vector<std::pair<attachments::Kind, std::string>> typed_;
};

// Adds them to those of a stored conversation, and returns them with their numbers.
attachments::List attach(store::Store& store, ConversationId conversation, attachments::List given,
                         std::optional<TaskId> task);
// Call it once the edit that removed attachments is committed.
void delete_unused_copies(Context& context);

// The text of a file, or of standard input for "-". It may be cut a little past `max_bytes`.
std::string read_attached_text(const std::string& name, std::size_t max_bytes);

// Of what the task has yet to send.
attachments::Expansion expansion_for(Context& context, const Task& task);
// Throws std::invalid_argument if a marker names no attachment. A task in To Do may still get it,
// so for that there is only a warning.
void check_markers(Context& context, const Task& task);
// Warns of those that the task's agent will not get, or cannot open.
void warn_of_unusable(Context& context, const Task& task, const attachments::List& added);

// "file", "link", "memo", or "link, saved".
std::string describe_kind(const attachments::Attachment& attachment);

// A number that was removed is given out again, and a waiting prompt may still name it.
void note_prompts_that_get_them(store::Store& store, ConversationId conversation,
                                const attachments::List& added,
                                std::optional<TaskId> new_task = {});

}  // namespace cmdq::cli
