#pragma once

#include "api/json.hpp"
#include "app/outbox/plugin.hpp"

// What passes between the plugin and `cmdq held sync`, as JSON.
namespace cmdq::api {

// Throws std::invalid_argument.
app::plugin::Report parse_plugin_report(const std::string& text);
Json plugin_reply_json(const app::plugin::Reply& reply);

}  // namespace cmdq::api
