#include "cli/invocation.hpp"
#include "cli/print/print.hpp"

namespace cmdq::cli {

int plan_command(Invocation& in) {
  in.parse();
  const app::Plan plan = in.call(app::make_plan);
  return in.show(plan, [&] { print_plan(in.out, plan); });
}

}  // namespace cmdq::cli
