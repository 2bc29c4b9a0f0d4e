#pragma once

#include "core/agents/transcripts.hpp"

namespace cmdq::agents::codex {

std::unique_ptr<Transcripts> transcripts_in(const os::Path& directory);

}  // namespace cmdq::agents::codex
