#pragma once

#include <string>

namespace cmdq::web {

// Publishes {"url", "title", "message", "click"}. Throws if the topic's server does not take it.
void send_to_ntfy(const std::string& order);

}  // namespace cmdq::web
