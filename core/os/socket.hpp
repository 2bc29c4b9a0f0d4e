#pragma once

#include <string_view>

#include "core/os/files.hpp"

// The broker's socket carries no data about tasks. A connection's closing is the bell. A client
// that sends `watch_request` is sent one byte after the next pass, and one after each change.
namespace cmdq::os {

// The protocol's version. The broker hangs up on any other byte.
constexpr std::string_view watch_request = "1";

// Replaces whatever is at `path`, so call it only with the broker's lock held.
Fd listen_on(const Path& path);
// Not open if nobody is waiting.
Fd accept_from(int listener);
// Not open if nobody is listening.
Fd connect_to(const Path& path);
// Connects and hangs up. It never waits, and does nothing if nobody is listening.
void ring(const Path& path);
// False if the other end has gone.
bool send_bytes(int socket, std::string_view bytes);
// Whatever has arrived, without waiting. Unset once the other end has gone.
std::optional<std::string> receive(int socket);

}  // namespace cmdq::os
