#pragma once

#include "app/context.hpp"

// Starting, stopping and pausing the queue. Each returns a sentence on what has happened.
namespace cmdq::app {

Message start_queue(Context& context);
// The new broker has the caller's environment. Runs go on.
Message restart_broker(Context& context);
// Returns once the runs and the broker have ended.
Message stop_queue(Context& context);
Message pause_queue(Context& context);
Message unpause_queue(Context& context);
// Has the next task of each held account try it now.
Message probe_accounts(Context& context);

// For a caller that is about to become the broker. No other starts while the result is open.
os::Fd make_way_for_broker(Context& context);

// Prompts become cards only while the broker runs, so this starts it. With tasks waiting it does
// not, since that is then the person's decision.
void start_broker_for_inbox(Context& context);

}  // namespace cmdq::app
