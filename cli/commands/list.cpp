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

  const std::vector<app::TaskView> views = in.call(app::list_tasks, query);
  const std::string none = query.is_filtered() ? "No task matches."
                                               : "No tasks. Queue one with: " + in.out.program() +
                                                     " add \"Fix the tests\"";
  return in.show(views, [&] { views.empty() ? in.out.line(none) : print_list(in.out, views); });
}

}  // namespace cmdq::cli
