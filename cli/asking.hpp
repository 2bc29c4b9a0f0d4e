#pragma once

#include "app/setup/first_use.hpp"
#include "cli/invocation.hpp"

// Questions to the person, on standard error and standard input.
namespace cmdq::cli {

bool can_ask();
bool can_show_screen();
// Returns the answer, trimmed. Throws at the end of input.
std::string ask_for_text(std::string_view question);
// The same in lower case.
std::string ask(std::string_view question);

// Records it if the person says yes. Otherwise it throws, saying that nothing was changed.
void ask_for_consent(Invocation& in, const Message& consequence);
// These store the answers in the settings.
void ask_for_leeway(Invocation& in);
void ask_about_billing(Invocation& in, const app::BillingIsOpen& question);
void ask_about_init(Invocation& in, const app::ProjectIsUnready& offer);

}  // namespace cmdq::cli
