#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/agents/adapter.hpp"
#include "core/queue/findings.hpp"

// The report with which every queued run is asked to end.
namespace cmdq::agents {

// Its JSON schema. The description in it is also how a run learns that nobody is watching, and
// what its check is. A schema applies to one run only, whereas a message or a system prompt stays
// in the session, where it would mislead the model once a person has taken over.
std::string report_schema(const RunInput& input);

struct Answer {
  std::string reply;                  // In prose. Text that is no report is itself the reply.
  std::optional<AgentReport> report;  // Unset if there is none, or it is broken.
};

// Even a broken report counts if it says that the work is not done.
Answer read_answer(std::string_view text);

}  // namespace cmdq::agents
