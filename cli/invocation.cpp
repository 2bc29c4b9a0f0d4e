#include "cli/invocation.hpp"

#include "cli/asking.hpp"
#include "core/text/nearest.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

Invocation::Invocation(const Program& its_program, std::string name, const Command& command,
                       std::vector<std::string> words)
    : Arguments(std::move(name), command, std::move(words)), program(its_program) {
  flag("--json", json, "Print one JSON document");
  flag("-y,--yes", yes_, "Answer questions without asking");
}

app::Context& Invocation::context() {
  const auto print_notice = [this](const Message& notice) {
    if (std::ranges::count(noticed_before_asking_, notice) == 0) {
      Printer::note(out.words(noticed_.emplace_back(notice)));
    }
  };
  std::error_code gone;
  app::Context& made = context_
                           ? *context_
                           : context_.emplace(os::Paths::from_environment(),
                                              app::Caller::in(std::filesystem::current_path(gone),
                                                              os::current_environment()),
                                              print_notice);
  made.caller.default_agent = program.is_codex_queue ? Agent::codex : Agent::claude;
  made.caller.can_be_asked = made.caller.is_at_a_prompt = can_ask();
  made.caller.agrees_to_everything = yes_;
  return made;
}

void Invocation::answer_or_rethrow() {
  try {
    throw;
  } catch (const NeedsConsent& consent) {
    ask_for_consent(*this, consent.why());
  } catch (const app::LeewayIsOpen&) {
    ask_for_leeway(*this);
  } catch (const app::BillingIsOpen& question) {
    ask_about_billing(*this, question);
  } catch (const app::ProjectIsUnready& offer) {
    ask_about_init(*this, offer);
  }
  noticed_before_asking_ = noticed_;
}

int Invocation::run_action(std::span<const Command> actions) const {
  std::vector<std::string> left = words();
  const auto first = std::ranges::find_if(left, [](const std::string& word) {
    return word != "--json" && word != "--yes" && word != "-y";
  });
  if (first != left.end() && (*first == "--help" || *first == "-h")) {
    throw Help{.text = "Usage: cmdq " + name() + " ACTION [OPTIONS]\n\n" + summaries_of(actions) +
                       "\nEvery action takes --json and --help.\n\nExample:\n  " +
                       actions.front().example,
               .actions = actions};
  }
  const bool can_list = std::ranges::count(actions, std::string_view("list"), &Command::name) > 0;
  const bool opens = actions.front().name == std::string_view("open") && !can_list;
  std::string verb = opens ? "open" : "list";
  if (first != left.end() && !(opens && first->starts_with('-'))) {
    verb = text::lower(*first) == "remove" ? "rm" : text::lower(*first);
    left.erase(first);
  }
  const auto action = std::ranges::find(actions, verb, &Command::name);
  if (action == actions.end()) {
    throw BadInput(message("no_such_action",
                           "there is no action \"{}\". {}`cmdq {} --help` lists them.", verb,
                           suggestion_for(verb, actions), name()));
  }
  Invocation inner(program, name() + " " + verb, *action, std::move(left));
  return action->run(inner);
}

void Invocation::hand_over(std::vector<std::string> command_line) {
  const os::Path browse = os::sibling_program("cmdq-browse");
  os::become(browse, std::move(command_line));
  os::fail("run", browse);
}

std::string summaries_of(std::span<const Command> commands) {
  std::size_t widest = 0;
  for (const Command& command : commands) {
    widest = std::max(widest, text::width(command.name));
  }
  std::string lines;
  for (const Command& command : commands) {
    lines += command.name + std::string(widest + 2 - text::width(command.name), ' ') +
             command.summary + '\n';
  }
  return lines;
}

Message suggestion_for(const std::string& typed, std::span<const Command> commands) {
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
  }
  const auto near = text::nearest(typed, names);
  return near.empty()
             ? Message()
             : joined({message("did_you_mean", "Did you mean {}?", text::join(near, " or ")),
                       verbatim(" ")});
}

Help help_of(const Command& command, const std::string& action) {
  std::vector<std::string> words{"--help"};
  if (!action.empty()) {
    words.insert(words.begin(), action);
  }
  try {
    const Program plain;
    Invocation in(plain, command.name, command, std::move(words));
    command.run(in);
  } catch (const Help& help) {
    return help;
  }
  throw std::logic_error(std::string(command.name) + " has ignored --help");
}

}  // namespace cmdq::cli
