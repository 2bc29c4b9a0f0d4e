#include "core/agents/interactive/permit.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/agents/claude/rules.hpp"
#include "core/text/json.hpp"

namespace cmdq::agents {
namespace {

using nlohmann::json;

Denial parse_request(std::string_view text) {
  const json request = json::parse(text::mended_json(text));
  const json& input = request.at("tool_input");
  const auto* field = std::ranges::find_if(
      claude::subject_fields, [&](std::string_view name) { return input.contains(name); });
  return claude::make_denial(
      request.at("tool_name"),
      field == claude::subject_fields.end() ? "" : input.value(std::string(*field), ""),
      request.value("cwd", ""));
}

}  // namespace

std::string answer_permission_request(std::string_view request, std::string_view rules) {
  try {
    const Denial call = parse_request(request);
    const auto granted = json::parse(rules).get<std::vector<std::string>>();
    if (call.rules.empty() || std::ranges::find(granted, call.rules.front()) == granted.end()) {
      return "";
    }
    return R"({"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}})";
  } catch (const json::exception&) {
    return "";
  }
}

}  // namespace cmdq::agents
