#pragma once

#include <string>
#include <vector>

// Started as `cq` or `codex-queue`, cmdq takes the words of that tool.
namespace cmdq::cli {

bool is_codex_queue(const std::string& program);

// Puts its variables to use or, under cmdq's own name, keeps them from a broker started here.
void settle_codex_queue_variables(bool as_codex_queue);

// Rewrites its names for commands.
void translate_codex_queue_words(std::vector<std::string>& words);

}  // namespace cmdq::cli
