#pragma once

#include "app/context.hpp"
#include "core/queue/web_key.hpp"

// The web server, and who may use it. The comments name the file that has each operation.
namespace cmdq::app {

// server.cpp
struct WebServer {
  std::string url;
  std::string token;  // It lasts as long as the server does.
};
// Unless it is running.
WebServer start_web(Context& context, const std::optional<std::string>& port);
// False if it was not running.
bool stop_web(Context& context);
// Returns a link to open by hand if there is no browser to start.
std::optional<std::string> open_browser(Context& context, const WebServer& server);

struct Pairing {
  std::string url;
  WallTime expires_at{};
};
Pairing pair_device(Context& context, const std::optional<std::string>& name);

// keys.cpp
constexpr std::chrono::minutes life_of_a_code{5};
WebKey make_key(Context& context, WebKey::Kind kind, const std::string& name = "");
// For the server, when it starts and when it ends.
void end_local_keys(Context& context);
bool is_valid_key(Context& context, const std::string& secret);
// It uses the code up. Unset if that is unknown, used or too old.
std::optional<WebKey> exchange_code(Context& context, const std::string& code,
                                    const std::string& name);
std::vector<WebKey> list_devices(Context& context);
// By its number or its name. Returns those that are left.
std::vector<WebKey> revoke_device(Context& context, const std::string& which);

// files.cpp
struct Upload {
  std::string path;
};
// Keeps it for a day, under a path that `add` can be given.
Upload save_upload(Context& context, const std::string& name, const std::string& base64);

struct Download {
  std::string name;
  std::string type;  // Only a picture or a PDF has a type that a browser would show.
  std::string bytes;
};
Download as_download(const os::Path& file, const std::string& name);
Download download_attachment(Context& context, const std::string& session,
                             const std::string& which);

}  // namespace cmdq::app
