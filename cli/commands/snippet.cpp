
#include "cli/commands/commands.hpp"
#include "cli/live/documents.hpp"
#include "cli/prompt_input.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

std::string describe_scope(const outbox::Snippet& snippet) {
  return snippet.path ? short_path(*snippet.path) : "every project";
}

int report(const Context& context, const std::string& what, const outbox::Snippet& snippet) {
  if (context.json) {
    json::print_snippet(snippet);
  } else {
    print_quoted(what + " \"" + snippet.name + "\" for " + describe_scope(snippet) + ".");
  }
  return exit_ok;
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

int add_snippet(Context& context, Arguments& arguments) {
  std::string name;
  std::optional<std::string> directory;
  arguments.required("NAME", name, "What to call it");
  const PromptInput input(arguments, "TEXT");
  arguments.optional("-C,--repo", "DIR", directory,
                     "For this project only; otherwise it is shared");
  arguments.parse();
  refuse_inside_a_run();
  const outbox::Snippet snippet{
      .name = checked_snippet_name(name),
      .path = directory ? std::optional(parse_directory(*directory)) : std::nullopt,
      .text = input.read()};
  context.edit_quietly([&](store::Store& store) {
    for (const outbox::Snippet& old : store.snippets()) {
      if (old.path == snippet.path && has_name(old, name)) {
        if (!context.yes) {
          throw NeedsConsent(message("snippet_exists",
                                     "there is a snippet \"{}\" already, which this would replace.",
                                     old.name));
        }
        store.erase(old);
      }
    }
    store.insert(snippet);
  });
  return report(context, "Saved", snippet);
}

int list_snippets(Context& context, Arguments& arguments) {
  std::optional<std::string> directory;
  bool all = false;
  arguments.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  arguments.flag("--all", all, "Every project's");
  arguments.parse();
  const Snippets found =
      all ? context.store().snippets()
          : snippets_for(context.store(), parse_past_directory(directory.value_or(".")));
  std::vector<std::vector<Styled>> rows{headings({"NAME", "FOR", "TEXT"})};
  for (const outbox::Snippet& each : found) {
    rows.push_back({{each.name}, {describe_scope(each)}, {text::opening_line(each.text, 200)}});
  }
  if (context.json) {
    json::print_snippets(found);
  } else if (found.empty()) {
    print("No snippets. Save one with: cmdq snippet add review \"Review the diff\"");
  } else {
    print_table(rows);
  }
  return exit_ok;
}

int apply(Context& context, Arguments& arguments) {
  std::string name;
  std::optional<std::string> session;
  std::optional<std::string> more;
  bool edits = false;
  arguments.required("NAME", name, "The snippet");
  arguments.optional(
      "SESSION", "", session,
      "A project's name, a session or a terminal; by default, the one in this directory");
  arguments.flag("--edit", edits, "Change it in your editor first, for this run only");
  arguments.optional("--append", "TEXT", more, "Add this to it, for this run only");
  arguments.parse();
  const Addressee to = pick(context, live_sessions(context),
                            session.value_or(parse_past_directory(".")), "live session");
  const outbox::Snippet snippet =
      pick_snippet(snippets_for(context.store(), to.target.conversation.path), name);
  report_sent(context, to.target,
              apply_snippet(context, to.target, more ? snippet.text + "\n\n" + *more : snippet.text,
                            edits));
  return exit_ok;
}

int remove_snippet(Context& context, Arguments& arguments) {
  std::string name;
  std::optional<std::string> directory;
  arguments.required("NAME", name,
                     "The snippet: this project's if it has one, or else the shared one");
  arguments.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  arguments.parse();
  refuse_inside_a_run();
  outbox::Snippet snippet;
  context.edit_quietly([&](store::Store& store) {
    snippet =
        pick_snippet(snippets_for(store, parse_past_directory(directory.value_or("."))), name);
    store.erase(snippet);
  });
  return report(context, "Removed", snippet);
}

constexpr std::array snippet_actions{
    Command{"add", add_snippet, "Save a prompt",
            "cmdq snippet add review \"Review the diff for bugs\""},
    Command{"list", list_snippets, "List this project's and the shared ones",
            "cmdq snippet list --all"},
    Command{"apply", apply, "Run one in a live session", "cmdq snippet apply review shop --edit"},
    Command{"rm", remove_snippet, "Remove one", "cmdq snippet rm review"},
};

}  // namespace

int snippet_command(Context& context, Arguments& arguments) {
  return run_action(context, arguments, snippet_actions);
}

}  // namespace cmdq::cli
