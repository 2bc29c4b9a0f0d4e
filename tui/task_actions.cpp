#include "tui/task_actions.hpp"

#include "app/accounts/accounts.hpp"
#include "app/backlog/backlog.hpp"
#include "app/inbox/inbox.hpp"
#include "app/landing/landing.hpp"
#include "app/tasks/tasks.hpp"
#include "tui/diff_view.hpp"
#include "tui/inbox/inbox_view.hpp"
#include "tui/landing_actions.hpp"
#include "tui/reader.hpp"
#include "tui/session_panels.hpp"
#include "tui/side_panels.hpp"
#include "tui/task_extras.hpp"

namespace cmdq::tui {
namespace {

void edit(Ui& ui, TaskId id, const app::TaskSpec& spec) {
  if (spec != app::TaskSpec()) {
    ui.run(call(app::edit_task, id, spec));
  }
}

void edit_options(Ui& ui, const Task& task) {
  const TaskId id = task.id;
  const Agent agent = task.conversation.agent;
  const Handler priority = [&ui, id, current = task.priority] {
    pick_priority(ui, current, [&ui, id](Priority chosen) {
      edit(ui, id, {.priority = std::string(name_of(chosen))});
    });
  };
  const Handler start = [&ui, id] {
    ask_and_run(ui,
                {.title = ui.say("Start time"),
                 .hint = ui.say("Such as 23:30, 7am, tomorrow 9:00 or +2h. now clears it.")},
                [id](const std::string& time) { return call(app::schedule_task, id, time); });
  };
  const Handler model = [&ui, id, agent] {
    pick_model(ui, agent,
               [&ui, id](const std::string& chosen) { edit(ui, id, {.model = chosen}); });
  };
  const Handler account = [&ui, id] {
    pick_account(ui,
                 [&ui, id](const Account& chosen) { edit(ui, id, {.target = spec_for(chosen)}); });
  };
  std::vector<Choice> choices{{ui.say("Priority"), priority},
                              {ui.say("Start time"), start},
                              {ui.say("Model"), model},
                              {ui.say("Agent"), account}};
  const Extras before = Extras::of(task);
  const auto change_extras = [&ui, id, agent, before](const Extras& extras) {
    app::TaskSpec spec;
    extras.put_into(spec, agent, before);
    edit(ui, id, spec);
  };
  std::ranges::move(choices_for(ui, before, change_extras), std::back_inserter(choices));
  choices.push_back({ui.say("Take this shell's variables"),
                     [&ui, id] { edit(ui, id, {.refreshes_variables = true}); }});
  choose(ui, ui.say("Options of {}", label(id)), std::move(choices));
}

void switch_target(Ui& ui, TaskId id, const std::string& path) {
  const Handler to_folder = [&ui, id, path] {
    ask_and_run(ui,
                {.title = ui.say("Path"), .initial = os::short_path(path), .kind = Answer::folder},
                [id](const std::string& folder) {
                  return call(app::edit_task, id, app::TaskSpec{.target = {.directory = folder}});
                });
  };
  const Handler to_session = [&ui, id, path] {
    pick_session(ui, path, [&ui, id](const history::Listed& listed) {
      edit(ui, id, {.target = {.session = listed.session.id}});
    });
  };
  choose(ui, ui.say("Target of {}", label(id)),
         {{ui.say("Path"), to_folder, ui.say("A new session in a folder.")},
          {ui.say("Session"), to_session, ui.say("A conversation that exists already.")}});
}

class TaskActions {
 public:
  TaskActions(Ui& ui, const app::Possibilities& possible) : ui_(ui), possible_(possible) {}

  Offers all() && {
    add_moves();
    add_edits();
    add_views();
    return std::move(offers_);
  }

 private:
  void offer(bool applies, Action action, Handler run, bool is_listed = true) {
    if (applies) {
      offers_.push_back(ui_.offer(action, std::move(run)));
      offers_.back().is_listed = is_listed;
    }
  }

  Handler running(const Call& what) const {
    return [&ui = ui_, what] { ui.run(what); };
  }

  Handler after_asking(const std::string& question, const Call& what) const {
    return [&ui = ui_, question, run = running(what)] { ask_yes_or_no(ui, question, run); };
  }

  void add_moves() {
    offer(possible_.can_promote, Action::promote, running(call(app::promote_task, id_)));
    // An import's own tag comes last. Somebody else's text is read and promoted one by one.
    if (const Words& tags = task_.options.tags; !tags.empty() && !task_.source.is_foreign) {
      offer(possible_.can_promote, Action::promote_batch,
            running(call(app::promote_tasks, app::Selection{.tag = tags.back()})));
    }
    offer(possible_.can_run, Action::run, running(call(app::run_task, id_)));
    const std::vector<Choice> retries = ways_to_retry();
    offer(!retries.empty(), Action::retry,
          [&ui = ui_, retries] { choose(ui, ui.say("Retry"), retries); });
    offer(possible_.can_reply, Action::reply, [&ui = ui_, id = id_] {
      ask_and_run(ui, {.title = ui.say("Reply to {}", label(id)), .kind = Answer::text},
                  [id](const std::string& words) { return call(app::reply_to_task, id, words); });
    });
    offer(possible_.can_accept, Action::accept, running(call(app::accept_task, id_)));
    const Call park = call(app::park_task, id_);
    offer(possible_.can_park, Action::park,
          task_.status == Status::running
              ? after_asking(ui_.say("Stop {}, and move it to To Do?", name_), park)
              : running(park));
    offer(possible_.can_detach, Action::detach,
          before_starting_over(ui_, task_, running(call(app::detach_task, id_))));
  }

  std::vector<Choice> ways_to_retry() const {
    std::vector<Choice> ways;
    const auto add = [&](bool applies, const std::string& title, const RetryOptions& options,
                         bool remembers) {
      if (applies) {
        ways.push_back({title, running(call(app::retry_task, id_, options, remembers))});
      }
    };
    add(possible_.can_allow_denied, ui_.say("Allow what it was denied, and continue"),
        {.allow_denied = true}, false);
    add(possible_.can_allow_denied, ui_.say("The same, for the whole project"),
        {.allow_denied = true}, true);
    add(possible_.can_retry, ui_.say("Continue in its session"), {}, false);
    add(possible_.can_start_afresh, ui_.say("Start over in a new session"), {.fresh = true}, false);
    return ways;
  }

  void add_edits() {
    offer(possible_.can_edit, Action::edit, [&ui = ui_, id = id_, prompt = task_.prompt] {
      ask_and_run(ui,
                  {.title = ui.say("Edit {}", label(id)), .initial = prompt, .kind = Answer::text},
                  [id](const std::string& words) {
                    return call(app::edit_task, id, app::TaskSpec{.prompt = words});
                  });
    });
    offer(possible_.can_edit, Action::options,
          [&ui = ui_, task = task_] { edit_options(ui, task); });
    offer(possible_.can_edit && possible_.chain_length == 1, Action::target,
          [&ui = ui_, id = id_, path = task_.conversation.path] { switch_target(ui, id, path); });
    offer(possible_.can_cancel, Action::cancel,
          after_asking(task_.status == Status::running ? ui_.say("Stop {}, and cancel it?", name_)
                                                       : ui_.say("Cancel {}?", name_),
                       call(app::cancel_task, id_)));
    const bool takes_children = !task_.parent && possible_.chain_length > 1;
    offer(true, Action::remove,
          after_asking(takes_children ? ui_.say("Delete {} and its children?", name_)
                                      : ui_.say("Delete {}?", name_),
                       call(app::remove_task, id_, false)));
  }

  void add_views() {
    const Conversation& conversation = task_.conversation;
    Ui& ui = ui_;
    const TaskId id = id_;
    const std::string name = name_;
    offer(task_.response.has_value(), Action::response,
          [&ui, name, text = task_.response.value_or("")] {
            open_reader(ui, ui.say("Response to {}", name), text, Format::markdown);
          });
    offer(possible_.can_review, Action::review,
          running(call(app::review_task, id)
                      .then([&ui, id](const app::CardView& /*review*/) { open_inbox(ui, id); },
                            Wait::until_done)));
    offer(possible_.can_diff, Action::diff, [&ui, id] { open_diff(ui, id); });
    offer(possible_.can_merge, Action::merge, [&ui, task = task_] { ask_to_merge(ui, task); });
    offer(possible_.can_discard, Action::discard,
          running(ui.telling(call(app::discard_task, id, false))), possible_.can_merge);
    offer(possible_.can_merge, Action::pull_request,
          after_asking(ui.say("Push the work of {}, and open a pull request?", name),
                       ui.telling(call(app::open_pull_request, id, false))),
          false);
    const std::vector<Choice> ways = ways_to_land(ui, possible_);
    offer(!ways.empty(), Action::landing,
          [&ui, ways, name] { choose(ui, ui.say("The work of {}", name), ways); });
    offer(task_.runs > 0 || conversation.task_worktree() != nullptr, Action::log,
          [&ui, id] { open_log(ui, id); });
    offer(conversation.session_id.has_value(), Action::history,
          [&ui, name] { open_history(ui, name); });
    offer(possible_.can_open_terminal, Action::terminal,
          [&ui, name] { open_terminal(ui, {.session = name}); });
    offer(true, Action::bookmark,
          [&ui, name, which = conversation.id] { toggle_bookmark(ui, name, which); });
    offer(true, Action::attachments, [&ui, name] { open_attachments(ui, name); });

    offer(true, Action::copy, [&ui, path = conversation.path] { ui.copy(path); }, false);
    offer(
        conversation.session_id.has_value(), Action::copy_resume,
        [&ui, conversation] { ui.copy(app::resume_command_for(ui.context(), conversation)); },
        false);
  }

  Ui& ui_;
  const app::Possibilities& possible_;
  const Task& task_ = possible_.task;
  TaskId id_ = task_.id;
  std::string name_ = label(id_);
  Offers offers_;
};

}  // namespace

Offers offers_for_task(Ui& ui, TaskId id) {
  const auto possible = app::possibilities_for(ui.context(), id);
  return possible ? TaskActions(ui, *possible).all() : Offers();
}

Handler before_starting_over(Ui& ui, const Task& task, const Handler& run) {
  if (!task.prompt_delivered || task.status == Status::done) {
    return run;
  }
  return [&ui, id = label(task.id), run] {
    ask_yes_or_no(
        ui, ui.say("{} has begun, and would start over in another session. Go ahead?", id), run);
  };
}

void pick_model(Ui& ui, Agent agent, const std::function<void(const std::string&)>& accept) {
  std::vector<Choice> choices{{ui.say("Default"), [accept] { accept(""); }}};
  for (const std::string_view name : traits_of(agent).usual_models) {
    if (const std::string model(name); !model.empty()) {
      choices.push_back({model, [accept, model] { accept(model); }});
    }
  }
  choices.push_back(
      {ui.say("Another…"), [&ui, accept] { ask_for(ui, {.title = ui.say("Model")}, accept); }});
  choose(ui, ui.say("Model"), std::move(choices));
}

void pick_priority(Ui& ui, Priority current, const std::function<void(Priority)>& accept) {
  std::vector<Choice> choices;
  for (const Priority priority : {Priority::high, Priority::normal, Priority::low}) {
    choices.push_back({ui.say(name_of(priority)), [accept, priority] { accept(priority); }});
  }
  choose(ui, ui.say("Priority"), std::move(choices), "", ui.say(name_of(current)));
}

app::TargetSpec spec_for(const Account& account) {
  return account.home.empty() ? app::TargetSpec{.agent = std::string(name_of(account.agent))}
                              : app::TargetSpec{.accounts = {account.name}};
}

void pick_account(Ui& ui, const std::function<void(const Account&)>& accept) {
  std::vector<Choice> choices;
  choices.reserve(all_agents.size());
  for (const Agent agent : all_agents) {
    const Account account{.name = std::string(name_of(agent)), .agent = agent};
    choices.push_back({account.name, [accept, account] { accept(account); }});
  }
  for (const Account& account : app::list_accounts(ui.context())) {
    if (!account.home.empty()) {
      choices.push_back({account.name + "  " + os::short_path(account.home),
                         [accept, account] { accept(account); }});
    }
  }
  choose(ui, ui.say("Agent"), std::move(choices));
}

}  // namespace cmdq::tui
