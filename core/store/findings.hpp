#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/queue/findings.hpp"
#include "core/queue/landing.hpp"

// A task's findings are one column of JSON, which has only the members that hold something.
namespace cmdq {

void to_json(nlohmann::json& json, const Message& message);
void from_json(const nlohmann::json& json, Message& message);

void to_json(nlohmann::json& json, const Findings& findings);
void from_json(const nlohmann::json& json, Findings& findings);
void to_json(nlohmann::json& json, const Landing& landing);
void from_json(const nlohmann::json& json, Landing& landing);

}  // namespace cmdq
