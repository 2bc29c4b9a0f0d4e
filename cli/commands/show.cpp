#include "cli/invocation.hpp"
#include "cli/print/print.hpp"

namespace cmdq::cli {

int show_command(Invocation& in) {
  const app::TaskDetails details = in.call(app::details_of, in.parse_with_task_id());
  return in.show(details, [&] { print_details(in.out, details); });
}

}  // namespace cmdq::cli
