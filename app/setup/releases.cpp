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

std::optional<std::string> newest_release(const std::string& source) {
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

}  // namespace

std::string_view own_version() {
  return CMDQ_VERSION;
}

std::vector<int> version_numbers(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string& part : text::split(version, '.')) {
    numbers.push_back(text::parse_number<int>(part).value_or(0));
  }
  return numbers;
}

std::optional<std::string> installed_source() {
  const std::string source(text::trim(os::read_file(os::shared_file("source"), 4096).value_or("")));
  return source.empty() ? std::nullopt : std::optional(source);
}

Message Update::news() const {
  return message("update_news", "This is cmdq {}, and {} has {}.", own_version(),
                 source.value_or(""), newest.value_or(""));
}

Message Update::warning() const {
  return message(
      "update_takes_time",
      "{} Building it takes some minutes and may install Debian packages; running tasks go on.",
      news());
}

Update look_for_update(Context& context) {
  context.caller.require_outside_run();
  Update update{.source = installed_source()};
  if (!update.source) {
    return update;
  }
  try {
    update.newest = newest_release(*update.source);
  } catch (const std::runtime_error& error) {
    throw Refusal(message(
        "releases_unreadable",
        "cannot read the releases of {}. {} If it has moved, run scripts/install in a new clone.",
        update.source.value_or(""), why(error)));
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
  const std::string source = update.source.value_or("");
  const std::string version = update.newest.value_or("");
  const os::TemporaryDirectory checkout;
  // Not `git clone --branch`, which would prefer a branch of the same name.
  const git::Git git(checkout.path(), std::chrono::minutes(10));
  const std::string tag = "refs/tags/v" + version;
  git.run({"init", "--quiet"});
  git.run({"fetch", "--quiet", "--depth", "1", "--", source, tag + ':' + tag});
  git.run({"checkout", "--quiet", "--detach", tag});

  os::Environment environment = context.caller.environment;
  environment["CMDQ_SOURCE"] = source;
  if (os::run_in_foreground({.argv = {checkout.path() / "scripts/install", programs.parent_path()},
                             .environment = std::move(environment),
                             .directory = checkout.path(),
                             .fds = terminal}) != 0) {
    throw Refusal(message("update_failed",
                          "cmdq {} could not be installed; the output above says why.", version));
  }
  const std::string installed(text::trim(os::run({.argv = {programs / "cmdq", "--version"}}).out));
  if (installed != "cmdq " + version) {
    throw Refusal(message("tag_mismatch", "the tag {} has installed {}. Tell whoever keeps {}.",
                          'v' + version, installed, source));
  }
  os::ring(context.paths().socket());  // The broker then hands over to the new one.
  update.status = UpdateStatus::updated;
  return update;
}

}  // namespace cmdq::app
