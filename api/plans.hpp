#pragma once

#include "api/json.hpp"

// A plan as a file has it: Markdown with a checklist, or JSON.
namespace cmdq::api {

// `file` is its whole path, or empty for standard input. Throws BadInput, with the line.
app::Backlog read_plan(const std::string& file, const std::string& bytes);

// Reads it, and imports that.
app::Imported import_text(app::Context& context, const std::string& file, const std::string& bytes,
                          const app::ImportSpec& spec);

}  // namespace cmdq::api
