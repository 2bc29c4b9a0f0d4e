#pragma once

#include "app/context.hpp"
#include "app/tasks/spec.hpp"
#include "core/attachments/markers.hpp"

// For operations: giving a session attachments, and what a task's markers make of them.
namespace cmdq::app {

// Context::edit(), with the attachments checked and their files copied. No copy outlasts a failure.
void edit_with_attachments(Context& context, const std::vector<NewAttachment>& typed,
                           Allowed allowed,
                           const std::function<void(const attachments::List&)>& change);

// Adds them to those of a stored conversation, and returns them with their numbers. It gives notice
// of waiting tasks other than `new_task` that will be sent them, since a removed number is used
// again.
attachments::List attach(Context& context, ConversationId conversation, attachments::List given,
                         std::optional<TaskId> owner, std::optional<TaskId> new_task);

// Call it once the edit that removed attachments is committed.
void delete_unused_copies(Context& context);

// Of what the task has yet to send.
attachments::Expansion expansion_for(Context& context, const Task& task);
// Throws BadInput if a marker names no attachment. A task in To Do may still get it, so for that
// there is only a notice.
void check_markers(Context& context, const Task& task);
// Of those that the task's agent will not get, or cannot open.
void notice_unusable(Context& context, const Task& task, const attachments::List& added);

}  // namespace cmdq::app
