#pragma once

#include "app/context.hpp"
#include "core/queue/terminal.hpp"

// What has to be done for terminals as time passes. core/queue/terminal.hpp has the rules.
namespace cmdq::app {

// Only one caller starts and ends terminals at a time.
[[nodiscard]] os::Fd lock_terminals(Context& context);

// For these three the caller must hold the lock from lock_terminals().
// Only the bookkeeping for those whose process is gone, which starts nothing.
void bury_dead_terminals(Context& context);
// Returns once its process is gone. It is not reopened, even if it was at a limit.
void end_terminal(Context& context, TerminalId id);
// One that is still open stays so.
void cancel_continuation(Context& context, TerminalId id);

// These two are part of the caller's transaction. If the terminal had made its task wait for the
// reset, that is Done again or, with a `failure`, needs the person.
void release_task(store::Store& store, Terminal& terminal, const Message& failure = {});
void drop_terminal(store::Store& store, Terminal terminal, const Message& failure = {});

}  // namespace cmdq::app
