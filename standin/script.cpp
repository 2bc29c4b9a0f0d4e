#include "standin/script.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cmdq::standin {
namespace {

using nlohmann::json;

Step parse_step(const json& step) {
  const Step defaults;
  return {.text = step.value("text", defaults.text),
          .outcome = step.value("outcome", defaults.outcome),
          .summary = step.value("summary", ""),
          .prose = step.value("prose", false),
          .tool = step.value("tool", ""),
          .input = step.value("input", json::object()).dump(),
          .limit = step.value("limit", ""),
          .reset_in = step.contains("reset_in") ? std::optional(step.at("reset_in").get<int>())
                                                : std::nullopt,
          .overage = step.value("overage", false),
          .used = step.contains("used") ? std::optional(step.at("used").get<int>()) : std::nullopt,
          .status = step.value("status", defaults.status),
          .delay = std::chrono::milliseconds(step.value("delay_ms", 0)),
          .wait_for = step.value("wait_for", "")};
}

}  // namespace

Step as_report(Step step, const std::string& tool) {
  if (step.tool.empty() && !step.prose && step.status == 200) {
    const std::string first_line = step.text.substr(0, step.text.find('\n'));
    const json report{{"outcome", step.outcome},
                      {"reply", step.text},
                      {"summary", step.summary.empty() ? first_line : step.summary}};
    step.tool = tool;
    (tool.empty() ? step.text : step.input) = report.dump();
  }
  return step;
}

Step Script::next_step(const std::vector<std::string>& user_texts, bool has_tools) {
  const json script = json::parse(os::read_file(file_, std::size_t{1} << 24U).value_or("{}"));
  for (const auto& route : script.items()) {
    constexpr std::string_view aside = "aside:";
    const bool is_aside = route.key().starts_with(aside);
    const auto has_phrase = [&](const std::string& text) {
      return text.find(route.key().substr(is_aside ? aside.size() : 0)) != std::string::npos;
    };
    if (is_aside != has_tools && std::ranges::any_of(user_texts, has_phrase)) {
      const json& steps = route.value();
      return parse_step(steps.at(std::min(steps_taken_[route.key()]++, steps.size() - 1)));
    }
  }
  return {};
}

}  // namespace cmdq::standin
