#include "cli/invocation.hpp"
#include "cli/print/print.hpp"

namespace cmdq::cli {

int digest_command(Invocation& in) {
  constexpr std::size_t lines_on_a_screen = 18;  // With the headings these fill a screen of 24.
  std::optional<std::string> since;
  bool all = false;
  std::optional<std::string> tag;
  in.optional("--tag", "TAG", tag, "Only the tasks with this tag, however old");
  in.optional("--since", "TIME", since, "Such as 22:00, 'yesterday 18:00' or 3d; by default, 24h");
  in.flag("--all", all, "Every task, even if that takes more than a screen");
  in.parse();
  const app::Digest digest = in.call(
      app::make_digest, since,
      all || in.json || !in.out.width() ? std::nullopt : std::optional(lines_on_a_screen), tag);
  return in.show(digest, [&] { print_digest(in.out, digest); });
}

}  // namespace cmdq::cli
