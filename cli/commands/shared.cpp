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
