#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

std::string describe_scope(const outbox::Snippet& snippet) {
  return snippet.path ? os::short_path(*snippet.path) : "every project";
}

int show_snippet(Invocation& in, const std::string& what, const outbox::Snippet& snippet) {
  return in.show(snippet, [&] {
    in.out.line(what + " \"" + snippet.name + "\" for " + describe_scope(snippet) + ".");
  });
}

int snippet_add(Invocation& in) {
  outbox::Snippet snippet;
  in.required("NAME", snippet.name, "What to call it");
  const TextInput input(in, "TEXT");
  in.optional("-C,--repo", "DIR", snippet.path, "For this project only; otherwise it is shared");
  in.parse();
  snippet.text = input.read();
  return show_snippet(in, "Saved", in.call(app::save_snippet, snippet, false));
}

int snippet_list(Invocation& in) {
  std::optional<std::string> directory;
  bool all = false;
  in.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  in.flag("--all", all, "Every project's");
  in.parse();
  const std::vector<outbox::Snippet> found =
      in.call(app::list_snippets, all ? std::nullopt : std::optional(directory.value_or(".")));
  Table rows{headings({"NAME", "FOR", "TEXT"})};
  for (const outbox::Snippet& each : found) {
    rows.push_back({{each.name}, {describe_scope(each)}, {text::opening_line(each.text, 200)}});
  }
  return in.show(found, [&] {
    found.empty() ? in.out.line("No snippets. Save one with: " + in.out.program() +
                                " snippet add review \"Review the diff\"")
                  : in.out.table(std::move(rows));
  });
}

int snippet_apply(Invocation& in) {
  std::string name;
  std::optional<std::string> session;
  std::optional<std::string> more;
  bool edits = false;
  in.required("NAME", name, "The snippet");
  in.optional("SESSION", "", session,
              "A project's name, a session or a terminal; by default, the one in this directory");
  in.flag("--edit", edits, "Change it in your editor first, for this run only");
  in.optional("--append", "TEXT", more, "Add this to it, for this run only");
  in.parse();
  const engine::Target to =
      in.call(app::pick_live_session, session.value_or(in.context().caller.directory)).target;
  const std::string words =
      in.call(app::named_snippet, to.conversation.path, name).text + (more ? "\n\n" + *more : "");
  return show_sent(in, send_snippet(in, to, words, edits));
}

int snippet_rm(Invocation& in) {
  std::string name;
  std::optional<std::string> directory;
  in.required("NAME", name, "The snippet: this project's if it has one, or else the shared one");
  in.optional("-C,--repo", "DIR", directory, "The project; by default, this directory");
  in.parse();
  return show_snippet(in, "Removed", in.call(app::remove_snippet, directory.value_or("."), name));
}

constexpr std::array snippet_actions{
    Command{"add", snippet_add, "Save a prompt",
            "cmdq snippet add review \"Review the diff for bugs\""},
    Command{"list", snippet_list, "List this project's and the shared ones",
            "cmdq snippet list --all"},
    Command{"apply", snippet_apply, "Run one in a live session",
            "cmdq snippet apply review shop --edit"},
    Command{"rm", snippet_rm, "Remove one", "cmdq snippet rm review"},
};

}  // namespace

app::Sent send_snippet(Invocation& in, const engine::Target& to, const std::string& words,
                       bool edits) {
  if (!edits) {
    return in.call(app::send_snippet, to, words);
  }
  in.context().caller.require_person();
  if (!has_editor()) {
    throw BadInput(message("no_editor_for_snippet",
                           "there is no terminal for an editor. --append TEXT adds to it."));
  }
  app::Sent sent;
  edit_text(in, "snippet", words,
            [&](const std::string& edited) { sent = in.call(app::send_snippet, to, edited); });
  return sent;
}

int snippet_command(Invocation& in) {
  return in.run_action(snippet_actions);
}

}  // namespace cmdq::cli
