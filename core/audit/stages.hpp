#pragma once

#include "core/engine/stage_order.hpp"
#include "core/store/store.hpp"

// The audit of a check that has passed. Both note on the task what they find, and neither fails the
// task if the audit cannot be made.
namespace cmdq::audit {

// The end of the check's own run. It finds out whether there is anything to audit.
void note_if_due(store::Store& store, const engine::StageOrder& order, const Task& task);

// The whole of an audit's run. Each trial goes to the standard output. The run's keeper deletes the
// scratch copy.
void carry_out(store::Store& store, const engine::StageOrder& order, const Task& task);

}  // namespace cmdq::audit
