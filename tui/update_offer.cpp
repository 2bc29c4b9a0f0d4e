#include "tui/update_offer.hpp"

#include "app/setup/setup.hpp"
#include "core/text/text.hpp"
#include "tui/dialogs.hpp"

namespace cmdq::tui {
namespace {

constexpr const char* looked_at = "update_looked_at";
constexpr const char* found = "update_found";
constexpr const char* offered = "update_offered";

bool is_look_due(Ui& ui) {
  const WallTime last{Millis(
      text::parse_number<Millis::rep>(app::remembered(ui.context(), looked_at)).value_or(0))};
  return std::chrono::abs(now() - last) >= std::chrono::hours(6);
}

void install_newest(app::Context& context) {
  context.caller.agrees_to_everything = true;  // The offer has said what it takes.
  if (const app::Update update = app::look_for_update(context);
      update.status == app::UpdateStatus::available) {
    app::install_update(context, update, {});
  }
}

void offer_if_new(Ui& ui) {
  const std::string version = app::remembered(ui.context(), found);
  if (app::version_numbers(version) <= app::version_numbers(app::own_version()) ||
      version == app::remembered(ui.context(), offered)) {
    return;
  }
  app::remember(ui.context(), offered, version);
  choose(ui, ui.say("cmdq {} is out", version),
         {{ui.say("Postpone"), [] {},
           ui.say("It is not offered again. `cmdq update` installs it at any time.")},
          {ui.say("Install it now"), [&ui] { ui.run_in_front(install_newest); },
           ui.say("Running tasks go on. From source it takes some minutes. Then open the screen "
                  "again.")}});
}

}  // namespace

void UpdateOffer::tend(Ui& ui, bool is_at_rest) {
  if (!ui.settings().update_check) {
    return;
  }
  if (!is_looking_ && is_look_due(ui)) {
    is_looking_ = true;
    // Only a look that has ended counts, or a screen that is open for a moment would use it up.
    const Handler end_look = [this, &ui] {
      is_looking_ = false;
      app::remember(ui.context(), looked_at, std::to_string(now().time_since_epoch().count()));
    };
    Call look = call(app::look_for_update)
                    .then(
                        [&ui, end_look](const app::Update& update) {
                          end_look();
                          app::remember(ui.context(), found, update.newest.value_or(""));
                        },
                        Wait::not_at_all);
    look.if_refused = end_look;  // The machine may be offline.
    look.is_quiet = true;
    look.may_be_cut_off = true;
    ui.run(look);
  }
  if (is_at_rest && ui.layers.size() == 1) {
    offer_if_new(ui);
  }
}

}  // namespace cmdq::tui
