#include "cli/tui/card_actions.hpp"

#include <algorithm>

#include "cli/named_session.hpp"
#include "cli/terminal.hpp"
#include "cli/tui/dialogs.hpp"
#include "cli/tui/inbox/inbox_view.hpp"
#include "cli/tui/reader.hpp"
#include "cli/tui/session_panels.hpp"
#include "cli/tui/side_panels.hpp"
#include "cli/tui/task_extras.hpp"
#include "core/git/git.hpp"
#include "core/queue/edits.hpp"
#include "core/queue/next_step.hpp"
#include "core/text/text.hpp"
#include "core/worktrees/left_out.hpp"

namespace cmdq::cli::tui {
namespace {

class CardActions {
 public:
  CardActions(Desk& desk, TaskId id)
      : desk_(desk),
        chain_(desk.store().chain_of(id)),
        task_(step_of(chain_, id)),
        id_(label(id)) {}

  Offers all() && {
    add_moves();
    add_edits();
    add_views();
    return std::move(offers_);
  }

 private:
  bool allows(const std::function<void(Task&)>& rule) const {
    Task copy = task_;
    try {
      rule(copy);
      return true;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  bool chain_allows(const std::function<void(Chain&)>& rule) const {
    return allows([&](Task& /*task*/) {
      Chain copy = chain_;
      rule(copy);
    });
  }

  void offer(bool applies, Action action, Handler run, bool is_listed = true) {
    if (applies) {
      offers_.push_back(desk_.offer(action, std::move(run)));
      offers_.back().is_listed = is_listed;
    }
  }

  Handler command(const std::string& verb, Words options = {}) const {
    options.insert(options.begin(), {verb, id_});
    return [&desk = desk_, options] { desk.run({options}); };
  }

  Handler after_asking(const std::string& question, const Handler& run) const {
    return [&desk = desk_, question, run] { ask_yes_or_no(desk, question, run); };
  }

  // Asks for text, which goes to the command's standard input.
  Handler writing(const Request& request, const Words& words) const {
    return [&desk = desk_, request, words] {
      ask_and_run(desk, request, [words](const std::string& text) { return Call{words, text}; });
    };
  }

  bool is_held() const {
    const auto model = desk_.store().candidate(task_.id).model;
    return std::ranges::any_of(desk_.store().holds(), [&](const Hold& hold) {
      return !hold.is_due(now()) && hold.binds(task_.conversation.account, model);
    });
  }

  void add_moves() {
    const TaskId id = task_.id;
    const bool is_running = task_.status == Status::running;
    const bool is_next = !is_waiting(task_.status) || !desk_.store().candidate(id).after;
    offer(chain_allows([id](Chain& chain) { promote(chain, id); }), Action::promote,
          command("promote"));
    offer(is_next && !is_held() && chain_allows([id](Chain& chain) { ask_to_run(chain, id); }),
          Action::run, command("run"));
    const std::vector<Choice> retries = ways_to_retry();
    offer(!retries.empty(), Action::retry,
          [&desk = desk_, retries] { choose(desk, desk.say("Retry"), retries); });
    offer(allows([](Task& task) { reply(task, ""); }), Action::reply,
          writing({.title = desk_.say("Reply to {}", id_), .kind = Answer::text},
                  {"reply", id_, "-"}));
    offer(allows([](Task& task) { accept(task, now()); }), Action::accept, command("accept"));
    offer(chain_allows([id](Chain& chain) { park(chain, id, now()); }), Action::park,
          is_running
              ? after_asking(desk_.say("Stop {}, and move it to To Do?", id_), command("park"))
              : command("park"));
    offer(task_.parent && allows([&](Task& task) { leave(task, chain_.front()); }), Action::detach,
          before_starting_over(desk_, task_, command("detach")));
  }

  std::vector<Choice> ways_to_retry() const {
    std::vector<Choice> ways;
    const auto add = [&](const RetryOptions& options, const std::string& label,
                         const Words& flags) {
      if (allows([&](Task& task) { retry(task, options); }) &&
          (!options.allow_denied || has_grantable_denial(task_))) {
        ways.push_back({label, command("retry", flags)});
      }
    };
    add({.allow_denied = true}, desk_.say("Allow what it was denied, and continue"),
        {"--allow-denied"});
    add({.allow_denied = true}, desk_.say("The same, for the whole project"),
        {"--allow-denied", "--remember"});
    add({}, desk_.say("Continue in its session"), {});
    add({.fresh = true}, desk_.say("Start over in a new session"), {"--fresh"});
    return ways;
  }

  void add_edits() {
    const bool is_editable = allows(check_editable);
    offer(
        is_editable, Action::edit,
        writing({.title = desk_.say("Edit {}", id_), .initial = task_.prompt, .kind = Answer::text},
                {"edit", id_, "--prompt", "-"}));
    offer(is_editable, Action::options,
          [&desk = desk_, task = task_] { edit_options(desk, task); });
    offer(is_editable && chain_.size() == 1, Action::target,
          [&desk = desk_, task = task_] { switch_target(desk, task); });
    offer(task_.status != Status::todo && allows([](Task& task) { cancel(task, now()); }),
          Action::cancel,
          after_asking(task_.status == Status::running ? desk_.say("Stop {}, and cancel it?", id_)
                                                       : desk_.say("Cancel {}?", id_),
                       command("cancel")));
    const bool takes_children = !task_.parent && chain_.size() > 1;
    offer(true, Action::remove,
          after_asking(takes_children ? desk_.say("Delete {} and its children?", id_)
                                      : desk_.say("Delete {}?", id_),
                       command("rm")));
  }

  void add_views() {
    const Conversation& conversation = task_.conversation;
    Desk& desk = desk_;
    const std::string id = id_;
    offer(task_.response.has_value(), Action::response,
          [&desk, id, text = task_.response.value_or("")] {
            open_reader(desk, desk.say("Response to {}", id), text, Format::markdown);
          });
    offer(task_.runs > 0 && (is_finished(task_.status) || task_.status == Status::needs_input) &&
              git::enclosing_repository(conversation.path),
          Action::review, [&desk, id, task = task_.id] {
            desk.run(
                {.words = {"review", "task", id},
                 .then = [&desk, task](const std::string& /*output*/) { open_inbox(desk, task); },
                 .must_finish = true});
          });
    offer(task_.runs > 0 && task_.footprint != Footprint::none &&
              git::enclosing_repository(conversation.path),
          Action::diff,
          [&desk, id] { open_output(desk, desk.say("Diff of {}", id), {"diff", id}); });
    const Worktree* tree = conversation.task_worktree();
    offer(tree != nullptr && task_.status == Status::done && task_.footprint != Footprint::none,
          Action::merge, after_asking(tree ? merge_question(desk, task_, *tree) : "", [&desk, id] {
            desk.run({.words = {"merge", id}, .then = [&desk](const std::string& output) {
                        desk.tell(desk.language().retell(text::trim(output)));
                      }});
          }));
    offer(task_.runs > 0 || tree != nullptr, Action::log,
          [&desk, task = task_.id] { open_log(desk, task); });
    offer(conversation.session_id.has_value(), Action::history,
          [&desk, id] { open_history(desk, id); });
    offer(traits_of(conversation.agent).has_terminals &&
              !(has_unsent_text(task_) && desk.store().candidate(task_.id).after),
          Action::terminal, [&desk, id] { open_terminal(desk, {id}); });
    offer(true, Action::bookmark,
          [&desk, id, which = conversation.id] { toggle_bookmark(desk, id, which); });
    offer(true, Action::attachments, [&desk, id] { open_attachments(desk, id); });
    // The card's chips stand for these two.
    offer(true, Action::copy, [&desk, path = conversation.path] { desk.copy(path); }, false);
    offer(
        conversation.session_id.has_value(), Action::copy_resume,
        [&desk, conversation] {
          desk.copy(resume_command_for(live::target_of(desk.store(), conversation)));
        },
        false);
  }

  // What the merge would leave out is named first.
  static std::string merge_question(Desk& desk, const Task& task, const Worktree& tree) {
    std::string question;
    for (const Message& warning : task.warnings) {
      if (warning.code() == "left_out") {
        question += desk.language().say(warning) + ". ";
      }
    }
    return question + (tree.target ? desk.say("Merge {} into {}?", tree.branch, *tree.target)
                                   : desk.say("Merge {} into your checkout?", tree.branch));
  }

  static void edit_options(Desk& desk, const Task& task) {
    const std::string id = label(task.id);
    const auto edit = [&desk, id](const std::string& option, const std::string& value) {
      desk.run({{"edit", id, option, value}});
    };
    std::vector<Choice> choices{
        {desk.say("Priority"),
         [&desk, edit, current = task.priority] {
           pick_priority(desk, current, [edit](Priority priority) {
             edit("--priority", std::string(name_of(priority)));
           });
         }},
        {desk.say("Start time"),
         [&desk, id] {
           ask_and_run(
               desk,
               {.title = desk.say("Start time"),
                .hint = desk.say("Such as 23:30, 7am, tomorrow 9:00 or +2h. now clears it.")},
               [id](const std::string& time) { return Call{{"schedule", id, "--at", time}}; });
         }},
        {desk.say("Model"),
         [&desk, edit, agent = task.conversation.agent] {
           pick_model(desk, agent, [edit](const std::string& model) { edit("--model", model); });
         }},
        {desk.say("Agent"), [&desk, edit] {
           pick_account(desk, [edit](const Account& account) {
             account.home.empty() ? edit("--agent", std::string(name_of(account.agent)))
                                  : edit("--account", account.name);
           });
         }}};
    const Extras before = Extras::of(task);
    std::ranges::move(
        choices_for(desk, before,
                    [&desk, id, before, agent = task.conversation.agent](const Extras& extras) {
                      if (Words words = extras.options(agent, before); !words.empty()) {
                        words.insert(words.begin(), {"edit", id});
                        desk.run({words});
                      }
                    }),
        std::back_inserter(choices));
    choices.push_back({desk.say("Take this shell's variables"),
                       [&desk, id] { desk.run({{"edit", id, "--refresh-env"}}); }});
    choose(desk, desk.say("Options of {}", id), std::move(choices));
  }

  static void switch_target(Desk& desk, const Task& task) {
    const std::string id = label(task.id);
    const std::string path = task.conversation.path;
    choose(desk, desk.say("Target of {}", id),
           {{desk.say("Path"),
             [&desk, id, path] {
               ask_and_run(
                   desk,
                   {.title = desk.say("Path"), .initial = short_path(path), .kind = Answer::folder},
                   [id](const std::string& folder) { return Call{{"edit", id, "-C", folder}}; });
             },
             desk.say("A new session in a folder.")},
            {desk.say("Session"),
             [&desk, id, path] {
               pick_session(desk, path, [&desk, id](const history::Listed& listed) {
                 desk.run({{"edit", id, "--session-id", listed.session.id}});
               });
             },
             desk.say("A conversation that exists already.")}});
  }

  Desk& desk_;
  Chain chain_;
  const Task& task_;
  std::string id_;
  Offers offers_;
};

}  // namespace

Offers card_offers(Desk& desk, TaskId id) {
  const auto snapshot = desk.store().read();
  return desk.store().status_of(id) ? CardActions(desk, id).all() : Offers();
}

Handler before_starting_over(Desk& desk, const Task& task, const Handler& run) {
  if (!task.prompt_delivered || task.status == Status::done) {
    return run;
  }
  return [&desk, id = label(task.id), run] {
    ask_yes_or_no(desk,
                  desk.say("{} has begun, and would start over in another session. Go ahead?", id),
                  run);
  };
}

void pick_model(Desk& desk, Agent agent, const std::function<void(const std::string&)>& accept) {
  std::vector<Choice> choices{{desk.say("Default"), [accept] { accept(""); }}};
  for (const std::string_view name : traits_of(agent).usual_models) {
    if (const std::string model(name); !model.empty()) {
      choices.push_back({model, [accept, model] { accept(model); }});
    }
  }
  choices.push_back({desk.say("Another…"),
                     [&desk, accept] { ask_for(desk, {.title = desk.say("Model")}, accept); }});
  choose(desk, desk.say("Model"), std::move(choices));
}

void pick_priority(Desk& desk, Priority current, const std::function<void(Priority)>& accept) {
  std::vector<Choice> choices;
  for (const Priority priority : {Priority::high, Priority::normal, Priority::low}) {
    choices.push_back({desk.say(name_of(priority)), [accept, priority] { accept(priority); }});
  }
  choose(desk, desk.say("Priority"), std::move(choices), "", desk.say(name_of(current)));
}

void pick_account(Desk& desk, const std::function<void(const Account&)>& accept) {
  std::vector<Choice> choices;
  choices.reserve(all_agents.size());
  for (const Agent agent : all_agents) {
    const Account account{.name = std::string(name_of(agent)), .agent = agent};
    choices.push_back({account.name, [accept, account] { accept(account); }});
  }
  for (const Account& account : desk.store().accounts()) {
    if (!account.home.empty()) {
      choices.push_back(
          {account.name + "  " + short_path(account.home), [accept, account] { accept(account); }});
    }
  }
  choose(desk, desk.say("Agent"), std::move(choices));
}

}  // namespace cmdq::cli::tui
