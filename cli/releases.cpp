#include "cli/releases.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "core/git/git.hpp"
#include "core/language/refusal.hpp"
#include "core/os/paths.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

bool is_version(std::string_view word) {
  const std::vector<std::string> parts = text::split(word, '.');
  return parts.size() == 3 && std::ranges::all_of(parts, [](const std::string& part) {
           return text::parse_number<unsigned>(part).has_value();
         });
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

std::optional<Release> newest_release(const std::string& source) {
  constexpr std::string_view tags = "\trefs/tags/";
  std::optional<Release> newest;
  for (const std::string& line :
       text::split(git::Git("/", std::chrono::minutes(1))
                       .run({"ls-remote", "--tags", "--refs", "--", source}),
                   '\n')) {
    const std::string tag = line.substr(line.find(tags) + tags.size());
    const std::string version = tag.substr(1);
    if (tag.starts_with('v') && is_version(version) &&
        (!newest || version_numbers(version) > version_numbers(newest->version))) {
      newest = {.tag = tag, .version = version};
    }
  }
  return newest;
}

void install_release(const std::string& source, const Release& release, int progress) {
  const os::Path programs = os::sibling_program("cmdq").parent_path();
  if (::access(programs.c_str(), W_OK) != 0) {
    throw Refusal(message("programs_not_writable",
                          "you cannot write in {}. Run `cmdq update` as its owner.",
                          programs.string()));
  }
  const os::TemporaryDirectory checkout;
  // Not `git clone --branch`, which would prefer a branch of the same name.
  const git::Git git(checkout.path(), std::chrono::minutes(10));
  const std::string tag = "refs/tags/" + release.tag;
  git.run({"init", "--quiet"});
  git.run({"fetch", "--quiet", "--depth", "1", "--", source, tag + ':' + tag});
  git.run({"checkout", "--quiet", "--detach", tag});
  // Ctrl-C ends only the installer, so that the checkout is still removed.
  const os::Fd interrupts = os::signal_pipe({SIGINT});
  os::Environment environment = os::current_environment();
  environment["CMDQ_SOURCE"] = source;
  if (os::wait_for_exit(
          os::spawn({.argv = {checkout.path() / "scripts/install", programs.parent_path()},
                     .environment = std::move(environment),
                     .directory = checkout.path(),
                     .fds = {STDIN_FILENO, progress, progress},
                     .lifetime = os::Lifetime::in_foreground})) != 0) {
    throw Refusal(message("update_failed",
                          "cmdq {} could not be installed; the output above says why.",
                          release.version));
  }
  const std::string installed(text::trim(os::run({.argv = {programs / "cmdq", "--version"}}).out));
  if (installed != "cmdq " + release.version) {
    throw Refusal(message("tag_mismatch", "the tag {} has installed {}. Tell whoever keeps {}.",
                          release.tag, installed, source));
  }
}

}  // namespace cmdq::cli
