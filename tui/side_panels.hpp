#pragma once

#include "app/tasks/spec.hpp"
#include "tui/ui.hpp"

namespace cmdq::tui {

// `session` is a word that names one.
void open_attachments(Ui& ui, const std::string& session);
// Those for this project. `insert` puts one into the add bar.
void open_snippets(Ui& ui, const std::string& path,
                   const std::function<void(const std::string&)>& insert);
// Marks them read. `show` goes to a task.
void open_notifications(Ui& ui, const std::function<void(TaskId)>& show);
void open_queue_controls(Ui& ui, const std::optional<std::string>& project);

// Asks for a kind, and then for the thing.
void ask_for_attachment(Ui& ui, const std::string& folder,
                        const std::function<void(const app::NewAttachment&)>& accept);

}  // namespace cmdq::tui
