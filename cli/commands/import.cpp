#include "api/plans.hpp"
#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"

namespace cmdq::cli {
namespace {

void print_import(Invocation& in, const app::Imported& imported, bool is_queued) {
  const std::string known = imported.known == 0 ? ""
                                                : " " + counted(imported.known, "item").english() +
                                                      " had been imported before.";
  if (imported.added.empty()) {
    in.out.line("Nothing is new." + known);
    return;
  }
  print_tree(in.out, imported.added);
  const std::string how_many = counted(imported.added.size(), "task").english();
  in.out.line();
  const Task& first = imported.added.front().task;
  if (is_queued) {
    in.out.advise("Queued " + how_many + '.' + known + " `cmdq wait --tag " + imported.tag +
                  "` waits for them.");
    return;
  }
  in.out.line("Added " + how_many + " to To Do." + known);
  if (first.source.is_foreign) {
    in.out.advise(
        "Somebody else wrote them. Read each with `cmdq show ID` before `cmdq promote ID`.");
    return;
  }
  const bool are_unordered = imported.added.size() > 1 &&
                             std::ranges::all_of(imported.added, [](const app::TaskView& view) {
                               return view.task.after.empty();
                             });
  in.out.advise("`cmdq promote --tag " + imported.tag + "` queues them." +
                (are_unordered ? " None waits for another, as they would with --queue." : ""));
}

}  // namespace

int import_command(Invocation& in) {
  app::ImportSpec spec;
  bool from_github = false;
  std::vector<std::string> labels;
  std::vector<std::string> words;
  in.rest(
      "FILE", words,
      "Markdown with a checklist, JSON, or - for standard input; with --github, issues' numbers");
  in.flag("--github", from_github, "Take issues of the project's repository, through gh");
  in.repeated("--label", "LABEL", labels, "With --github, the open issues that have this label");
  api::declare_import(in, spec);
  take_account_flags(in, spec.options.target);
  in.parse();
  if (!from_github && (words.size() != 1 || !labels.empty())) {
    throw BadInput(message(
        "which_plan", "name one file to import, or give --github with --label LABEL or numbers."));
  }
  const app::Imported imported =
      from_github
          ? in.call(app::import_backlog, in.call(app::read_issues, spec, labels, words), spec)
          : in.call(api::import_text, words.front() == "-" ? "" : words.front(),
                    read_text_of(words.front(), app::max_plan_bytes), spec);
  // Otherwise the question has shown them.
  for (const Message& line :
       in.context().caller.agrees_to_everything ? imported.rights : std::vector<Message>()) {
    Printer::note(in.out.words(line));
  }
  return in.show(imported, [&] { print_import(in, imported, spec.queue); });
}

}  // namespace cmdq::cli
