#include "core/os/paths.hpp"
#include "core/os/service.hpp"

namespace cmdq::os {
namespace {

Path agent_file(const Service& service) {
  return home_directory() / "Library/LaunchAgents" / (service.name + ".plist");
}

std::string login_domain() {
  return "gui/" + std::to_string(::getuid());
}

Finished launchctl(std::vector<std::string> words) {
  words.insert(words.begin(), "/bin/launchctl");
  return run({.argv = std::move(words)});
}

// launchd keeps what it has loaded, whatever becomes of the file, and refuses to load it again.
void unload(const Service& service) {
  const std::string target = login_domain() + '/' + service.name;
  if (launchctl({"bootout", target}).code == 0) {
    poll_until(std::chrono::seconds(25), [&] { return launchctl({"print", target}).code != 0; });
  }
}

std::string element(const std::string& tag, const std::string& value) {
  std::string xml = "<" + tag + ">";
  for (const char c : value) {
    xml += c == '&' || c == '<' ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return xml + "</" + tag + ">\n";
}

}  // namespace

Path install_service(const Service& service) {
  std::string plist =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n" +
      element("key", "Label") + element("string", service.name) +
      element("key", "ProgramArguments") + "<array>\n";
  // launchd has no environment files, so a shell reads it.
  for (const std::string& argument :
       std::vector<std::string>{"/bin/sh", "-c", R"(set -a; [ -f "$1" ] && . "$1"; exec "$2")",
                                "sh", service.environment_file, service.program}) {
    plist += element("string", argument);
  }
  plist += "</array>\n" + element("key", "EnvironmentVariables") + "<dict>\n";
  for (const auto& [name, value] : service.environment) {
    plist += element("key", name) + element("string", value);
  }
  plist += "</dict>\n" + element("key", "StandardErrorPath") + element("string", service.log) +
           "<key>RunAtLoad</key><true/>\n<key>AbandonProcessGroup</key><true/>\n"
           "<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>\n</dict></plist>\n";
  std::filesystem::create_directories(agent_file(service).parent_path());
  replace_file(agent_file(service), plist, Survive::power_cut);
  return agent_file(service);
}

bool is_installed(const Service& service) {
  const std::string plist = read_file(agent_file(service), std::size_t{1} << 20U).value_or("");
  return plist.find(element("string", service.program)) != std::string::npos &&
         plist.find(element("string", service.log)) != std::string::npos;
}

std::optional<std::string> start_service(const Service& service) {
  unload(service);
  const Finished finished = launchctl({"bootstrap", login_domain(), agent_file(service)});
  return finished.code == 0 ? std::nullopt : std::optional(finished.err);
}

bool remove_service(const Service& service) {
  // Unloading would end one that runs. That one is unloaded at logout, or by the next start.
  if (launchctl({"print", login_domain() + '/' + service.name}).out.find("state = running") ==
      std::string::npos) {
    unload(service);
  }
  return std::filesystem::remove(agent_file(service));
}

const char* service_advice() {
  return "A launchd agent runs only while you are logged in.";
}

}  // namespace cmdq::os
