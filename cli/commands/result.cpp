#include "cli/invocation.hpp"

namespace cmdq::cli {

int result_command(Invocation& in) {
  const app::TaskView view = in.call(app::result_of, in.parse_with_task_id());
  const std::string reply = view.task.response.value_or("");
  return in.show(api::JsonWriter::result_of(view),
                 [&] { in.out.data(reply + (reply.ends_with('\n') ? "" : "\n")); });
}

}  // namespace cmdq::cli
