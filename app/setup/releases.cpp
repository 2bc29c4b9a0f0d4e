#include "app/setup/setup.hpp"
#include "core/git/git.hpp"
#include "core/language/refusal.hpp"
#include "core/os/socket.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

bool is_version(std::string_view word) {
  const std::vector<std::string> parts = text::split(word, '.');
  return parts.size() == 3 && std::ranges::all_of(parts, [](const std::string& part) {
           return text::parse_number<unsigned>(part).has_value();
         });
}

std::optional<std::string> newest_tag(const std::string& source) {
  constexpr std::string_view tags = "\trefs/tags/";
  std::optional<std::string> newest;
  for (const std::string& line :
       text::split(git::Git("/", std::chrono::minutes(1))
                       .run({"ls-remote", "--tags", "--refs", "--", source}),
                   '\n')) {
    const std::string tag = line.substr(line.find(tags) + tags.size());
    const std::string version = tag.substr(1);
    if (tag.starts_with('v') && is_version(version) &&
        (!newest || version_numbers(version) > version_numbers(*newest))) {
      newest = version;
    }
  }
  return newest;
}

os::Command installer(const Context& context, const Installation& installation,
                      const std::vector<std::string>& options) {
  os::Command command{.argv = {"/bin/sh", os::shared_file("install.sh"), "--from",
                               installation.source.value_or("")},
                      .environment = context.caller.environment};
  std::ranges::copy(options, std::back_inserter(command.argv));
  return command;
}

std::string newest_archive(const Context& context, const Installation& installation) {
  const os::Finished found = os::run(installer(context, installation, {"--newest"}));
  if (found.code != 0) {
    throw Refusal(verbatim(text::one_line(found.err)));
  }
  return std::string(text::trim(found.out));
}

os::Command build_of_tag(const Context& context, const Update& update, const os::Path& checkout) {
  const std::string source = update.installation.source.value_or("");
  // Not `git clone --branch`, which would prefer a branch of the same name.
  const git::Git git(checkout, std::chrono::minutes(10));
  const std::string tag = "refs/tags/v" + update.newest.value_or("");
  git.run({"init", "--quiet"});
  git.run({"fetch", "--quiet", "--depth", "1", "--", source, tag + ':' + tag});
  git.run({"checkout", "--quiet", "--detach", tag});
  os::Command command{.argv = {checkout / "scripts/install", update.installation.prefix},
                      .environment = context.caller.environment,
                      .directory = checkout};
  command.environment["CMDQ_SOURCE"] = source;
  return command;
}

}  // namespace

Message Update::advice() const {
  const std::map<Way, std::string> commands{{Way::npm, "npm install -g NEWER_PACKAGES"},
                                            {Way::brew, "brew upgrade cmdq"},
                                            {Way::deb, "sudo apt install ./cmdq_VERSION_ARCH.deb"}};
  return commands.contains(installation.way)
             ? message("update_with_manager",
                       "cmdq {} belongs to your package manager. Update it from where you got it, "
                       "as with `{}`. Running tasks go on.",
                       own_version(), commands.at(installation.way))
             : message("update_by_hand",
                       "cmdq {} does not know where it came from. Run the newer release's "
                       "install.sh, or use your package manager.",
                       own_version());
}

Message Update::news() const {
  return message("update_news", "This is cmdq {}, and {} has {}.", own_version(),
                 installation.source.value_or(""), newest.value_or(""));
}

Message Update::warning() const {
  if (installation.way == Way::archive) {
    return message("update_is_quick", "{} Running tasks go on while it is installed.", news());
  }
  return message(
      "update_takes_time",
      "{} Building it takes some minutes and may install system packages; running tasks go on.",
      news());
}

Update look_for_update(Context& context) {
  context.caller.require_outside_run();
  Update update{.installation = Installation::own()};
  const auto& source = update.installation.source;
  if (!source) {
    return update;
  }
  try {
    update.newest = update.installation.way == Way::git
                        ? newest_tag(*source)
                        : newest_archive(context, update.installation);
  } catch (const std::runtime_error& error) {
    throw Refusal(message(
        "releases_unreadable",
        "cannot read the releases of {}. {} If they have moved, install cmdq again from there.",
        *source, why(error)));
  }
  update.status = version_numbers(update.newest.value_or("")) > version_numbers(own_version())
                      ? UpdateStatus::available
                      : UpdateStatus::current;
  return update;
}

Update install_update(Context& context, Update update, const std::vector<int>& terminal) {
  context.caller.require_outside_run();
  context.caller.require_consent(update.warning());
  const os::Path programs = os::sibling_program("cmdq").parent_path();
  if (::access(programs.c_str(), W_OK) != 0) {
    throw Refusal(message("programs_not_writable",
                          "you cannot write in {}. Run `cmdq update` as its owner.", programs));
  }
  const std::string source = update.installation.source.value_or("");
  const std::string version = update.newest.value_or("");
  const os::TemporaryDirectory checkout;
  os::Command command = update.installation.way == Way::git
                            ? build_of_tag(context, update, checkout.path())
                            : installer(context, update.installation,
                                        {"--prefix", update.installation.prefix, "--no-setup"});
  command.fds = terminal;
  if (os::run_in_foreground(command) != 0) {
    throw Refusal(message("update_failed",
                          "cmdq {} could not be installed; the output above says why.", version));
  }
  const std::string installed(text::trim(os::run({.argv = {programs / "cmdq", "--version"}}).out));
  if (installed != "cmdq " + version && update.installation.way == Way::git) {
    throw Refusal(message("tag_mismatch", "the tag {} has installed {}. Tell whoever keeps {}.",
                          'v' + version, installed, source));
  }
  os::ring(context.paths().socket());  // The broker then hands over to the new one.
  update.status = UpdateStatus::updated;
  return update;
}

}  // namespace cmdq::app
