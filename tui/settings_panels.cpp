#include "tui/settings_panels.hpp"

#include "app/sessions/naming.hpp"
#include "app/setup/first_use.hpp"
#include "app/setup/setup.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"
#include "tui/list_panel.hpp"

namespace cmdq::tui {
namespace {

using config::Setting;

// As `cmdq config set` takes it.
std::string as_typed(const config::Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : config::to_toml(value);
}

using Project = std::optional<std::string>;

const config::Settings& settings_of(Ui& ui, const Project& project) {
  return project ? ui.context().config().for_path(*project) : ui.settings();
}

Row heading_row(const std::string& title) {
  return {.left = {{title, Tone::accent, Face::bold}}, .is_heading = true};
}

void change(Ui& ui, const Setting& setting, const Project& project) {
  const config::Value value = setting.get(settings_of(ui, project));
  const std::string title(setting.key);
  const std::string help = ui.say(setting.help);
  if (const auto* flag = std::get_if<bool>(&value)) {
    const Handler toggle =
        [&ui, call = set_setting(setting.key, *flag ? "false" : "true", project)] { ui.run(call); };
    setting.is_grave() && !*flag ? ask_yes_or_no(ui, help, toggle) : toggle();
  } else if (const auto* list = std::get_if<config::List>(&value)) {
    ask_and_run(ui,
                {.title = title,
                 .hint = help + ' ' + ui.say("One on each line."),
                 .initial = text::join(*list, "\n"),
                 .kind = Answer::text},
                [&setting, project](const std::string& typed) {
                  config::List items = text::split(typed, '\n');
                  std::erase_if(items, text::is_blank);
                  return set_setting(setting.key, config::to_toml(items), project);
                });
  } else if (setting.choices.empty()) {
    ask_and_run(ui, {.title = title, .hint = help, .initial = as_typed(value)},
                [&setting, project](const std::string& typed) {
                  return set_setting(setting.key, typed, project);
                });
  } else {
    std::vector<Choice> choices;
    choices.reserve(setting.choices.size());
    for (const std::string_view choice : setting.choices) {
      choices.push_back(
          {std::string(choice),
           [&ui, call = set_setting(setting.key, std::string(choice), project)] { ui.run(call); }});
    }
    choose(ui, title, std::move(choices), help, as_typed(value));
  }
}

Row setting_row(Ui& ui, const Setting& setting, const Project& project) {
  const config::Value value = setting.get(settings_of(ui, project));
  const config::Value usual = project ? setting.get(ui.settings()) : setting.default_value;
  const std::string help = ui.say(setting.help);
  const auto* flag = std::get_if<bool>(&value);
  const std::string on_or_off = flag != nullptr && *flag ? ui.say("on") : ui.say("off");
  const std::string shown = flag != nullptr ? on_or_off
                                            : text::opening_line(as_typed(value), 24) +
                                                  (setting.key.ends_with("_secs") ? " s" : "");
  Row row{.id = std::string(setting.key),
          .left = {"  " + help.substr(0, std::min(help.find(". "), help.size() - 1))},
          .right = {{shown.empty() || shown == "[]" ? "-" : shown,
                     value == usual ? Tone::dim : Tone::accent}},
          .note = std::string(setting.key) + ": " + help,
          .offers = {{"enter", ui.say("Change"),
                      [&ui, &setting, project] { change(ui, setting, project); }}}};
  // For a project this would pin today's general value, which is no restoring.
  if (!project) {
    row.offers.push_back(
        {"delete", ui.say("Restore"),
         [&ui, restore = set_setting(setting.key, as_typed(usual))] { ui.run(restore); }});
  }
  return row;
}

Row service_row(Ui& ui, const std::shared_ptr<Handler>& reload) {
  const bool is_on = app::has_service(ui.context());
  const Call toggle = call(is_on ? app::remove_service : app::install_service)
                          .then(
                              [&ui, reload](const Words& said) {
                                (*reload)();
                                ui.tell(said.empty() ? "" : said.front());
                              },
                              Wait::until_done);
  return {.id = "service",
          .left = {"  " + ui.say("Start at login, so that tasks go on after a reboot")},
          .right = {{is_on ? ui.say("on") : ui.say("off"), is_on ? Tone::accent : Tone::dim}},
          .note = "cmdq service install",
          .offers = {{"enter", ui.say("Change"), [&ui, toggle] { ui.run(toggle); }}}};
}

void open_settings_of(Ui& ui, const Project& project) {
  const auto reload = std::make_shared<Handler>();
  const auto load = [&ui, project, reload] {
    std::vector<std::pair<std::string_view, std::vector<Row>>> groups;
    if (!project) {
      groups.push_back({"The queue", {service_row(ui, reload)}});
    }
    for (const Setting& setting : config::all_settings()) {
      if (!std::holds_alternative<Action>(setting.member) &&
          (!project || setting.is_per_project())) {
        const auto group = std::ranges::find(groups, group_of(setting),
                                             [](const auto& each) { return each.first; });
        (group != groups.end() ? *group
                               : groups.emplace_back(group_of(setting), std::vector<Row>()))
            .second.push_back(setting_row(ui, setting, project));
      }
    }
    std::vector<Row> rows;
    for (auto& [title, members] : groups) {
      rows.push_back(heading_row(ui.say(title)));
      std::ranges::move(members, std::back_inserter(rows));
    }
    return rows;
  };
  const Project other =
      project ? std::nullopt : std::optional(app::project_of(ui.context(), ui.folder()));
  const auto name_of = [&ui](const Project& scope) {
    return scope ? ui.say("Settings of {}", text::one_line(app::project_name(*scope)))
                 : ui.say("Settings");
  };
  *reload = open_list(ui, {.title = name_of(project),
                           .load = load,
                           .offers = {{"tab", name_of(other),
                                       [&ui, other] {
                                         ui.close_front();
                                         open_settings_of(ui, other);
                                       }},
                                      ui.offer(Action::help, [&ui] { open_keys(ui); })}});
}

Row key_row(const std::string& key, const std::string& label, Tone tone) {
  return {.id = label,
          .left = spread({{key.empty() ? "-" : key_label(key), tone, Face::bold}}, {}, 10) +
                  Line{label}};
}

Row shortcut_row(Ui& ui, const config::Shortcut& shortcut) {
  const std::string label = ui.say(shortcut.label);
  const auto assign = [&ui, &shortcut](const std::string& key) {
    ui.run(set_setting(shortcut.setting, key));
  };
  Row row = key_row(ui.key_of(shortcut.action), label, Tone::accent);
  row.id = shortcut.setting;
  row.left = spread(row.left, {}, 30) + Line{{ui.say(shortcut.help), Tone::dim}};
  row.note = shortcut.setting;
  row.offers = {{"enter", ui.say("Reassign"),
                 [&ui, label, assign] {
                   ask_for_key(ui, ui.say("Press the new key for: {}", label), assign);
                 }},
                {"backspace", ui.say("Clear"), [assign] { assign("none"); }},
                {"delete", ui.say("Restore"), [assign] { assign("default"); }}};
  return row;
}

void finish_welcome(Ui& ui) {
  ui.run(set_setting("ui.welcomed", "true"));
}

void offer_setup(Ui& ui) {
  if (!app::can_connect_claude(ui.context())) {
    finish_welcome(ui);
    return;
  }
  ask_yes_or_no(
      ui,
      ui.say("Connect Claude Code? That adds cmdq's plugin and status line to its settings, for /q "
             "and your usage. A status line of your own is kept, and `cmdq uninstall` undoes it."),
      [&ui] {
        finish_welcome(ui);
        ui.tell(ui.say("Connecting…"), Tone::dim);
        ui.run({.work =
                    [](app::Context& context) {
                      context.caller.agrees_to_everything = true;
                      app::connect_claude(context, std::nullopt);
                    },
                .then =
                    [&ui] {
                      ui.tell(ui.say(
                          "Connected. Restart your open Claude sessions to load the plugin."));
                    }});
      },
      [&ui] { finish_welcome(ui); });
}

void take_leeway(Ui& ui, app::Leeway leeway) {
  try {
    ui.run_now([leeway](app::Context& context) {
      context.caller.agrees_to_everything = true;  // welcome() has asked.
      app::choose_leeway(context, leeway);
    });
  } catch (const std::runtime_error&) {
    welcome(ui);
    throw;
  }
  offer_setup(ui);
}

}  // namespace

Call set_setting(std::string_view key, const std::string& value,
                 const std::optional<std::string>& project) {
  return call(app::set_setting, std::string(key), config::List{value}, project);
}

void open_settings(Ui& ui) {
  open_settings_of(ui, std::nullopt);
}

void open_keys(Ui& ui) {
  const auto load = [&ui] {
    std::vector<Row> rows;
    std::optional<config::KeyGroup> group;
    for (const config::Shortcut& shortcut : config::shortcuts) {
      if (std::exchange(group, shortcut.group) != shortcut.group) {
        rows.push_back(heading_row(
            ui.say(config::key_group_titles.at(static_cast<std::size_t>(shortcut.group)))));
      }
      rows.push_back(shortcut_row(ui, shortcut));
    }
    rows.push_back(heading_row(ui.say("Fixed")));
    for (const auto& [key, label] : std::vector<std::pair<std::string, std::string>>{
             {"enter", ui.say("Add to To Do; on a task, open it in place")},
             {"ctrl+r", ui.say("Add to the queue")},
             {"alt+enter", ui.say("New line")},
             {"tab", ui.say("Accept a suggestion; switch list")},
             {"/ @ #", ui.say("In the add bar: skills, files, attachment markers")},
             {"space", ui.say("Mark a task, to act on several together")},
             {"^D ^U", ui.say("Scroll the preview")},
             {"esc", ui.say("Back")},
             {"y a n", ui.say("On a card of the inbox: allow, allow always, refuse")},
             {"? ! m p", ui.say("On a card: side question, shell, model, pull request")},
             {"ctrl+c", ui.say("Quit")}}) {
      rows.push_back(key_row(key, label, Tone::dim));
    }
    return rows;
  };
  open_list(ui, {.title = ui.say("All keys"), .load = load});
}

void welcome(Ui& ui) {
  if (ui.settings().welcomed) {
    return;
  }
  if (app::is_leeway_chosen(ui.context())) {
    offer_setup(ui);
    return;
  }
  const Handler consent = [&ui] {
    ask_yes_or_no(
        ui,
        ui.say("A run could then do anything that you can, unwatched: delete files outside the "
               "project, push, or send your secrets away. Accept that?"),
        [&ui] { take_leeway(ui, app::Leeway::everything); }, [&ui] { welcome(ui); });
  };
  choose(ui, ui.say("Welcome to cmdq"),
         {{ui.say("Edit files, and run the commands that you allow"),
           [&ui] { take_leeway(ui, app::Leeway::edits); },
           ui.say("Any other command is denied, and the task waits for you. The safest.")},
          {ui.say("That, and most other commands inside Claude's sandbox"),
           [&ui] { take_leeway(ui, app::Leeway::sandbox); },
           ui.say("It blocks the network and writing outside the project. On Linux it needs "
                  "bubblewrap and socat.")},
          {ui.say("Everything, unchecked"), consent,
           ui.say("A mistake, or instructions hidden in a file or web page, could delete or leak "
                  "anything that you can reach.")}},
         ui.say("Runs work while you are away, so nobody can approve a tool call. With any "
                "choice a run can overwrite uncommitted work. What may they do?"));
}

}  // namespace cmdq::tui
