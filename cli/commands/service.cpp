#include "cli/invocation.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {

int service_command(Invocation& in) {
  std::string verb;
  in.required("ACTION", verb, "install or remove");
  in.parse();
  verb = text::lower(verb);
  if (verb != "install" && verb != "remove") {
    throw BadInput(
        message("service_usage", "write `cmdq service install` or `cmdq service remove`."));
  }
  const std::vector<std::string> lines =
      in.call(verb == "install" ? app::install_service : app::remove_service);
  return in.show(api::Json{{"changed", !lines.empty()}, {"changes", lines}}, [&] {
    in.out.advise(lines.empty() ? "No service is installed." : text::join(lines, "\n"));
  });
}

}  // namespace cmdq::cli
