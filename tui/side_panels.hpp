#pragma once

#include "app/tasks/spec.hpp"
#include "tui/dialogs.hpp"

namespace cmdq::tui {

// `session` is a word that names one.
// `paste` takes an attachment's number, or nothing for all of them.
void open_attachments(Ui& ui, const std::string& session,
                      const std::function<void(const std::string&)>& paste = {});
// Those for this project. `uses` gives what can be done with one's text, and comes first.
void open_snippets(Ui& ui, const std::string& path,
                   const std::function<Offers(const std::string&)>& uses);
// Marks them read. `show` goes to a task.
void open_notifications(Ui& ui, const std::function<void(TaskId)>& show);
std::vector<Choice> queue_controls(Ui& ui, const std::optional<std::string>& project);
void open_queue_controls(Ui& ui, const std::optional<std::string>& project);

// Asks for a kind, and then for the thing.
void ask_for_attachment(Ui& ui, const std::string& folder,
                        const std::function<void(const app::NewAttachment&)>& accept);

}  // namespace cmdq::tui
