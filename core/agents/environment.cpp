#include "core/agents/environment.hpp"

namespace cmdq::agents {

void pass_on(const os::Environment& from, const std::vector<std::string>& names,
             os::Environment& to) {
  for (const std::string& name : names) {
    if (const auto found = from.find(name); found != from.end()) {
      to.insert_or_assign(name, found->second);
    }
  }
}

os::Environment common_environment(const os::Environment& broker) {
  os::Environment run;
  pass_on(broker, {"HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "SSH_AUTH_SOCK"}, run);
  pass_on(broker, {"LANG", "LANGUAGE", "TZ"}, run);
  pass_on(broker,
          {"CMDQ_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
           "XDG_RUNTIME_DIR"},
          run);
  pass_on(broker,
          {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy",
           "all_proxy", "no_proxy"},
          run);
  pass_on(broker,
          {"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE",
           "REQUESTS_CA_BUNDLE"},
          run);
  for (const auto& [name, value] : broker) {
    if (name.starts_with("LC_")) {
      run.emplace(name, value);
    }
  }
  return run;
}

}  // namespace cmdq::agents
