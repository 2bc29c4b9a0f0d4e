#include "app/accounts/accounts.hpp"
#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int show_task(Invocation& in, const app::TaskView& view) {
  return in.show(view, [&] { print_outcome(in.out, view); });
}

int show_chain(Invocation& in, const app::TaskView& view) {
  return in.show(view, [&] {
    for (const app::TaskView& step : in.call(app::views_of_chain, view.task.id)) {
      print_outcome(in.out, step);
    }
  });
}

int show_queue(Invocation& in, const Message& outcome) {
  return in.show(in.json ? in.call(app::overview) : app::Overview(), [&] { in.out.say(outcome); });
}

int show_sent(Invocation& in, const app::Sent& sent) {
  return in.show(sent, [&] { in.out.say(sent.outcome()); });
}

app::Selection parse_with_selection(Invocation& in, bool takes_tag) {
  app::Selection selection;
  in.rest("ID", selection.words, "The tasks, as 12, '#12' or 3-9");
  if (takes_tag) {
    in.optional("--tag", "TAG", selection.tag, "The tasks with this tag");
  }
  in.parse();
  return selection;
}

int show_batch(Invocation& in, const app::Batch& batch) {
  in.show(batch, [&] {
    for (const app::TaskView& view : batch.changed) {
      print_outcome(in.out, view);
    }
  });
  for (const Message& refusal : batch.refusals) {
    Printer::note(in.out.words(refusal));
  }
  return batch.refusals.empty() ? exit_ok : exit_failed;
}

int for_each_selected(Invocation& in, const app::Selection& selection, Order order,
                      const std::function<api::Json(TaskId)>& change) {
  if (selection.is_one_id()) {
    return in.show(change(app::parse_task_id(selection.words.front())), [] {});
  }
  std::vector<TaskId> ids = in.call(app::select_tasks, selection);
  if (order == Order::last_first) {
    std::ranges::sort(ids, std::greater());
  }
  api::Json results = api::Json::array();
  for (const TaskId id : ids) {
    try {
      results.push_back(change(id));
    } catch (const std::runtime_error& refusal) {
      Printer::note(in.out.words(why(refusal)));
    }
  }
  in.show(results, [] {});
  return results.size() == ids.size() ? exit_ok : exit_failed;
}

api::Json told(Invocation& in, const app::TaskView& view) {
  if (!in.json) {
    print_outcome(in.out, view);
  }
  return in.writer.of(view);
}

std::optional<std::size_t> parse_limit(const std::optional<std::string>& word) {
  const auto limit = text::parse_number<std::uint32_t>(text::trim(word.value_or("")));
  if (word && !limit) {
    throw BadInput(message("bad_limit", "--limit must be a whole number, not \"{}\"", *word));
  }
  return limit;
}

void take_account_flags(Invocation& in, app::TargetSpec& target) {
  for (const std::string& name : in.undeclared_flags()) {
    if (in.call(app::is_account, name)) {
      target.accounts.push_back(name);
    } else if (from_name<Agent>(name) && !target.agent) {
      target.agent = name;
    } else {
      throw BadInput(message("unknown_option",
                             "--{} is neither an option nor an account. See --help and `cmdq "
                             "account list`, and put text after -- if it begins with a dash.",
                             name));
    }
    in.take_flag(name);
  }
}

}  // namespace cmdq::cli
