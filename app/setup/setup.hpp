#pragma once

#include "app/setup/checkup.hpp"
#include "app/setup/version.hpp"

// Settings, the connection to Claude Code, the service and updates.
namespace cmdq::app {

// settings.cpp. Unlike Context::config(), this throws if the file is broken.
config::Settings read_settings(Context& context, const std::optional<std::string>& directory);
// With a directory, for that project alone.
config::Change set_setting(Context& context, const std::string& key, const config::List& words,
                           const std::optional<std::string>& directory);

// connection.cpp. Both need consent, and return what they have changed.
struct SetupChanges {
  std::vector<Message> changes;
  Message plan;  // The same as one text; empty if there was nothing to do.
};
// `segment` says whether to add cmdq's to a status line of the person's own.
SetupChanges connect_claude(Context& context, std::optional<bool> segment);
SetupChanges disconnect_claude(Context& context);
// Claude Code is installed, and has no plugin of cmdq's.
bool can_connect_claude(Context& context);

// service.cpp. Both return a sentence for each thing to know.
std::vector<std::string> install_service(Context& context);
std::vector<std::string> remove_service(Context& context);
bool has_service(Context& context);

// installation.cpp
enum class Way : std::uint8_t { unknown, git, archive, npm, brew, deb };
constexpr std::array<std::string_view, 6> names_of(Way /*tag*/) {
  return {"unknown", "git", "archive", "npm", "brew", "deb"};
}
// How these programs were installed, as their installer has noted.
struct Installation {
  static Installation own();

  Way way = Way::unknown;
  std::optional<std::string> source;  // The git address, or where the archives are.
  os::Path prefix;
};
// Disconnects Claude Code, stops all of cmdq and deletes its programs. Tasks and settings stay. The
// last of the changes says what is left.
SetupChanges remove_cmdq(Context& context);

// releases.cpp
enum class UpdateStatus : std::uint8_t { packaged, current, available, updated };
constexpr std::array<std::string_view, 4> names_of(UpdateStatus /*tag*/) {
  return {"packaged", "current", "available", "updated"};
}
struct Update {
  UpdateStatus status = UpdateStatus::packaged;
  Installation installation;
  std::optional<std::string> newest;  // Of its archives, or its tags such as v1.2.3.

  Message news() const;
  // What to do instead, where cmdq does not update itself.
  Message advice() const;
  // What installing it needs consent to.
  Message warning() const;
};
// These two are all of cmdq that uses the network.
Update look_for_update(Context& context);
// Fetches or builds it, and installs it over this one. The installer gets `terminal` as its
// standard descriptors.
Update install_update(Context& context, Update update, const std::vector<int>& terminal);

}  // namespace cmdq::app
