#include "cli/tui/update_offer.hpp"

#include <nlohmann/json.hpp>

#include "cli/releases.hpp"
#include "cli/tui/dialogs.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli::tui {
namespace {

constexpr const char* looked_at = "update_looked_at";
constexpr const char* found = "update_found";
constexpr const char* offered = "update_offered";

bool is_look_due(Desk& desk) {
  const WallTime last{
      Millis(text::parse_number<Millis::rep>(desk.store().screen_state(looked_at)).value_or(0))};
  return std::chrono::abs(now() - last) >= std::chrono::hours(6);
}

// Only a look that has ended counts, or a screen that is open for a moment would use it up.
void record_look(Desk& desk, const os::Finished& finished) {
  desk.store().save_screen_state(looked_at, std::to_string(now().time_since_epoch().count()));
  if (finished.code != 0) {
    return;  // No news: the machine may be offline.
  }
  if (const auto newest = nlohmann::json::parse(finished.out).at("newest"); newest.is_string()) {
    desk.store().save_screen_state(found, newest);
  }
}

void offer_if_new(Desk& desk) {
  const std::string version = desk.store().screen_state(found);
  if (version_numbers(version) <= version_numbers(own_version()) ||
      version == desk.store().screen_state(offered)) {
    return;
  }
  desk.store().save_screen_state(offered, version);
  choose(
      desk, desk.say("cmdq {} is out", version),
      {{desk.say("Postpone"), [] {},
        desk.say("It is not offered again. `cmdq update` installs it at any time.")},
       {desk.say("Install it now"), [&desk] { desk.run_in_front({"update", "--yes"}); },
        desk.say("It takes some minutes, and running tasks go on. Then open the screen again.")}});
}

}  // namespace

void UpdateOffer::tend(Desk& desk, bool is_at_rest) {
  if (!desk.settings().update_check) {
    return;
  }
  if (!is_looking_ && is_look_due(desk)) {
    is_looking_ = true;
    desk.jobs.run({"update", "--check", "--json"}, "", Millis::zero(),
                  [this, &desk](const os::Finished& finished) {
                    is_looking_ = false;
                    record_look(desk, finished);
                  });
  }
  if (is_at_rest && desk.layers.size() == 1) {
    offer_if_new(desk);
  }
}

}  // namespace cmdq::cli::tui
