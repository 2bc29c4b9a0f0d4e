#include "cli/tui/settings_panels.hpp"

#include "cli/budgets.hpp"
#include "cli/client.hpp"
#include "cli/permissions.hpp"
#include "cli/tui/dialogs.hpp"
#include "cli/tui/list_panel.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

using config::Setting;

Call set(std::string_view key, const std::string& value) {
  return {{"config", "set", std::string(key), "--", value}};
}

// As `cmdq config set` takes it.
std::string as_typed(const config::Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : config::to_toml(value);
}

void change(Desk& desk, const Setting& setting) {
  const config::Value value = setting.get(desk.settings());
  const std::string title(setting.key);
  const std::string help = desk.say(setting.help);
  if (const auto* flag = std::get_if<bool>(&value)) {
    const Handler toggle = [&desk, call = set(setting.key, *flag ? "false" : "true")] {
      desk.run(call);
    };
    // These cost money or give up a safeguard, so one stray key must not turn them on.
    const bool is_grave =
        title.ends_with("_billing") || title.ends_with("_consent") || title.ends_with("_overage");
    is_grave && !*flag ? ask_yes_or_no(desk, help, toggle) : toggle();
  } else if (const auto* list = std::get_if<config::List>(&value)) {
    ask_and_run(desk,
                {.title = title,
                 .hint = help + ' ' + desk.say("One on each line."),
                 .initial = text::join(*list, "\n"),
                 .kind = Answer::text},
                [&setting](const std::string& typed) {
                  config::List items = text::split(typed, '\n');
                  std::erase_if(items, text::is_blank);
                  return set(setting.key, config::to_toml(items));
                });
  } else if (setting.choices.empty()) {
    ask_and_run(desk, {.title = title, .hint = help, .initial = as_typed(value)},
                [&setting](const std::string& typed) { return set(setting.key, typed); });
  } else {
    std::vector<Choice> choices;
    choices.reserve(setting.choices.size());
    for (const std::string_view choice : setting.choices) {
      choices.push_back(
          {std::string(choice),
           [&desk, call = set(setting.key, std::string(choice))] { desk.run(call); }});
    }
    choose(desk, title, std::move(choices), help, as_typed(value));
  }
}

Row key_row(const std::string& key, const std::string& label, Tone tone) {
  return {.id = label,
          .left = spread({{key.empty() ? "-" : key_label(key), tone, Face::bold}}, {}, 12) +
                  Line{label}};
}

Row shortcut_row(Desk& desk, const config::Shortcut& shortcut) {
  const std::string label = desk.say(shortcut.label);
  const auto assign = [&desk, &shortcut](const std::string& key) {
    desk.run(set(shortcut.setting, key));
  };
  Row row = key_row(desk.key_of(shortcut.action), label, Tone::accent);
  row.id = shortcut.setting;
  row.right = {{shortcut.setting, Tone::dim}};
  row.offers = {{"enter", desk.say("Reassign"),
                 [&desk, label, assign] {
                   ask_for_key(desk, desk.say("Press the new key for: {}", label), assign);
                 }},
                {"backspace", desk.say("Clear"), [assign] { assign("none"); }},
                {"delete", desk.say("Restore"), [assign] { assign("default"); }}};
  return row;
}

void finish_welcome(Desk& desk) {
  desk.run(set("ui.welcomed", "true"));
}

void offer_setup(Desk& desk) {
  if (agents::claude::is_plugin_installed(client_files().directory) ||
      !client_setup(desk.context(), Agent::claude)) {
    finish_welcome(desk);
    return;
  }
  ask_yes_or_no(
      desk,
      desk.say(
          "Connect Claude Code? That adds cmdq's plugin and status line to its settings, for /q "
          "and your usage. A status line of your own is kept, and `cmdq uninstall` undoes it."),
      [&desk] {
        finish_welcome(desk);
        desk.tell(desk.say("Connecting…"), Tone::dim);
        desk.run({.words = {"setup", "--yes"}, .then = [&desk](const std::string& /*output*/) {
                    desk.tell(desk.say(
                        "Connected. Restart your open Claude sessions to load the plugin."));
                  }});
      },
      [&desk] { finish_welcome(desk); });
}

void ask_for_budget(Desk& desk) {
  if (is_budget_chosen(desk.context())) {
    offer_setup(desk);
    return;
  }
  const auto save = [&desk](const config::Change& change) {
    Context().change_config({change});
    desk.catch_up();
  };
  const Request weekly{
      .title = desk.say("What share of the week is yours?"),
      .hint = desk.say("A percentage that the queue leaves alone. Enter for none.")};
  ask_for(desk,
          {.title = desk.say("When are you back each day?"),
           .hint = desk.say("Such as 09:00. The queue leaves you most of that 5-hour window, and "
                            "sends a digest then. Enter for no time.")},
          [&desk, save, weekly](const std::string& time) {
            save(back_at_change(time));
            ask_for(desk, weekly, [&desk, save](const std::string& share) {
              save(weekly_reserve_change(share));
              offer_setup(desk);
            });
          });
}

void take_leeway(Desk& desk, Leeway leeway) {
  Context agreed;
  agreed.yes = true;
  try {
    choose_leeway(agreed, leeway);
  } catch (const std::runtime_error&) {
    welcome(desk);
    throw;
  }
  desk.catch_up();
  ask_for_budget(desk);
}

}  // namespace

void open_settings(Desk& desk) {
  const auto load = [&desk] {
    std::vector<Row> rows;
    for (const Setting& setting : config::all_settings()) {
      if (std::holds_alternative<Action>(setting.member)) {
        continue;
      }
      const config::Value value = setting.get(desk.settings());
      rows.push_back(
          {.id = std::string(setting.key),
           .left = spread({setting.key}, {}, 30) +
                   Line{{text::one_line(as_typed(value)),
                         value == setting.default_value ? Tone::dim : Tone::accent}},
           .note = desk.say(setting.help),
           .offers = {{"enter", desk.say("Change"), [&desk, &setting] { change(desk, setting); }},
                      {"delete", desk.say("Restore"), [&desk, &setting] {
                         desk.run(set(setting.key, as_typed(setting.default_value)));
                       }}}});
    }
    return rows;
  };
  open_list(desk, {.title = desk.say("Settings"),
                   .load = load,
                   .offers = {desk.offer(Action::help, [&desk] { open_keys(desk); })}});
}

void open_keys(Desk& desk) {
  const auto load = [&desk] {
    std::vector<Row> rows;
    const auto heading = [&](const std::string& title) {
      rows.push_back({.left = {{title, Tone::dim, Face::bold}}, .is_heading = true});
    };
    for (const bool is_for_typing : {false, true}) {
      heading(is_for_typing ? desk.say("In the add bar") : desk.say("Lists and panels"));
      for (const config::Shortcut& shortcut : config::shortcuts) {
        if (shortcut.is_for_typing == is_for_typing) {
          rows.push_back(shortcut_row(desk, shortcut));
        }
      }
    }
    heading(desk.say("Fixed"));
    for (const auto& [key, label] : std::vector<std::pair<std::string, std::string>>{
             {"enter", desk.say("Add to To Do; on a card, open it in place")},
             {"ctrl+r", desk.say("Add to the queue")},
             {"alt+enter", desk.say("New line")},
             {"tab", desk.say("Accept a suggestion; switch list")},
             {"/ @ #", desk.say("In the add bar: skills, files, attachment markers")},
             {"esc", desk.say("Back")},
             {"y n Space", desk.say("On a card of the inbox: allow, refuse, skip")},
             {"ctrl+c", desk.say("Quit")}}) {
      rows.push_back(key_row(key, label, Tone::dim));
    }
    return rows;
  };
  open_list(desk, {.title = desk.say("All keys"), .load = load});
}

void welcome(Desk& desk) {
  if (desk.settings().welcomed) {
    return;
  }
  if (is_leeway_chosen(desk.context())) {
    ask_for_budget(desk);
    return;
  }
  const Handler consent = [&desk] {
    ask_yes_or_no(
        desk,
        desk.say("A run could then do anything that you can, unwatched: delete files outside the "
                 "project, push, or send your secrets away. Accept that?"),
        [&desk] { take_leeway(desk, Leeway::everything); }, [&desk] { welcome(desk); });
  };
  choose(desk, desk.say("Welcome to cmdq"),
         {{desk.say("Edit files, and run the commands that you allow"),
           [&desk] { take_leeway(desk, Leeway::edits); },
           desk.say("Any other command is denied, and the task waits for you. The safest.")},
          {desk.say("That, and most other commands inside Claude's sandbox"),
           [&desk] { take_leeway(desk, Leeway::sandbox); },
           desk.say("It blocks the network and writing outside the project. On Linux it needs "
                    "bubblewrap and socat.")},
          {desk.say("Everything, unchecked"), consent,
           desk.say("A mistake, or instructions hidden in a file or web page, could delete or leak "
                    "anything that you can reach.")}},
         desk.say("Runs work while you are away, so nobody can approve a tool call. With any "
                  "choice a run can overwrite uncommitted work. What may they do?"));
}

}  // namespace cmdq::cli::tui
