#include "app/input.hpp"
#include "app/outbox/delivery.hpp"
#include "core/language/refusal.hpp"
#include "core/store/store.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

bool has_name(const outbox::Snippet& snippet, const std::string& typed) {
  return text::folded(snippet.name) == text::folded(text::one_line(typed));
}

std::string checked_snippet_name(const std::string& typed) {
  constexpr std::size_t max_characters = 60;
  std::string name = text::as_name(typed, max_characters).value_or("");
  if (text::is_blank(name)) {
    throw BadInput(message("bad_snippet_name", "a snippet's name is 1 to {} characters of UTF-8.",
                           max_characters));
  }
  return name;
}

}  // namespace

std::vector<outbox::Snippet> list_snippets(Context& context,
                                           const std::optional<std::string>& directory) {
  if (!directory) {
    return context.store().snippets();
  }
  const std::string path = parse_past_project(context.caller, *directory);
  std::vector<outbox::Snippet> found;
  for (outbox::Snippet& snippet : context.store().snippets()) {
    if (!snippet.path || snippet.path == path) {
      std::erase_if(found, [&](const auto& shared) { return has_name(shared, snippet.name); });
      found.push_back(std::move(snippet));
    }
  }
  return found;
}

outbox::Snippet named_snippet(Context& context, const std::string& directory,
                              const std::string& name) {
  std::vector<std::string> names;
  for (const outbox::Snippet& snippet : list_snippets(context, directory)) {
    if (has_name(snippet, name)) {
      return snippet;
    }
    names.push_back(snippet.name);
  }
  throw BadInput(message("no_such_snippet", "there is no snippet \"{}\" for that project. {}", name,
                         names.empty()
                             ? message("save_a_snippet", "`cmdq snippet add` saves one.")
                             : message("there_are", "There are: {}.", text::join(names, ", "))));
}

outbox::Snippet save_snippet(Context& context, outbox::Snippet snippet, bool is_edit) {
  context.caller.require_outside_run();
  snippet.name = checked_snippet_name(snippet.name);
  if (snippet.path) {
    snippet.path = parse_project(context.caller, *snippet.path);
  }
  check_text(snippet.text);
  context.edit_quietly([&](store::Store& store) {
    for (const outbox::Snippet& old : store.snippets()) {
      if (old.path == snippet.path && has_name(old, snippet.name)) {
        if (!is_edit) {
          context.caller.require_consent(
              message("snippet_exists",
                      "there is a snippet \"{}\" already, which this would replace.", old.name));
        }
        store.erase(old);
      }
    }
    store.insert(snippet);
  });
  return snippet;
}

outbox::Snippet remove_snippet(Context& context, const std::string& directory,
                               const std::string& name) {
  context.caller.require_outside_run();
  outbox::Snippet snippet;
  context.edit_quietly([&](store::Store& store) {
    snippet = named_snippet(context, directory, name);
    store.erase(snippet);
  });
  return snippet;
}

Sent send_snippet(Context& context, const engine::Target& target, const std::string& words) {
  check_text(words);
  return send_to(context, target, {.text = words, .timing = outbox::Timing::next});
}

}  // namespace cmdq::app
