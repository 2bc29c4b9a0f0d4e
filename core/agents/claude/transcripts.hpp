#pragma once

#include "core/agents/transcripts.hpp"

namespace cmdq::agents::claude {

std::unique_ptr<Transcripts> transcripts();

}  // namespace cmdq::agents::claude
