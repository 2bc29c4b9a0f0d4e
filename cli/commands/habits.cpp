#include "cli/commands/commands.hpp"
#include "cli/print/print.hpp"

namespace cmdq::cli {

int show_habits(Invocation& in) {
  const std::vector<app::AccountsHabits> all = in.call(app::list_habits);
  return in.show(all, [&] { print_habits(in.out, all); });
}

}  // namespace cmdq::cli
