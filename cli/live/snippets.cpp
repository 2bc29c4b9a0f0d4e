#include "cli/live/snippets.hpp"

#include "cli/editor.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

Snippets snippets_for(store::Store& store, const std::string& path) {
  Snippets found;
  for (outbox::Snippet& snippet : store.snippets()) {
    if (!snippet.path || snippet.path == path) {
      std::erase_if(found, [&](const auto& shared) { return has_name(shared, snippet.name); });
      found.push_back(std::move(snippet));
    }
  }
  return found;
}

outbox::Snippet pick_snippet(const Snippets& choices, const std::string& typed) {
  std::vector<std::string> names;
  for (const outbox::Snippet& snippet : choices) {
    if (has_name(snippet, typed)) {
      return snippet;
    }
    names.push_back(snippet.name);
  }
  throw BadInput(
      message("no_such_snippet", "there is no snippet \"{}\" for that project. {}", typed,
              names.empty() ? message("save_a_snippet", "`cmdq snippet add` saves one.")
                            : message("there_are", "There are: {}.", text::join(names, ", "))));
}

bool has_name(const outbox::Snippet& snippet, const std::string& typed) {
  return text::folded(snippet.name) == text::folded(text::one_line(typed));
}

Sent apply_snippet(Context& context, live::Target target, const std::string& text, bool edits) {
  refuse_inside_an_agent();
  Sent sent;
  const auto send = [&](const std::string& final_text) {
    sent = send_to(context, target, {.text = final_text, .timing = outbox::Timing::next});
  };
  if (!edits) {
    send(text);
  } else if (has_editor()) {
    edit_text(context, "snippet", text, send);
  } else {
    throw BadInput(message("no_editor_for_snippet",
                           "there is no terminal for an editor. --append TEXT adds to it."));
  }
  return sent;
}

}  // namespace cmdq::cli
