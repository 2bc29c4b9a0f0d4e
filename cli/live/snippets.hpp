#pragma once

#include "cli/context.hpp"
#include "cli/live/outboxes.hpp"

namespace cmdq::cli {

using Snippets = std::vector<outbox::Snippet>;

// A project's own, and the shared ones that those do not hide.
Snippets snippets_for(store::Store& store, const std::string& path);
// Throws std::invalid_argument, listing the choices.
outbox::Snippet pick_snippet(const Snippets& choices, const std::string& typed);
bool has_name(const outbox::Snippet& snippet, const std::string& typed);

// It goes ahead of what is held, as soon as the session is idle. With `edits` the person's editor
// opens on a copy first.
Sent apply_snippet(Context& context, live::Target target, const std::string& text, bool edits);

}  // namespace cmdq::cli
