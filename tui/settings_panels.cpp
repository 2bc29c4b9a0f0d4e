#include "tui/settings_panels.hpp"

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

void change(Ui& ui, const Setting& setting) {
  const config::Value value = setting.get(ui.settings());
  const std::string title(setting.key);
  const std::string help = ui.say(setting.help);
  if (const auto* flag = std::get_if<bool>(&value)) {
    const Handler toggle = [&ui, call = set_setting(setting.key, *flag ? "false" : "true")] {
      ui.run(call);
    };
    // These cost money or give up a safeguard, so one stray key must not turn them on.
    const bool is_grave =
        title.ends_with("_billing") || title.ends_with("_consent") || title.ends_with("_overage");
    is_grave && !*flag ? ask_yes_or_no(ui, help, toggle) : toggle();
  } else if (const auto* list = std::get_if<config::List>(&value)) {
    ask_and_run(ui,
                {.title = title,
                 .hint = help + ' ' + ui.say("One on each line."),
                 .initial = text::join(*list, "\n"),
                 .kind = Answer::text},
                [&setting](const std::string& typed) {
                  config::List items = text::split(typed, '\n');
                  std::erase_if(items, text::is_blank);
                  return set_setting(setting.key, config::to_toml(items));
                });
  } else if (setting.choices.empty()) {
    ask_and_run(ui, {.title = title, .hint = help, .initial = as_typed(value)},
                [&setting](const std::string& typed) { return set_setting(setting.key, typed); });
  } else {
    std::vector<Choice> choices;
    choices.reserve(setting.choices.size());
    for (const std::string_view choice : setting.choices) {
      choices.push_back(
          {std::string(choice),
           [&ui, call = set_setting(setting.key, std::string(choice))] { ui.run(call); }});
    }
    choose(ui, title, std::move(choices), help, as_typed(value));
  }
}

Row key_row(const std::string& key, const std::string& label, Tone tone) {
  return {.id = label,
          .left = spread({{key.empty() ? "-" : key_label(key), tone, Face::bold}}, {}, 12) +
                  Line{label}};
}

Row shortcut_row(Ui& ui, const config::Shortcut& shortcut) {
  const std::string label = ui.say(shortcut.label);
  const auto assign = [&ui, &shortcut](const std::string& key) {
    ui.run(set_setting(shortcut.setting, key));
  };
  Row row = key_row(ui.key_of(shortcut.action), label, Tone::accent);
  row.id = shortcut.setting;
  row.right = {{shortcut.setting, Tone::dim}};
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

void ask_for_budget(Ui& ui) {
  if (app::is_budget_chosen(ui.context())) {
    offer_setup(ui);
    return;
  }
  const Request weekly{.title = ui.say("What share of the week is yours?"),
                       .hint = ui.say("A percentage that the queue leaves alone. Enter for none.")};
  ask_for(ui,
          {.title = ui.say("When are you back each day?"),
           .hint = ui.say("Such as 09:00. The queue leaves you most of that 5-hour window, and "
                          "sends a digest then. Enter for no time.")},
          [&ui, weekly](const std::string& time) {
            ui.run_now(call(app::choose_back_at, time).work);
            ask_for(ui, weekly, [&ui](const std::string& share) {
              ui.run_now(call(app::choose_weekly_reserve, share).work);
              offer_setup(ui);
            });
          });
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
  ask_for_budget(ui);
}

}  // namespace

Call set_setting(std::string_view key, const std::string& value) {
  return call(app::set_setting, std::string(key), config::List{value}, std::nullopt);
}

void open_settings(Ui& ui) {
  const auto load = [&ui] {
    std::vector<Row> rows;
    for (const Setting& setting : config::all_settings()) {
      if (std::holds_alternative<Action>(setting.member)) {
        continue;
      }
      const config::Value value = setting.get(ui.settings());
      rows.push_back(
          {.id = std::string(setting.key),
           .left = spread({setting.key}, {}, 30) +
                   Line{{text::one_line(as_typed(value)),
                         value == setting.default_value ? Tone::dim : Tone::accent}},
           .note = ui.say(setting.help),
           .offers = {{"enter", ui.say("Change"), [&ui, &setting] { change(ui, setting); }},
                      {"delete", ui.say("Restore"), [&ui, &setting] {
                         ui.run(set_setting(setting.key, as_typed(setting.default_value)));
                       }}}});
    }
    return rows;
  };
  open_list(ui, {.title = ui.say("Settings"),
                 .load = load,
                 .offers = {ui.offer(Action::help, [&ui] { open_keys(ui); })}});
}

void open_keys(Ui& ui) {
  const auto load = [&ui] {
    std::vector<Row> rows;
    const auto heading = [&](const std::string& title) {
      rows.push_back({.left = {{title, Tone::dim, Face::bold}}, .is_heading = true});
    };
    for (const bool is_for_typing : {false, true}) {
      heading(is_for_typing ? ui.say("In the add bar") : ui.say("Lists and panels"));
      for (const config::Shortcut& shortcut : config::shortcuts) {
        if (shortcut.is_for_typing == is_for_typing) {
          rows.push_back(shortcut_row(ui, shortcut));
        }
      }
    }
    heading(ui.say("Fixed"));
    for (const auto& [key, label] : std::vector<std::pair<std::string, std::string>>{
             {"enter", ui.say("Add to To Do; on a task, open it in place")},
             {"ctrl+r", ui.say("Add to the queue")},
             {"alt+enter", ui.say("New line")},
             {"tab", ui.say("Accept a suggestion; switch list")},
             {"/ @ #", ui.say("In the add bar: skills, files, attachment markers")},
             {"esc", ui.say("Back")},
             {"y n Space", ui.say("On a card of the inbox: allow, refuse, skip")},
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
    ask_for_budget(ui);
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
