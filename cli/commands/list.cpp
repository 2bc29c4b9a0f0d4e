#include "app/input.hpp"
#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int list_command(Invocation& in) {
  app::TaskQuery query;
  std::vector<std::string> statuses;
  std::optional<std::string> limit;
  in.repeated("--status", "STATUS", statuses, text::join(names_of(Status{}), ", "));
  in.optional("-C,--repo", "DIR", query.directory, "Only this project's tasks");
  in.optional("--limit", "N", limit, "Only the N added last");
  in.flag("--all", query.all, "Every task, however old");
  bool as_tree = false;
  bool exports = false;
  in.optional("--tag", "TAG", query.tag, "Only those with this tag");
  in.optional("--search", "WORDS", query.search,
              "Only those with these words in a prompt or a reply");
  in.flag("--tree", as_tree, "Draw each below the task that it comes after");
  in.flag("--export", exports,
          "Print them as a plan for `cmdq import`; with no filter, the unfinished ones");
  in.parse();
  const std::map<std::string, Status> of_codex_queue{{"pending", Status::queued},
                                                     {"completed", Status::done}};
  for (const std::string& word : text::split(text::join(statuses, ","), ',')) {
    const auto known = of_codex_queue.find(text::lower(text::trim(word)));
    query.statuses.push_back(in.program.is_codex_queue && known != of_codex_queue.end()
                                 ? known->second
                                 : app::parse_status(word));
  }
  query.newest = parse_limit(limit);
  query.is_for_rows = !in.json && !exports;

  std::vector<app::TaskView> views = in.call(app::list_tasks, query);
  if (exports) {
    std::erase_if(views, [&](const app::TaskView& view) {
      return !query.is_filtered() && is_finished(view.task.status);
    });
    in.out.data(
        api::JsonWriter::as_plan(views).dump(2, ' ', false, api::Json::error_handler_t::replace) +
        '\n');
    return exit_ok;
  }
  const std::string none = query.is_filtered() ? "No task matches."
                                               : "No tasks. Queue one with: " + in.out.program() +
                                                     " add \"Fix the tests\"";
  return in.show(views, [&] {
    views.empty() ? in.out.line(none) : (as_tree ? print_tree : print_list)(in.out, views);
  });
}

}  // namespace cmdq::cli
