#pragma once

#include <string>
#include <string_view>

#include "core/inbox/card.hpp"
#include "core/os/paths.hpp"

namespace cmdq::agents {

// What a hook is given, as far as it concerns the inbox.
struct HookCall {
  std::string event;
  std::string session_id;
  std::string directory;
  std::string prompt_id;
  std::string subagent;
  std::string tool;
  std::string input;   // The tool's, as JSON.
  std::string digest;  // The same before and after the tool has run. A request for it has no id.
};

// Throws if it is not JSON.
HookCall parse_hook_call(std::string_view payload);

struct HookRequest {
  inbox::Kind kind = inbox::Kind::permission;
  std::string summary;
  inbox::Content content;
};

// What a PermissionRequest asks of the person. For an edit it reads the file.
HookRequest request_in(const HookCall& call, const os::Paths& paths);

// These are for the hook to print.
std::string decision_for(const HookCall& call, const inbox::Verdict& verdict, bool is_a_run);
std::string notice_for_person(const std::string& text);

}  // namespace cmdq::agents
